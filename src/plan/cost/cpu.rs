//! A CPU's core runs one tile at a time, so all that a tile takes adds up.

use super::jobs::jobs;
use crate::pass::{Coordinate, Method, Pass};
use crate::plan::traffic::Traffic;
use crate::problem::{End, Format};

const HERTZ: f64 = 3e9;
const LAUNCH_SECONDS: f64 = 1e-5;
// In cycles.
const PER_VECTOR_INSTRUCTION: f64 = 0.4;
const PER_SCALAR_INSTRUCTION: f64 = 0.68;
const PER_RUN: f64 = 30.0;
const PER_BYTE: f64 = 0.1;
const PER_TILE: f64 = 300.0;
const PER_EVICTED_POINT: f64 = 8.0;
/// In instructions.
const PER_GATHERED_POINT: f64 = 7.0;
/// The compiler can put a tile of scalars into vectors, but not its conversions from and to half precision.
const PER_SCALAR_HALF: f64 = 20.0;
/// More points than this do not fit in the registers.
const EASY_RADIX: f64 = 12.0;
/// A job on one lane of a tile of vectors takes this many times as long as on a tile of scalars.
const SINGLE_LANE_FACTOR: f64 = 2.0;

/// The first cache holds this many lines that lie a multiple of this many bytes apart.
const CACHE_WAYS: u64 = 8;
const WAY_BYTES: u64 = 4096;

/// Whether the points of a butterfly that works on memory itself evict each other, so that neighbours share no line.
fn evicts_itself(pass: &Pass, end: End, point_bytes: u64) -> bool {
    let stage = if end == End::Input { pass.moving_stages().next() } else { pass.moving_stages().last() };
    let Some((_, stage)) = stage.filter(|_| !pass.access(end).staged) else { return false };
    let step = pass.access(end).address.step(Coordinate::Part(stage.part)).unwrap_or(1);
    let stride = step * (pass.parts[stage.part].len / stage.radix) * point_bytes;
    // A full set is too full, since the stack and the tables pass through it too.
    stage.radix >= CACHE_WAYS && stride.is_multiple_of(WAY_BYTES)
}

/// The share of the tiles that are moved and mirrored lane by lane, since a column of theirs is its own mirror image.
fn irregular_share(pass: &Pass) -> f64 {
    let lows =
        pass.mirror.iter().filter(|_| pass.lanes > 1).flat_map(|mirror| &mirror.axes).filter_map(|axis| axis.low);
    // Only the first loop changes within a tile.
    let spoiled = |at: usize| if at == 0 { pass.width + 1 } else { 2 };
    1.0 - lows.map(|at| pass.loops[at].saturating_sub(spoiled(at)) as f64 / pass.loops[at] as f64).product::<f64>()
}

/// How often, for each point, a lane loads an entry of its own from Bluestein's tables.
fn gathered_share(pass: &Pass) -> f64 {
    let chirps = [&pass.load, &pass.store].into_iter().filter_map(|it| Some((&it.chirp.as_ref()?.0, 0.5)));
    let filter = if let Method::Bluestein { rows, .. } = &pass.parts[0].method { Some((rows, 1.0)) } else { None };
    chirps.chain(filter).filter(|(range, _)| pass.differs_by_lane(&range.index)).map(|(_, share)| share).sum()
}

pub fn cycles(pass: &Pass, traffic: &[Traffic; 2], point_bytes: u64) -> f64 {
    let irregular = irregular_share(pass);
    // A transfer or a mirror also takes whole vectors, but has to transpose them.
    let transposed = (1.0 - irregular) / pass.lanes.div_ceil(2) as f64 + irregular * SINGLE_LANE_FACTOR;
    let mut instructions = 0.0;
    jobs(pass, |job| {
        let share = if job.is_butterfly { 1.0 / pass.lanes as f64 } else { transposed };
        let count = (pass.tile_points() / job.points) as f64 * share;
        let accesses = (job.local_accesses + job.table_loads) * 2.0 * (job.points as f64 / EASY_RADIX).max(1.0);
        instructions += count * (job.arithmetic + job.other / 4.0 + accesses);
    });
    instructions += gathered_share(pass) * pass.tile_points() as f64 * PER_GATHERED_POINT;
    let halves = [&pass.load, &pass.store].iter().filter(|it| pass.lanes == 1 && it.format == Format::Half).count();
    instructions += (halves as u64 * pass.tile_points()) as f64 * PER_SCALAR_HALF;
    let moving: f64 = traffic.iter().map(|end| end.bytes * (PER_BYTE + PER_RUN / end.run)).sum();
    let evicting = [End::Input, End::Output].into_iter().filter(|&end| evicts_itself(pass, end, point_bytes)).count();
    let evictions = (evicting as u64 * pass.tile_points()) as f64 * PER_EVICTED_POINT;
    let per_instruction = if pass.lanes > 1 { PER_VECTOR_INSTRUCTION } else { PER_SCALAR_INSTRUCTION };
    instructions * per_instruction + moving + evictions + PER_TILE
}

pub fn seconds(cycles_per_core: f64) -> f64 {
    cycles_per_core / HERTZ + LAUNCH_SECONDS
}
