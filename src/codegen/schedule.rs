//! Hands tiles to work-groups: one each, or by tickets where a launch holds several passes.

use super::context::{Context, Parameter};
use super::index::{Index, UNBOUNDED};
use crate::pass::Launch;

const TICKETS: &str = include_str!("../../kernels/tickets.cl");

/// The tile that a work-group is to run.
pub struct Assignment<'a> {
    pub pass: usize,
    pub unit: Index<'a>,
    /// The tile's number within its unit.
    pub tile: Index<'a>,
    /// A line for the start of the tile's last phase, or for the end of its only one.
    pub near_end: Option<String>,
}

/// What the schedule needs before the kernel.
pub fn helpers(launch: &Launch) -> String {
    let Some(fusion) = launch.fusion else { return String::new() };
    let tiles: String =
        launch.passes.iter().zip(0..).map(|(it, at)| format!("(pass) == {at} ? {}u : ", it.unit_tiles())).collect();
    let (passes, ring, line) = (launch.passes.len(), fusion.ring.unwrap_or(1 << 31), Launch::COUNTER_LINE);
    format!(
        "#define PASSES {passes}u\n#define TILES(pass) ({tiles}1u)\n#define RING {ring}u\n#define COUNTER_LINE {line}u\n{TICKETS}"
    )
}

pub fn write<'a>(context: &Context<'a>, run: impl Fn(Assignment<'a>)) {
    let Context { body, launch, .. } = context;
    let assign = |pass: usize, number: String, near_end| {
        let (unit, tile) = body.index(number, UNBOUNDED).div_rem(launch.passes[pass].unit_tiles());
        run(Assignment { pass, unit, tile, near_end });
    };
    if launch.fusion.is_none() {
        return assign(0, "GROUP".into(), None);
    }
    let counters = context.parameter(Parameter::Counters, "GLOBAL uint *", "counters");
    let [units, groups] = [("units", launch.units()), ("groups", launch.groups)]
        .map(|(name, value)| context.argument(name, value, 1 << 30));
    body.line("DECLARE_LOCAL uint held[PASSES], jobs[2];");
    body.line(format!("const morpho_board board = {{{counters}, {units}, {groups}, held}};"));
    body.line("if (ITEM == 0) jobs[0] = morpho_begin(board);");
    body.line("SYNC;");
    body.block("for (uint turn = 0; jobs[turn] != ALL_DONE; turn ^= 1)", || {
        let job = body.declare("uint", "jobs[turn]");
        body.line("uint seen = NO_TICKET;");
        for pass in 0..launch.passes.len() {
            body.line("REGROUP;");
            body.block(format!("if ({job} % 4 == {pass})"), || {
                // Drawing and looking ahead early hides their latency behind the tile's own.
                let mut near_end = "seen = morpho_look_ahead(board);".to_owned();
                if pass + 1 == launch.passes.len() {
                    body.line("uint next = ITEM == 0 ? morpho_draw(board, LAST_PASS) : 0;");
                    near_end.insert_str(0, "held[LAST_PASS] = next; ");
                }
                body.line("REGROUP;");
                assign(pass, format!("{job} / 4"), Some(format!("if (ITEM == 0) {{ {near_end} }}")));
                body.line("REGROUP;");
            });
        }
        body.line("REGROUP;");
        body.line("if (ITEM == 0) jobs[turn ^ 1] = morpho_choose(board, seen);");
        body.line("SYNC_ALL;");
        body.line(format!("if (ITEM == {}) morpho_finish(board, {job});", launch.threads - 1));
        body.line("REGROUP;");
    });
}
