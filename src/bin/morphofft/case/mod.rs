//! The one-word description of a transform that every subcommand takes.

mod syntax;

pub use syntax::{FLAGS, STEPS, SYNTAX, TRIGONOMETRIC};
#[cfg(test)]
pub use syntax::{KINDS, PRECISIONS};

use crate::strides::{self, Arrangement};
use crate::verify::{Trial, callbacks, pointwise};
use morphofft::{
    Axis, Direction, End, Format, Layout, Operation, Pointwise, Precision, Problem, Trigonometric, Window,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Complex,
    RealToComplex,
    ComplexToReal,
    Real,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flag {
    InPlace,
    Backward,
    PlanarInput,
    PlanarOutput,
    LoadCallback,
    StoreCallback,
    HalfInput,
    HalfOutput,
    BFloat16Input,
    BFloat16Output,
    Pitched,
    BatchInnermost,
    Padded,
    Shuffled,
    Overlapping,
    Scaled,
    OwnScratch,
    AvoidScratch,
}

impl Flag {
    pub const PLANAR: [Self; 2] = [Self::PlanarInput, Self::PlanarOutput];
    pub const CALLBACKS: [Self; 2] = [Self::LoadCallback, Self::StoreCallback];
    pub const FORMATS: [Self; 4] = [Self::HalfInput, Self::HalfOutput, Self::BFloat16Input, Self::BFloat16Output];
    /// The layouts that clFFT's strides and cuFFT's embeddings can both describe.
    pub const STRIDED: [Self; 3] = [Self::Pitched, Self::BatchInnermost, Self::Overlapping];
}

/// What a convolution does with each bin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Product,
    Correlation,
    Square,
    Callback,
}

impl Step {
    pub fn has_filter(self) -> bool {
        matches!(self, Self::Product | Self::Correlation)
    }
}

/// What is done along the axes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    Fourier,
    /// A filter is given as taps of these lengths, or else as a spectrum.
    Convolution {
        step: Step,
        taps: Option<Vec<u64>>,
    },
    Trigonometric(Vec<Trigonometric>),
}

/// The flags that store a side in 16 bits.
const FORMATS: [(Flag, End, Format); 4] = [
    (Flag::HalfInput, End::Input, Format::Half),
    (Flag::HalfOutput, End::Output, Format::Half),
    (Flag::BFloat16Input, End::Input, Format::BFloat16),
    (Flag::BFloat16Output, End::Output, Format::BFloat16),
];

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Case {
    pub kind: Kind,
    pub precision: Precision,
    pub lengths: Vec<u64>,
    pub batch: u64,
    /// The batch loops around the first.
    pub outer_loops: Vec<u64>,
    pub task: Task,
    /// Of the input and the output: none, or one for each axis.
    pub windows: [Vec<Window>; 2],
    pub flags: std::collections::BTreeSet<Flag>,
    /// Decides the data, and whatever the flags leave open: strides, offsets and scale.
    pub seed: u64,
}

impl Case {
    pub fn new(kind: Kind, precision: Precision, lengths: &[u64], batch: u64) -> Self {
        let (lengths, outer_loops, windows, flags) =
            (lengths.to_vec(), Vec::new(), Default::default(), Default::default());
        Self { kind, precision, lengths, batch, outer_loops, task: Task::Fourier, windows, flags, seed: 0 }
    }

    pub fn has_windows(&self) -> bool {
        self.windows.iter().any(|windows| !windows.is_empty())
    }

    /// Whether the vendors' interfaces can describe the data.
    pub fn has_classic_shape(&self) -> bool {
        let is_irregular = self.has(Flag::Padded) || self.has(Flag::Shuffled) || self.has_windows();
        self.lengths.len() <= 3 && self.outer_loops.is_empty() && !is_irregular
    }

    /// Whether it has no flags but `inplace`, `backward` and these.
    pub fn has_only(&self, others: &[Flag]) -> bool {
        self.flags.iter().all(|flag| [Flag::InPlace, Flag::Backward].contains(flag) || others.contains(flag))
    }

    pub fn has_any(&self, flags: &[Flag]) -> bool {
        flags.iter().any(|&flag| self.has(flag))
    }

    pub fn is_real(&self, end: End) -> bool {
        self.kind == Kind::Real
            || self.kind == if end == End::Input { Kind::RealToComplex } else { Kind::ComplexToReal }
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    pub fn format(&self, end: End) -> Format {
        let found = FORMATS.iter().find(|&&(flag, side, _)| side == end && self.has(flag));
        found.map_or(Format::Native, |&(_, _, format)| format)
    }

    fn format_conflict(&self, end: End, format: Format) -> Option<&'static str> {
        if self.precision != Precision::Single {
            Some("only f32 can be stored in 16 bits")
        } else if self.format(end) != format {
            Some("a side has only one format")
        } else if self.has(if end == End::Input { Flag::LoadCallback } else { Flag::StoreCallback }) {
            Some("a side with a callback cannot be stored in 16 bits")
        } else if self.has(Flag::InPlace) && [End::Input, End::Output].iter().any(|&end| self.format(end).is_native()) {
            Some("in place, both sides must be stored in 16 bits or neither")
        } else {
            None
        }
    }

