//! Hands tiles to work-groups: one each, or by tickets where a launch holds several passes.

use super::context::{Context, Parameter};
use super::index::{Index, UNBOUNDED};
use crate::pass::{Fusion, Launch};

/// `tile` writes the code of a pass, given its number, the unit, and the tile's number in the unit.
pub fn write<'a>(context: &Context<'a>, tile: impl Fn(usize, Index<'a>, Index<'a>)) {
    match context.launch.fusion {
        Some(fusion) => by_tickets(context, fusion, tile),
        None => {
            let (unit, number) = context.body.index("GROUP".into(), UNBOUNDED).div_rem(context.launch.unit_tickets());
            tile(0, unit, number);
        }
    }
}

/// A work-group draws its next ticket while it works. The lowest unfinished ticket is thus always being worked on,
/// and waits for nothing.
fn by_tickets<'a>(context: &Context<'a>, fusion: Fusion, tile: impl Fn(usize, Index<'a>, Index<'a>)) {
    let Context { body, launch, .. } = context;
    let (passes, unit_tickets) = (launch.passes.len(), launch.unit_tickets());
    let number = |name, value| context.argument(name, value, u32::MAX.into());
    let (units, lag) = (number("units", launch.units()), number("lag", fusion.lag));
    let counters = context.parameter(Parameter::Counters, "GLOBAL uint *", "counters");
    let tickets = units.clone() * (unit_tickets * passes as u64);
    let tickets = tickets.assume_below(1 << 31);
    // Each work-group draws one ticket too many.
    let draw = format!("morpho_draw({counters}, {tickets} + {} - 1)", number("groups", launch.groups));
    body.line("LOCAL uint drawn[2];");
    body.line("uint turn = 0;");
    body.line(format!("if (ITEM == 0) drawn[0] = {draw};"));
    body.line("SYNC;");
    body.block(format!("while (drawn[turn] < {tickets})"), || {
        let steps = (units.clone() * unit_tickets).assume_below(1 << 31);
        let job = body.declare("uint", format!("morpho_job(drawn[turn], {passes}, {steps}, {lag})"));
        let (step, pass) = body.bounded(job, 1 << 31).div_rem(passes as u64);
        let (unit, number) = step.div_rem(unit_tickets);
        body.line("uint next = 0;");
        body.line(format!("if (ITEM == 0) next = {draw};"));

        // A pass's counter for a unit counts its tiles, and then those that waited for them.
        let tiles = |at: usize| launch.passes[at % passes].unit_tiles();
        let counter = |unit: &Index, at: usize| {
            let counter = unit.clone() * passes as u64 + (Launch::FIRST_UNIT_COUNTER + at as u64);
            (format!("{counters} + {counter}"), tiles(at) + tiles(at + 1) - 1)
        };
        let is = |at: usize| body.both(body.test(format!("{pass} == {at}")), number.below(tiles(at)));
        // In a ring, the first pass follows the last pass of the unit whose place it takes.
        let awaited = |at: usize| match (at.checked_sub(1), fusion.ring) {
            (Some(previous), _) => Some((is(at), unit.clone(), previous)),
            (None, Some(ring)) => {
                let earlier = body.index(format!("{unit} - {ring}"), unit.max());
                Some((body.both(is(at), body.not(unit.below(ring))), earlier, passes - 1))
            }
            (None, None) => None,
        };
        for (condition, unit, at) in (0..passes).filter_map(awaited) {
            body.when(condition, || body.line(format!("morpho_await({}, {});", counter(&unit, at).0, tiles(at))));
        }
        for at in 0..passes {
            body.line("REGROUP;");
            body.when(is(at), || {
                body.line("REGROUP;");
                tile(at, body.index(unit.to_string(), UNBOUNDED), number.clone().assume_below(tiles(at)));
                body.line("REGROUP;");
            });
        }
        body.line("REGROUP;");
        body.line("turn ^= 1;");
        body.line("if (ITEM == 0) drawn[turn] = next;");
        body.line("SYNC_ALL;");
        body.block("if (ITEM == 0)", || {
            let count = |function: &str, (counter, last)| body.line(format!("{function}({counter}, {last});"));
            for (condition, unit, at) in (0..passes).filter_map(awaited) {
                body.when(condition, || count("morpho_count", counter(&unit, at)));
            }
            (0..passes - 1).for_each(|at| body.when(is(at), || count("morpho_publish", counter(&unit, at))));
            if let Some(ring) = fusion.ring {
                let followed = body.both(is(passes - 1), (unit.clone() + ring).less_than(&units));
                body.when(followed, || count("morpho_publish", counter(&unit, passes - 1)));
            }
        });
        body.line("REGROUP;");
    });
}
