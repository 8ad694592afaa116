//! What every phase of a pass works with: the tile's cells, its columns, and the spreading of jobs over work-items.

use super::access::Memory;
use super::banks::Cells;
use super::body::{ALWAYS, Condition};
use super::columns::Columns;
use super::context::Context;
use super::index::Index;
use super::scalar::Complex;
use super::tables::Table;
use super::tile::{COLUMN, Tile};
use crate::pass::{Method, Pass};
use crate::problem::End;

pub struct Workshop<'a> {
    pub context: &'a Context<'a>,
    pub pass: &'a Pass,
    pub tile: &'a Tile<'a>,
    pub cells: &'a Cells,
    pub columns: Columns<'a>,
}

impl<'a> Workshop<'a> {
    pub fn memory(&self, end: End) -> Memory<'a> {
        Memory { context: self.context, access: self.pass.access(end) }
    }

    fn cell(&self, at: &Index) -> String {
        self.context.element("LOCAL real2 *", "tile", at)
    }

    /// Gives zero unless `condition` holds.
    pub fn read(&self, cell: &Index, condition: Condition) -> Complex<'a> {
        let body = self.context.body;
        match condition {
            Condition::Known(true) => body.unpack(body.declare("real2", self.cell(cell))),
            Condition::Known(false) => body.zero(),
            Condition::Var(var) => {
                body.unpack(body.declare("real2", format!("{var} ? {} : (real2)0", self.cell(cell))))
            }
        }
    }

    pub fn write(&self, cell: &Index, value: Complex) {
        self.context.body.line(format!("{} = {value};", self.cell(cell)));
    }

    /// The cell of a point with these coordinates, before or after all stages.
    pub fn natural_cell(&self, column: Index<'a>, parts: &[Index<'a>], end: End) -> Index<'a> {
        let (tile, cells) = (self.tile, self.cells);
        let start = column * cells.strides[COLUMN];
        if self.pass.parts[0].method == Method::Rader {
            let order = (1..tile.digits.len()).rev().map(|digit| (tile.digits[digit].len, cells.strides[digit]));
            let table = Table::RaderCells { cells: order.collect(), spare: cells.spare, bins: end == End::Output };
            return start + self.context.look_up_index(table, parts[0].clone(), cells.spare);
        }
        (0..parts.len()).fold(start, |cell, part| {
            let mut digits: Vec<_> = tile.digits_of(part).collect();
            digits.sort_by_key(|&digit| tile.weight(digit, end));
            let (mut cell, mut rest) = (cell, parts[part].clone());
            while let Some(&first) = digits.first() {
                // Digits that lie in local memory as they do in the coordinate need not be told apart.
                let spans =
                    |pair: &[usize]| cells.strides[pair[1]] == cells.strides[pair[0]] * tile.digits[pair[0]].len;
                let run = 1 + digits.windows(2).take_while(|pair| spans(pair)).count();
                let value;
                (rest, value) = rest.div_rem(digits.drain(..run).map(|digit| tile.digits[digit].len).product());
                cell = cell + value * cells.strides[first];
            }
            cell
        })
    }

    /// Runs a job for each value of some digits, given as `lens` with the fastest first. `start` issues a job's loads
    /// under a condition, and `finish` uses them. Up to `together` jobs start before one finishes, to hide latency.
    pub fn spread<Job, Loaded>(
        &self,
        lens: &[u64],
        together: u64,
        describe: impl Fn(Vec<Index<'a>>) -> (Job, Condition),
        start: impl Fn(&Job, Condition) -> Loaded,
        finish: impl Fn(&Job, Loaded),
    ) {
        let (body, threads) = (self.context.body, u64::from(self.context.launch.threads));
        let jobs: u64 = lens.iter().product();
        let turns = jobs.div_ceil(threads);
        let rounds = turns.div_ceil(together.max(1));
        let together = turns.div_ceil(rounds);
        let job = |number: Index<'a>| {
            let in_range = number.below(jobs);
            let mut rest = number;
            let mut take = |(at, &len): (usize, &u64)| {
                let value;
                (rest, value) = if at + 1 < lens.len() {
                    rest.div_rem(len)
                } else {
                    (body.constant(0), rest.clone().assume_below(len))
                };
                value
            };
            let (job, wanted) = describe(lens.iter().enumerate().map(&mut take).collect());
            (job, body.both(in_range, wanted))
        };
        let round = |round: Index<'a>| {
            let first = self.context.item() + round * (threads * together);
            let jobs: Vec<_> = (0..together).map(|turn| job(first.clone() + turn * threads)).collect();
            if let [(job, condition)] = &*jobs {
                return body.when(*condition, || finish(job, start(job, ALWAYS)));
            }
            let loaded: Vec<_> = jobs.iter().map(|(job, condition)| start(job, *condition)).collect();
            for ((job, condition), loaded) in jobs.iter().zip(loaded) {
                body.when(*condition, || finish(job, loaded));
            }
        };
        if rounds == 1 {
            return body.block("", || round(body.constant(0)));
        }
        let counter = body.fresh();
        let header = format!("ROLLED for (uint {counter} = 0; {counter} < {rounds}; {counter}++)");
        body.block(header, || round(body.bounded(counter, rounds - 1)));
    }

    /// The points that a work-item has registers for.
    pub fn points_at_once(&self) -> u64 {
        let most = self.context.launch.passes.iter().flat_map(|pass| &pass.stages).map(|stage| stage.radix).max();
        most.unwrap_or(1).max(8)
    }
}
