//! Where the data lies between passes.

use crate::pass::{Buffer, Storage};
use crate::problem::{End, Format, Layout, Problem};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub buffer: Buffer,
    pub storage: Storage,
    pub format: Format,
    /// One for each dimension: the problem's axes, and then its loops.
    pub strides: Vec<u64>,
    pub offset: u64,
    /// Whether unfinished values may be kept here and read back.
    pub reusable: bool,
}

impl Place {
    pub fn of(problem: &Problem, end: End, reusable: bool) -> Self {
        let side = problem.side(end);
        let storage = match side.layout {
            Layout::Interleaved => Storage::Interleaved,
            Layout::Planar => Storage::Planar,
            Layout::Real => Storage::Real,
        };
        // Nothing bounds the stride of a single element.
        let strides = problem.extents(end).map(|(len, stride)| if len > 1 { stride } else { 1 }).collect();
        Self { buffer: Buffer::Side(end), storage, format: side.format, strides, offset: side.offset, reusable }
    }

    /// Scratch from `offset` on, without gaps, with its dimensions nested like this place's.
    pub fn scratch_like(&self, lens: &[u64], offset: u64) -> Self {
        let mut order: Vec<_> = (0..lens.len()).collect();
        order.sort_by_key(|&dim| self.strides[dim]);
        let (mut strides, mut stride) = (vec![0; lens.len()], 1);
        for dim in order {
            strides[dim] = stride;
            stride *= lens[dim];
        }
        Self {
            buffer: Buffer::Scratch,
            storage: Storage::Interleaved,
            format: Format::Native,
            strides,
            offset,
            reusable: true,
        }
    }

    /// Reads neighbouring reals of the first dimension as one complex value.
    pub fn in_pairs(mut self, lens: &[u64], has_callback: bool) -> Self {
        let gap = self.strides[0];
        self.strides[0] *= 2;
        let even = self.strides.iter().zip(lens).all(|(stride, &len)| stride % 2 == 0 || len == 1);
        if gap == 1 && even && self.offset.is_multiple_of(2) && !has_callback {
            self.strides.iter_mut().for_each(|stride| *stride /= 2);
            return Self { storage: Storage::Interleaved, offset: self.offset / 2, ..self };
        }
        Self { storage: Storage::RealPairs { gap }, ..self }
    }

    /// The reals in one step of an address.
    pub fn reals_per_step(&self) -> u64 {
        if self.storage == Storage::Interleaved { 2 } else { 1 }
    }

    /// The reals from the start of an element to its end.
    pub fn reals_per_element(&self) -> u64 {
        match self.storage {
            Storage::RealPairs { gap } => gap + 1,
            _ => self.reals_per_step(),
        }
    }
}
