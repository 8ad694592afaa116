//! Predicts a launch's time.

mod cpu;
mod gpu;
mod jobs;
mod model;

pub use gpu::streams;

use super::budget::Budget;
use super::traffic::Traffic;
use crate::pass::Pass;

/// What one tile takes, in cycles. A CPU has only `issue`.
#[derive(Clone, Copy, Default)]
pub struct TileCost {
    issue: f64,
    /// The path to local memory, which global accesses share.
    local: f64,
    waits: f64,
    /// The further waits for its input.
    load_waits: f64,
    /// The work-groups that share it.
    cluster: u64,
    /// The instructions of its code, which the first tiles must fetch.
    code: f64,
    filter_bytes: f64,
    /// What it reads of a chirp that is as long as a whole transform.
    long_table_bytes: f64,
    traffic: [Traffic; 2],
    wanted_registers: f64,
    cells: u64,
    /// The reads of tables, in bytes for each byte of the tables: how often they would miss a cache of one byte.
    table_pressure: f64,
}

impl TileCost {
    pub fn new(pass: &Pass, traffic: [Traffic; 2], threads: u32, budget: &Budget) -> Self {
        match budget.is_cpu() {
            true => Self { issue: cpu::cycles(pass, &traffic, budget.precision.complex_bytes()), ..Self::default() },
            false => gpu::tile_cost(pass, traffic, threads, budget),
        }
    }
}

/// A launch, as far as its time depends on it.
pub struct Workload<'a> {
    /// Each pass's tile, and how many it has.
    pub tiles: &'a [(TileCost, u64)],
    pub threads: u32,
    pub resident: u32,
    /// All memory that the transform touches.
    pub footprint: f64,
    /// The memory between the passes of a launch: in the units that must be whole, and in the tiles that are running.
    pub handed_over: [f64; 2],
    /// Whether that is scratch, which goes to memory in the end unless it is discarded.
    pub through_scratch: bool,
    /// Whether the first pass finds its input fetched ahead.
    pub prefetches: bool,
}

pub fn seconds(work: &Workload, budget: &Budget) -> f64 {
    let cores = u64::from(budget.limits.compute_units);
    match budget.is_cpu() {
        true => work.tiles.iter().map(|(tile, count)| cpu::seconds(count.div_ceil(cores) as f64 * tile.issue)).sum(),
        false => gpu::seconds(work, budget),
    }
}
