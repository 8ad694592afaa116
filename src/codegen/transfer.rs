//! A phase that moves points between global and local memory in natural order.

use super::body::ALWAYS;
use super::columns::Point;
use super::index::Index;
use super::scalar::Real;
use super::trigonometric::unshuffled;
use super::workshop::Workshop;
use crate::problem::End;

/// A tile's parts and, as `None`, its columns, by their stride in global memory.
pub struct Sweep(Vec<Option<usize>>);

impl Sweep {
    pub fn new(shop: &Workshop, end: End) -> Self {
        let mut order: Vec<_> = (0..shop.pass.parts.len()).map(Some).chain([None]).collect();
        // All lanes of a cell are visited at once, so that they share the work of finding it.
        order.sort_by_key(|&part| (shop.pass.lanes == 1 || part.is_some(), shop.tile.global_stride(part, end)));
        Self(order)
    }

    pub fn lens(&self, columns: u64, part_len: impl Fn(usize) -> u64) -> Vec<u64> {
        self.0.iter().map(|part| part.map_or(columns, &part_len)).collect()
    }

    /// Sorts values in this order into the column and the parts' coordinates.
    pub fn sort<'a>(&self, values: Vec<Index<'a>>) -> (Index<'a>, Vec<Index<'a>>) {
        let mut named: Vec<_> = self.0.iter().zip(values).collect();
        named.sort_by_key(|&(part, _)| part);
        let mut values = named.into_iter().map(|(_, value)| value);
        (values.next().expect("there are columns"), values.collect())
    }
}

/// Stores lines of `len` shuffled reals, with a job for each real in the order of memory.
fn store_reals<'a>(shop: &Workshop<'a>, len: u64) {
    let (pass, memory, sweep) = (shop.pass, shop.memory(End::Output), Sweep::new(shop, End::Output));
    let describe = |values| {
        let (number, mut parts) = sweep.sort(values);
        let (column, at) = (shop.columns.any(number.clone()), parts[0].clone());
        let (place, half) = unshuffled(&at, len).div_rem(len / pass.parts[0].len);
        parts[0] = place;
        let cell = shop.natural_cell(number, &parts, Some(End::Output));
        ((cell, memory.spot(&Point { parts, loops: column.loops }), at, half.is_zero()), column.exists)
    };
    shop.spread(
        &sweep.lens(pass.width, |_| len),
        shop.transfers_at_once(8),
        describe,
        |(cell, ..), condition| memory.finished(shop.read(cell, condition)),
        |(_, spot, at, is_first), value| {
            memory.store_real(spot, at.clone(), Real::select(*is_first, value.re, value.im))
        },
    );
}

pub fn write<'a>(shop: &Workshop<'a>, end: End) {
    if let Some(len) = shop.pass.shuffled_reals().filter(|_| end == End::Output) {
        return store_reals(shop, len);
    }
    let (pass, memory, sweep) = (shop.pass, shop.memory(end), Sweep::new(shop, end));
    let halved = pass.halved_part(end);
    let len = |part: usize| halved.filter(|&(at, _)| at == part).map_or(pass.parts[part].len, |(_, kept)| kept);
    let lens = sweep.lens(pass.width * pass.sides(), len);
    let describe = |values| {
        let (number, parts) = sweep.sort(values);
        let column = shop.columns.any(number.clone());
        let (cell, point) = (shop.natural_cell(number, &parts, Some(end)), Point { parts, loops: column.loops });
        // Beyond the chirp's window lies padding, which has no address and whose cells no stage touches.
        let inside = pass.access(end).chirp.as_ref().map_or(ALWAYS, |(window, _)| point.is_within(window));
        ((cell, point), shop.context.body.both(column.exists, inside))
    };
    type Job<'a> = (Index<'a>, Point<'a>);
    if end == End::Input {
        let load = |(_, point): &Job<'a>, condition| memory.load(point, condition);
        shop.spread(&lens, shop.transfers_at_once(16), describe, load, |(cell, _), value| shop.write(cell, value));
    } else {
        let read = |(cell, _): &Job<'a>, condition| shop.read(cell, condition);
        shop.spread(&lens, shop.transfers_at_once(4), describe, read, |(_, point), value| memory.store(point, value));
    }
}
