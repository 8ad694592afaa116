//! The host's copies of buffers, and where a problem's elements lie in them.

use half::{bf16, f16};
use morphofft::{End, Format, Layout, Precision, Problem};
use num_complex::Complex64;
use rayon::prelude::*;

/// A real made of this byte is a NaN in every encoding.
pub const POISON: u8 = 0xff;

/// How the reals of a buffer are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Half,
    BFloat16,
    Single,
    Double,
}

impl From<Precision> for Encoding {
    fn from(precision: Precision) -> Self {
        if precision == Precision::Single { Self::Single } else { Self::Double }
    }
}

impl Encoding {
    pub fn of(problem: &Problem, end: End) -> Self {
        match problem.side(end).format {
            Format::Native => problem.precision.into(),
            Format::Half => Self::Half,
            Format::BFloat16 => Self::BFloat16,
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Half | Self::BFloat16 => 2,
            Self::Single => 4,
            Self::Double => 8,
        }
    }

    pub fn epsilon(self) -> f64 {
        match self {
            Self::Half => f16::EPSILON.into(),
            Self::BFloat16 => bf16::EPSILON.into(),
            Self::Single => f32::EPSILON.into(),
            Self::Double => f64::EPSILON,
        }
    }

    /// Rounds a value for each real of `bytes`.
    pub fn fill(self, bytes: &mut [u8], mut next: impl FnMut() -> f64) {
        match self {
            Self::Half => bytes.as_chunks_mut().0.fill_with(|| f16::from_f32(next() as f32).to_ne_bytes()),
            Self::BFloat16 => bytes.as_chunks_mut().0.fill_with(|| bf16::from_f32(next() as f32).to_ne_bytes()),
            Self::Single => bytes.as_chunks_mut().0.fill_with(|| (next() as f32).to_ne_bytes()),
            Self::Double => bytes.as_chunks_mut().0.fill_with(|| next().to_ne_bytes()),
        }
    }

    #[inline]
    pub fn read(self, bytes: &[u8], index: usize) -> f64 {
        match self {
            Self::Half => f16::from_ne_bytes(bytes.as_chunks().0[index]).into(),
            Self::BFloat16 => bf16::from_ne_bytes(bytes.as_chunks().0[index]).into(),
            Self::Single => f32::from_ne_bytes(bytes.as_chunks().0[index]).into(),
            Self::Double => f64::from_ne_bytes(bytes.as_chunks().0[index]),
        }
    }
}

/// Uniform random reals in -1..1 that use every bit of their encoding.
pub fn noise(encoding: impl Into<Encoding>, bytes: usize, seed: u64) -> Vec<u8> {
    let encoding = encoding.into();
    let mut noise = vec![0; bytes];
    let base = fastrand::Rng::with_seed(seed).u64(..);
    noise.par_chunks_mut(1 << 16).enumerate().for_each(|(index, chunk)| {
        let mut rng = fastrand::Rng::with_seed(base.wrapping_add(index as u64)).fork();
        encoding.fill(chunk, || rng.i64(..) as f64 / i64::MAX as f64);
    });
    noise
}

#[inline]
pub fn element(planes: &[&[u8]], layout: Layout, encoding: Encoding, address: usize) -> Complex64 {
    let real = |plane: usize, index: usize| encoding.read(planes[plane], index);
    match layout {
        Layout::Interleaved => Complex64::new(real(0, 2 * address), real(0, 2 * address + 1)),
        Layout::Planar => Complex64::new(real(0, address), real(1, address)),
        Layout::Real => real(0, address).into(),
    }
}

/// The points of one transform, whether they are stored or not.
pub fn points(problem: &Problem) -> u64 {
    problem.axes.iter().map(|axis| axis.len).product()
}

/// Lengths with their strides, fastest first.
pub struct Grid(Vec<(usize, usize)>);

impl Grid {
    /// One side's elements within a transform, and the starts of its transforms after the side's offset.
    pub fn of(problem: &Problem, end: End) -> [Self; 2] {
        let mut axes: Vec<_> = problem.extents(end).map(|(len, stride)| (len as usize, stride as usize)).collect();
        let loops = axes.split_off(problem.axes.len());
        [Self(axes), Self(loops)]
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|&(len, _)| len).product()
    }

    pub fn address(&self, index: usize) -> usize {
        self.0.iter().fold((0, index), |(address, rest), (len, stride)| (address + rest % len * stride, rest / len)).0
    }
}

/// How many of a side's elements lie at each of the first `addresses` addresses.
pub fn occupancy(problem: &Problem, end: End, addresses: usize) -> Vec<u32> {
    fn visit(extents: &[(u64, u64)], start: u64, counts: &mut [u32]) {
        match extents {
            [] => counts[start as usize] += 1,
            [inner @ .., (len, stride)] => (0..*len).for_each(|step| visit(inner, start + step * stride, counts)),
        }
    }
    let mut counts = vec![0; addresses];
    visit(&problem.extents(end).collect::<Vec<_>>(), problem.side(end).offset, &mut counts);
    counts
}
