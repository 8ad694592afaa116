//! Seeded draws of what nobody tuned for.

use super::{between, lengths, pick};
use crate::case::{Case, Flag, Kind, Step, TRIGONOMETRIC, Task};
use crate::session::DeviceKind;
use fastrand::Rng;
use morphofft::Precision;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Corner {
    AnyLength,
    Backward,
    InPlace,
    ComplexToReal,
    Planar,
    Pitched,
    BatchInnermost,
    Callbacks,
    Trigonometric,
    Half,
    OddCube,
    Tiny,
    Convolution,
}

const ROUND: [Corner; 15] = {
    use Corner::*;
    [
        AnyLength,
        Backward,
        InPlace,
        ComplexToReal,
        Planar,
        AnyLength,
        Pitched,
        BatchInnermost,
        Callbacks,
        Trigonometric,
        AnyLength,
        Half,
        OddCube,
        Tiny,
        Convolution,
    ]
};

/// The number of cases in a sweep of the corners.
pub const CORNERS: usize = 9 * ROUND.len();

impl Corner {
    /// With up to about `2^most` points.
    fn lengths(self, rng: &mut Rng, most: f64) -> Vec<u64> {
        let rank = pick(rng, &[1, 1, 1, 2, 2, 3]);
        let bits = between(rng, (4.0 * rank as f64).min(most), most);
        match self {
            Self::AnyLength => vec![rng.u64(2..=4096)],
            Self::Tiny => vec![rng.u64(2..=32)],
            Self::OddCube => {
                let side = (between(rng, most - 6.0, most) / 3.0).exp2();
                (0..3).map(|_| (side * between(rng, 0.6, 1.4)) as u64).map(|len| len.max(3) | 1).collect()
            }
            // cuFFT has no other lengths in 16 bits.
            Self::Half if rng.u8(..4) > 0 => {
                lengths(rng, rank, bits, 2.0, 0).iter().map(|len| 1 << len.ilog2()).collect()
            }
            // Only clFFT has these, and it has no large factors.
            Self::Planar | Self::Callbacks => lengths(rng, rank, bits, 2.0, 0),
            _ => lengths(rng, rank, bits, 2.0, if bits > 18.0 { 0 } else { 20 }),
        }
    }

    fn flags(self, rng: &mut Rng) -> &'static [Flag] {
        match self {
            Self::Backward => &[Flag::Backward],
            Self::InPlace => &[Flag::InPlace],
            Self::Planar => &Flag::PLANAR,
            Self::Pitched => &[Flag::Pitched],
            Self::BatchInnermost => &[Flag::BatchInnermost],
            Self::Callbacks => pick(rng, &[&Flag::CALLBACKS[..1], &Flag::CALLBACKS[1..], &Flag::CALLBACKS]),
            Self::Half => pick(rng, &[&Flag::FORMATS[..2], &Flag::FORMATS[..2], &Flag::FORMATS[2..]]),
            _ => &[],
        }
    }
}

/// The corners take turns. Every third round has small jobs, and the others about 64 MiB, or 2 MiB for a CPU.
pub fn corner(rng: &mut Rng, index: usize, device: DeviceKind) -> Case {
    let corner = ROUND[index % ROUND.len()];
    let kind = match corner {
        Corner::Backward => Kind::Complex,
        Corner::ComplexToReal => Kind::ComplexToReal,
        Corner::Trigonometric => Kind::Real,
        Corner::Convolution => pick(rng, &[Kind::Complex, Kind::Real]),
        Corner::Callbacks => pick(rng, &[Kind::Complex, Kind::Complex, Kind::RealToComplex]),
        _ => pick(rng, &[Kind::Complex, Kind::Complex, Kind::Complex, Kind::RealToComplex, Kind::ComplexToReal]),
    };
    let precision = if corner != Corner::Half && rng.u8(..4) == 0 { Precision::Double } else { Precision::Single };
    let reals = if kind == Kind::Complex { 2.0 } else { 1.0 };
    let element_bytes = reals * if corner == Corner::Half { 2.0 } else { precision.real_bytes() as f64 };
    let large = if device == DeviceKind::Cpu { 21.0 } else { 26.0 };
    let is_small = index / ROUND.len() % 3 == 1 && corner != Corner::Tiny;
    let total = if is_small { between(rng, 13.0, large - 5.0) } else { large + between(rng, -0.2, 0.5) };
    let total = total - element_bytes.log2();
    // The reference of a longer transform would take more time than all of its row.
    let checkable = match (precision, corner) {
        (Precision::Double, Corner::Trigonometric | Corner::Convolution) => 16.0,
        (Precision::Double, _) => 18.0,
        (_, Corner::Trigonometric | Corner::Convolution | Corner::OddCube) => 20.0,
        _ => 22.0,
    };
    let lengths =
        corner.lengths(rng, (total - if corner == Corner::BatchInnermost { 3.0 } else { 0.0 }).min(checkable));
    let batch = (total.exp2() / lengths.iter().product::<u64>() as f64).round().max(1.0) as u64;
    let task = match corner {
        Corner::Trigonometric => Task::Trigonometric(vec![pick(rng, &TRIGONOMETRIC).1; lengths.len()]),
        Corner::Convolution => Task::Convolution { step: pick(rng, &[Step::Product, Step::Correlation]), taps: None },
        _ => Task::Fourier,
    };
    Case { task, ..Case::new(kind, precision, &lengths, batch) }.with(corner.flags(rng).iter().copied())
}
