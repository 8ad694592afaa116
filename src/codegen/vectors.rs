//! Moves a tile of vectors to or from memory a whole vector at a time, where the layout allows.

use super::body::{ALWAYS, Condition, Var};
use super::columns::{Column, Point};
use super::index::Index;
use super::scalar::Complex;
use super::transfer::Sweep;
use super::workshop::Workshop;
use crate::pass::{Coordinate, Form, Storage};
use crate::problem::End;

const PAGE_BYTES: u64 = 4096;

/// A transfer by whole vectors.
pub struct Vectors<'a, 's> {
    shop: &'s Workshop<'a>,
    end: End,
    columns: Vec<Column<'a>>,
    /// The part that is contiguous in memory, or else the columns are.
    along: Option<usize>,
    /// When this transfer can serve the tile.
    pub applies: Condition,
}

/// Vectors in memory, and the cells that they make up.
struct Block<'a> {
    addresses: Vec<(Index<'a>, Condition)>,
    cells: Vec<Index<'a>>,
}

impl<'a, 's> Vectors<'a, 's> {
    pub fn new(shop: &'s Workshop<'a>, end: End) -> Option<Self> {
        let (pass, body, access) = (shop.pass, shop.context.body, shop.pass.access(end));
        // A vector has at least two reals, in each plane.
        let least_lanes = if access.storage == Storage::Planar { 4 } else { 2 };
        (pass.lanes >= least_lanes && shop.memory(end).is_direct()).then_some(())?;
        let columns: Vec<_> = (0..pass.lanes).map(|lane| shop.columns.any(body.constant(lane))).collect();
        let term = access.address.0.iter().find(|term| term.weight == 1 && term.divisor == 1)?;
        let (along, applies) = match term.coordinate {
            Coordinate::Part(part) => (pass.parts[part].len >= pass.lanes / 2).then_some((Some(part), ALWAYS))?,
            Coordinate::Loop(0) => {
                let position = |lane: u64| {
                    Point { parts: Vec::new(), loops: columns[lane as usize].loops.clone() }.value(&Form(vec![*term]))
                };
                // No column between them can have wrapped around. Mirror images lie in the opposite order.
                let runs = [(0, pass.width - 1), (pass.lanes - 1, pass.width)].into_iter().take(pass.sides() as usize);
                let are_whole = runs.map(|(low, high)| position(high).exceeds_by(&position(low), pass.width - 1));
                (None, columns.iter().map(|it| it.exists).chain(are_whole).fold(ALWAYS, |a, b| body.both(a, b)))
            }
            Coordinate::Loop(_) => return None,
        };
        let is_uncut = match &access.chirp {
            Some((window, _)) if pass.differs_by_lane(&window.index) => {
                (along.is_none() && pass.parts.len() == 1).then_some(())?;
                // A chirp's window may end among the columns, but only in its last cell.
                let parts = vec![body.constant((window.len - 1) / window.index.step(Coordinate::Part(0))?)];
                let [first, last] = [columns.first()?, columns.last()?]
                    .map(|it| Point { parts: parts.clone(), loops: it.loops.clone() }.is_within(window));
                body.either(last, body.not(first))
            }
            _ => ALWAYS,
        };
        Some(Self { shop, end, columns, along, applies: body.both(applies, is_uncut) })
    }

