//! Times a transform on data that stays on the device, and measures the error of what the timed calls left.

use crate::case::{Case, Flag, Kind};
use crate::session::{Buffer, Operands, Session};
use crate::verify::Trial;
use crate::verify::accuracy::{Deviation, Expected};
use crate::verify::data::{POISON, noise};
use anyhow::{Result, ensure};
use morphofft::{End, Precision, Transform};
use std::borrow::Cow;
use std::time::Instant;

const MOST_CALLS: f64 = 1000.0;
/// Buffers are whole multiples of this many bytes.
pub const GRAIN: usize = 4096;

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// How much time a measurement may take.
#[derive(Clone, Copy)]
pub struct Pace {
    bursts: usize,
    burst_seconds: f64,
    /// A call slower than this gets a single burst.
    patience_seconds: f64,
}

impl Pace {
    pub const CAREFUL: Self = Self { bursts: 5, burst_seconds: 0.01, patience_seconds: f64::INFINITY };
    pub const ONE_TURN: Self = Self { bursts: 1, burst_seconds: 0.005, patience_seconds: f64::INFINITY };
    pub const BRISK: Self = Self { bursts: 3, burst_seconds: 0.0012, patience_seconds: 0.005 };

    /// The median seconds per call over a few bursts of calls, each ended by `finish`.
    pub fn seconds_per_call(self, call: &dyn Fn() -> Result<()>, finish: &dyn Fn() -> Result<()>) -> Result<f64> {
        let burst = |calls: usize| -> Result<f64> {
            let started = Instant::now();
            (0..calls).try_for_each(|_| call())?;
            finish()?;
            Ok(started.elapsed().as_secs_f64() / calls as f64)
        };
        let calls_to_fill = |seconds: f64| (self.burst_seconds / seconds).round().clamp(1.0, MOST_CALLS) as usize;
        finish()?;
        // These two bursts also warm up. The first overestimates a short call by the cost of `finish`.
        let estimate = burst(calls_to_fill(burst(1)?))?;
        let bursts = if estimate > self.patience_seconds { 1 } else { self.bursts };
        (0..bursts).map(|_| burst(calls_to_fill(estimate))).collect::<Result<_>>().map(median)
    }
}

/// A case that can be timed: packed, with one buffer for each side.
pub struct Workload {
    pub case: Case,
    pub trial: Trial,
}

impl Workload {
    pub fn new(case: &Case) -> Result<Self> {
        let plain = case.flags.iter().all(|flag| [Flag::InPlace, Flag::Backward].contains(flag));
        ensure!(plain, "{case} cannot be timed: the only flags for timing are `inplace` and `backward`");
        ensure!(
            !(case.has(Flag::InPlace) && case.has_windows()),
            "{case} cannot be timed: windows leave gaps in place"
        );
        let mut trial = case.trial();
        if case.kind == Kind::Real && trial.problem.operation.needs_filter() {
            // A random spectrum is not that of real data, and most libraries' c2r is wrong on anything else.
            trial.taps.get_or_insert_with(|| case.lengths.clone());
        }
        Ok(Self { case: case.clone(), trial })
    }

    pub fn precision(&self) -> Precision {
        self.case.precision
    }

    pub fn in_place(&self) -> bool {
        self.trial.problem.in_place
    }

    pub fn bytes(&self, end: End) -> usize {
        self.trial.problem.bytes(end) as usize
    }

    pub fn buffer_bytes(&self) -> usize {
        // A row of reals may have to make room for its bins.
        let spare = if self.case.kind == Kind::Real { self.precision().complex_bytes() as usize } else { 0 };
        (self.bytes(End::Input).max(self.bytes(End::Output)) + spare).next_multiple_of(GRAIN)
    }
}

/// Random input for a list of workloads, made once. Each workload reads the start of its precision's signal.
pub struct Signals([Vec<u8>; 2]);

impl Signals {
    /// Refuses, before allocating anything, a workload that the session's device cannot hold.
    pub fn new(session: &Session, workloads: &[Workload]) -> Result<Self> {
        for workload in workloads {
            let (case, most) = (&workload.case, session.engine.limits().buffer_bytes);
            ensure!(workload.buffer_bytes() as u64 <= most, "{case} exceeds the device's largest buffer, {most} bytes");
        }
        Ok(Self([Precision::Single, Precision::Double].map(|precision| {
            let sizes =
                workloads.iter().filter(|workload| workload.precision() == precision).map(Workload::buffer_bytes);
            noise(precision, sizes.max().unwrap_or(GRAIN), 0)
        })))
    }

    pub fn whole(&self, precision: Precision) -> &[u8] {
        &self.0[precision as usize]
    }

