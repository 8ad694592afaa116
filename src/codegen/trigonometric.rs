//! The steps around a Fourier transform that make it a cosine or sine transform of `len` reals.
//!
//! | Type | Fourier transform | Its input | The results |
//! |---|---|---|---|
//! | I | Of reals, one period long | The symmetric extension | Real or imaginary parts |
//! | II | Of `len` reals | Even points, then odd ones in reverse | Both parts of each turned bin |
//! | III | Back to `len` reals | The steps of type II, undone | |
//! | IV | Of `len / 2` points, or `len` if that is odd | Turned | Turned |
//!
//! A sine transform of the last three types is the cosine one, with one side reversed and the other alternating in sign.

use super::body::{ALWAYS, Condition};
use super::context::Context;
use super::index::Index;
use super::scalar::{Complex, Real};
use super::twiddles::root_at;
use crate::math::root;
use crate::problem::{End, Trigonometric};
use Trigonometric::{Dct1, Dct2, Dct3, Dst1, Dst2};

/// One line of reals in memory, which `load` and `store` reach by index under a condition.
pub struct Steps<'a, 'm> {
    pub context: &'a Context<'a>,
    /// With none, each point is simply its real.
    pub kind: Option<Trigonometric>,
    pub len: u64,
    pub load: &'m dyn Fn(Index<'a>, Condition) -> Real<'a>,
    pub store: &'m dyn Fn(Index<'a>, Real<'a>),
}

fn negated_unless<'a>(condition: Condition, value: Real<'a>) -> Real<'a> {
    Real::select(condition, value, -value)
}

/// The point that [`Steps::shuffled`] takes to a real.
pub fn unshuffled<'a>(at: &Index<'a>, len: u64) -> Index<'a> {
    let (half, parity) = at.div_rem(2);
    Index::select(parity.is_zero(), half.clone(), half.subtracted_from(len - 1))
}

impl<'a> Steps<'a, '_> {
    /// Where a real of the cosine transform is, and whether it keeps its sign.
    fn as_cosine(&self, at: Index<'a>, end: End) -> (Index<'a>, Condition) {
        match self.kind.filter(|&kind| kind != kind.cosine() && kind != Dst1) {
            None => (at, ALWAYS),
            Some(kind) if (kind == Dst2) == (end == End::Output) => (at.subtracted_from(self.len - 1), ALWAYS),
            _ => (at.clone(), (at % 2).is_zero()),
        }
    }

    fn get(&self, at: Index<'a>, condition: Condition) -> Real<'a> {
        let (at, keeps_sign) = self.as_cosine(at, End::Input);
        negated_unless(keeps_sign, (self.load)(at, condition))
    }

    pub fn set(&self, at: Index<'a>, value: Real<'a>) {
        let (at, keeps_sign) = self.as_cosine(at, End::Output);
        (self.store)(at, negated_unless(keeps_sign, value));
    }

    /// Even points, then odd ones in reverse. Also says whether the point is even.
    fn shuffled(&self, at: &Index<'a>) -> (Index<'a>, Condition) {
        let (twice, is_even) = (at.clone() * 2, at.below(self.len.div_ceil(2)));
        (Index::select(is_even, twice.clone(), twice.subtracted_from(2 * self.len - 1)), is_even)
    }

    /// `root(at, times * len)`, for a value below `count` where it matters.
    fn turn(&self, at: &Index<'a>, times: u64, count: u64) -> Complex<'a> {
        root_at(self.context, times * self.len, 1, &at.forced_below(count), count, 1)
    }

    /// A point of the Fourier transform's input. For type III it is a bin's conjugate.
    pub fn load_point(&self, at: Index<'a>, condition: Condition) -> Complex<'a> {
        let (body, len) = (self.context.body, self.len);
        let real = |re| Complex { re, ..body.zero() };
        let Some(kind) = self.kind else { return real(self.get(at, condition)) };
        match kind.cosine() {
            Dct1 => {
                let period = kind.period(len);
                let is_first_half = at.below(period / 2 + 1);
                let at = Index::select(is_first_half, at.clone(), at.subtracted_from(period));
                if kind == Dct1 {
                    return real(self.get(at, condition));
                }
                let is_stored = body.both(body.not(at.is_zero()), at.below(len + 1));
                real(negated_unless(is_first_half, self.get(at.less(1), body.both(condition, is_stored))))
            }
            Dct2 => real(self.get(self.shuffled(&at).0, condition)),
            Dct3 => {
                let im = self.get(at.subtracted_from(len), body.both(condition, body.not(at.is_zero())));
                Complex { re: self.get(at.clone(), condition), im } * self.turn(&at, 4, len / 2 + 1)
            }
            _ if len.is_multiple_of(2) => {
                let [re, im] =
                    [at.clone() * 2, (at.clone() * 2).subtracted_from(len - 1)].map(|it| self.get(it, condition));
                Complex { re, im } * self.turn(&at, 2, len / 2)
            }
            _ => {
                let (from, is_even) = self.shuffled(&at);
                real(negated_unless(is_even, self.get(from, condition))) * self.turn(&at, 2, len)
            }
        }
    }

    /// Stores what follows from a point of the Fourier transform's output.
    pub fn store_point(&self, at: Index<'a>, value: Complex<'a>) {
        let (body, len) = (self.context.body, self.len);
        let is_inner = |end| body.both(body.not(at.is_zero()), at.below(end));
        let Some(kind) = self.kind else { return self.set(at, value.re) };
        match kind.cosine() {
            Dct1 if kind == Dct1 => self.set(at, value.re),
            Dct1 => body.when(is_inner(len + 1), || self.set(at.less(1), -value.im)),
            Dct2 => {
                let turned = value * self.turn(&at, 4, len / 2 + 1) * 2.0;
                body.when(is_inner(len.div_ceil(2)), || self.set(at.subtracted_from(len), -turned.im));
                self.set(at, turned.re);
            }
            Dct3 => self.set(self.shuffled(&at).0, value.re),
            _ if len.is_multiple_of(2) => {
                let turned = value * self.turn(&at, 2, len / 2) * root(1, 8 * len) * 2.0;
                self.set((at.clone() * 2).subtracted_from(len - 1), -turned.im);
                self.set(at * 2, turned.re);
            }
            _ => self.set(at.clone(), (value * self.turn(&at, 4, len) * root(1, 8 * len)).re * 2.0),
        }
    }
}