    fn in_first_column(&self, parts: &[Index<'a>]) -> Point<'a> {
        Point { parts: parts.to_vec(), loops: self.columns[0].loops.clone() }
    }

    fn block(&self, mut parts: Vec<Index<'a>>) -> Block<'a> {
        let (shop, body, half) = (self.shop, self.shop.context.body, self.shop.pass.lanes / 2);
        let address = |parts: &[Index<'a>], column: &Column<'a>| {
            Point { parts: parts.to_vec(), loops: column.loops.clone() }.value(&shop.pass.access(self.end).address)
        };
        let Some(along) = self.along else {
            let [first, last] = [0, self.columns.len() - 1].map(|lane| address(&parts, &self.columns[lane]));
            let second = if shop.pass.sides() == 2 { last } else { first.clone() + half };
            let is_stored = shop.memory(self.end).has(&self.in_first_column(&parts));
            return Block {
                addresses: vec![(first, is_stored), (second, is_stored)],
                cells: vec![shop.cell_of(&parts, Some(self.end))],
            };
        };
        // The last block moves back over its neighbour, so as to end with the part.
        let (start, latest) = (parts[along].clone() * half, shop.pass.parts[along].len - half);
        parts[along] = Index::select(start.below(latest + 1), start, body.constant(latest));
        let addresses = self.columns.iter().map(|column| (address(&parts, column), column.exists)).collect();
        let cell = |step| {
            let mut parts = parts.clone();
            parts[along] = parts[along].clone() + step;
            shop.cell_of(&parts, Some(self.end))
        };
        Block { addresses, cells: (0..half).map(cell).collect() }
    }

    /// Reverses the points of the vector that holds the columns' mirror images, if there is one.
    fn oriented(&self, mut vectors: Vec<Var>) -> Vec<Var> {
        let pass = self.shop.pass;
        if self.along.is_none() && pass.sides() == 2 {
            let order: String = (0..pass.width).rev().map(|at| format!("{:x}{:x}", 2 * at, 2 * at + 1)).collect();
            vectors[1] = self.shop.context.body.pure("lanes", format!("{}.s{order}", vectors[1]));
        }
        vectors
    }

    /// Transposes vectors by moving their even elements to the first half of them, again and again.
    fn unzip(&self, vectors: Vec<Var>) -> Vec<Var> {
        let body = self.shop.context.body;
        (0..vectors.len().ilog2()).fold(vectors, |vectors, _| {
            let half = |half| {
                vectors
                    .chunks(2)
                    .map(move |it| body.pure("lanes", format!("(lanes)({}.{half}, {}.{half})", it[0], it[1])))
            };
            half("even").chain(half("odd")).collect()
        })
    }

    /// Undoes [`Self::unzip`].
    fn zip(&self, vectors: Vec<Var>) -> Vec<Var> {
        let (body, lanes) = (self.shop.context.body, self.shop.pass.lanes);
        let mix = |a: &Var, b: &Var, from: u64| {
            let elements: Vec<_> = (from..from + lanes / 2).map(|at| format!("{a}.s{at:x}, {b}.s{at:x}")).collect();
            body.pure("lanes", format!("(lanes)({})", elements.join(", ")))
        };
        (0..vectors.len().ilog2()).fold(vectors, |vectors, _| {
            let (evens, odds) = vectors.split_at(vectors.len() / 2);
            evens.iter().zip(odds).flat_map(|(a, b)| [mix(a, b, 0), mix(a, b, lanes / 2)]).collect()
        })
    }

    /// A cache follows rows by itself only if each has a page of its own. A core runs neighbouring tiles in turn.
    fn fetch_next_tile(&self, Block { addresses, .. }: &Block<'a>) {
        let (shop, pass, memory) = (self.shop, self.shop.pass, self.shop.memory(self.end));
        let shares_pages = |step: &u64| step * shop.context.problem.precision.complex_bytes() < PAGE_BYTES;
        let row_step = self.along.and(pass.access(self.end).address.step(Coordinate::Loop(0)));
        let Some(step) = row_step.filter(shares_pages) else { return };
        let (distance, is_written) = (step * pass.width, u8::from(self.end == End::Output));
        for (at, (address, _)) in addresses.iter().enumerate() {
            // Mirror images move the other way.
            let sign = if pass.sides() == 2 && 2 * at >= addresses.len() { "-" } else { "" };
            for element in memory.elements().in_planes(address) {
                shop.context.body.line(format!("morpho_fetch_ahead({element}, {sign}{distance}L, {is_written});"));
            }
        }
    }

    fn load(&self, Block { addresses, cells }: &Block<'a>) {
        let (shop, body, memory) = (self.shop, self.shop.context.body, self.shop.memory(End::Input));
        let load =
            |(address, exists): &(Index<'a>, _)| memory.elements().fetch_vector(address, shop.pass.lanes, *exists);
        let planes = self.unzip(self.oriented(addresses.iter().map(load).collect()));
        for (cell, planes) in cells.iter().zip(planes.chunks(2)) {
            let [re, im] = [0, 1].map(|plane| body.real(planes[plane].to_string()));
            shop.write(cell, memory.directed(Complex { re, im }));
        }
    }

    fn store(&self, Block { addresses, cells }: &Block<'a>) {
        let (shop, body, memory) = (self.shop, self.shop.context.body, self.shop.memory(End::Output));
        let values = cells.iter().map(|cell| memory.finished(shop.read(cell, ALWAYS)));
        let planes = values.flat_map(|value| [value.re, value.im]).map(|plane| body.pure("lanes", plane.to_string()));
        let vectors = self.oriented(self.zip(planes.collect()));
        // Otherwise each store's branch would transpose anew.
        body.provide(vectors.iter().copied());
        for ((address, exists), vector) in addresses.iter().zip(vectors) {
            body.when(*exists, || memory.elements().put_vector(address, shop.pass.lanes, vector));
        }
    }

    pub fn write(&self, sweep: &Sweep) {
        let (shop, pass) = (self.shop, self.shop.pass);
        let lens = sweep
            .lens(1, |part| pass.parts[part].len.div_ceil(if self.along == Some(part) { pass.lanes / 2 } else { 1 }));
        let describe = |values| {
            let parts = sweep.sort(values).1;
            let is_used = shop.uses_cell(&self.in_first_column(&parts), self.end);
            (self.block(parts), if self.along.is_none() { is_used } else { ALWAYS })
        };
        let transfer = |block: &Block<'a>, ()| {
            match self.end {
                End::Input => self.load(block),
                End::Output => self.store(block),
            }
            self.fetch_next_tile(block);
        };
        shop.context.body.with_lanes(true, || shop.spread(&lens, 1, describe, |_, _| (), transfer));
    }
}
