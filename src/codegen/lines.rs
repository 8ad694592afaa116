//! Hints about the cache lines that a tile loads.

use super::body::ALWAYS;
use super::columns::{Columns, Point};
use super::index::Index;
use super::transfer::Sweep;
use super::workshop::Workshop;
use crate::pass::LINE_BYTES;
use crate::problem::End;

/// Calls a hint with the start of each line's worth of the tile's input.
fn hint_each<'a>(shop: &Workshop<'a>, hint: &str) {
    let (pass, sweep) = (shop.pass, Sweep::new(shop, End::Input));
    let line = LINE_BYTES / shop.context.problem.precision.complex_bytes();
    let mut lens = sweep.lens(pass.width * pass.sides(), |part| pass.parts[part].len);
    let fastest = lens.iter().position(|&len| len > 1).unwrap_or(0);
    lens[fastest] = lens[fastest].div_ceil(line);
    let describe = |mut values: Vec<Index<'a>>| {
        values[fastest] = values[fastest].clone() * line;
        let (number, parts) = sweep.sort(values);
        let column = shop.columns.any(number);
        let point = Point { parts, loops: column.loops };
        let inside = pass.load.chirp.as_ref().map_or(ALWAYS, |(window, _)| point.is_within(window));
        (point, shop.context.body.both(column.exists, inside))
    };
    shop.spread(
        &lens,
        1,
        describe,
        |_, _| (),
        |point, ()| shop.memory(End::Input).elements().hint(hint, point.value(&pass.load.address)),
    );
}

/// Tells the cache that the lines which the tile has loaded need never be written to memory.
pub fn discard(shop: &Workshop) {
    hint_each(shop, "morpho_discard");
}

/// Has the cache fetch the input of a tile that will start soon.
pub fn prefetch(shop: &Workshop) {
    let (Workshop { context, pass, columns, .. }, tiles) = (shop, shop.pass.unit_tiles());
    if !shop.memory(End::Input).is_plain() {
        return;
    }
    let (unit, tile) = (columns.unit.clone() * tiles + columns.tile.clone() + pass.lookahead).div_rem(tiles);
    let exists = unit.less_than(&context.argument("units", context.launch.units(), 1 << 30));
    let later = Workshop { columns: Columns { unit, tile, ..*columns }, ..*shop };
    context.body.when(exists, || hint_each(&later, "morpho_prefetch"));
}
