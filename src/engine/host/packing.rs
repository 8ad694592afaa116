//! Where the bytes of an array with no gaps lie in the caller's array, and the copies between the two.

use std::ops::Range;

/// Equal runs of contiguous bytes, in nested loops.
#[derive(Clone, PartialEq, Eq)]
pub struct Packing {
    pub run: usize,
    /// The length and the caller's stride of each loop, innermost first.
    pub loops: Vec<(usize, usize)>,
}

impl Packing {
    /// `extents` are lengths and strides in elements, in the order of the packed array.
    pub fn new(extents: impl IntoIterator<Item = (u64, u64)>, element_bytes: u64) -> Self {
        let mut packing = Self::contiguous(element_bytes as usize);
        for (len, stride) in extents.into_iter().filter(|&(len, _)| len > 1) {
            let (len, stride) = (len as usize, (stride * element_bytes) as usize);
            match packing.loops.last_mut() {
                None if stride == packing.run => packing.run *= len,
                Some((inner, step)) if stride == *inner * *step => *inner *= len,
                _ => packing.loops.push((len, stride)),
            }
        }
        packing
    }

    pub fn contiguous(bytes: usize) -> Self {
        Self { run: bytes, loops: Vec::new() }
    }

    pub fn is_contiguous(&self) -> bool {
        self.loops.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.loops.iter().fold(self.run, |bytes, &(len, _)| bytes * len)
    }

    /// Copies a range of the packed bytes from the caller's array to the start of `staging`.
    ///
    /// # Safety
    /// Both must hold what is copied, and must not overlap.
    pub unsafe fn gather(&self, array: *const u8, range: Range<usize>, staging: *mut u8) {
        self.for_each_run(range, |spread, packed, bytes| unsafe {
            copy(array.add(spread), staging.add(packed), bytes)
        });
    }

    /// The reverse of [`Self::gather`]. It writes no gap.
    ///
    /// # Safety
    /// As for [`Self::gather`].
    pub unsafe fn scatter(&self, staging: *const u8, range: Range<usize>, array: *mut u8) {
        self.for_each_run(range, |spread, packed, bytes| unsafe {
            copy(staging.add(packed), array.add(spread), bytes)
        });
    }

    /// Visits each part of a run with its place in the caller's array, its place in the range, and its size.
    fn for_each_run(&self, range: Range<usize>, mut visit: impl FnMut(usize, usize, usize)) {
        let (row, step) = self.loops.first().copied().unwrap_or((1, 0));
        let mut at = range.start;
        while at < range.end {
            let (index, mut skipped) = (at / self.run, at % self.run);
            let mut start = position(index, &self.loops);
            for _ in index % row..row {
                let bytes = (self.run - skipped).min(range.end - at);
                visit(start + skipped, at - range.start, bytes);
                (at, start, skipped) = (at + bytes, start + step, 0);
                if at == range.end {
                    break;
                }
            }
        }
    }
}

/// Where nested loops stand after `index` steps.
pub fn position(index: usize, loops: &[(usize, usize)]) -> usize {
    loops.iter().fold((0, index), |(at, rest), &(len, stride)| (at + rest % len * stride, rest / len)).0
}

/// A single element is copied without a call.
///
/// # Safety
/// Both must hold the bytes, and must not overlap.
#[inline(always)]
unsafe fn copy(from: *const u8, to: *mut u8, bytes: usize) {
    unsafe {
        match bytes {
            4 => to.copy_from_nonoverlapping(from, 4),
            8 => to.copy_from_nonoverlapping(from, 8),
            16 => to.copy_from_nonoverlapping(from, 16),
            _ => to.copy_from_nonoverlapping(from, bytes),
        }
    }
}

/// Consecutive parts of a range, of which only the last may be shorter than `size`.
pub fn cut(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    range.step_by(size).map(move |start| start..start.saturating_add(size).min(end))
}
