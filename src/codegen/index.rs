//! Integers as sums of bounded variables. Knowing the bounds removes most divisions and tests,
//! and leaves the points of a butterfly at constant distances from one address.

use super::body::{Body, Condition, Var};
use crate::problem::Window;
use num_integer::Integer;
use std::fmt::{self, Display};
use std::ops::{Add, Div, Mul, Rem};

/// The bound of a value that grows with an argument. Such values have the type `index_t`.
pub const UNBOUNDED: u64 = u64::MAX;

#[derive(Clone, Copy, PartialEq)]
struct Summand {
    var: Var,
    max: u64,
    factor: u64,
}

/// Never negative.
#[derive(Clone)]
pub struct Index<'a> {
    body: &'a Body,
    summands: Vec<Summand>,
    constant: u64,
}

fn type_for(max: u64) -> &'static str {
    match max {
        UNBOUNDED => "index_t",
        _ if max > u32::MAX.into() => "ulong",
        _ => "uint",
    }
}

impl Body {
    pub fn constant(&self, constant: u64) -> Index<'_> {
        Index { body: self, summands: Vec::new(), constant }
    }

    pub fn bounded(&self, var: Var, max: u64) -> Index<'_> {
        let summands = if max == 0 { Vec::new() } else { vec![Summand { var, max, factor: 1 }] };
        Index { body: self, summands, constant: 0 }
    }

    /// A pure expression whose value is at most `max`.
    pub fn index(&self, text: String, max: u64) -> Index<'_> {
        self.bounded(self.pure(type_for(max), text), max)
    }
}

impl<'a> Index<'a> {
    /// Zero, in the same kernel.
    pub fn zero(&self) -> Self {
        self.body.constant(0)
    }

    pub fn max(&self) -> u64 {
        self.summands.iter().fold(self.constant, |sum, it| sum.saturating_add(it.max.saturating_mul(it.factor)))
    }

    /// The variable part, and the constant.
    pub fn split_constant(&self) -> (Self, u64) {
        (Self { constant: 0, ..self.clone() }, self.constant)
    }

    /// The same value, where the caller's tests ensure that it is below `len`.
    pub fn assume_below(self, len: u64) -> Self {
        if self.max() < len { self } else { self.body.index(self.to_string(), len - 1) }
    }

    /// The same value if it is below `len`, and otherwise one that is. It trusts no [`Self::assume_below`].
    pub fn forced_below(&self, len: u64) -> Self {
        let kind = type_for(len - 1);
        self.body.index(format!("min(({kind}){self}, ({kind}){})", len - 1), len - 1)
    }

    pub fn below(&self, len: u64) -> Condition {
        if self.max() < len || self.constant >= len {
            return Condition::Known(self.constant < len);
        }
        self.body.test(format!("{} < {}", self.split_constant().0, len - self.constant))
    }

    pub fn is_zero(&self) -> Condition {
        self.below(1)
    }

    pub fn less_than(&self, other: &Self) -> Condition {
        if other.summands.is_empty() { self.below(other.constant) } else { self.body.test(format!("{self} < {other}")) }
    }

    pub fn exceeds_by(&self, other: &Self, distance: u64) -> Condition {
        match self.summands == other.summands {
            true => Condition::Known(self.constant == other.constant + distance),
            false => self.body.test(format!("{self} == {}", other.clone() + distance)),
        }
    }

    /// `total - self`, which must not be negative where it is used.
    pub fn subtracted_from(&self, total: u64) -> Self {
        let total = total.saturating_sub(self.constant);
        if self.summands.is_empty() {
            return self.body.constant(total);
        }
        // Counting down from the variable part's own bound leaves the rest a constant, which addresses can share.
        let variable = self.split_constant().0;
        let top = variable.max().min(total);
        self.body.index(format!("{top} - {variable}"), top) + (total - top)
    }

    /// `self - amount`, which must not be negative where it is used.
    pub fn less(&self, amount: u64) -> Self {
        match self.constant.checked_sub(amount) {
            Some(constant) => Self { constant, ..self.clone() },
            None => self.body.index(format!("{self} - {amount}"), self.max()),
        }
    }

