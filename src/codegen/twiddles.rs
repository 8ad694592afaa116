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
    from_table(step, seam, low) * from_table(step * seam, len.div_ceil(seam), high)
}

/// Multiplies the `k`th value by `root(k * at, values.len() * len)`.
pub fn turn<'a>(context: &Context<'a>, values: &mut [Complex<'a>], at: &Index<'a>, len: u64, seam: u64) {
    let radix = values.len() as u64;
    let (lows, _) = twiddle_rows(radix);
    let row = |k: u64| (k > 0 && len > 1).then(|| root_at(context, radix * len, k, at, len, seam));
    let rows: Vec<_> = (0..radix).map(|k| if k < lows || k % lows == 0 { row(k) } else { None }).collect();
    for (k, value) in values.iter_mut().enumerate() {
        let low = k % lows as usize;
        if let Some(twiddle) = [rows[low], rows[k - low]].into_iter().flatten().reduce(|a, b| a * b) {
            *value = *value * twiddle;
        }
    }
}
