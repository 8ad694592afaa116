//! Whether two stretches of memory share a byte.

use std::ops::Range;

#[inline(always)]
pub fn overlap(one: &Range<u64>, other: &Range<u64>) -> bool {
    one.start.max(other.start) < one.end.min(other.end)
}

pub fn arrays_overlap(one: *const [u8], other: *const [u8]) -> bool {
    let addresses = |array: *const [u8]| array.addr() as u64..(array.addr() + array.len()) as u64;
    overlap(&addresses(one), &addresses(other))
}
