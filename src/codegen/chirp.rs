//! The long tables of Bluestein's algorithm, which `kernels/chirp.cl` writes on the device from a few constants.
//!
//! The filter's spectrum takes no transform. For a length `N`, padded to `M`, bin `k` is a sum of
//! `g(n) = exp(i pi n^2 / N - 2 pi i n k / M)` between two edges, `A` and `B`, which lie halfway between points.
//! Poisson's formula turns that into one Fresnel integral for each alias `u = k / M + m` of the frequency:
//!
//! ```text
//! sqrt(i N) sum over m of exp(-i pi N u^2) (fade(A / N - u) - fade(B / N - u))
//!     + g(A) ripple(A / N - k / M) - g(B) ripple(B / N - k / M)
//! ```
//!
//! `ripple(t)` is the mean of `i / (2 sin(pi t + v sqrt(pi / (i N))))` under the weight `exp(-v^2)`, by the midpoint
//! rule. `fade` would be a step, but also makes up for that rule's error at the pole. From a few dozen points on,
//! the result is exact to double precision.

use super::dialect::spelling;
use crate::limits::Dialect;
use crate::math::root;
use crate::pass::{Bluestein, Order, count};
use crate::problem::Precision;
use num_complex::Complex64;
use std::f64::consts::PI;

const ROOT_BITS: u32 = 10;
/// The midpoint rule's nodes on each side of zero, and their distance.
const NODES: u32 = 12;
const SPACING: f64 = 0.5;
/// Where the square of its argument exceeds `FAR_SQUARE`, this many terms of a series replace `ripple`'s nodes.
const TERMS: i32 = 7;
const FAR_SQUARE: u32 = 500;
const MOST_DIGITS: usize = 64;

/// A table in a buffer of its own, which the launches of a plan share.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum LongTable {
    /// The first `kept` points of the chirp for a transform of `len` points.
    Chirp { len: u64, kept: u64 },
    /// The filter's spectrum, divided by its length.
    Spectrum { filter: Bluestein, order: Order },
}

pub fn encode(reals: impl IntoIterator<Item = f64>, precision: Precision, bytes: &mut Vec<u8>) {
    match precision {
        Precision::Single => bytes.extend(reals.into_iter().flat_map(|real| (real as f32).to_ne_bytes())),
        Precision::Double => bytes.extend(reals.into_iter().flat_map(f64::to_ne_bytes)),
    }
}

/// `numerator / denominator` turns, without the whole ones, as a fraction of 128 bits.
fn turns(numerator: i128, denominator: i128) -> u128 {
    let next_bit = |(bits, rest), _| (bits << 1 | u128::from(2 * rest >= denominator), 2 * rest % denominator);
    (0..128).fold((0, numerator.rem_euclid(denominator)), next_bit).0
}

fn halves(rate: u128) -> [u64; 2] {
    [(rate >> 64) as u64, rate as u64]
}

/// The `weights`, `poles` and `series` of `ripple`, as a function of `sqrt(len / pi) sin(pi t)`.
fn ripple(len: f64) -> Vec<Complex64> {
    let node = |node| {
        let at = (f64::from(node) + 0.5) * SPACING;
        let shift = at * (PI / len).sqrt() * root(1, 8);
        (Complex64::I * shift.cos() * (-at * at).exp() * SPACING / PI, shift.sin().powi(2) * len / PI)
    };
    let (weights, poles): (Vec<_>, Vec<_>) = (0..NODES).map(node).unzip();
    let moment = |power| weights.iter().zip(&poles).map(|(weight, pole)| weight * pole.powi(power)).sum();
    weights.iter().chain(&poles).copied().chain((0..TERMS).map(moment)).collect()
}

impl LongTable {
    pub const KERNEL_NAME: &str = "chirp";
    /// The complex values before the first entry, which hold the kernel's constants.
    pub const START: u64 = (1 << ROOT_BITS) + 256;

    /// The kernel for every table of a precision. Its one parameter is the buffer, and it takes a work-item per entry.
    pub fn kernel_source(precision: Precision, dialect: Dialect) -> String {
        format!(
            "{}#define ROOT_BITS {ROOT_BITS}\n#define NODES {NODES}\n#define TERMS {TERMS}\n\
             #define FAR_SQUARE {FAR_SQUARE}\n#define MOST_DIGITS {MOST_DIGITS}\n#define START {}\n{}",
            spelling(precision, dialect),
            Self::START,
            include_str!("../../kernels/chirp.cl")
        )
    }

    pub fn entries(&self) -> u64 {
        match self {
            Self::Chirp { kept, .. } => *kept,
            Self::Spectrum { order, .. } => count(order),
        }
    }

    pub fn byte_count(&self, precision: Precision) -> u64 {
        (Self::START + self.entries()) * precision.complex_bytes()
    }

    /// The bytes that the buffer must start with: the kernel's `Constants`.
    pub fn constants(&self, precision: Precision) -> Vec<u8> {
        let count = i128::from(self.entries());
        let (len, rate, twice_edges, order) = match self {
            Self::Chirp { len, .. } => (*len, turns(-1, 2 * i128::from(*len)), [0; 2], &[][..]),
            Self::Spectrum { filter: Bluestein { len, inputs, outputs }, order } => {
                let twice_edges = [1 - 2 * i128::from(*inputs), 2 * i128::from(*outputs) - 1];
                (*len, turns(-i128::from(*len), 2 * count * count), twice_edges, &order[..])
            }
        };
        let roots = (0..1 << ROOT_BITS).map(|at| root(at, 1 << ROOT_BITS).conj());
        let mut reals: Vec<_> = roots.chain(ripple(len as f64)).flat_map(|value| [value.re, value.im]).collect();
        let (mut words, twice_len) = (halves(rate).to_vec(), 2 * i128::from(len));
        for twice in twice_edges {
            let bin = (twice * count + twice_len / 2).div_euclid(twice_len);
            reals.push((twice * count - bin * twice_len) as f64 / twice_len as f64);
            words.extend(halves(turns(-twice, 2 * count)));
            words.extend([halves(turns(twice * twice, 4 * twice_len))[0], (bin + 2 * count) as u64]);
        }
        let scale = (len as f64).sqrt() / count as f64;
        reals.extend([PI, scale * (2.0 * PI).sqrt() / SPACING, (len as f64 / PI).sqrt(), scale]);
        let digits: Vec<_> = order.iter().filter(|&&(len, _)| len > 1).collect();
        words.extend([count as u64, digits.len() as u64]);
        words.extend(digits.into_iter().flat_map(|&(len, weight)| [len, weight]));
        let mut bytes = Vec::new();
        encode(reals, precision, &mut bytes);
        bytes.extend(words.into_iter().flat_map(u64::to_ne_bytes));
        bytes
    }
}
