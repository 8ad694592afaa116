//! A plain FFT that shares nothing with the engine, in a precision above that of the result it judges.

use num_complex::{Complex, Complex64};
use num_traits::{Num, Zero};
use rayon::prelude::*;
use std::ops::{Div, Mul, Neg};
use twofloat::TwoFloat;

/// The reference's arithmetic: `f64` to judge `f32`, and double-double to judge `f64`.
pub trait Wide:
    Copy
    + Send
    + Sync
    + Num
    + Neg<Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + From<f64>
    + Into<f64>
{
    const TAU: Self;
}

impl Wide for f64 {
    const TAU: Self = std::f64::consts::TAU;
}

impl Wide for TwoFloat {
    const TAU: Self = twofloat::consts::TAU;
}

/// Lengths with a larger prime factor go through Bluestein's algorithm.
const LARGEST_RADIX: usize = 31;
/// Elements that one thread takes at a time.
const CHUNK: usize = 4096;

pub fn times<T: Wide>(value: Complex<T>, factor: f64) -> Complex<T> {
    Complex::new(value.re * factor, value.im * factor)
}

pub fn widen<T: Wide>(value: Complex64) -> Complex<T> {
    Complex::new(value.re.into(), value.im.into())
}

/// `exp(-2 pi i k / n)` by Taylor's series, since twofloat's own sine is not accurate to its last bits.
pub fn root<T: Wide>(k: u64, n: u64) -> Complex<T> {
    let quarter_turns = (4 * k + n / 2) / n;
    let angle = T::TAU * ((quarter_turns * n) as f64 - (4 * k) as f64) / (4 * n) as f64;
    let one = Complex::from(T::one());
    let series = (1..=28).rev().fold(one, |tail, term| {
        let step = angle / f64::from(term);
        one + Complex::new(-tail.im * step, tail.re * step)
    });
    (0..quarter_turns).fold(series, |value, _| Complex::new(value.im, -value.re))
}

/// All `n`-th roots of unity, each the product of two table entries.
pub struct Roots<T> {
    shift: u32,
    coarse: Vec<Complex<T>>,
    fine: Vec<Complex<T>>,
}

impl<T: Wide> Roots<T> {
    pub fn new(n: usize) -> Self {
        let shift = n.ilog2() / 2;
        let table = |end: usize, step| (0..end).step_by(step).map(|k| root(k as u64, n as u64)).collect();
        Self { shift, coarse: table(n, 1 << shift), fine: table(1 << shift, 1) }
    }

    pub fn get(&self, k: usize) -> Complex<T> {
        self.coarse[k >> self.shift] * self.fine[k & (self.fine.len() - 1)]
    }
}

/// The values of `element` at `0..count`, computed in parallel.
pub fn tabulate<V: Send>(count: usize, element: impl Fn(usize) -> V + Send + Sync) -> Vec<V> {
    (0..count).into_par_iter().with_min_len(CHUNK).map(element).collect()
}

/// The forward transforms of packed arrays, one after another, whose first length is the fastest.
pub fn forward<T: Wide>(mut data: Vec<Complex<T>>, lengths: &[usize]) -> Vec<Complex<T>> {
    let mut stride = 1;
    for &len in lengths {
        data = along_axis(data, len, stride);
        stride *= len;
    }
    data
}

/// The forward transforms along an axis whose neighbours lie `stride` apart.
pub fn along_axis<T: Wide>(mut data: Vec<Complex<T>>, len: usize, stride: usize) -> Vec<Complex<T>> {
    let (mut radices, mut rest) = (Vec::new(), len);
    while let Some(radix) = (2..=LARGEST_RADIX).find(|&radix| rest.is_multiple_of(radix)) {
        radices.push(radix);
        rest /= radix;
    }
    if rest > 1 {
        return bluestein(&data, len, stride);
    }
    let mut spare = tabulate(data.len(), |_| Complex::zero());
    let mut done = 1;
    for radix in radices {
        stockham_stage(&data, &mut spare, radix, len / done, stride * done);
        std::mem::swap(&mut data, &mut spare);
        done *= radix;
    }
    data
}

