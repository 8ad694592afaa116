//! The phase that turns the spectrum `Z` of reals taken in pairs into their own spectrum `F`, or back.
//!
//! With `a = Z[k]`, `b = conj Z[-k]` and `w = root(k, 2 * pairs)`, `2 F[k]` is `(a + b) - i w (a - b)`, and
//! `2 conj F[-k]` is the same with a plus. Backward, all values are conjugated, so the same formula serves.
//! `k` and `-k` run over all axes. Along the halved one, `F` has a last bin that pairs with bin zero.

use super::body::{ALWAYS, Condition};
use super::columns::{Point, column_rank, mirrored_loops};
use super::index::Index;
use super::pointwise::{Bin, Step};
use super::scalar::{Complex, Real};
use super::transfer::Sweep;
use super::twiddles::root_at;
use super::workshop::Workshop;
use crate::math::root;
use crate::pass::{Bins, Mirror};
use crate::problem::End;

fn twiddle<'a>(shop: &Workshop<'a>, mirror: &Mirror, bin: &Index<'a>, condition: Condition) -> Complex<'a> {
    let (len, bin) = ((bin.max() + 1).min(mirror.pairs), Index::select(condition, bin.clone(), bin.zero()));
    root_at(shop.context, 2 * mirror.pairs, 1, &bin, len, mirror.axes[0].low_len)
}

fn combine<'a>(a: Complex<'a>, image: Complex<'a>, turn: Complex<'a>) -> [Complex<'a>; 2] {
    let (sum, turned) = (a + image.conj(), ((a - image.conj()) * turn).times_i());
    [sum - turned, (sum + turned).conj()]
}

fn real_at_edge<'a>(value: Complex<'a>, bin: &Index<'a>) -> Complex<'a> {
    Complex { im: Real::select(bin.is_zero(), value.im * 0.0, value.im), ..value }
}

/// A point of `Z` on one axis, straight from its two bins. Each bin is then loaded twice, but no phase is needed.
pub fn load_point<'a>(shop: &Workshop<'a>, mirror: &Mirror, point: &Point<'a>, condition: Condition) -> Complex<'a> {
    let memory = shop.memory(End::Input);
    let own = memory.spot(point);
    let [a, image] = [&own, &own.at(own.along.subtracted_from(mirror.pairs))]
        .map(|spot| real_at_edge(memory.load_at(spot, condition), &own.along));
    // The points of a butterfly share the variable part.
    let (variable, constant) = own.along.split_constant();
    let turn = twiddle(shop, mirror, &variable, condition) * root(constant.into(), 2 * mirror.pairs);
    let [value, _] = combine(a, image, turn);
    shop.context.body.provide(value.vars());
    value
}

