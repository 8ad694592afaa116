//! Lays a problem's elements out in memory: packed, or with random gaps, order and overlap.

use fastrand::Rng;
use morphofft::{Axis, End, Problem};

#[derive(Clone, Copy)]
pub struct Arrangement {
    /// A gap after each row, as in a part of a wider array.
    pub pitched: bool,
    /// Neighbours in memory belong to different transforms, as the columns of a matrix do.
    pub batch_innermost: bool,
    /// Gaps between elements, rows and transforms, and an offset before the first.
    pub padded: bool,
    /// The axes and the batch in any order, and the batch perhaps as two loops.
    pub shuffled: bool,
    /// Transforms share input elements, as sliding windows do.
    pub overlapping: bool,
}

/// Replaces the strides and offsets of a problem.
pub fn arrange(problem: &mut Problem, how: Arrangement, rng: &mut Rng) {
    let batch = problem.loops[0];
    if let Some(inner) = [2, 3, 5].into_iter().find(|&inner| how.shuffled && batch.len.is_multiple_of(inner)) {
        problem.loops.splice(..1, [Axis { len: inner, ..batch }, Axis { len: batch.len / inner, ..batch }]);
    }
    let mut lengths = [End::Input, End::Output].map(|end| Vec::from_iter(problem.extents(end).map(|(len, _)| len)));
    let has_windows = !(problem.input.windows.is_empty() && problem.output.windows.is_empty());
    // Windows of different sizes invite a caller to give each side a layout of its own, even in place.
    let apart = !problem.in_place || (has_windows && how.shuffled && rng.bool());
    let [input, output] = if apart {
        lengths.map(|lengths| place(&lengths, how, 0, rng))
    } else {
        // Each row of reals lies within its own row of bins, so the halved axis stays innermost.
        let real_side = problem.real_end().map(|end| end as usize);
        real_side.iter().for_each(|&side| lengths[side][0] = lengths[side][0].div_ceil(2));
        let longer: Vec<_> = lengths[0].iter().zip(&lengths[1]).map(|(&input, &output)| input.max(output)).collect();
        let shared = place(&longer, how, real_side.iter().len(), rng);
        let mut sides = [shared.clone(), shared];
        if let Some(real) = real_side.map(|side| &mut sides[side]) {
            real.strides[1..]
                .iter_mut()
                .chain([&mut real.offset])
                .for_each(|distance| *distance = distance.saturating_mul(2));
        }
        sides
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
fn place(lengths: &[u64], how: Arrangement, pinned: usize, rng: &mut Rng) -> Placement {
    let mut order: Vec<_> = lengths.iter().copied().enumerate().collect();
    if how.shuffled {
        rng.shuffle(&mut order[pinned..]);
    }
    if how.batch_innermost {
        order[pinned..].rotate_right(1);
    }
    if how.pitched {
        order[0].1 = order[0].1.saturating_add(rng.u64(1..=16));
    }
    let mut gap = |most| if how.padded && rng.u8(..3) > 0 { rng.u64(1..=most) } else { 0 };
    let mut strides = vec![0; order.len()];
    let mut stride = 1 + gap(2) * gap(1);
    for (index, len) in order {
        strides[index] = stride;
        stride = stride.saturating_mul(len).saturating_add(gap(5));
    }
    Placement { offset: gap(9), strides }
}
