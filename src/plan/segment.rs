//! Splits a problem into segments, which follow one another and are planned apart. Most problems are one segment.

use super::lengths::rough_part;
use super::place::Place;
use crate::pass::Buffer;
use crate::problem::{End, Precision, Problem};
use serde::{Deserialize, Serialize};

/// What a plan may do with the caller's buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Route {
    Direct,
    /// Prefers a slower plan without scratch.
    AvoidScratch,
    /// Never reads the output.
    WriteOnly,
    /// Finishes reading the input before any launch that writes the output, and never reads that.
    Isolated,
}

/// What one end of a segment holds of the first axis's spectrum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spectrum {
    Whole,
    /// Half of it, for reals that are transformed in pairs.
    Mirrored(End),
    /// Half of it, for reals that are transformed as complex values.
    Folded(End),
}

/// How a segment's target lies to its source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overlap {
    Apart,
    SameBuffer,
    Unknown,
}

pub struct Segment {
    pub precision: Precision,
    /// One for each dimension.
    pub lens: Vec<u64>,
    /// The dimensions to transform.
    pub axes: Vec<usize>,
    pub spectrum: Spectrum,
    /// Whether its one axis is padded for Bluestein's algorithm, over several passes.
    pub padded: bool,
    pub source: Place,
    pub target: Place,
    pub overlap: Overlap,
    /// Whether the problem's input comes in here, and whether its output leaves.
    pub outermost: [bool; 2],
    /// The scratch that holds the data between segments. A segment's own follows it.
    pub scratch_start: u64,
}

/// Separating pairs only after the columns lets the rounding of column zero into the Nyquist column. That is within
/// the error bound, but programs' self-tests on small ramps expect the exact zeros that clFFT gives there.
const ROWS_FIRST_BYTES: u64 = 16 << 10;

/// A segment before it has places.
struct Task {
    axes: Vec<usize>,
    spectrum: Spectrum,
    padded: bool,
}

/// The end that holds half a spectrum.
fn halved_end(problem: &Problem) -> Option<End> {
    problem.real_end().map(|real| if real == End::Input { End::Output } else { End::Input })
}

fn tasks(problem: &Problem, padded_above: u64) -> Vec<Task> {
    let is_padded = |axis: &usize| rough_part(problem.axes[*axis].len, problem.precision) > padded_above;
    let (mut padded, mut plain): (Vec<_>, Vec<_>) =
        (0..problem.axes.len()).filter(|&axis| problem.axes[axis].len > 1).partition(is_padded);
    let (len, mut tasks) = (problem.axes[0].len, Vec::new());
    match halved_end(problem) {
        Some(end) if len.is_multiple_of(2) && len > 2 && !is_padded(&0) => {
            let rows_first = end == End::Output && problem.bytes(End::Input) <= ROWS_FIRST_BYTES;
            let columns = plain.split_off(if rows_first { 1 } else { plain.len() });
            tasks.push(Task {
                axes: std::mem::replace(&mut plain, columns),
                spectrum: Spectrum::Mirrored(end),
                padded: false,
            });
        }
        Some(end) => {
            let axes = (len > 1).then_some(0).into_iter().collect();
            tasks.push(Task { axes, spectrum: Spectrum::Folded(end), padded: is_padded(&0) });
            [&mut padded, &mut plain].into_iter().for_each(|axes| axes.retain(|&axis| axis > 0));
        }
        None => {}
    }
    if !plain.is_empty() || tasks.is_empty() && padded.is_empty() {
        tasks.push(Task { axes: plain, spectrum: Spectrum::Whole, padded: false });
    }
    tasks.extend(padded.into_iter().map(|axis| Task { axes: vec![axis], spectrum: Spectrum::Whole, padded: true }));
    if halved_end(problem) == Some(End::Input) {
        tasks.reverse();
    }
    tasks
}

pub fn segments(problem: &Problem, route: Route, padded_above: u64) -> Vec<Segment> {
    let tasks = tasks(problem, padded_above);
    let complex_end = halved_end(problem).unwrap_or(End::Output);
    let stored: Vec<_> = problem.extents(complex_end).map(|(len, _)| len).collect();
    let keeps_values = problem.output.callback.is_none() && problem.output.format.is_native();
    let readable = matches!(route, Route::Direct | Route::AvoidScratch) && keeps_values;
    let (input, output) = (Place::of(problem, End::Input, false), Place::of(problem, End::Output, readable));
    let (between, scratch_start) = match tasks.len() == 1 || readable && complex_end == End::Output {
        true => (output.clone(), 0),
        false => (Place::of(problem, complex_end, false).scratch_like(&stored, 0), stored.iter().product()),
    };
    let last = tasks.len() - 1;
    let place = |(at, Task { axes, spectrum, padded })| {
        let mut source = if at == 0 { &input } else { &between }.clone();
        let mut target = if at == last { &output } else { &between }.clone();
        let mut lens = stored.clone();
        match spectrum {
            Spectrum::Whole => {}
            Spectrum::Folded(_) => lens[0] = problem.axes[0].len,
            Spectrum::Mirrored(end) => {
                lens[0] = problem.axes[0].len / 2;
                let (reals, side) =
                    if end == End::Output { (&mut source, &problem.input) } else { (&mut target, &problem.output) };
                *reals = reals.clone().in_pairs(&lens, side.callback.is_some());
            }
        }
        let overlap = match (source.buffer, target.buffer) {
            (from, to) if from == to => Overlap::SameBuffer,
            (Buffer::Side(_), Buffer::Side(_)) if route == Route::Isolated => Overlap::Unknown,
            (Buffer::Side(_), Buffer::Side(_)) if problem.in_place => Overlap::SameBuffer,
            _ => Overlap::Apart,
        };
        let (precision, outermost) = (problem.precision, [at == 0, at == last]);
        Segment { precision, lens, axes, spectrum, padded, source, target, overlap, outermost, scratch_start }
    };
    tasks.into_iter().enumerate().map(place).collect()
}

impl Segment {
    pub fn place(&self, end: End) -> &Place {
        if end == End::Input { &self.source } else { &self.target }
    }

    /// The points of an axis that are read at one end, or written.
    pub fn stored_len(&self, dim: usize, end: End) -> u64 {
        match self.spectrum {
            Spectrum::Mirrored(halved) if dim == 0 && halved == end => self.lens[0] + 1,
            Spectrum::Folded(halved) if dim == 0 && halved == end => self.lens[0] / 2 + 1,
            _ => self.lens[dim],
        }
    }

    /// The shortest convolution that transforms an axis.
    pub fn least_padded_len(&self, axis: usize) -> u64 {
        self.stored_len(axis, End::Input) + self.stored_len(axis, End::Output) - 1
    }
}
