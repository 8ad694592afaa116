//! A part of a problem that is planned apart from the others. Most problems are one segment.

use super::place::Place;
use crate::problem::{End, Precision};

/// What one end of a segment holds of the first axis's spectrum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spectrum {
    Whole,
    /// Half of it, for reals that are transformed in pairs.
    Mirrored(End),
    /// Half of it, for reals that are transformed as complex values.
    Folded(End),
}

/// The way that a segment's passes take through its factors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Course {
    Once,
    /// There and back along its one axis, which is padded for Bluestein's algorithm.
    Padded,
    /// There and back, around the problem's pointwise step.
    Convolved {
        real_pairs: bool,
    },
}

/// How a segment's target lies to its source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overlap {
    Apart,
    SameBuffer,
    /// Each line along the first dimension is stored where it was loaded, in any order.
    SameLines,
    Unknown,
}

pub struct Segment {
    pub precision: Precision,
    /// One for each dimension.
    pub lens: Vec<u64>,
    /// The dimensions to transform.
    pub axes: Vec<usize>,
    pub spectrum: Spectrum,
    pub course: Course,
    pub source: Place,
    pub target: Place,
    pub overlap: Overlap,
    /// The scratch that holds the data between segments. A segment's own follows it.
    pub scratch_start: u64,
}

impl Segment {
    pub fn place(&self, end: End) -> &Place {
        if end == End::Input { &self.source } else { &self.target }
    }

    pub fn is_padded(&self) -> bool {
        self.course == Course::Padded
    }

    pub fn turns_back(&self) -> bool {
        self.course != Course::Once
    }

    pub fn is_halved(&self, end: End) -> bool {
        self.spectrum == Spectrum::Mirrored(end) || self.spectrum == Spectrum::Folded(end)
    }

    /// The end of a folded spectrum, where the first axis shares the segment with others. That axis is then not cut,
    /// and is transformed next to the reals, so that the others see only the half that is stored.
    pub fn shared_fold(&self) -> Option<End> {
        match self.spectrum {
            Spectrum::Folded(end) if self.axes.len() > 1 => Some(end),
            _ => None,
        }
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
