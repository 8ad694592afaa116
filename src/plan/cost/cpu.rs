//! A CPU's core runs one tile at a time, so all that a tile takes adds up.

use super::jobs::jobs;
use crate::pass::Pass;
use crate::plan::traffic::Traffic;

const HERTZ: f64 = 3e9;
const LAUNCH_SECONDS: f64 = 1e-5;
// In cycles.
const PER_INSTRUCTION: f64 = 0.4;
const PER_RUN: f64 = 30.0;
const PER_BYTE: f64 = 0.1;
const PER_TILE: f64 = 300.0;
/// More points than this do not fit in the registers.
const EASY_RADIX: f64 = 12.0;

pub fn cycles(pass: &Pass, traffic: &[Traffic; 2]) -> f64 {
    let mut instructions = 0.0;
    jobs(pass, |job| {
        // A plain transfer also moves whole vectors, but has to transpose them.
        let at_once = if job.is_butterfly {
            pass.lanes
        } else if job.points == 1 {
            pass.lanes.div_ceil(2)
        } else {
            1
        };
        let count = pass.tile_points() / job.points / at_once;
        let accesses = (job.local_accesses + job.table_loads) * 2.0 * (job.points as f64 / EASY_RADIX).max(1.0);
        instructions += count as f64 * (job.arithmetic + job.other / 4.0 + accesses);
    });
    let moving: f64 = traffic.iter().map(|end| end.bytes * (PER_BYTE + PER_RUN / end.run)).sum();
    instructions * PER_INSTRUCTION + moving + PER_TILE
}

pub fn seconds(cycles_per_core: f64) -> f64 {
    cycles_per_core / HERTZ + LAUNCH_SECONDS
}