    pub fn of(&self, workload: &Workload) -> Cow<'_, [u8]> {
        let mut signal = Cow::from(&self.whole(workload.precision())[..workload.buffer_bytes()]);
        if workload.case.kind == Kind::ComplexToReal && workload.case.has_classic_shape() {
            make_hermitian(signal.to_mut(), &workload.case);
        }
        signal
    }

    /// Enough for either side of any of the workloads.
    pub fn buffer_bytes(&self) -> usize {
        self.0[0].len().max(self.0[1].len())
    }
}

/// Turns packed bins into the spectrum of real data, since most libraries' c2r is wrong on anything else.
/// Only the first and the Nyquist bin of each row have their mirror images among the stored bins.
fn make_hermitian(bins: &mut [u8], case: &Case) {
    let real_bytes = case.precision.real_bytes() as usize;
    let [x, y, z] = [0, 1, 2].map(|axis| case.lengths.get(axis).map_or(1, |&len| len as usize));
    let sign_byte = if cfg!(target_endian = "little") { real_bytes - 1 } else { 0 };
    for row in 0..y * z * case.batch as usize {
        let mirror = (row / (y * z) * z + (z - row / y % z) % z) * y + (y - row % y) % y;
        for bin in [0, x / 2].into_iter().filter(|bin| 2 * bin % x == 0) {
            let [here, there] = [row, mirror].map(|row| (row * (x / 2 + 1) + bin) * 2 * real_bytes);
            if here == there {
                bins[here + real_bytes..][..real_bytes].fill(0);
            } else if here > there {
                bins.copy_within(there..there + 2 * real_bytes, here);
                bins[here + real_bytes + sign_byte] ^= 0x80;
            }
        }
    }
}

/// An input and an output buffer on a device, allocated once for all workloads.
pub trait Arena {
    /// Keeps a signal on the device.
    fn load(&self, signal: &[u8]) -> Result<()>;
    /// Copies the signal to the input and poisons the output. It may return before that is done.
    fn reset(&self, workload: &Workload) -> Result<()>;
    fn finish(&self) -> Result<()>;
    fn read(&self, end: End, bytes: &mut [u8]) -> Result<()>;
}

pub struct OpenClArena<'a> {
    pub session: &'a Session,
    pub input: Buffer,
    pub output: Buffer,
    signal: Buffer,
}

impl<'a> OpenClArena<'a> {
    pub fn new(session: &'a Session, signals: &Signals) -> Result<Self> {
        let allocate = || session.allocate(signals.buffer_bytes());
        Ok(Self { session, input: allocate()?, output: allocate()?, signal: allocate()? })
    }

    /// The buffer that holds a workload's result.
    pub fn result(&self, workload: &Workload) -> &Buffer {
        if workload.in_place() { &self.input } else { &self.output }
    }

    /// Queues a workload through the Rust interface, with `others` for all but its input and output.
    pub fn enqueue(&self, transform: &Transform, workload: &Workload, others: Operands) -> Result<()> {
        let [input, output] = [&self.input, &self.output].map(std::slice::from_ref);
        let operands = Operands { input, output, ..others };
        self.session.enqueue(transform, workload.trial.direction, workload.trial.scale, &operands)
    }
}

impl Arena for OpenClArena<'_> {
    fn load(&self, signal: &[u8]) -> Result<()> {
        self.session.write(&self.signal, 0, signal)
    }

    fn reset(&self, workload: &Workload) -> Result<()> {
        self.session.copy(&self.signal, &self.input, workload.buffer_bytes())?;
        self.session.fill(&self.output, 0..workload.buffer_bytes(), POISON)
    }

    fn finish(&self) -> Result<()> {
        self.session.finish()
    }

    fn read(&self, end: End, bytes: &mut [u8]) -> Result<()> {
        self.session.read(if end == End::Input { &self.input } else { &self.output }, 0, bytes)
    }
}

pub struct Measurement {
    pub seconds: f64,
    pub deviation: Deviation,
}

/// Times `call`, which queues the workload on the arena's buffers, and compares its result with `expected`.
/// The arena must hold the workload's signal. `staging` receives the result; it needs [`Signals::buffer_bytes`].
pub fn measure(
    arena: &dyn Arena,
    workload: &Workload,
    expected: &Expected,
    staging: &mut [u8],
    call: &dyn Fn() -> Result<()>,
) -> Result<Measurement> {
    arena.reset(workload)?;
    let seconds = Pace::CAREFUL.seconds_per_call(call, &|| arena.finish())?;
    // These calls consumed their input, as most libraries' c2r does, so only a fresh one can be judged.
    if workload.in_place() || workload.case.kind == Kind::ComplexToReal {
        arena.reset(workload)?;
        call()?;
        arena.finish()?;
    }
    let result = &mut staging[..workload.bytes(End::Output)];
    arena.read(if workload.in_place() { End::Input } else { End::Output }, result)?;
    Ok(Measurement { seconds, deviation: expected.compare(&workload.trial.problem, &[result]) })
}
