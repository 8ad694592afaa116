//! Hands tiles to work-groups: one each, or by tickets where a launch holds several passes.

use super::body::{ALWAYS, Condition};
use super::context::{Context, Parameter};
use super::index::{Index, UNBOUNDED};
use crate::pass::{Fusion, Launch};

/// `tile` writes the code of a pass, given its number, the unit, and the tile's number in the unit.
pub fn write<'a>(context: &Context<'a>, tile: impl Fn(usize, Index<'a>, Index<'a>, &dyn Fn())) {
    match context.launch.fusion {
        Some(fusion) => by_tickets(context, fusion, tile),
        None => {
            let (unit, number) = context.body.index("GROUP".into(), UNBOUNDED).div_rem(context.launch.unit_tickets());
            tile(0, unit, number, &|| ());
        }
    }
}

/// What a ticket stands for.
struct Job<'a> {
    pass: Index<'a>,
    unit: Index<'a>,
    tile: Index<'a>,
}

struct Tickets<'a, 'c> {
    context: &'c Context<'a>,
    fusion: Fusion,
    units: Index<'a>,
    counters: &'static str,
}

impl<'a> Tickets<'a, '_> {
    fn passes(&self) -> usize {
        self.context.launch.passes.len()
    }

    fn tiles(&self, pass: usize) -> u64 {
        self.context.launch.passes[pass % self.passes()].unit_tiles()
    }

    /// The tickets of each pass.
    fn steps(&self) -> Index<'a> {
        (self.units.clone() * self.context.launch.unit_tickets()).assume_below(1 << 30)
    }

    fn job(&self, ticket: &str) -> Job<'a> {
        let (body, passes) = (self.context.body, self.passes());
        let lag = self.context.argument("lag", self.fusion.lag, 1 << 30);
        let job = body.declare("uint", format!("morpho_job({ticket}, {passes}, {}, {lag})", self.steps()));
        let (step, pass) = body.bounded(job, 1 << 30).div_rem(passes as u64);
        let (unit, tile) = step.div_rem(self.context.launch.unit_tickets());
        Job { pass, unit, tile }
    }

    /// A pass with fewer tiles than another leaves some of its tickets unused.
    fn belongs_to(&self, job: &Job<'a>, pass: usize) -> Condition {
        let body = self.context.body;
        body.both(body.test(format!("{} == {pass}", job.pass)), job.tile.below(self.tiles(pass)))
    }

    /// A pass's counter for a unit, and its last value. It counts the pass's tiles, and then those that waited for them.
    fn counter(&self, unit: &Index<'a>, pass: usize) -> (String, u64) {
        let at = unit.clone() * self.passes() as u64 + (Launch::FIRST_UNIT_COUNTER + pass as u64);
        (format!("{} + {at}", self.counters), self.tiles(pass) + self.tiles(pass + 1) - 1)
    }

    /// Writes a line for the unit and the pass that a job has to wait for, if any.
    /// In a ring, the first pass follows the last pass of the unit whose place it takes.
    fn for_awaited(&self, job: &Job<'a>, line: impl Fn(&Index<'a>, usize) -> String) {
        let body = self.context.body;
        for pass in 1..self.passes() {
            body.when(self.belongs_to(job, pass), || body.line(line(&job.unit, pass - 1)));
        }
        if let Some(ring) = self.fusion.ring {
            let earlier = body.index(format!("{} - {ring}", job.unit), job.unit.max());
            let follows = body.both(self.belongs_to(job, 0), body.not(job.unit.below(ring)));
            body.when(follows, || body.line(line(&earlier, self.passes() - 1)));
        }
    }

    /// Notes the counter that is owed this job's tile, if any tile will wait for it.
    fn owe(&self, job: &Job<'a>) {
        let body = self.context.body;
        let is_followed =
            self.fusion.ring.map_or(Condition::Known(false), |ring| (job.unit.clone() + ring).less_than(&self.units));
        for pass in 0..self.passes() {
            let is_awaited = if pass + 1 < self.passes() { ALWAYS } else { is_followed };
            body.when(body.both(self.belongs_to(job, pass), is_awaited), || {
                let (counter, last) = self.counter(&job.unit, pass);
                body.line(format!("owed = {counter} - {}; owed_last = {last};", self.counters));
            });
        }
    }
}

/// A work-group draws its next ticket while it works. The lowest unfinished ticket is thus always being worked on,
/// and waits for nothing.
fn by_tickets<'a>(context: &Context<'a>, fusion: Fusion, tile: impl Fn(usize, Index<'a>, Index<'a>, &dyn Fn())) {
    let Context { body, launch, .. } = context;
    let counters = context.parameter(Parameter::Counters, "GLOBAL uint *", "counters");
    let tickets = Tickets { context, fusion, units: context.argument("units", launch.units(), 1 << 30), counters };
    let end = (tickets.steps() * tickets.passes() as u64).assume_below(1 << 31);
    // Each work-group draws one ticket too many.
    let draw = format!("morpho_draw({counters}, {end} + {} - 1)", context.argument("groups", launch.groups, 1 << 30));
    let settle = format!("if (owed) morpho_publish({counters} + owed, owed_last); owed = 0;");
    body.line("LOCAL uint2 drawn[2];");
    body.line("uint turn = 0, owed = 0, owed_last = 0;");
    body.line(format!("if (ITEM == 0) {{ drawn[0].x = {draw}; drawn[0].y = 0; }}"));
    body.line("SYNC;");
    body.block(format!("while (drawn[turn].x < {end})"), || {
        body.line("uint next = 0, seen = 0, needed = 1;");
        body.line(format!("if (ITEM == 0) next = {draw};"));
        let job = tickets.job("drawn[turn].x");
        body.block("if (!drawn[turn].y)", || {
            tickets.for_awaited(&job, |unit, pass| {
                format!("{settle} morpho_await({}, {});", tickets.counter(unit, pass).0, tickets.tiles(pass))
            });
        });
        let look_ahead = || {
            if launch.knobs & 16 != 0 {
                body.block(format!("if (ITEM == 0 && next < {end})"), || {
                    let peek = |unit: &Index<'a>, pass| {
                        format!(
                            "seen = morpho_peek({}); needed = {};",
                            tickets.counter(unit, pass).0,
                            tickets.tiles(pass)
                        )
                    };
                    tickets.for_awaited(&tickets.job("next"), peek);
                });
            }
        };
        for pass in 0..tickets.passes() {
            body.line("REGROUP;");
            body.when(tickets.belongs_to(&job, pass), || {
                body.line("REGROUP;");
                if launch.knobs & 32 != 0 {
                    context.while_loading.set(Some(settle.clone()));
                }
                let unit = body.index(job.unit.to_string(), UNBOUNDED);
                tile(pass, unit, job.tile.clone().assume_below(tickets.tiles(pass)), &look_ahead);
                body.line("REGROUP;");
            });
        }
        body.line("REGROUP;");
        body.line("turn ^= 1;");
        body.line("if (ITEM == 0) { drawn[turn].x = next; drawn[turn].y = seen >= needed; }");
        body.line("SYNC_ALL;");
        body.block("if (ITEM == 0)", || {
            if launch.knobs & 32 != 0 {
                body.line(&settle);
            }
            tickets.for_awaited(&job, |unit, pass| {
                let (counter, last) = tickets.counter(unit, pass);
                format!("morpho_count({counter}, {last});")
            });
            tickets.owe(&job);
            if launch.knobs & 32 == 0 {
                body.line(&settle);
            }
        });
        body.line("REGROUP;");
    });
    body.line(settle);
}
