//! Completes an outline to a launch: its units, its schedule, its scratch and its time.

use super::budget::{Budget, least_cells, tight_cells};
use super::cost::{self, TileCost, Workload};
use super::outline::Outline;
use super::pieces::Pieces;
use super::recipe::{LaunchRecipe, PassRecipe};
use super::shape::shaped;
use super::traffic::Chain;
use crate::pass::{Buffer, Fusion, LINE_BYTES, Launch, Pass, Reuse};
use crate::problem::End;
use num_integer::Integer;

/// Tickets and work-groups are counted in 30 bits.
pub const MOST_TILES: u64 = 1 << 29;

/// A job names its pass in two bits, and the fourth value means that nothing is ready.
pub const MOST_FUSED_PASSES: usize = 3;

/// A ring holds this many times the units that are at work. With less, the first pass waits for places.
const RING_SLACK: f64 = 5.0;

const LEAST_PREFETCHING_ROUNDS: u64 = 6;

/// What a launch's schedule and time need to know of a pass.
#[derive(Clone, Copy)]
pub struct Tiling {
    pub cost: TileCost,
    pub unit_tiles: u64,
    pub tile_bytes: u64,
    pub can_prefetch: bool,
}

pub struct Setting<'a> {
    pub pieces: &'a Pieces<'a>,
    pub outline: &'a Outline,
    pub budget: &'a Budget,
}

struct Schedule {
    groups: u64,
    fusion: Option<Fusion>,
    prefetches: bool,
    seconds: f64,
}

pub struct Built {
    pub launch: Launch,
    /// In elements, after what the segments share.
    pub scratch: u64,
    pub seconds: f64,
}

impl Tiling {
    pub fn new(pass: &Pass, chains: &[Chain; 2], threads: u32, budget: &Budget) -> Self {
        let cost = TileCost::new(pass, chains.each_ref().map(|chain| chain.traffic(pass)), threads, budget);
        Self {
            cost,
            can_prefetch: pass.cluster == 1 && !budget.is_cpu(),
            unit_tiles: pass.unit_tiles() * pass.cluster,
            tile_bytes: pass.tile_points() * budget.precision.complex_bytes(),
        }
    }
}

