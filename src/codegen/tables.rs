//! The constants that a kernel reads, described first and computed only when it is baked.

use super::chirp::{LongTable, encode};
use crate::math::{generator_powers, root};
use crate::pass::{Bluestein, Order, count};
use crate::problem::Precision;
use num_complex::Complex64;

/// The host takes longer for more entries than the device takes to start a kernel.
const MOST_HOST_ENTRIES: u64 = 1 << 14;

fn permutation(order: &[(u64, u64)]) -> Vec<u64> {
    order.iter().fold(vec![0], |lower, &(len, weight)| {
        (0..len).flat_map(|digit| lower.iter().map(move |sum| sum + digit * weight)).collect()
    })
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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

/// The spectrum of a filter, divided by its length.
fn spectrum(filter: impl Fn(u64) -> Complex64, order: &Order) -> Vec<Complex64> {
    let mut values: Vec<_> = (0..count(order)).map(filter).collect();
    rustfft::FftPlanner::new().plan_fft_forward(values.len()).process(&mut values);
    permutation(order).into_iter().map(|bin| values[bin as usize] / values.len() as f64).collect()
}

fn chirp(at: u64, len: u64) -> Complex64 {
    root(u128::from(at).pow(2), 2 * len)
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

    fn as_long(&self) -> Option<LongTable> {
        let long = match *self {
            Self::Chirp { len, kept } => LongTable::Chirp { len, kept },
            Self::BluesteinSpectrum { filter, ref order } => LongTable::Spectrum { filter, order: order.clone() },
            _ => return None,
        };
        (long.entries() > MOST_HOST_ENTRIES).then_some(long)
    }

    fn append_to(&self, bytes: &mut Vec<u8>, precision: Precision) {
        let values = match *self {
            Self::Roots { order, step, len } => {
                (0..len).map(|i| root(u128::from(i) * u128::from(step), order)).collect()
            }
            Self::Chirp { len, kept } => (0..kept).map(|at| chirp(at, len)).collect(),
            Self::BluesteinSpectrum { filter: Bluestein { len, inputs, outputs }, ref order } => {
                let padded = count(order);
                let filter = |at| match padded - at {
                    _ if at < outputs => chirp(at, len).conj(),
                    back if back < inputs => chirp(back, len).conj(),
                    _ => Complex64::ZERO,
                };
                spectrum(filter, order)
            }
            Self::RaderSpectrum { ref order } => {
                let prime = count(order) + 1;
                let powers = inverse_powers(prime);
                spectrum(|at| root(powers[at as usize].into(), prime), order)
            }
            Self::RaderCells { ref cells, spare, bins } => {
                let prime = count(cells) + 1;
                let powers = if bins { inverse_powers(prime) } else { generator_powers(prime) };
                let mut entries = vec![spare as u32; prime as usize];
                powers.iter().zip(permutation(cells)).for_each(|(&power, cell)| entries[power as usize] = cell as u32);
                return bytes.extend(entries.into_iter().flat_map(u32::to_ne_bytes));
            }
        };
        encode(values.into_iter().flat_map(|value| [value.re, value.im]), precision, bytes);
    }
}

/// The tables of one kernel. The short ones share a buffer, and each has its start there in complex values.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tables {
    precision: Precision,
    placed: Vec<(Table, u64)>,
    end: u64,
    /// Those that `Parameter::LongTable` numbers.
    pub long: Vec<LongTable>,
}

impl Tables {
    pub fn new(precision: Precision) -> Self {
        Self { precision, placed: Vec::new(), end: 0, long: Vec::new() }
    }

    /// The table's number, if it is a long one.
    pub fn number_of(&mut self, table: &Table) -> Option<usize> {
        let table = table.as_long()?;
        if !self.long.contains(&table) {
            self.long.push(table.clone());
        }
        self.long.iter().position(|known| *known == table)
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

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.byte_count() as usize);
        for (table, start) in &self.placed {
            bytes.resize((start * self.precision.complex_bytes()) as usize, 0);
            table.append_to(&mut bytes, self.precision);
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_impulse_gives_its_roots_in_any_order() {
        for order in [vec![(7, 1)], vec![(4, 1), (5, 4)], vec![(3, 4), (4, 1), (1, 1)]] {
            let len = count(&order);
            let impulse = |at| Complex64::from(if at == len - 2 { len as f64 } else { 0.0 });
            for (value, bin) in spectrum(impulse, &order).into_iter().zip(permutation(&order)) {
                assert!((value - root((bin * (len - 2)).into(), len)).norm() < 4e-15, "{order:?}");
            }
        }
    }
}