/// Turns each transform of `len` points into `radix` interleaved ones of `len / radix` points.
fn stockham_stage<T: Wide>(from: &[Complex<T>], to: &mut [Complex<T>], radix: usize, len: usize, stride: usize) {
    let twiddles = Roots::<T>::new(len);
    let turns: Vec<Complex<T>> = (0..radix).map(|k| root(k as u64, radix as u64)).collect();
    let part = len / radix * stride;
    to.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, mut results)| {
        let start = chunk * CHUNK;
        let (mut block, row, mut column) = (start / (len * stride), start / stride % len, start % stride);
        let (mut point, mut bin) = (row / radix, row % radix);
        while !results.is_empty() {
            let (run, later) = results.split_at_mut((stride - column).min(results.len()));
            let twiddle = (point * bin > 0).then(|| twiddles.get(point * bin));
            for (result, at) in run.iter_mut().zip((block * len + point) * stride + column..) {
                let sum = match (radix, bin) {
                    (2, 0) => from[at] + from[at + part],
                    (2, _) => from[at] - from[at + part],
                    _ => (1..radix).fold(from[at], |sum, k| sum + from[at + k * part] * turns[k * bin % radix]),
                };
                *result = twiddle.map_or(sum, |twiddle| sum * twiddle);
            }
            (results, column, bin) = (later, 0, bin + 1);
            if bin == radix {
                (bin, point) = (0, point + 1);
            }
            if point * radix == len {
                (point, block) = (0, block + 1);
            }
        }
    });
}

/// The transform as a convolution with a chirp, padded to a power of two.
fn bluestein<T: Wide>(data: &[Complex<T>], len: usize, stride: usize) -> Vec<Complex<T>> {
    let padded = (2 * len - 1).next_power_of_two();
    let roots = Roots::<T>::new(2 * len);
    let chirp = tabulate(len, |k| roots.get(k * k % (2 * len)));
    let filter = tabulate(padded, |k| chirp.get(k.min(padded - k)).map_or(Complex::zero(), Complex::conj));
    let filter = along_axis(filter, padded, 1);
    // The point at an index of rows `from` long, and that point's index in rows `to` long.
    let relocate = |index: usize, from: usize, to: usize| {
        let point = index / stride % from;
        (point, (index / stride / from * to + point) * stride + index % stride)
    };
    let chirped = tabulate(data.len() / len * padded, |index| match relocate(index, padded, len) {
        (point, at) if point < len => data[at] * chirp[point],
        _ => Complex::zero(),
    });
    let mut spectrum = along_axis(chirped, padded, stride);
    spectrum.par_iter_mut().enumerate().with_min_len(CHUNK).for_each(|(index, bin)| {
        *bin = (*bin * filter[index / stride % padded]).conj();
    });
    let convolved = along_axis(spectrum, padded, stride);
    tabulate(data.len(), |index| {
        let (point, at) = relocate(index, len, padded);
        times(convolved[at].conj() * chirp[point], 1.0 / padded as f64)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distance<T: Wide>(a: Complex<T>, b: Complex<T>) -> f64 {
        f64::sqrt((a - b).norm_sqr().into())
    }

    fn worst_distance_from_direct_sum<T: Wide>(lengths: &[usize], batch: usize) -> f64 {
        let points: usize = lengths.iter().product();
        let mut rng = fastrand::Rng::with_seed(1);
        let data: Vec<Complex<T>> =
            (0..points * batch).map(|_| Complex::new((rng.f64() - 0.5).into(), (rng.f64() - 0.5).into())).collect();
        let roots: Vec<Complex<T>> = tabulate(points, |k| root(k as u64, points as u64));
        let phase = |mut point: usize, mut bin: usize| {
            lengths.iter().fold(0, |phase, len| {
                let turns = point % len * (bin % len) * (points / len);
                (point, bin) = (point / len, bin / len);
                (phase + turns) % points
            })
        };
        let spectrum = forward(data.clone(), lengths);
        let distances = (0..data.len()).step_by(1 + data.len() / 500).map(|index| {
            let signal = &data[index - index % points..][..points];
            let sum = (0..points).map(|point| signal[point] * roots[phase(point, index % points)]).sum();
            distance(sum, spectrum[index]) / (points as f64).sqrt()
        });
        distances.max_by(f64::total_cmp).unwrap()
    }

    #[test]
    fn equals_the_direct_sum() {
        let mut shapes: Vec<_> = (1..=80).chain([1009, 2310, 4096]).map(|len| vec![len]).collect();
        shapes.extend([vec![6, 37], vec![41, 4], vec![5, 1, 8], vec![12, 43, 10]]);
        for lengths in shapes {
            assert!(worst_distance_from_direct_sum::<f64>(&lengths, 3) < 2e-14, "{lengths:?}");
            assert!(worst_distance_from_direct_sum::<TwoFloat>(&lengths, 3) < 1e-29, "{lengths:?}");
        }
    }

    #[test]
    fn roots_have_the_forward_sign_and_full_accuracy() {
        for k in 0..97 {
            assert!(distance(root(k, 97), Complex::cis(-f64::TAU * k as f64 / 97.0)) < 2e-15);
        }
        let half = twofloat::consts::FRAC_1_SQRT_2;
        assert!(distance(root(1, 8), Complex::new(half, -half)) < 1e-31);
        assert!(distance(root::<TwoFloat>(5, 12).powu(12), TwoFloat::from(1.0).into()) < 1e-30);
    }
}