impl Setting<'_> {
    /// A pass of the outline, for one unit. Without fusion, everything is one unit.
    pub fn unit_pass(&self, at: usize, chunk: Option<u64>) -> Pass {
        let mut pass = self.outline.passes[at].clone();
        pass.loops[pass.open_loop] = chunk.unwrap_or(self.outline.count);
        pass
    }

    pub fn chains(&self, pass: &Pass) -> [Chain; 2] {
        [End::Input, End::Output].map(|end| Chain::new(pass, self.outline.count, end, self.budget.precision))
    }

    fn footprint(&self) -> f64 {
        let points: f64 = self.pieces.all.iter().map(|piece| piece.kept as f64).product();
        2.0 * points * self.budget.precision.complex_bytes() as f64
    }

    /// The units that a ring may hold. With padding, it must still take no more than all units do without.
    fn most_places(&self, step: u64, chunk: u64) -> u64 {
        let transforms = self.pieces.scratch / step;
        if transforms < self.outline.count { transforms / chunk } else { u64::MAX }
    }

    fn schedule(&self, tilings: &[Tiling], threads: u32, resident: u32, chunk: Option<u64>) -> Option<Schedule> {
        let units = chunk.map_or(1, |chunk| self.outline.count.div_ceil(chunk));
        let tiles: Vec<_> = tilings.iter().map(|it| (it.cost, it.unit_tiles * units)).collect();
        let most_tiles = tiles.iter().map(|&(_, count)| count).max().filter(|&count| count <= MOST_TILES)?;
        // Nothing else keeps memory busy while a compute unit's only tile computes.
        let is_long = tiles[0].1 >= LEAST_PREFETCHING_ROUNDS * u64::from(self.budget.limits.compute_units);
        let prefetches = resident == 1 && is_long && cost::streams(self.footprint(), self.budget) && tilings[0].can_prefetch
            // Fused passes want the cache for their handoffs. Only a mirror's slow loads gain more than that costs.
            && (chunk.is_none() || self.outline.passes[0].mirror_at(End::Input).is_some());
        let mut work = Workload {
            prefetches,
            tiles: &tiles,
            threads,
            resident,
            footprint: self.footprint(),
            handed_over: [0.0; 2],
            through_scratch: self.pieces.scratch > 0,
        };
        let Some(chunk) = chunk else {
            return Some(Schedule {
                groups: most_tiles,
                fusion: None,
                prefetches,
                seconds: cost::seconds(&work, self.budget),
            });
        };
        let groups = most_tiles.min(u64::from(self.budget.limits.compute_units) * u64::from(resident));
        let (passes, unit_tiles) = (tilings.len() as u64, tilings.iter().map(|it| it.unit_tiles).sum::<u64>());
        // The units that the running tiles add up to.
        let running = (groups * passes) as f64 / unit_tiles as f64;
        let wanted = passes + (running * RING_SLACK) as u64;
        let ring =
            self.outline.ring_step.map(|step| wanted.min(self.most_places(step, chunk))).filter(|&ring| ring < units);
        (ring != Some(0)).then_some(())?;
        let unit_bytes = tilings.iter().map(|it| it.unit_tiles * it.tile_bytes).min()? as f64;
        work.handed_over = [(passes - 1) as f64, running.min((units - 1) as f64)].map(|units| units * unit_bytes);
        Some(Schedule { groups, fusion: Some(Fusion { ring }), prefetches, seconds: cost::seconds(&work, self.budget) })
    }

    pub fn seconds(&self, tilings: &[Tiling], threads: u32, resident: u32, chunk: Option<u64>) -> Option<f64> {
        Some(self.schedule(tilings, threads, resident, chunk)?.seconds)
    }

    fn allows(&self, &LaunchRecipe { threads, resident, chunk, .. }: &LaunchRecipe) -> bool {
        (1..=self.budget.threads).contains(&threads)
            && (1..=self.budget.resident(threads, 1, 0)).contains(&resident)
            && self.outline.passes.len() <= MOST_FUSED_PASSES
            && chunk.is_some() == (self.outline.passes.len() > 1)
            && chunk.is_none_or(|chunk| self.budget.can_fuse() && (1..=self.outline.count).contains(&chunk))
    }

    /// When the data that a pass loads, and the data that it stores, is next needed.
    fn reuse(&self, pass: &Pass, loads: &Chain, at: usize) -> [Reuse; 2] {
        let (last, is_only_pass) = (self.outline.passes.len() - 1, self.pieces.last_pass() == 0);
        let streams = cost::streams(self.footprint(), self.budget);
        let outer = if streams { Reuse::Never } else { Reuse::Unknown };
        // A line that several instructions load, or that the tile will overwrite, has to stay in the cache until then.
        let is_shared = last == 0 && pass.loads_twice()
            || is_only_pass && (self.budget.in_place || pass.mirror_at(End::Input).is_some());
        let is_consumed = at == last && self.outline.ends_segment && self.pieces.scratch > 0;
        let load = match at {
            0 if is_shared => Reuse::Unknown,
            // With the hint, short rows between gaps take up to 1.7 times as long.
            0 if is_only_pass && loads.has_short_rows(pass) => Reuse::Unknown,
            0 => outer,
            _ if is_consumed && loads.takes_whole_lines(pass) => Reuse::Consumed,
            // Mirror images share their lines with other tiles, so these can only be let go early.
            _ if is_consumed && streams && pass.sides() == 2 && loads.traffic(pass).run >= LINE_BYTES as f64 => {
                Reuse::Never
            }
            _ => Reuse::Handoff,
        };
        [load, if at == last { outer } else { Reuse::Handoff }]
    }

    /// Gives nothing if the recipe does not fit the outline or the device.
    pub fn build(&self, recipe: &LaunchRecipe) -> Option<Built> {
        let (budget, threads, resident) = (self.budget, recipe.threads, recipe.resident);
        self.allows(recipe).then_some(())?;
        let (chunk, cells) = (recipe.chunk, budget.cells(resident));
        let shape = |(at, pass): (usize, &PassRecipe)| {
            let mut pass = shaped(&self.unit_pass(at, chunk), &pass.shape, budget)
                .filter(|it| least_cells(it) <= cells && (it.cluster == 1 || chunk.is_none()))?;
            pass.padding = (cells - tight_cells(&pass)).min(tight_cells(&pass) / 8 + 16);
            Some(pass)
        };
        let mut passes = recipe.passes.iter().enumerate().map(shape).collect::<Option<Vec<_>>>()?;
        let chains: Vec<_> = passes.iter().map(|pass| self.chains(pass)).collect();
        let tilings: Vec<_> =
            passes.iter().zip(&chains).map(|(pass, it)| Tiling::new(pass, it, threads, budget)).collect();
        let Schedule { groups, fusion, prefetches, seconds } = self.schedule(&tilings, threads, resident, chunk)?;

        let (count, last) = (self.outline.count, passes.len() - 1);
        let turns = fusion.and_then(|fusion| Some(fusion.ring? * chunk?));
        for (at, pass) in passes.iter_mut().enumerate() {
            [pass.load.reuse, pass.store.reuse] = self.reuse(pass, &chains[at][0], at);
            for (access, is_outer) in [(&mut pass.load, at == 0), (&mut pass.store, at == last)] {
                if let Some(term) = access.address.0.last_mut().filter(|_| turns.is_some() && !is_outer) {
                    term.modulus = turns;
                }
            }
            if at == 0 && prefetches {
                pass.lookahead = u64::from(budget.limits.compute_units).div_ceil(2);
            }
            if fusion.is_none() {
                // The least unit that whole tiles fill keeps the count out of the source.
                pass.loops[pass.open_loop] = pass.width / pass.width.gcd(&(pass.unit_columns() / count));
            }
        }
        let uses_scratch =
            passes.iter().flat_map(|pass| [&pass.load, &pass.store]).any(|it| it.buffer == Buffer::Scratch);
        let in_ring = turns.zip(self.outline.ring_step).map(|(turns, step)| turns * step);
        let scratch = in_ring.unwrap_or(self.pieces.scratch) * u64::from(uses_scratch);
        let registers = if budget.is_cpu() { 0 } else { budget.registers(threads, resident) };
        let launch = Launch { passes, fusion, count, threads, groups, registers, wide: false };
        Some(Built { launch, scratch, seconds })
    }
}