/// A bin and its mirror image.
struct Pair<'a> {
    cells: [Index<'a>; 2],
    points: [Point<'a>; 2],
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
            bin: halved.part.map_or(body.constant(0), |part| point.parts[part].clone()) * halved.low_len
                + low(halved.low),
            distinct: ranks[0].less_than(&ranks[1]),
            points: [point, image],
        };
        (pair, body.both(column.exists, body.not(ranks[1].less_than(&ranks[0]))))
    }

    /// The places of `F[k]` and `F[-k]`, and of the two further bins that exist where `bin` is zero, which are their
    /// conjugates. Each is a point and a distance along the halved axis, with whether it differs from those before it.
    fn places<'p>(&self, pair: &'p Pair<'a>) -> [(&'p Point<'a>, Index<'a>, Condition); 4] {
        let body = self.shop.context.body;
        let ([own, image], at_edge) = (&pair.points, pair.bin.is_zero());
        let (none, to_last) = (body.constant(0), body.constant(self.mirror.pairs));
        // With one axis, bin zero is its own mirror image.
        let extra = body.both(Condition::Known(self.mirror.axes.len() > 1), body.both(at_edge, pair.distinct));
        let beyond = Index::select(at_edge, to_last.clone(), none.clone());
        [
            (own, none.clone(), ALWAYS),
            (image, beyond, body.either(at_edge, pair.distinct)),
            (image, none, extra),
            (own, to_last, extra),
        ]
    }

    /// Looked up with a pair's loads, so that it does not wait behind them.
    fn twiddle(&self, pair: &Pair<'a>, condition: Condition) -> Complex<'a> {
        let twiddle = twiddle(self.shop, self.mirror, &pair.bin, condition);
        self.shop.context.body.provide(twiddle.vars());
        twiddle
    }

    /// The bins at a pair's places.
    fn separate([a, image]: [Complex<'a>; 2], turn: Complex<'a>) -> [Complex<'a>; 4] {
        let [own, other] = combine(a, image, turn).map(|value| value * 0.5);
        [own, other, own.conj(), other.conj()]
    }

    fn store(&self, pair: &Pair<'a>, (cells, turn): ([Complex<'a>; 2], Complex<'a>)) {
        let (body, memory) = (self.shop.context.body, self.shop.memory(End::Output));
        for ((point, further, exists), value) in self.places(pair).into_iter().zip(Self::separate(cells, turn)) {
            body.when(exists, || memory.store_at(&memory.spot(point).further(further), value));
        }
    }

    /// The pointwise steps at a pair's places. Neighbouring work-items differ in the halved axis's part, if it has one.
    fn steps(&self, pair: &Pair<'a>, bins: &Bins, condition: Condition) -> [Step<'a>; 4] {
        let (context, halved, len) = (self.shop.context, self.mirror.axes[0], self.mirror.pairs + 1);
        self.places(pair).map(|(point, further, exists)| {
            let mut bin = Bin::at(bins, point, further.clone());
            if halved.part.is_some() && halved.low_len > 1 {
                let (highs, (high, low)) =
                    (len.div_ceil(halved.low_len), (point.value(&bins.along) + further).div_rem(halved.low_len));
                bin.place = high + (low + point.value(&bins.row) / len * halved.low_len) * highs;
                bin.order = vec![(highs, halved.low_len), (halved.low_len, 1), (bins.count / len, len)];
            }
            Step::new(context, bin, context.body.both(condition, exists))
        })
    }

    /// The stages after this phase conjugate for themselves.
    fn convolve(&self, pair: &Pair<'a>, (steps, turn): ([Step<'a>; 4], Complex<'a>)) {
        let bins = Self::separate(pair.cells.each_ref().map(|cell| self.shop.read(cell, ALWAYS)), turn);
        let results = std::array::from_fn(|at| steps[at].apply(bins[at]).conj());
        self.keep(pair, self.join(pair, (results, turn)).map(Complex::conj));
    }

    fn keep(&self, pair: &Pair<'a>, [own, other]: [Complex<'a>; 2]) {
        self.shop.write(&pair.cells[0], own);
        self.shop.context.body.when(pair.distinct, || self.shop.write(&pair.cells[1], other));
    }

    /// A pair's cells, from the conjugates of the bins at its places.
    fn join(
        &self,
        pair: &Pair<'a>,
        ([a, image, a_again, image_again], turn): ([Complex<'a>; 4], Complex<'a>),
    ) -> [Complex<'a>; 2] {
        let [_, (.., has_image), (.., is_repeated), _] = self.places(pair);
        // Averaging with the conjugates drops what a real signal's spectrum cannot hold.
        let consistent = |value: Complex<'a>, again: Complex<'a>| {
            Complex::select(is_repeated, (value + again.conj()) * 0.5, real_at_edge(value, &pair.bin))
        };
        let image = Complex::select(has_image, image, a);
        combine(consistent(a, a_again), consistent(image, image_again), turn)
    }
}

pub fn write<'a>(shop: &Workshop<'a>, mirror: &'a Mirror) {
    let (pass, body, sweep) = (shop.pass, shop.context.body, Sweep::new(shop, mirror.end.unwrap_or(End::Input)));
    let longest = mirror.axes.iter().filter_map(|axis| axis.part).max_by_key(|&part| pass.parts[part].len);
    let halved_part = longest.filter(|_| mirror.halved_loop.is_none());
    let len = |part| if Some(part) == halved_part { pass.parts[part].len / 2 + 1 } else { pass.parts[part].len };
    let (lens, this) = (sweep.lens(pass.width, len), Mirroring { shop, mirror, halved_part });
    let describe = |values| {
        let (number, parts) = sweep.sort(values);
        this.pair(number, parts)
    };
    let at_once = |pairs| if pass.lanes > 1 && pass.sides() == 1 { pass.lanes } else { pairs };
    if let Some(bins) = &pass.bins {
        let start = |pair: &Pair<'a>, condition| (this.steps(pair, bins, condition), this.twiddle(pair, condition));
        shop.spread(&lens, at_once(3), describe, start, |pair, values| this.convolve(pair, values));
    } else if mirror.end == Some(End::Input) {
        let memory = shop.memory(End::Input);
        let start = |pair: &Pair<'a>, condition| {
            let load = |(point, further, exists)| {
                memory.load_at(&memory.spot(point).further(further), body.both(condition, exists))
            };
            (this.places(pair).map(load), this.twiddle(pair, condition))
        };
        // A pair on several axes has more loads, and needs registers for its indices.
        let pairs =
            if mirror.axes.len() > 1 { shop.points_at_once() / 8 + 1 } else { shop.points_at_once().min(16) / 2 + 1 };
        shop.spread(&lens, at_once(pairs), describe, start, |pair, values| this.keep(pair, this.join(pair, values)));
    } else {
        let start = |pair: &Pair<'a>, condition| {
            (pair.cells.each_ref().map(|cell| shop.read(cell, condition)), this.twiddle(pair, condition))
        };
        shop.spread(&lens, at_once(3), describe, start, |pair, values| this.store(pair, values));
    }
}
