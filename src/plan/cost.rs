//! Predicts a launch's time. Each tile keeps a compute unit's resources busy for some cycles, and takes some
//! cycles from start to end. Tiles that share a unit overlap until the busiest resource is the limit.

use super::budget::Budget;
use super::traffic::Traffic;
use crate::pass::{LINE_BYTES, Method, ONE_LEVEL_ROOTS, Pass, twiddle_rows};
use crate::problem::Precision;

include!("model.rs");

const HERTZ: f64 = 1.75e9;
const WARP: u64 = 32;
const SCHEDULERS: f64 = 4.0;

/// What one tile takes, in cycles.
#[derive(Clone, Copy)]
pub struct TileCost {
    issue: f64,
    /// The path to local memory, which global accesses share.
    local: f64,
    waits: f64,
    /// The instructions of its code, which the first tiles must fetch.
    code: f64,
    table_bytes: f64,
    traffic: [Traffic; 2],
    wanted_registers: u32,
}

/// The arithmetic instructions of a butterfly, for each point.
fn arithmetic(mut radix: u64) -> f64 {
    let twos = radix.trailing_zeros();
    radix >>= twos;
    let mut count = (2.75 * f64::from(twos) - 1.5).max(2.0 * f64::from(twos));
    for prime in (3..).step_by(2) {
        if radix == 1 {
            break;
        }
        while radix.is_multiple_of(prime) {
            radix /= prime;
            count += prime as f64 + 1.5;
        }
    }
    count
}

/// One job of a phase.
#[derive(Default)]
struct Job {
    points: u64,
    /// Whether it runs for all lanes at once.
    is_butterfly: bool,
    arithmetic: f64,
    other: f64,
    local_accesses: f64,
    table_loads: f64,
}

/// Shows `visit` the job of each phase.
fn jobs(pass: &Pass, mut visit: impl FnMut(Job)) {
    let m = model();
    let stages = pass.stages.iter().enumerate().filter(|(_, stage)| pass.parts[stage.part].method != Method::Carry);
    let (count, convolves) = (stages.clone().count(), pass.convolves());
    for (rank, (at, stage)) in stages.enumerate() {
        let (part, points) = (&pass.parts[stage.part], stage.radix as f64);
        let later = pass.stages[at + 1..].iter().filter(|other| other.part == stage.part);
        let roots = later.map(|other| other.radix).product::<u64>() * part.rest.len;
        let mut job = Job {
            points: stage.radix,
            is_butterfly: true,
            arithmetic: points * arithmetic(stage.radix),
            local_accesses: 2.0 * points,
            ..Job::default()
        };
        if roots > 1 {
            let rows = twiddle_rows(stage.radix).1 as f64;
            job.table_loads = if roots > ONE_LEVEL_ROOTS { 2.0 * rows } else { rows };
            job.arithmetic += 4.0 * (2.0 * (points - 1.0 - rows) + job.table_loads);
        }
        let is_filter = convolves && rank + 1 == count;
        if is_filter {
            job.arithmetic *= 2.0;
        }
        let chirps =
            if rank == 0 { [&pass.load, &pass.store].iter().filter(|it| it.chirp.is_some()).count() } else { 0 };
        let products = points * (f64::from(u8::from(is_filter)) + chirps as f64 / if convolves { 4.0 } else { 2.0 });
        (job.arithmetic, job.table_loads) = (job.arithmetic + 4.0 * products, job.table_loads + products);
        job.other = if stage.radix.is_power_of_two() { m.butterfly_overhead } else { m.odd_butterfly_overhead };
        if convolves && !is_filter {
            visit(Job { ..job });
        }
        visit(job);
    }
    let is_rader = pass.parts[0].method == Method::Rader;
    let staged = usize::from(pass.load.staged) + usize::from(pass.store.staged);
    for _ in usize::from(pass.mirror.is_some())..staged {
        let (table_loads, local_accesses) = if is_rader { (0.5, m.scattered_accesses) } else { (0.0, 2.0) };
        visit(Job { points: 1, other: m.transfer_overhead, local_accesses, table_loads, ..Job::default() });
    }
    if pass.mirror.is_some() {
        let other = if pass.sides() == 2 { m.wide_mirror_overhead } else { m.mirror_overhead };
        visit(Job { points: 2, is_butterfly: false, arithmetic: 16.0, other, local_accesses: 4.0, table_loads: 1.0 });
    }
}

