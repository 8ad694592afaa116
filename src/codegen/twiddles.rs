//! Roots of unity for a kernel, as short products of table entries.

use super::context::Context;
use super::index::Index;
use super::scalar::Complex;
use super::tables::Table;
use crate::pass::{ONE_LEVEL_ROOTS, twiddle_rows};

/// `root(step * at, order)` for `at` below `len`. `seam` is where `at` splits without a division.
pub fn root_at<'a>(context: &Context<'a>, order: u64, step: u64, at: &Index<'a>, len: u64, seam: u64) -> Complex<'a> {
    let from_table = |step, len, at| context.look_up(Table::Roots { order, step, len }, at);
    if len <= ONE_LEVEL_ROOTS {
        return from_table(step, len, at.clone());
    }
    let fits = seam.max(len / seam) <= 2 * ONE_LEVEL_ROOTS && seam > 1 && seam < len;
    let seam = if fits { seam } else { len.isqrt().next_power_of_two() };
    let (high, low) = at.div_rem(seam);
    let coarse = from_table(step * seam, len.div_ceil(seam), high);
    if low.max() == 0 { coarse } else { from_table(step, seam, low) * coarse }
}

/// The twiddles of a butterfly that are looked up. The others are products of two of them.
pub fn rows(radix: u64) -> impl Iterator<Item = u64> {
    let (lows, _) = twiddle_rows(radix);
    (1..radix).filter(move |k| *k < lows || k % lows == 0)
}

/// Multiplies the `k`th value by the `k`th power of a root, where `row` gives those powers that are [`rows`].
pub fn turn<'a>(values: &mut [Complex<'a>], row: impl Fn(u64) -> Option<Complex<'a>>) {
    let radix = values.len() as u64;
    let (lows, mut known) = (twiddle_rows(radix).0 as usize, vec![None; values.len()]);
    rows(radix).for_each(|k| known[k as usize] = row(k));
    for (k, value) in values.iter_mut().enumerate() {
        if let Some(twiddle) = [known[k % lows], known[k - k % lows]].into_iter().flatten().reduce(|a, b| a * b) {
            *value = *value * twiddle;
        }
    }
}
