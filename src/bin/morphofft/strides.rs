//! Lays a problem's elements out in memory: packed, or with random gaps, order and overlap.

use fastrand::Rng;
use morphofft::{Axis, End, Problem};

#[derive(Clone, Copy)]
pub struct Arrangement {
    /// Gaps between elements, rows and transforms, and an offset before the first.
    pub padded: bool,
    /// The axes and the batch in any order, and the batch perhaps as two loops.
    pub shuffled: bool,
    /// Transforms share input elements, as sliding windows do.
    pub overlapping: bool,
}

/// Replaces the strides and offsets of a problem that has one loop.
pub fn arrange(problem: &mut Problem, how: Arrangement, rng: &mut Rng) {
    let batch = problem.loops[0];
    if let Some(inner) = [2, 3, 5].into_iter().find(|&inner| how.shuffled && batch.len.is_multiple_of(inner)) {
        problem.loops = vec![Axis { len: inner, ..batch }, Axis { len: batch.len / inner, ..batch }];
    }
    let [input, output] = match (problem.in_place, problem.real_end()) {
        (false, _) => [End::Input, End::Output].map(|end| place(problem, end, how, 0, rng)),
        (true, None) => {
            let shared = place(problem, End::Input, how, 0, rng);
            [shared.clone(), shared]
        }
        (true, Some(real_end)) => {
            // Each row of reals lies within its own row of bins, so the halved axis stays innermost.
            let complex_end = if real_end == End::Input { End::Output } else { End::Input };
            let complex = place(problem, complex_end, how, 1, rng);
            let mut real = complex.clone();
            real.strides[1..].iter_mut().chain([&mut real.offset]).for_each(|distance| *distance *= 2);
            if real_end == End::Input { [real, complex] } else { [complex, real] }
        }
    };
    (problem.input.offset, problem.output.offset) = (input.offset, output.offset);
    for (index, axis) in problem.axes.iter_mut().chain(&mut problem.loops).enumerate() {
        (axis.input_stride, axis.output_stride) = (input.strides[index], output.strides[index]);
    }
    if how.overlapping {
        problem.loops[0].input_stride = rng.u64(1..=problem.loops[0].input_stride.div_ceil(2));
    }
}

#[derive(Clone)]
struct Placement {
    offset: u64,
    strides: Vec<u64>,
}

/// Nests one side's axes, of which the first `pinned` keep their place.
fn place(problem: &Problem, end: End, how: Arrangement, pinned: usize, rng: &mut Rng) -> Placement {
    let mut order: Vec<_> = problem.extents(end).map(|(len, _)| len).enumerate().collect();
    if how.shuffled {
        rng.shuffle(&mut order[pinned..]);
    }
    let mut gap = |most| if how.padded && rng.u8(..3) > 0 { rng.u64(1..=most) } else { 0 };
    let mut strides = vec![0; order.len()];
    let mut stride = 1 + gap(2) * gap(1);
    for (index, len) in order {
        strides[index] = stride;
        stride = stride * len + gap(5);
    }
    Placement { offset: gap(9), strides }
}
