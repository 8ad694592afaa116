//! Real and complex values that simplify as they are combined. A constant factor stays pending
//! until an addition absorbs it as a fused multiply-add, so that most cost nothing.

use super::body::{Body, Condition, Var};
use crate::problem::Precision;
use num_complex::Complex64;
use std::fmt::{self, Display};
use std::ops::{Add, Mul, Neg, Sub};

/// `factor * var`, or zero.
#[derive(Clone, Copy)]
pub struct Real<'a> {
    body: &'a Body,
    var: Option<Var>,
    factor: f64,
}

#[derive(Clone, Copy)]
pub struct Complex<'a> {
    pub re: Real<'a>,
    pub im: Real<'a>,
}

impl Body {
    pub fn real_type(&self) -> &'static str {
        if self.in_lanes.get() { "lanes" } else { "real" }
    }

    pub fn real(&self, text: String) -> Real<'_> {
        Real { body: self, var: Some(self.pure(self.real_type(), text)), factor: 1.0 }
    }

    pub fn zero(&self) -> Complex<'_> {
        let zero = Real { body: self, var: None, factor: 0.0 };
        Complex { re: zero, im: zero }
    }

    /// The parts of a `real2`.
    pub fn unpack(&self, pair: Var) -> Complex<'_> {
        Complex { re: self.real(format!("{pair}.x")), im: self.real(format!("{pair}.y")) }
    }

    /// `factor * var`, as text.
    fn scaled(&self, factor: f64, var: Var) -> String {
        match self.precision {
            _ if factor == 1.0 => var.to_string(),
            _ if factor == -1.0 => format!("-{var}"),
            Precision::Single => format!("{:?}f * {var}", factor as f32),
            Precision::Double => format!("{factor:?} * {var}"),
        }
    }
}

impl Real<'_> {
    pub fn select(condition: Condition, yes: Self, no: Self) -> Self {
        match condition {
            Condition::Known(true) => yes,
            Condition::Known(false) => no,
            Condition::Var(var) => yes.body.real(format!("{var} ? {yes} : {no}")),
        }
    }
}

impl Display for Real<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.var.map_or_else(|| "(real)0".into(), |var| self.body.scaled(self.factor, var)))
    }
}

impl Add for Real<'_> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        // A factor of one needs no later multiplication. Failing that, the larger keeps the ratio small.
        let rank = |it: &Self| if it.factor.abs() == 1.0 { f64::INFINITY } else { it.factor.abs() };
        let (kept, folded) = if rank(&self) >= rank(&other) { (self, other) } else { (other, self) };
        let (Some(a), Some(b)) = (kept.var, folded.var) else { return kept };
        let ratio = folded.factor / kept.factor;
        let sign = if ratio < 0.0 { '-' } else { '+' };
        self.body.real(format!("{a} {sign} {}", self.body.scaled(ratio.abs(), b))) * kept.factor
    }
}

impl Sub for Real<'_> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Real<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Mul<f64> for Real<'_> {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self { var: self.var.filter(|_| factor != 0.0), factor: self.factor * factor, ..self }
    }
}

impl Mul for Real<'_> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let (Some(a), Some(b)) = (self.var, other.var) else { return self * 0.0 };
        self.body.real(format!("{a} * {b}")) * (self.factor * other.factor)
    }
}

impl<'a> Complex<'a> {
    pub fn conj(self) -> Self {
        Self { im: -self.im, ..self }
    }

    pub fn times_i(self) -> Self {
        Self { re: -self.im, im: self.re }
    }

    pub fn select(condition: Condition, yes: Self, no: Self) -> Self {
        Self { re: Real::select(condition, yes.re, no.re), im: Real::select(condition, yes.im, no.im) }
    }

    pub fn vars(self) -> impl Iterator<Item = Var> + use<'a> {
        self.re.var.into_iter().chain(self.im.var)
    }
}

/// Prints a `real2`.
impl Display for Complex<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "PAIR({}, {})", self.re, self.im)
    }
}

impl Add for Complex<'_> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for Complex<'_> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl Mul<f64> for Complex<'_> {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }
}

impl Mul<Complex64> for Complex<'_> {
    type Output = Self;
    fn mul(self, constant: Complex64) -> Self {
        self * constant.re + self.times_i() * constant.im
    }
}

impl Mul for Complex<'_> {
    type Output = Self;
    #[allow(clippy::suspicious_arithmetic_impl, reason = "a complex product has sums")]
    fn mul(self, other: Self) -> Self {
        // One expression for each part, since OpenCL C fuses only within an expression.
        let dot = |[a, b, c, d]: [Real; 4]| {
            let body = self.re.body;
            if [a, b, c, d].iter().all(|it| it.var.is_some()) {
                Some(body.real(format!("{a} * {b} + {c} * {d}")))
            } else {
                None
            }
        };
        let (Self { re: a, im: b }, Self { re: c, im: d }) = (self, other);
        Self {
            re: dot([a, c, -b, d]).unwrap_or_else(|| a * c - b * d),
            im: dot([a, d, b, c]).unwrap_or_else(|| a * d + b * c),
        }
    }
}
