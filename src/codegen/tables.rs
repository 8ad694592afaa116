//! The constants that a kernel reads, described first and computed only when it is baked.

use crate::math::{generator_powers, root};
use crate::pass::{Bluestein, Order};
use crate::problem::Precision;
use crate::threads::fill_shares;
use crate::{Result, memory};
use num_complex::Complex64;

fn permutation(order: &[(u64, u64)]) -> Vec<u64> {
    order.iter().fold(vec![0], |lower, &(len, weight)| {
        (0..len).flat_map(|digit| lower.iter().map(move |sum| sum + digit * weight)).collect()
    })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Table {
    /// `root(step * i, order)` for `i` below `len`.
    Roots {
        order: u64,
        step: u64,
        len: u64,
    },
    /// The first `kept` points of the chirp for a transform of `len` points.
    Chirp {
        len: u64,
        kept: u64,
    },
    /// The filters' spectra, divided by their length.
    BluesteinSpectrum {
        filter: Bluestein,
        order: Order,
    },
    RaderSpectrum {
        order: Order,
    },
    /// The cell that holds each point of a prime length before Rader's convolution, or each bin after it.
    /// `cells` gives those of the convolution's points, and `spare` that of point zero. Entries are `uint`.
    RaderCells {
        cells: Order,
        spare: u64,
        bins: bool,
    },
}

fn count(order: &Order) -> u64 {
    order.iter().map(|&(len, _)| len).product()
}

/// Fewer points than this are not worth a thread.
const LEAST_SHARE: u64 = 1 << 15;

/// The roots of one order. For a large one, each is a coarse root plus a small correction, which costs
/// one more rounding and no sine.
struct Circle {
    order: u64,
    fine_bits: u32,
    coarse: Vec<Complex64>,
    fine_less_one: Vec<Complex64>,
}

impl Circle {
    fn new(order: u64) -> Result<Self> {
        let fine_bits = if order <= 4096 { 0 } else { order.ilog2() / 2 };
        let roots = |end: u64, step| (0..end as usize).step_by(step).map(|k| root(k as u128, order));
        // Subtracting one from the cosine would cancel its digits.
        let less_one = |fine: Complex64| Complex64::new(-fine.im * fine.im / (1.0 + fine.re), fine.im);
        Ok(Self {
            order,
            fine_bits,
            coarse: memory::collected(roots(order, 1 << fine_bits))?,
            fine_less_one: memory::collected(roots(1 << fine_bits, 1).map(less_one))?,
        })
    }

    /// `root(a * b, order)`
    fn root(&self, a: u64, b: u64) -> Complex64 {
        let k = (u128::from(a) * u128::from(b) % u128::from(self.order)) as usize;
        let coarse = self.coarse[k >> self.fine_bits];
        coarse + coarse * self.fine_less_one[k & ((1 << self.fine_bits) - 1)]
    }
}

fn encode(values: impl Iterator<Item = Complex64>, precision: Precision, bytes: &mut [u8]) {
    let parts = values.flat_map(|value| [value.re, value.im]);
    match precision {
        Precision::Single => put(parts.map(|part| (part as f32).to_ne_bytes()), bytes),
        Precision::Double => put(parts.map(f64::to_ne_bytes), bytes),
    }
}

fn put<const N: usize>(words: impl Iterator<Item = [u8; N]>, bytes: &mut [u8]) {
    bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(place, word)| *place = word);
}

/// RustFFT cannot report a failed allocation, so more than its twiddles take is first shown to be free.
fn host_fft(len: u64) -> Result<std::sync::Arc<dyn rustfft::Fft<f64>>> {
    std::hint::black_box(memory::reserved::<Complex64>(4 * len as usize)?);
    Ok(rustfft::FftPlanner::new().plan_fft_forward(len as usize))
}

/// The spectrum of a filter, divided by its length. Where the slowest digit counts neighbouring bins, the transform
/// is split by that digit into columns and rows, which fit the caches and can be shared among threads.
/// A row is no longer than a tile.
fn spectrum(
    filter: impl Fn(u64) -> Complex64 + Sync,
    order: &Order,
    precision: Precision,
    bytes: &mut [u8],
) -> Result<()> {
    let len = count(order);
    let height = order.last().filter(|&&(_, weight)| weight == 1).map_or(1, |&(height, _)| height);
    let (width, circle) = (len / height, Circle::new(len)?);
    let row_order = if height > 1 { &order[..order.len() - 1] } else { order };
    let places: Vec<_> = permutation(row_order).into_iter().map(|bin| (bin / height) as usize).collect();
    let (down, across, mut columns) = (host_fft(height)?, host_fft(width)?, memory::zeros(len as usize)?);
    fill_shares(&mut columns, height as usize, LEAST_SHARE / height, &|first, band| {
        let mut scratch = memory::zeros(down.get_inplace_scratch_len())?;
        for (values, column) in band.chunks_mut(height as usize).zip(first..) {
            values.iter_mut().zip(0..).for_each(|(value, row)| *value = filter(row * width + column));
            down.process_with_scratch(values, &mut scratch);
            values.iter_mut().zip(0..).for_each(|(value, row)| *value *= circle.root(row, column));
        }
        Ok(())
    })?;
    let row_bytes = (width * precision.complex_bytes()) as usize;
    fill_shares(bytes, row_bytes, LEAST_SHARE / width, &|first, rows| {
        let mut scratch = memory::zeros(across.get_inplace_scratch_len())?;
        for (bytes, row) in rows.chunks_mut(row_bytes).zip(first as usize..) {
            let mut values = memory::collected(columns[row..].iter().step_by(height as usize).copied())?;
            across.process_with_scratch(&mut values, &mut scratch);
            encode(places.iter().map(|&place| values[place] / len as f64), precision, bytes);
        }
        Ok(())
    })
}

