//! The phase that turns the spectrum `Z` of reals taken in pairs into their own spectrum `F`, or back.
//!
//! With `a = Z[k]`, `b = conj Z[-k]` and `w = root(k, 2 * pairs)`, `2 F[k]` is `(a + b) - i w (a - b)`, and
//! `2 conj F[-k]` is the same with a plus. Backward, all values are conjugated, so the same formula serves.
//! `k` and `-k` run over all axes. Along the halved one, `F` has a last bin that pairs with bin zero.

use super::body::{ALWAYS, Condition};
use super::columns::{Point, column_rank, mirrored_loops};
use super::index::Index;
use super::scalar::{Complex, Real};
use super::transfer::Sweep;
use super::twiddles::root_at;
use super::workshop::Workshop;
use crate::pass::Mirror;
use crate::problem::End;

/// A bin and its mirror image.
struct Pair<'a> {
    cells: [Index<'a>; 2],
    addresses: [Index<'a>; 2],
    /// The first one's index along the halved axis.
    bin: Index<'a>,
    distinct: Condition,
}

struct Mirroring<'a, 's> {
    shop: &'s Workshop<'a>,
    mirror: &'a Mirror,
    /// The part that runs only to its middle, where no loop does.
    halved_part: Option<usize>,
}

impl<'a> Mirroring<'a, '_> {
    fn pair(&self, number: Index<'a>, parts: Vec<Index<'a>>) -> (Pair<'a>, Condition) {
        let (shop, mirror, body) = (self.shop, self.mirror, self.shop.context.body);
        let column = shop.columns.plain(number.clone());
        let point = Point { parts, loops: column.loops };
        let low = |at: Option<usize>| at.map_or(body.constant(0), |at| point.loops[at].clone());
        let mut image = Point { parts: point.parts.clone(), loops: mirrored_loops(mirror, &point.loops) };
        let mut ranks = [&point, &image].map(|it| column_rank(mirror, &it.loops));
        let other_side = ranks[0].less_than(&ranks[1]);
        let mut axes: Vec<_> = mirror.axes.iter().filter_map(|axis| Some((axis.part?, axis.low))).collect();
        axes.sort_by_key(|&(part, _)| Some(part) != self.halved_part);
        for (part, low_loop) in axes {
            let (at, len) = (&point.parts[part], shop.pass.parts[part].len);
            image.parts[part] = Index::select(low(low_loop).is_zero(), at.negated(len), at.subtracted_from(len - 1));
            let [own, other] = ranks;
            ranks = [own * len + at.clone(), other * len + image.parts[part].clone()];
        }
        let image_number = number.clone() + Index::select(other_side, body.constant(shop.pass.width), body.constant(0));
        let halved = mirror.axes[0];
        let pair = Pair {
            cells: [(number, &point), (image_number, &image)]
                .map(|(at, it)| shop.natural_cell(at, &it.parts, mirror.end)),
            addresses: [&point, &image].map(|it| it.value(&shop.pass.access(mirror.end).address)),
            bin: halved.part.map_or(body.constant(0), |part| point.parts[part].clone()) * halved.low_len
                + low(halved.low),
            distinct: ranks[0].less_than(&ranks[1]),
        };
        (pair, body.both(column.exists, body.not(ranks[1].less_than(&ranks[0]))))
    }

    /// The addresses of `F[k]` and `F[-k]`, and of the two further bins that exist where `bin` is zero,
    /// which are their conjugates. Each comes with whether it differs from those before it.
    fn places(&self, pair: &Pair<'a>) -> [(Index<'a>, Condition); 4] {
        let body = self.shop.context.body;
        let ([own, image], at_edge) = (pair.addresses.clone(), pair.bin.is_zero());
        let to_last = self.mirror.pairs * self.mirror.stride;
        // With one axis, bin zero is its own mirror image.
        let extra = body.both(Condition::Known(self.mirror.axes.len() > 1), body.both(at_edge, pair.distinct));
        let beyond = Index::select(at_edge, body.constant(to_last), body.constant(0));
        [
            (own.clone(), ALWAYS),
            (image.clone() + beyond, body.either(at_edge, pair.distinct)),
            (image, extra),
            (own + to_last, extra),
        ]
    }

    /// Looked up with a pair's loads, so that it does not wait behind them.
    fn twiddle(&self, pair: &Pair<'a>, condition: Condition) -> Complex<'a> {
        let (pairs, seam, bin) = (self.mirror.pairs, self.mirror.axes[0].low_len, &pair.bin);
        let (len, bin) = ((bin.max() + 1).min(pairs), Index::select(condition, bin.clone(), bin.zero()));
        let twiddle = root_at(self.shop.context, 2 * pairs, 1, &bin, len, seam);
        self.shop.context.body.provide(twiddle.vars());
        twiddle
    }

    fn combine(a: Complex<'a>, image: Complex<'a>, turn: Complex<'a>) -> [Complex<'a>; 2] {
        let (sum, turned) = (a + image.conj(), ((a - image.conj()) * turn).times_i());
        [sum - turned, (sum + turned).conj()]
    }

    fn store(&self, pair: &Pair<'a>, ([a, image], turn): ([Complex<'a>; 2], Complex<'a>)) {
        let (body, memory) = (self.shop.context.body, self.shop.memory(End::Output));
        let [own, other] = Self::combine(a, image, turn).map(|value| value * 0.5);
        for ((address, exists), value) in self.places(pair).into_iter().zip([own, other, own.conj(), other.conj()]) {
            body.when(exists, || memory.store_at(address, value));
        }
    }

    fn load(&self, pair: &Pair<'a>, ([a, image, a_again, image_again], turn): ([Complex<'a>; 4], Complex<'a>)) {
        let body = self.shop.context.body;
        let [_, (_, has_image), (_, is_repeated), _] = self.places(pair);
        // Averaging with the conjugates drops what a real signal's spectrum cannot hold.
        let consistent = |value: Complex<'a>, again: Complex<'a>| {
            let real = Complex { im: Real::select(pair.bin.is_zero(), value.im * 0.0, value.im), ..value };
            Complex::select(is_repeated, (value + again.conj()) * 0.5, real)
        };
        let image = Complex::select(has_image, image, a);
        let [own, other] = Self::combine(consistent(a, a_again), consistent(image, image_again), turn);
        self.shop.write(&pair.cells[0], own);
        body.when(pair.distinct, || self.shop.write(&pair.cells[1], other));
    }
}