    /// Why a flag cannot hold beside the kind and the case's other flags.
    fn conflict(&self, flag: Flag) -> Option<&'static str> {
        let both_planar = self.kind == Kind::Complex && self.has(Flag::PlanarInput) && self.has(Flag::PlanarOutput);
        match flag {
            Flag::Backward if self.task != Task::Fourier => Some("only a Fourier transform takes `backward`"),
            Flag::Backward if self.kind != Kind::Complex => Some("only c2c takes `backward`: use r2c or c2r"),
            Flag::PlanarInput if self.is_real(End::Input) => Some("real input cannot be planar"),
            Flag::PlanarOutput if self.is_real(End::Output) => Some("real output cannot be planar"),
            Flag::PlanarInput | Flag::PlanarOutput if self.has(Flag::InPlace) && !both_planar => {
                Some("in place, both sides must be planar or neither")
            }
            Flag::Overlapping if self.has(Flag::InPlace) => Some("overlapping input cannot be transformed in place"),
            _ => FORMATS.iter().find(|entry| entry.0 == flag).and_then(|&(_, end, it)| self.format_conflict(end, it)),
        }
    }

    /// Adds the flags, less those that conflict.
    pub fn with(mut self, flags: impl IntoIterator<Item = Flag>) -> Self {
        self.flags.extend(flags);
        // Dropping one flag may leave another without its partner.
        while let Some(&flag) = self.flags.iter().find(|&&flag| self.conflict(flag).is_some()) {
            self.flags.remove(&flag);
        }
        self
    }

    pub fn direction(&self) -> Direction {
        if self.kind == Kind::ComplexToReal || self.has(Flag::Backward) {
            Direction::Backward
        } else {
            Direction::Forward
        }
    }

    /// All but the strides, the placement and the callbacks of the sides.
    pub fn unplaced_problem(&self) -> Problem {
        let layout = |end, planar| match (self.is_real(end), self.has(planar)) {
            (true, _) => Layout::Real,
            (false, true) => Layout::Planar,
            (false, false) => Layout::Interleaved,
        };
        let input = layout(End::Input, Flag::PlanarInput);
        let output = layout(End::Output, Flag::PlanarOutput);
        let mut problem = Problem::dense(self.precision, input, output, &self.lengths, self.batch);
        (problem.input.format, problem.output.format) = (self.format(End::Input), self.format(End::Output));
        [problem.input.windows, problem.output.windows] = self.windows.clone();
        problem.loops.extend(self.outer_loops.iter().map(|&len| Axis { len, input_stride: 0, output_stride: 0 }));
        problem.operation = match &self.task {
            Task::Fourier => Operation::Fourier,
            Task::Trigonometric(kinds) => Operation::Trigonometric(kinds.clone()),
            Task::Convolution { step, .. } => Operation::Convolution(match step {
                Step::Product => Pointwise::Product,
                Step::Correlation => Pointwise::Correlation,
                Step::Square => Pointwise::Square,
                Step::Callback => Pointwise::Callback(pointwise::callback(&problem)),
            }),
        };
        problem
    }

    pub fn trial(&self) -> Trial {
        let mut rng = fastrand::Rng::with_seed(self.seed);
        let mut problem = self.unplaced_problem();
        problem.in_place = self.has(Flag::InPlace);
        let arrangement = Arrangement {
            pitched: self.has(Flag::Pitched),
            batch_innermost: self.has(Flag::BatchInnermost),
            padded: self.has(Flag::Padded),
            shuffled: self.has(Flag::Shuffled),
            overlapping: self.has(Flag::Overlapping),
        };
        strides::arrange(&mut problem, arrangement, &mut rng);
        let mut callback = |flag, end| self.has(flag).then(|| callbacks::counting(&problem, end, rng.bool()));
        let (load, store) = (callback(Flag::LoadCallback, End::Input), callback(Flag::StoreCallback, End::Output));
        (problem.input.callback, problem.output.callback) = (load, store);
        let mut scale = if self.has(Flag::Scaled) { 0.01 + rng.f32() } else { 1.0 };
        let mut taps = None;
        if let Task::Convolution { taps: lengths, .. } = &self.task {
            scale /= self.lengths.iter().map(|&len| len as f32).product::<f32>();
            taps.clone_from(lengths);
        }
        let (direction, own_scratch) = (self.direction(), self.has(Flag::OwnScratch));
        // The scale is exact in both precisions, so that rounding it is not counted as the transform's error.
        Trial { problem, direction, scale: scale.into(), taps, seed: self.seed, own_scratch }
    }
}