    pub fn is_within(&self, Window { start, len }: Window) -> Condition {
        self.body.both(self.body.not(self.below(start)), self.below(start + len))
    }

    /// `-self` modulo `len`, for a value below `len`.
    pub fn negated(&self, len: u64) -> Self {
        Self::select(self.is_zero(), self.body.constant(0), self.subtracted_from(len)).assume_below(len)
    }

    pub fn select(condition: Condition, yes: Self, no: Self) -> Self {
        match condition {
            Condition::Known(true) => yes,
            Condition::Known(false) => no,
            Condition::Var(var) => yes.body.index(format!("{var} ? {yes} : {no}"), yes.max().max(no.max())),
        }
    }

    /// `(high, low)` such that `self = high * unit + low`.
    fn split(&self, unit: u64) -> (Self, Self) {
        let (mut high, low): (Vec<_>, _) = self.summands.iter().partition(|it| it.factor.is_multiple_of(unit));
        high.iter_mut().for_each(|it: &mut Summand| it.factor /= unit);
        let body = self.body;
        (
            Self { body, summands: high, constant: self.constant / unit },
            Self { body, summands: low, constant: self.constant % unit },
        )
    }

    pub fn div_rem(&self, divisor: u64) -> (Self, Self) {
        let (high, low) = self.split(divisor);
        if low.max() < divisor {
            return (high, low);
        }
        // Summands too small to reach a common factor of the rest and the divisor cannot carry.
        for unit in low.summands.iter().map(|it| it.factor.gcd(&divisor)).filter(|&unit| unit > 1) {
            let (middle, lowest) = low.split(unit);
            if lowest.max() < unit {
                let (quotient, remainder) = middle.div_rem(divisor / unit);
                return (high + quotient, remainder * unit + lowest);
            }
        }
        let most = if low.max() == UNBOUNDED { UNBOUNDED } else { low.max() / divisor };
        let quotient = self.body.index(format!("{low} / {divisor}"), most);
        (high + quotient, self.body.index(format!("{low} % {divisor}"), divisor - 1))
    }
}

/// Prints a single name or number.
impl Display for Index<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&*self.summands, self.constant) {
            ([], constant) => return write!(out, "{constant}"),
            ([only], 0) if only.factor == 1 => return only.var.fmt(out),
            _ => {}
        }
        let kind = type_for(self.max());
        let summands = self.summands.iter().map(|it| {
            let cast = if type_for(it.max) == kind { String::new() } else { format!("({kind})") };
            let factor = if it.factor == 1 { String::new() } else { format!(" * {}", it.factor) };
            format!("{cast}{}{factor}", it.var)
        });
        let summands: Vec<_> = summands.chain((self.constant > 0).then(|| self.constant.to_string())).collect();
        self.body.pure(kind, summands.join(" + ")).fmt(out)
    }
}

impl Add for Index<'_> {
    type Output = Self;
    fn add(mut self, other: Self) -> Self {
        for summand in other.summands {
            match self.summands.binary_search_by_key(&summand.var, |it| it.var) {
                Ok(at) => self.summands[at].factor += summand.factor,
                Err(at) => self.summands.insert(at, summand),
            }
        }
        self + other.constant
    }
}

impl Add<u64> for Index<'_> {
    type Output = Self;
    fn add(self, constant: u64) -> Self {
        Self { constant: self.constant + constant, ..self }
    }
}

impl Mul<u64> for Index<'_> {
    type Output = Self;
    fn mul(mut self, factor: u64) -> Self {
        self.summands.retain_mut(|it| {
            it.factor *= factor;
            factor > 0
        });
        Self { constant: self.constant * factor, ..self }
    }
}

impl Div<u64> for Index<'_> {
    type Output = Self;
    fn div(self, divisor: u64) -> Self {
        self.div_rem(divisor).0
    }
}

impl Rem<u64> for Index<'_> {
    type Output = Self;
    fn rem(self, divisor: u64) -> Self {
        self.div_rem(divisor).1
    }
}
