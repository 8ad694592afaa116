//! Times a transform on data that stays on the device, and measures the error of what the timed calls left.

use crate::arena::Arena;
use crate::case::Kind;
use crate::verify::accuracy::{Deviation, Expected};
use crate::workload::Workload;
use anyhow::Result;
use morphofft::End;
use std::time::Instant;

const MOST_CALLS: f64 = 1000.0;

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
    pub const SWEEP: Self = Self { bursts: 3, burst_seconds: 0.003, patience_seconds: 0.01 };
    pub const SHORT_TURN: Self = Self { bursts: 1, burst_seconds: 0.001, patience_seconds: f64::INFINITY };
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

pub struct Measurement {
    pub seconds: f64,
    pub deviation: Deviation,
}

/// Times `call`, which queues the workload on the arena's buffers, and compares its result with `expected`.
/// The arena must hold the workload's signal. `staging` receives the result; it needs [`Workload::buffer_bytes`].
pub fn measure(
    arena: &dyn Arena,
    workload: &Workload,
    expected: &Expected,
    staging: &mut [u8],
    pace: Pace,
    call: &dyn Fn() -> Result<()>,
) -> Result<Measurement> {
    arena.reset(workload)?;
    let seconds = pace.seconds_per_call(call, &|| arena.finish())?;
    // These calls consumed their input, as most libraries' c2r does, so only a fresh one can be judged.
    if workload.in_place() || workload.case.kind == Kind::ComplexToReal {
        arena.reset(workload)?;
        call()?;
        arena.finish()?;
    }
    arena.read_result(workload, staging)?;
    Ok(Measurement { seconds, deviation: expected.compare(workload.problem(), &workload.split(End::Output, staging)) })
}