/// The powers of the generator's inverse.
fn inverse_powers(prime: u64) -> Vec<u64> {
    let mut powers = generator_powers(prime);
    powers[1..].reverse();
    powers
}

impl Table {
    /// The room that it takes, in complex values.
    fn room(&self, precision: Precision) -> u64 {
        match self {
            Self::Roots { len, .. } | Self::Chirp { kept: len, .. } => *len,
            Self::BluesteinSpectrum { order, .. } | Self::RaderSpectrum { order } => count(order),
            Self::RaderCells { cells, .. } => (4 * (count(cells) + 1)).div_ceil(precision.complex_bytes()),
        }
    }

    /// Writes it to the bytes of its room.
    fn write(&self, precision: Precision, bytes: &mut [u8]) -> Result<()> {
        match *self {
            Self::Roots { order, step, len } => {
                encode((0..len).map(|i| root(u128::from(i) * u128::from(step), order)), precision, bytes);
                Ok(())
            }
            Self::Chirp { len, .. } => {
                let circle = Circle::new(2 * len)?;
                fill_shares(bytes, precision.complex_bytes() as usize, LEAST_SHARE, &|first, share| {
                    encode((first..).map(|at| circle.root(at, at)), precision, share);
                    Ok(())
                })
            }
            Self::BluesteinSpectrum { filter: Bluestein { len, inputs, outputs }, ref order } => {
                let (padded, circle) = (count(order), Circle::new(2 * len)?);
                let filter = |at| match padded - at {
                    _ if at < outputs => circle.root(at, at).conj(),
                    back if back < inputs => circle.root(back, back).conj(),
                    _ => Complex64::ZERO,
                };
                spectrum(filter, order, precision, bytes)
            }
            Self::RaderSpectrum { ref order } => {
                let prime = count(order) + 1;
                let powers = inverse_powers(prime);
                spectrum(|at| root(powers[at as usize].into(), prime), order, precision, bytes)
            }
            Self::RaderCells { ref cells, spare, bins } => {
                let prime = count(cells) + 1;
                let powers = if bins { inverse_powers(prime) } else { generator_powers(prime) };
                let mut entries = vec![spare as u32; prime as usize];
                powers.iter().zip(permutation(cells)).for_each(|(&power, cell)| entries[power as usize] = cell as u32);
                put(entries.iter().map(|entry| entry.to_ne_bytes()), bytes);
                Ok(())
            }
        }
    }
}

/// The tables of one kernel, each with its start in complex values.
#[derive(Clone, Debug)]
pub struct Tables {
    precision: Precision,
    placed: Vec<(Table, u64)>,
    end: u64,
}

impl Tables {
    pub fn new(precision: Precision) -> Self {
        Self { precision, placed: Vec::new(), end: 0 }
    }

    pub fn start_of(&mut self, table: Table) -> u64 {
        if let Some((_, start)) = self.placed.iter().find(|(placed, _)| *placed == table) {
            return *start;
        }
        let start = self.end;
        // Each begins on a cache line.
        self.end = (start + table.room(self.precision)).next_multiple_of(16);
        self.placed.push((table, start));
        start
    }

    pub fn byte_count(&self) -> u64 {
        self.end * self.precision.complex_bytes()
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        let byte = |values: u64| (values * self.precision.complex_bytes()) as usize;
        let room = |(table, start): &(Table, u64)| byte(*start)..byte(start + table.room(self.precision));
        let mut bytes = memory::zeros(self.placed.last().map_or(0, |last| room(last).end))?;
        self.placed.iter().try_for_each(|placed| placed.0.write(self.precision, &mut bytes[room(placed)]))?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circle_differs_from_the_direct_roots_by_roundings_only() {
        for order in [1, 12, 4097, 2_000_006, (1 << 34) + 2] {
            let circle = Circle::new(order).unwrap();
            for at in (0..order).step_by(1 + order as usize / 5003) {
                let error = circle.root(at, at) - root(u128::from(at).pow(2), order);
                assert!(error.re.abs().max(error.im.abs()) <= f64::EPSILON, "{error} at {at} of {order}");
            }
        }
    }

    #[test]
    fn an_impulse_gives_its_roots_in_any_order() {
        let shared_among_threads = vec![(9, 32 * 301), (32, 301), (301, 1)];
        for order in [vec![(7, 1)], vec![(4, 1), (5, 4)], vec![(3, 4), (4, 1), (1, 1)], shared_among_threads] {
            let len = count(&order);
            let impulse = |at| Complex64::from(if at == len - 2 { len as f64 } else { 0.0 });
            let mut bytes = vec![0; 16 * len as usize];
            spectrum(impulse, &order, Precision::Double, &mut bytes).unwrap();
            let parts: Vec<_> = bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect();
            for (&[re, im], bin) in parts.as_chunks().0.iter().zip(permutation(&order)) {
                assert!((Complex64::new(re, im) - root((bin * (len - 2)).into(), len)).norm() < 4e-15, "{order:?}");
            }
        }
    }
}
