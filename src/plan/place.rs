//! Where the data lies between passes, and what happens to it on the way there or back.

use crate::pass::{Buffer, Conjugation, Storage};
use crate::problem::{End, Format, Layout, Problem, Trigonometric, Window};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub buffer: Buffer,
    pub storage: Storage,
    pub format: Format,
    /// One for each dimension: the problem's axes, and then its loops.
    pub strides: Vec<u64>,
    /// Likewise. A dimension that is whole has none.
    pub windows: Vec<Option<Window>>,
    pub offset: u64,
    /// Whether unfinished values may be kept here and read back.
    pub reusable: bool,
    /// The rest are steps of a segment's first loads or last stores: see [`crate::pass::Access`].
    pub conjugation: Conjugation,
    pub is_scaled: bool,
    pub pointwise_bins: Option<u64>,
    pub trigonometric: Option<(Trigonometric, u64)>,
}

impl Place {
    /// Scratch from `offset` on, without gaps, with its dimensions nested in this order.
    pub fn scratch(lens: &[u64], order: impl IntoIterator<Item = usize>, offset: u64) -> Self {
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
            windows: vec![None; lens.len()],
            offset,
            reusable: true,
            conjugation: Conjugation::Never,
            is_scaled: false,
            pointwise_bins: None,
            trigonometric: None,
        }
    }

    pub fn of(problem: &Problem, end: End) -> Self {
        let side = problem.side(end);
        let storage = match side.layout {
            Layout::Interleaved => Storage::Interleaved,
            Layout::Planar => Storage::Planar,
            Layout::Real => Storage::Real,
        };
        // Nothing bounds the stride of a single element.
        let strides: Vec<_> = problem.extents(end).map(|(len, stride)| if len > 1 { stride } else { 1 }).collect();
        let window =
            |dim: usize| side.windows.get(dim).copied().filter(|window| window.len < problem.whole_len(end, dim));
        let (windows, is_output) = (Vec::from_iter((0..strides.len()).map(window)), end == End::Output);
        let keeps_values = side.callback.is_none() && side.format.is_native() && windows.iter().all(Option::is_none);
        let (buffer, format, offset, reusable) =
            (Buffer::Side(end), side.format, side.offset, is_output && keeps_values);
        Self {
            buffer,
            storage,
            format,
            strides,
            windows,
            offset,
            reusable,
            is_scaled: is_output,
            ..Self::scratch(&[], [], 0)
        }
    }

    /// Scratch with its dimensions nested like this place's.
    pub fn scratch_like(&self, lens: &[u64], offset: u64) -> Self {
        let mut order: Vec<_> = (0..lens.len()).collect();
        order.sort_by_key(|&dim| self.strides[dim]);
        Self::scratch(lens, order, offset)
    }

    /// The same memory, for values that are not yet results.
    pub fn unfinished(&self) -> Self {
        Self { conjugation: Conjugation::Never, is_scaled: false, pointwise_bins: None, ..self.clone() }
    }

    /// As the transform of `len` reals along `axis` sees it, with that as the first dimension.
    pub fn along(&self, axis: usize, kind: Trigonometric, len: u64) -> Self {
        let mut place = Self { reusable: false, trigonometric: Some((kind, len)), ..self.clone() };
        place.strides.swap(0, axis);
        place.windows.swap(0, axis);
        place
    }

    /// Reads neighbouring reals of the first dimension as one complex value.
    pub fn take_in_pairs(&mut self, lens: &[u64], has_callback: bool) {
        let gap = self.strides[0];
        self.strides[0] *= 2;
        let even = self.strides.iter().zip(lens).all(|(stride, &len)| stride % 2 == 0 || len == 1)
            && self.windows[0].is_none_or(|window| (window.start | window.len) % 2 == 0);
        self.storage = Storage::RealPairs { gap };
        if gap == 1 && even && self.offset.is_multiple_of(2) && !has_callback && self.trigonometric.is_none() {
            self.strides.iter_mut().for_each(|stride| *stride /= 2);
            self.windows[0] = self.windows[0].map(|Window { start, len }| Window { start: start / 2, len: len / 2 });
            (self.storage, self.offset) = (Storage::Interleaved, self.offset / 2);
        }
    }

    /// Whether a point of the first dimension is made of reals that must be found one by one.
    pub fn goes_by_reals(&self) -> bool {
        self.trigonometric.is_some() || matches!(self.storage, Storage::RealPairs { .. }) && self.windows[0].is_some()
    }

    /// Whether, in one buffer, each of its points has the address of the same point of `other`.
    pub fn lies_within(&self, other: &Self) -> bool {
        let is_inside = |(own, other): (&Option<Window>, &Option<Window>)| match (own, other) {
            (Some(own), Some(other)) => own.start == other.start && own.len <= other.len,
            (own, other) => other.is_none() && own.is_none_or(|own| own.start == 0),
        };
        (self.storage, &self.strides, self.offset) == (other.storage, &other.strides, other.offset)
            && self.windows.iter().zip(&other.windows).all(is_inside)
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
