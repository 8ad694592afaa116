//! Sources of cases: seeded random draws, and the built-in lists.

mod corners;
mod lists;

pub use corners::{CORNERS, corner};
pub use lists::{by_length, convolutions, from_host, listed};

use crate::case::{Case, FLAGS, Flag, Kind, STEPS, TRIGONOMETRIC, Task};
use crate::session::DeviceKind;
use fastrand::Rng;
use morphofft::{End, Precision, Window};

/// Whether a length has no prime factor above `largest`.
pub fn is_smooth(mut len: u64, largest: u64) -> bool {
    while let Some(factor) = (2..=largest).find(|&factor| len.is_multiple_of(factor)) {
        len /= factor;
    }
    len == 1
}

/// A length of about `2^bits`: a power of two, a product of small primes, a prime, or any number.
fn length(rng: &mut Rng, bits: f64, hard_percent: u8) -> u64 {
    let near = bits.exp2().round() as u64;
    let found = match (rng.u8(..100) < hard_percent, rng.u8(..5)) {
        (true, 0..3) => (near..).find(|&len| primal_check::miller_rabin(len)),
        (true, _) => Some(near),
        (false, 0..2) => Some(1 << bits.round() as u32),
        (false, 2..4) => (near..).find(|&len| is_smooth(len, 5)),
        (false, _) => (near..).find(|&len| is_smooth(len, 13)),
    };
    found.expect("primes and smooth numbers never run out")
}

/// Lengths with about `2^bits` points in all. An axis's share of the bits varies by up to `spread` times.
fn lengths(rng: &mut Rng, rank: usize, bits: f64, spread: f64, hard_percent: u8) -> Vec<u64> {
    let shares: Vec<_> = (0..rank).map(|_| spread.powf(rng.f64())).collect();
    let total: f64 = shares.iter().sum();
    shares.iter().map(|share| length(rng, bits * share / total, hard_percent)).collect()
}

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + rng.f64() * (high - low)
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// The sorts of random case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Family {
    /// Fourier transforms of whole arrays
    Fourier,
    /// Fourier transforms with padding or cropping
    Windows,
    /// Convolutions, some with windows
    Convolution,
    /// Cosine and sine transforms, some with windows
    Trigonometric,
}

impl Family {
    pub const MIX: [Self; 8] = [
        Self::Fourier,
        Self::Fourier,
        Self::Fourier,
        Self::Fourier,
        Self::Windows,
        Self::Convolution,
        Self::Convolution,
        Self::Trigonometric,
    ];

    /// Makes a member of a Fourier transform that has no flags yet.
    pub fn adapt(self, mut case: Case, rng: &mut Rng) -> Case {
        match self {
            Self::Fourier => return case,
            Self::Windows => {}
            Self::Convolution => {
                let step = pick(rng, &STEPS).1;
                let has_taps = step.has_filter() && rng.bool();
                let taps = has_taps.then(|| case.lengths.iter().map(|&len| part_of(rng, len)).collect());
                case.kind = if case.kind == Kind::Complex { Kind::Complex } else { Kind::Real };
                case.task = Task::Convolution { step, taps };
            }
            Self::Trigonometric => {
                // One point has no DCT-I, which the table lists first.
                let kinds = case.lengths.iter().map(|&len| pick(rng, &TRIGONOMETRIC[usize::from(len == 1)..]).1);
                (case.kind, case.task) = (Kind::Real, Task::Trigonometric(kinds.collect()));
            }
        }
        let (problem, sides) = (case.unplaced_problem(), rng.u8(1..if self == Self::Windows { 4 } else { 8 }));
        for end in [End::Input, End::Output].into_iter().filter(|&end| sides < 4 && sides >> end as u8 & 1 == 1) {
            let lengths = (0..case.lengths.len()).map(|axis| problem.whole_len(end, axis));
            case.windows[end as usize] = lengths.map(|whole| window(rng, whole)).collect();
        }
        case
    }
}