pub fn write<'a>(shop: &Workshop<'a>, mirror: &'a Mirror) {
    let (pass, body, sweep) = (shop.pass, shop.context.body, Sweep::new(shop, mirror.end));
    let longest = mirror.axes.iter().filter_map(|axis| axis.part).max_by_key(|&part| pass.parts[part].len);
    let halved_part = longest.filter(|_| mirror.halved_loop.is_none());
    let len = |part| if Some(part) == halved_part { pass.parts[part].len / 2 + 1 } else { pass.parts[part].len };
    let (lens, this) = (sweep.lens(pass.width, len), Mirroring { shop, mirror, halved_part });
    let describe = |values| {
        let (number, parts) = sweep.sort(values);
        this.pair(number, parts)
    };
    let at_once = |pairs| if pass.lanes > 1 && pass.sides() == 1 { pass.lanes } else { pairs };
    if mirror.end == End::Input {
        let start = |pair: &Pair<'a>, condition| {
            let load = |(address, exists)| shop.memory(End::Input).load_at(address, body.both(condition, exists));
            (this.places(pair).map(load), this.twiddle(pair, condition))
        };
        // A pair on several axes has more loads, and needs registers for its indices.
        let pairs =
            if mirror.axes.len() > 1 { shop.points_at_once() / 8 + 1 } else { shop.points_at_once().min(16) / 2 + 1 };
        shop.spread(&lens, at_once(pairs), describe, start, |pair, values| this.load(pair, values));
    } else {
        let start = |pair: &Pair<'a>, condition| {
            (pair.cells.each_ref().map(|cell| shop.read(cell, condition)), this.twiddle(pair, condition))
        };
        shop.spread(&lens, at_once(3), describe, start, |pair, values| this.store(pair, values));
    }
}
