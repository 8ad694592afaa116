//! Sources of cases: the built-in list, and seeded random draws.

use crate::case::{Case, FLAGS, Flag, Kind, STEPS, Step, TRIGONOMETRIC, Task};
use crate::session::DeviceKind;
use fastrand::Rng;
use morphofft::{End, Precision, Window};

/// The benchmark's cases for a kind of device.
pub fn listed(device: DeviceKind) -> impl Iterator<Item = Case> {
    let first_column = if device == DeviceKind::Cpu { "cpu\t" } else { "gpu\t" };
    let rows = include_str!("../../../bench/cases.tsv").lines().filter_map(move |row| row.strip_prefix(first_column));
    rows.map(|row| row.replace('\t', ":").parse().expect("the list holds valid cases"))
}

/// The benchmark's convolutions.
pub fn convolutions() -> impl Iterator<Item = Case> {
    const ROWS: [&str; 5] = [
        "c2c:f32:4096:8192:product",
        "c2c:f32:65536:512:product",
        "c2c:f32:1048576:32:product",
        "c2c:f32:1024x1024:32:product",
        "r2r:f64:4194304:1:square",
    ];
    ROWS.iter().map(|row| row.parse().expect("the list holds valid cases"))
}

/// The benchmark's jobs on host memory, from 32 KiB to 256 MiB.
pub fn from_host() -> impl Iterator<Item = Case> {
    const ROWS: [&str; 16] = [
        "c2c:f32:4096:1",
        "c2c:f32:1024:16",
        "c2c:f32:65536:1",
        "r2c:f32:4096:64",
        "c2c:f32:512x512:1",
        "c2c:f32:32768:16",
        "c2c:f32:1048576:1",
        "c2c:f32:2097152:1",
        "c2c:f32:4194304:1",
        "c2c:f32:8388608:1",
        "c2c:f32:1024:1024",
        "c2c:f64:4096:256",
        "r2c:f32:8192:1024",
        "c2c:f32:1024x1024:8",
        "c2c:f32:256x256x256:1",
        "c2c:f32:4096:8192",
    ];
    ROWS.iter().map(|row| row.parse().expect("the list holds valid cases"))
}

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

/// What nobody tuned for.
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
