//! The constants that a kernel reads, described first and computed only when it is baked.

use crate::math::{generator_powers, root};
use crate::pass::Bluestein;
use crate::problem::Precision;
use num_complex::Complex64;

/// Digits as `(len, weight)`, fastest first. Counting through them gives a permutation.
pub type Order = Vec<(u64, u64)>;

fn permutation(order: &Order) -> Vec<u64> {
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

fn chirp(at: u64, len: u64) -> Complex64 {
    root(u128::from(at).pow(2), 2 * len)
}

fn spectrum(mut filter: Vec<Complex64>, order: &Order) -> Vec<Complex64> {
    rustfft::FftPlanner::new().plan_fft_forward(filter.len()).process(&mut filter);
    permutation(order).into_iter().map(|bin| filter[bin as usize] / filter.len() as f64).collect()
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

    fn write(&self, precision: Precision, bytes: &mut Vec<u8>) {
        let values = match *self {
            Self::Roots { order, step, len } => {
                (0..len).map(|i| root(u128::from(i) * u128::from(step), order)).collect()
            }
            Self::Chirp { len, kept } => (0..kept).map(|at| chirp(at, len)).collect(),
            Self::BluesteinSpectrum { filter: Bluestein { len, inputs, outputs }, ref order } => {
                let padded = count(order);
                let mut filter = vec![Complex64::ZERO; padded as usize];
                for at in 0..inputs.max(outputs) {
                    let value = chirp(at, len).conj();
                    let places = [(at < outputs, at), (at < inputs, (padded - at) % padded)];
                    places.iter().filter(|(used, _)| *used).for_each(|&(_, place)| filter[place as usize] = value);
                }
                spectrum(filter, order)
            }
            Self::RaderSpectrum { ref order } => {
                let prime = count(order) + 1;
                spectrum(inverse_powers(prime).into_iter().map(|power| root(power.into(), prime)).collect(), order)
            }
            Self::RaderCells { ref cells, spare, bins } => {
                let prime = count(cells) + 1;
                let powers = if bins { inverse_powers(prime) } else { generator_powers(prime) };
                let mut entries = vec![spare as u32; prime as usize];
                powers.iter().zip(permutation(cells)).for_each(|(&power, cell)| entries[power as usize] = cell as u32);
                return bytes.extend(entries.iter().flat_map(|entry| entry.to_ne_bytes()));
            }
        };
        let parts = values.iter().flat_map(|value: &Complex64| [value.re, value.im]);
        match precision {
            Precision::Single => bytes.extend(parts.flat_map(|part| (part as f32).to_ne_bytes())),
            Precision::Double => bytes.extend(parts.flat_map(f64::to_ne_bytes)),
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

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity((self.end * self.precision.complex_bytes()) as usize);
        for (table, start) in &self.placed {
            bytes.resize((start * self.precision.complex_bytes()) as usize, 0);
            table.write(self.precision, &mut bytes);
        }
        bytes
    }
}
