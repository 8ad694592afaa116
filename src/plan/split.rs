//! Splits a problem into segments, and finds places for the data between them.

use super::budget::Budget;
use super::lengths::rough_part;
use super::place::Place;
use super::segment::{Course, Overlap, Segment, Spectrum};
use crate::pass::{Buffer, Conjugation, Storage};
use crate::problem::{End, Format, Layout, Operation, Precision, Problem, Trigonometric};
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

/// Separating pairs only after the columns lets the rounding of column zero into the Nyquist column. That is within
/// the error bound, but programs' self-tests on small ramps expect the exact zeros that clFFT gives there.
const ROWS_FIRST_BYTES: u64 = 16 << 10;

/// A segment before it has places.
struct Task {
    axes: Vec<usize>,
    spectrum: Spectrum,
    course: Course,
}

/// A Fourier transform: the problem's own, or one that serves it.
struct Fourier {
    /// One for each dimension, of which the first `rank` are transformed.
    lens: Vec<u64>,
    rank: usize,
    /// The end that holds half a spectrum.
    halved: Option<End>,
}

impl Fourier {
    fn of(problem: &Problem, halved: Option<End>) -> Self {
        let lens = problem.axes.iter().chain(&problem.loops).map(|axis| axis.len).collect();
        Self { lens, rank: problem.axes.len(), halved }
    }

    /// The one along `axis`, which becomes its first dimension, that `codegen::trigonometric` turns into this kind.
    fn behind(problem: &Problem, axis: usize, kind: Trigonometric) -> Self {
        let (mut lens, len) = (Self::of(problem, None).lens, problem.axes[axis].len);
        lens.swap(0, axis);
        let halved;
        (lens[0], halved) = match kind.cosine() {
            Trigonometric::Dct1 => (kind.period(len), Some(End::Output)),
            Trigonometric::Dct2 => (len, Some(End::Output)),
            Trigonometric::Dct3 => (len, Some(End::Input)),
            _ => (if len.is_multiple_of(2) { len / 2 } else { len }, None),
        };
        Self { lens, rank: 1, halved }
    }

    fn spectrum_lens(&self) -> Vec<u64> {
        let mut lens = self.lens.clone();
        lens[0] = if self.halved.is_some() { lens[0] / 2 + 1 } else { lens[0] };
        lens
    }

    fn takes_pairs(&self) -> bool {
        self.halved.is_some() && self.lens[0].is_multiple_of(2) && self.lens[0] > 2
    }
}

/// For each axis, the part of the length that is transformed along it which no butterfly takes.
pub fn rough_parts(problem: &Problem) -> impl Iterator<Item = u64> {
    let len = |axis: usize| match &problem.operation {
        Operation::Trigonometric(kinds) => Fourier::behind(problem, axis, kinds[axis]).lens[0],
        _ => problem.axes[axis].len,
    };
    (0..problem.axes.len()).map(move |axis| rough_part(len(axis), problem.precision))
}

/// The longest real transform that is faster as one butterfly than as half of one and a mirror.
fn most_unpaired(problem: &Problem, budget: &Budget) -> u64 {
    // Only pairs convert half precision in whole vectors.
    let has_halves = problem.input.format == Format::Half || problem.output.format == Format::Half;
    match problem.operation {
        _ if !budget.is_cpu() || has_halves => 0,
        // Their pairs would move lane by lane.
        Operation::Trigonometric(_) => 16,
        _ => 12,
    }
}

struct Splitter<'a> {
    problem: &'a Problem,
    route: Route,
    padded_above: u64,
    /// The longest odd real axis that shares a segment with others. A tile must hold it whole, for several columns.
    most_shared: u64,
    most_unpaired: u64,
    input: Place,
    output: Place,
}

