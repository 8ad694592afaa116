//! The host's copies of buffers, and where a problem's elements lie in them.

use morphofft::{End, Layout, Precision, Problem};
use num_complex::Complex64;
use rayon::prelude::*;

/// A real made of this byte is a NaN in both precisions.
pub const POISON: u8 = 0xff;

/// Uniform random reals in -1..1 that use every bit of their precision.
pub fn noise(precision: Precision, bytes: usize, seed: u64) -> Vec<u8> {
    let mut noise = vec![0; bytes];
    let base = fastrand::Rng::with_seed(seed).u64(..);
    noise.par_chunks_mut(1 << 16).enumerate().for_each(|(index, chunk)| {
        let mut rng = fastrand::Rng::with_seed(base.wrapping_add(index as u64)).fork();
        for real in chunk.chunks_exact_mut(precision.real_bytes() as usize) {
            let value = rng.i64(..) as f64 / i64::MAX as f64;
            match precision {
                Precision::Single => real.copy_from_slice(&(value as f32).to_ne_bytes()),
                Precision::Double => real.copy_from_slice(&value.to_ne_bytes()),
            }
        }
    });
    noise
}

#[inline]
pub fn element(planes: &[&[u8]], layout: Layout, precision: Precision, address: usize) -> Complex64 {
    let real = |plane: usize, index: usize| match precision {
        Precision::Single => f32::from_ne_bytes(planes[plane].as_chunks().0[index]).into(),
        Precision::Double => f64::from_ne_bytes(planes[plane].as_chunks().0[index]),
    };
    match layout {
        Layout::Interleaved => Complex64::new(real(0, 2 * address), real(0, 2 * address + 1)),
        Layout::Planar => Complex64::new(real(0, address), real(1, address)),
        Layout::Real => real(0, address).into(),
    }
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