fn part_of(rng: &mut Rng, whole: u64) -> u64 {
    let (any, short) = (rng.u64(1..=whole), rng.u64(1..=whole.min(4)));
    pick(rng, &[whole, whole.div_ceil(2), any, any, any, short])
}

fn window(rng: &mut Rng, whole: u64) -> Window {
    let len = part_of(rng, whole);
    let any = rng.u64(..=whole - len);
    Window { start: pick(rng, &[0, 0, any, whole - len]), len }
}

/// A case with any mix of features, small enough that its reference costs less than its compilation.
pub fn to_check(rng: &mut Rng, families: &[Family]) -> Case {
    let kind = pick(rng, &[Kind::Complex, Kind::Complex, Kind::RealToComplex, Kind::ComplexToReal]);
    let precision = pick(rng, &[Precision::Single, Precision::Single, Precision::Double]);
    let bits = match (rng.u8(..10), precision) {
        (0..8, _) => between(rng, 0.0, 13.0),
        (_, Precision::Single) => between(rng, 13.0, 19.0),
        (_, Precision::Double) => between(rng, 12.0, 16.0),
    };
    let rank = pick(rng, &[1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5]);
    let lengths = lengths(rng, rank, bits, 8.0, 30);
    let batch = match rng.u8(..20) {
        0..4 => 1,
        4..14 => rng.u64(2..=7),
        14..19 => between(rng, 1.0, (17.0 - bits).max(2.0)).exp2() as u64,
        // Enough data to fill a large GPU, which changes the plan.
        _ => (between(rng, 20.0, 22.5) - bits).exp2() as u64,
    };
    let odds = |flag| match flag {
        Flag::Backward | Flag::Scaled => 2,
        Flag::InPlace | Flag::Padded | Flag::OwnScratch => 3,
        Flag::Pitched | Flag::BatchInnermost | Flag::Overlapping | Flag::AvoidScratch => 8,
        Flag::HalfInput | Flag::HalfOutput | Flag::BFloat16Input | Flag::BFloat16Output => 8,
        _ => 4,
    };
    let flags: Vec<_> = FLAGS.iter().map(|&(_, flag)| flag).filter(|&flag| rng.u8(..odds(flag)) == 0).collect();
    let loops = if batch < 8 && bits < 13.0 { pick(rng, &[0, 0, 0, 0, 0, 1, 2]) } else { 0 };
    let outer_loops = (0..loops).map(|_| rng.u64(1..=3)).collect();
    let case = Case { outer_loops, seed: rng.u64(1..1_000_000), ..Case::new(kind, precision, &lengths, batch) };
    pick(rng, families).adapt(case, rng).with(flags)
}

/// A case like the listed ones: most hold about 256 MiB, or 8 MiB for a CPU, and the rest are small jobs.
pub fn to_time(rng: &mut Rng, device: DeviceKind) -> Case {
    let kind = pick(rng, &[Kind::Complex, Kind::Complex, Kind::Complex, Kind::RealToComplex]);
    let precision = pick(rng, &[Precision::Single, Precision::Single, Precision::Single, Precision::Double]);
    let element_bytes = if kind == Kind::Complex { precision.complex_bytes() } else { precision.real_bytes() };
    let full = if device == DeviceKind::Cpu { 23.0 } else { 28.0 } - f64::from(element_bytes.ilog2());
    let total = if rng.u8(..5) == 0 { between(rng, 12.0, full - 2.0) } else { full };
    let rank = pick(rng, &[1, 1, 1, 1, 1, 2, 2, 3]);
    let bits = between(rng, [6.0, 10.0, 12.0][rank - 1], total.min(24.0));
    let hard_percent = match rank {
        _ if bits > 20.5 => 0,
        1 => 20,
        _ => 5,
    };
    let lengths = lengths(rng, rank, bits, 1.5, hard_percent);
    let batch = (total.exp2() as u64 / lengths.iter().product::<u64>()).max(1);
    Case::new(kind, precision, &lengths, batch)
}