/// A CPU core runs one tile at a time, so all that a tile takes adds up.
fn cpu_cycles(pass: &Pass, traffic: &[Traffic; 2]) -> f64 {
    const PER_INSTRUCTION: f64 = 0.4;
    const PER_RUN: f64 = 30.0;
    const PER_BYTE: f64 = 0.1;
    const PER_TILE: f64 = 300.0;
    /// More points than this do not fit in the registers.
    const EASY_RADIX: f64 = 12.0;
    let mut instructions = 0.0;
    jobs(pass, |job| {
        let count = pass.tile_points() / job.points / if job.is_butterfly { pass.lanes } else { 1 };
        let accesses = (job.local_accesses + job.table_loads) * 2.0 * (job.points as f64 / EASY_RADIX).max(1.0);
        instructions += count as f64 * (job.arithmetic + job.other / 4.0 + accesses);
    });
    let moving: f64 = traffic.iter().map(|end| end.bytes * (PER_BYTE + PER_RUN / end.run)).sum();
    instructions * PER_INSTRUCTION + moving + PER_TILE
}

impl TileCost {
    pub fn new(pass: &Pass, traffic: [Traffic; 2], threads: u32, budget: &Budget) -> Self {
        let m = model();
        if budget.is_cpu() {
            return Self {
                issue: cpu_cycles(pass, &traffic),
                local: 0.0,
                waits: 0.0,
                code: 0.0,
                table_bytes: 0.0,
                traffic,
                wanted_registers: 0,
            };
        }
        let (points, lanes) = (pass.tile_points(), WARP.min(threads.into()));
        let point_bytes = budget.precision.complex_bytes() as f64;
        let access_cycles = (WARP as f64 * point_bytes) / LINE_BYTES as f64;
        let arithmetic_cost = if budget.precision == Precision::Single { 1.0 } else { m.double_arithmetic };
        let (mut issue, mut local, mut waits, mut code) = (0.0, 0.0, m.tile_latency, 0.0);
        jobs(pass, |job| {
            let jobs = points.div_ceil(job.points);
            let (warps, turns) = (jobs.div_ceil(lanes) as f64, jobs.div_ceil(threads.into()) as f64);
            let instructions = job.arithmetic * arithmetic_cost + job.other + job.local_accesses + job.table_loads;
            code += instructions;
            issue += warps * instructions * m.instruction / SCHEDULERS;
            local += warps * (job.local_accesses * m.local_access + job.table_loads * m.table_load) * access_cycles;
            waits += m.phase_latency
                + turns * (instructions * m.instruction_latency + job.table_loads.min(1.0) * m.table_latency);
        });
        // A work-item has only so many loads under way.
        let at_once = pass.stages.iter().map(|stage| stage.radix).max().unwrap_or(1).max(8);
        waits += m.load_latency * points.div_ceil(u64::from(threads) * at_once) as f64;
        for (end, weight) in traffic.iter().zip([m.load_request, m.store_request]) {
            local += weight * end.bytes / end.request * (end.request + LINE_BYTES as f64 - end.alignment)
                / LINE_BYTES as f64;
        }
        let table_bytes = if pass.convolves() { (points / pass.width) as f64 * point_bytes } else { 0.0 };
        if !points.is_power_of_two() {
            (issue, local) = (issue * m.uneven_issue, local * m.uneven_local);
        }
        Self { issue, local, waits, code, table_bytes, traffic, wanted_registers: budget.register_needs(pass)[1] }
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
    /// The memory that is between two passes of the launch at any time.
    pub handed_over: f64,
    /// Whether that is scratch, which goes to memory in the end unless it is discarded.
    pub through_scratch: bool,
}

fn ramp(value: f64, from: f64, to: f64) -> f64 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// Whether so many bytes are mostly gone from the cache before their next use.
pub fn streams(bytes: f64, budget: &Budget) -> bool {
    bytes > budget.limits.cache_bytes as f64 * (model().cached_share + model().streamed_share) / 2.0
}

/// A maximum that rounds the corner where two demands are alike.
fn soft_max(demands: &[f64]) -> f64 {
    demands.iter().map(|demand| demand.powi(4)).sum::<f64>().sqrt().sqrt()
}

pub fn seconds(work: &Workload, budget: &Budget) -> f64 {
    let m = model();
    let (units, cache) = (u64::from(budget.limits.compute_units), budget.limits.cache_bytes.max(1) as f64);
    if budget.is_cpu() {
        const HERTZ: f64 = 3e9;
        const LAUNCH_SECONDS: f64 = 1e-5;
        return work
            .tiles
            .iter()
            .map(|(tile, count)| count.div_ceil(units) as f64 * tile.issue / HERTZ + LAUNCH_SECONDS)
            .sum();
    }
    let missed = ramp(work.footprint / cache, m.cached_share, m.streamed_share);
    let spilled = missed * ramp(work.handed_over / cache, m.kept_handoff_share, m.lost_handoff_share);
    let (passes, registers) = (work.tiles.len(), budget.registers(work.threads, work.resident));
    let [mut issue, mut local, mut cached, mut memory, mut serial] = [0.0; 5];
    for (at, (tile, count)) in work.tiles.iter().enumerate() {
        let cramped = ramp(f64::from(tile.wanted_registers) / f64::from(registers), 1.0, 2.0);
        let (mut cache_bytes, mut memory_bytes) = (tile.table_bytes * m.filter_traffic, 0.0);
        for (side, (end, is_outer)) in tile.traffic.iter().zip([at == 0, at + 1 == passes]).enumerate() {
            // How far a run is from filling the sectors, bursts and lines at its ends.
            let ragged = [32.0, 64.0, 128.0].map(|unit| (1.0 - end.alignment / unit).max(0.0));
            let extra = |weights: [f64; 3]| ragged.iter().zip(weights).map(|(share, bytes)| share * bytes).sum::<f64>();
            let (requests, runs) = (end.bytes / end.request, end.bytes / end.run);
            cache_bytes +=
                end.bytes * [1.0, m.cache_store][side] + requests * extra(m.cache_ragged[side]) + end.pages * m.page;
            let is_written_back = side == 1 && work.through_scratch && !work.tiles[passes - 1].0.traffic[0].can_discard;
            let share = if is_outer {
                missed
            } else {
                spilled.max(if is_written_back { missed * m.written_back } else { 0.0 })
            };
            memory_bytes += share * (end.bytes + runs * (m.memory_run[side] + extra(m.memory_ragged[side])));
        }
        let tile_issue = tile.issue * (1.0 + cramped * m.spill);
        let tile_local = tile.local * (1.0 + cramped * m.local_spill);
        let own = tile.waits
            + m.own_work * tile_issue.max(tile_local)
            + cache_bytes * m.own_cache_byte
            + memory_bytes * m.own_memory_byte;
        let count = *count as f64;
        issue += count * tile_issue;
        local += count * tile_local;
        cached += count * cache_bytes * m.cache_byte;
        memory += count * memory_bytes * m.memory_byte;
        serial += count * (own + if passes > 1 { m.ticket_latency } else { 0.0 });
    }
    let tiles: u64 = work.tiles.iter().map(|(_, count)| count).sum();
    let slots = units * u64::from(work.resident);
    // The last tiles leave part of the device idle.
    let rounded = |sharers: u64| {
        (tiles.div_ceil(sharers) as f64 * m.rounding + (tiles as f64 / sharers as f64).max(1.0) * (1.0 - m.rounding))
            / tiles as f64
    };
    let waiting = serial * rounded(slots);
    let mut fill = serial / tiles as f64 * m.drain;
    if passes > 1 {
        fill += serial / tiles as f64 * (passes - 1) as f64 * m.fused_drain;
    }
    let compute = soft_max(&[issue * rounded(units), local * rounded(units), waiting, cached / units as f64]);
    let memory = memory / units as f64;
    let cycles = (compute.powf(m.overlap) + memory.powf(m.overlap)).powf(1.0 / m.overlap)
        + fill
        + tiles.min(slots * 4) as f64 / units as f64 * m.group_start;
    let code: f64 = work.tiles.iter().map(|(tile, _)| tile.code).sum();
    let fixed = m.launch + code * m.code_fetch + if passes > 1 { m.fused_launch } else { 0.0 };
    soft_max(&[cycles + fixed, m.host_launch]) / HERTZ
}