impl Splitter<'_> {
    fn precision(&self) -> Precision {
        self.problem.precision
    }

    fn skips_pairs(&self, fourier: &Fourier) -> bool {
        fourier.rank == 1 && fourier.lens[0] <= self.most_unpaired
    }

    fn tasks(&self, fourier: &Fourier) -> Vec<Task> {
        let is_padded = |axis: &usize| rough_part(fourier.lens[*axis], self.precision()) > self.padded_above;
        let (mut padded, mut plain): (Vec<_>, Vec<_>) =
            (0..fourier.rank).filter(|&axis| fourier.lens[axis] > 1).partition(is_padded);
        let mut tasks = Vec::new();
        if let Some(end) = fourier.halved {
            let course = if is_padded(&0) { Course::Padded } else { Course::Once };
            let takes_pairs = fourier.takes_pairs() && course == Course::Once && !self.skips_pairs(fourier);
            let rows_first = end == End::Output && self.problem.bytes(End::Input) <= ROWS_FIRST_BYTES;
            let is_short = |axis: &usize| (2..=self.most_shared).contains(&fourier.lens[*axis]);
            // In place, only carrying reorders a long axis without scratch, and a folded segment cannot carry.
            let could_carry = self.route == Route::AvoidScratch && self.problem.in_place && end == End::Output;
            let keeps_apart = could_carry && self.output.reusable && !plain.iter().all(is_short);
            let can_share = takes_pairs || course == Course::Once && is_short(&0) && !keeps_apart;
            let axes = plain.extract_if(.., |axis| *axis == 0 || can_share && !rows_first);
            let axes = padded.extract_if(.., |axis| *axis == 0).chain(axes).collect();
            let spectrum = if takes_pairs { Spectrum::Mirrored(end) } else { Spectrum::Folded(end) };
            tasks.push(Task { axes, spectrum, course });
        }
        if !plain.is_empty() || tasks.is_empty() && padded.is_empty() {
            tasks.push(Task { axes: plain, spectrum: Spectrum::Whole, course: Course::Once });
        }
        tasks.extend(padded.into_iter().map(|axis| Task {
            axes: vec![axis],
            spectrum: Spectrum::Whole,
            course: Course::Padded,
        }));
        if fourier.halved == Some(End::Input) {
            tasks.reverse();
        }
        tasks
    }

    fn overlap(&self, source: &Place, target: &Place) -> Overlap {
        let is_same = match (source.buffer, target.buffer) {
            (from, to) if from == to => true,
            (Buffer::Side(_), Buffer::Side(_)) if self.route == Route::Isolated => return Overlap::Unknown,
            (Buffer::Side(_), Buffer::Side(_)) => self.problem.in_place,
            _ => false,
        };
        let is_windowed = source.windows.iter().chain(&target.windows).any(Option::is_some);
        let is_trigonometric = source.trigonometric.is_some();
        match source.lies_within(target) {
            _ if !is_same => Overlap::Apart,
            true if is_trigonometric => Overlap::SameLines,
            false if is_trigonometric || is_windowed => Overlap::Unknown,
            _ => Overlap::SameBuffer,
        }
    }

    fn segment(
        &self,
        fourier: &Fourier,
        task: Task,
        [mut source, mut target]: [Place; 2],
        scratch_start: u64,
    ) -> Segment {
        let (Task { axes, spectrum, course }, mut lens) = (task, fourier.spectrum_lens());
        let overlap = self.overlap(&source, &target);
        let convolves_pairs = course == Course::Convolved { real_pairs: true };
        if matches!(spectrum, Spectrum::Folded(_)) {
            lens[0] = fourier.lens[0];
        }
        for (place, end) in [(&mut source, End::Input), (&mut target, End::Output)] {
            if convolves_pairs || spectrum == Spectrum::Mirrored(end.other()) {
                lens[0] = fourier.lens[0] / 2;
                place.take_in_pairs(&lens, self.problem.side(end).callback.is_some());
            }
        }
        Segment { precision: self.precision(), lens, axes, spectrum, course, source, target, overlap, scratch_start }
    }

    /// The segments that take the data from the first place to the last.
    fn chain(&self, fourier: &Fourier, [first, between, last]: [&Place; 3], scratch_start: u64) -> Vec<Segment> {
        let tasks = self.tasks(fourier);
        let count = tasks.len();
        let place = |(at, task)| {
            let places = [if at == 0 { first } else { between }, if at + 1 == count { last } else { between }];
            self.segment(fourier, task, places.map(Place::clone), scratch_start)
        };
        tasks.into_iter().enumerate().map(place).collect()
    }

    fn fourier(&self) -> Vec<Segment> {
        let fourier = Fourier::of(self.problem, self.problem.real_end().map(End::other));
        let (lens, is_to_real) = (fourier.spectrum_lens(), fourier.halved == Some(End::Input));
        let (between, scratch_start) = match self.tasks(&fourier).len() == 1 || self.output.reusable && !is_to_real {
            true => (self.output.unfinished(), 0),
            false => {
                (if is_to_real { &self.input } else { &self.output }.scratch_like(&lens, 0), lens.iter().product())
            }
        };
        let conjugation = match fourier.halved {
            Some(End::Input) => Conjugation::Always,
            Some(End::Output) => Conjugation::Never,
            None => Conjugation::IfBackward,
        };
        let [input, output] = [&self.input, &self.output].map(|place| Place { conjugation, ..place.clone() });
        self.chain(&fourier, [&input, &between, &output], scratch_start)
    }

    fn convolution(&self) -> Vec<Segment> {
        let is_real = self.problem.input.layout == Layout::Real;
        let [forward, backward] =
            [End::Output, End::Input].map(|end| Fourier::of(self.problem, is_real.then_some(end)));
        let axes: Vec<_> = (0..forward.rank).filter(|&axis| forward.lens[axis] > 1).collect();
        if rough_parts(self.problem).all(|rough| rough == 1) && !axes.is_empty() && is_real == forward.takes_pairs() {
            let task = Task { axes, spectrum: Spectrum::Whole, course: Course::Convolved { real_pairs: is_real } };
            return vec![self.segment(&forward, task, [self.input.clone(), self.output.clone()], 0)];
        }
        // Other lengths go through their spectrum in natural order, and the step is a part of storing it.
        let lens = forward.spectrum_lens();
        let (spectrum, scratch_start) = (Place::scratch(&lens, 0..lens.len(), 0), lens.iter().product());
        let bins = Some(lens[..forward.rank].iter().product());
        let stepped = Place { pointwise_bins: bins, conjugation: Conjugation::Always, ..spectrum.clone() };
        let output = Place { conjugation: Conjugation::Always, ..self.output.clone() };
        let mut segments = self.chain(&forward, [&self.input, &spectrum, &stepped], scratch_start);
        segments.extend(self.chain(&backward, [&spectrum, &spectrum, &output], scratch_start));
        segments
    }

    /// A segment for each axis.
    fn trigonometric(&self, kinds: &[Trigonometric]) -> Vec<Segment> {
        let lens = Fourier::of(self.problem, None).lens;
        let (between, scratch_start) = match kinds.len() == 1 || self.output.reusable {
            true => (self.output.unfinished(), 0),
            false => {
                let reals = Place { storage: Storage::Real, ..self.output.scratch_like(&lens, 0) };
                (reals, lens.iter().product::<u64>().div_ceil(2))
            }
        };
        let along = |(axis, &kind): (usize, &Trigonometric)| {
            let fourier = Fourier::behind(self.problem, axis, kind);
            let places = [
                if axis == 0 { &self.input } else { &between },
                if axis + 1 == kinds.len() { &self.output } else { &between },
            ];
            let [source, mut target] = places.map(|place| place.along(axis, kind, lens[axis]));
            if fourier.halved == Some(End::Input) {
                target.conjugation = Conjugation::Always;
            }
            self.chain(&fourier, [&source, &source, &target], scratch_start)
        };
        kinds.iter().enumerate().flat_map(along).collect()
    }
}

pub fn segments(problem: &Problem, route: Route, padded_above: u64, budget: &Budget) -> Vec<Segment> {
    let (input, mut output) = (Place::of(problem, End::Input), Place::of(problem, End::Output));
    output.reusable &= matches!(route, Route::Direct | Route::AvoidScratch);
    let (most_shared, most_unpaired) = (budget.cells(1) / 8, most_unpaired(problem, budget));
    let splitter = Splitter { problem, route, padded_above, most_shared, most_unpaired, input, output };
    match &problem.operation {
        Operation::Fourier => splitter.fourier(),
        Operation::Convolution(_) => splitter.convolution(),
        Operation::Trigonometric(kinds) => splitter.trigonometric(kinds),
    }
}
