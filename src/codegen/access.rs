//! The steps between a pass's points and the elements in global memory: windows, folding, direction and scale.

use super::body::{ALWAYS, Condition};
use super::columns::Point;
use super::context::{Context, Parameter};
use super::index::Index;
use super::pointwise::{Bin, Step};
use super::scalar::{Complex, Real};
use super::storage::Elements;
use super::trigonometric::Steps;
use crate::pass::{Access, Conjugation, Fold, Line, Storage};

/// One access of a pass.
pub struct Memory<'a> {
    pub context: &'a Context<'a>,
    pub access: &'a Access,
}

/// Where a point is kept. Without a [`Line`], the row is the whole address.
#[derive(Clone)]
pub struct Spot<'a> {
    row: Index<'a>,
    pub along: Index<'a>,
    /// Whether the row is within its windows.
    exists: Condition,
}

impl<'a> Spot<'a> {
    pub fn further(&self, by: Index<'a>) -> Self {
        self.at(self.along.clone() + by)
    }

    /// Another spot of the same row.
    pub fn at(&self, along: Index<'a>) -> Self {
        Self { along, ..self.clone() }
    }
}

impl<'a> Memory<'a> {
    pub fn elements(&self) -> Elements<'a> {
        Elements { context: self.context, access: self.access }
    }

    /// Whether each point is simply the complex element at its address.
    pub fn is_direct(&self) -> bool {
        let Access { storage, bounds, line, fold, pointwise_bins, .. } = self.access;
        let is_whole = bounds.is_empty() && line.as_ref().is_none_or(|line| line.window.is_none()) && fold.is_none();
        matches!(storage, Storage::Interleaved | Storage::Planar)
            && is_whole
            && pointwise_bins.is_none()
            && !self.elements().calls_back()
    }

    /// Whether that element is also a pair of the kernel's own reals.
    pub fn is_plain(&self) -> bool {
        self.is_direct() && self.access.storage == Storage::Interleaved && self.access.format.is_native()
    }

    /// Whether a point has an address. Beyond a chirp's window lies padding, which has none.
    pub fn has(&self, point: &Point<'a>) -> Condition {
        self.access.chirp.as_ref().map_or(ALWAYS, |(window, _)| point.is_within(window))
    }

    /// The scale, and the direction's sign.
    fn factors(&self) -> [Real<'a>; 2] {
        let name = self.context.parameter(Parameter::Factors, "real2", "factors");
        ["x", "y"].map(|part| self.context.body.real(format!("{name}.{part}")))
    }

    pub fn directed(&self, value: Complex<'a>) -> Complex<'a> {
        match self.access.conjugation {
            Conjugation::Never => value,
            Conjugation::Always => value.conj(),
            Conjugation::IfBackward => Complex { im: value.im * self.factors()[1], ..value },
        }
    }

    /// A result with the scale and the direction that are due here.
    pub fn finished(&self, value: Complex<'a>) -> Complex<'a> {
        if !self.access.is_scaled {
            return self.directed(value);
        }
        let [scale, _] = self.factors();
        let factor = self.directed(Complex { re: scale, im: scale });
        Complex { re: value.re * factor.re, im: value.im * factor.im }
    }

    pub fn spot(&self, point: &Point<'a>) -> Spot<'a> {
        let (body, Access { bounds, address, line, .. }) = (self.context.body, self.access);
        let exists =
            bounds.iter().fold(ALWAYS, |exists, it| body.both(exists, point.value(&it.index).is_within(it.window)));
        match line {
            Some(Line { row, index, .. }) => Spot { row: point.value(row), along: point.value(index), exists },
            None => Spot { row: point.value(address), along: body.constant(0), exists },
        }
    }

    /// The address of an element in a spot's row, and whether it is stored.
    fn element(&self, spot: &Spot<'a>, at: Index<'a>) -> (Index<'a>, Condition) {
        let Some(Line { stride, window, .. }) = self.access.line else { return (spot.row.clone(), spot.exists) };
        let is_inside = window.map_or(ALWAYS, |window| at.is_within(window));
        (spot.row.clone() + at * stride, self.context.body.both(spot.exists, is_inside))
    }

    /// Shows `work` the reals of a spot's row as points of the transform: those at the spot, and their load and store.
    fn by_reals<T>(&self, spot: &Spot<'a>, work: impl FnOnce(&[Index<'a>], &Steps<'a, '_>) -> T) -> Option<T> {
        let (body, line, along) = (self.context.body, self.access.line.as_ref()?, spot.along.clone());
        let points = match self.access.storage {
            Storage::RealPairs { .. } => vec![along.clone() * 2, along * 2 + 1],
            _ => line.trigonometric.map(|_| vec![along])?,
        };
        let load = |at, condition| {
            let (address, is_stored) = self.element(spot, at);
            self.elements().fetch_real(address, body.both(condition, is_stored))
        };
        let store = |at, value| {
            let (address, is_stored) = self.element(spot, at);
            body.when(is_stored, || self.elements().put_real(address, value));
        };
        let (kind, len) = line.trigonometric.unzip();
        Some(work(&points, &Steps { context: self.context, kind, len: len.unwrap_or(0), load: &load, store: &store }))
    }

    /// Starts a load, which gives zero unless `condition` holds.
    pub fn load_at(&self, spot: &Spot<'a>, condition: Condition) -> Complex<'a> {
        let of_reals = self.by_reals(spot, |points, steps| {
            let values: Vec<_> = points.iter().map(|at| steps.load_point(at.clone(), condition)).collect();
            Complex { im: values.get(1).map_or(values[0].im, |second| second.re), ..values[0] }
        });
        self.directed(of_reals.unwrap_or_else(|| {
            let (address, is_stored) = self.element(spot, spot.along.clone());
            self.elements().fetch(address, self.context.body.both(condition, is_stored))
        }))
    }

    pub fn store_at(&self, spot: &Spot<'a>, mut value: Complex<'a>) {
        let (address, is_stored) = self.element(spot, spot.along.clone());
        if let Some(count) = self.access.pointwise_bins {
            let (transform, number) = address.div_rem(count);
            value = Step::new(self.context, Bin::natural(number, transform, count), ALWAYS).apply(value);
        }
        let value = self.finished(value);
        let of_reals = self.by_reals(spot, |points, steps| {
            points
                .iter()
                .zip([value, Complex { re: value.im, ..value }])
                .for_each(|(at, value)| steps.store_point(at.clone(), value));
        });
        of_reals.unwrap_or_else(|| self.context.body.when(is_stored, || self.elements().put(address, value)));
    }

    /// Stores a finished value as the first or the second real at a spot, where no step moves it.
    pub fn store_real(&self, spot: &Spot<'a>, half: &Index<'a>, value: Real<'a>) {
        let in_line = self.by_reals(spot, |reals, steps| steps.set(reals[0].clone() + half.clone(), value));
        let in_row = || self.elements().put_real(spot.row.clone() + half.clone(), value);
        in_line.unwrap_or_else(|| self.context.body.when(spot.exists, in_row));
    }

    /// The spot that stands for a point, whether there is one, and whether it holds the point's conjugate.
    fn folded(&self, spot: Spot<'a>, point: &Point<'a>) -> (Spot<'a>, Condition, Condition) {
        let body = self.context.body;
        let Some(Fold { len, residue, .. }) = &self.access.fold else { return (spot, ALWAYS, Condition::Known(false)) };
        let (lower, mirrors) = (spot.along.below(len / 2 + 1), body.not(point.value(residue).is_zero()));
        let conjugated = body.both(body.not(lower), mirrors);
        let along = Index::select(conjugated, spot.along.subtracted_from(*len), spot.along.clone());
        (spot.at(along), body.either(lower, mirrors), conjugated)
    }

    pub fn load(&self, point: &Point<'a>, condition: Condition) -> Complex<'a> {
        let (body, spot) = (self.context.body, self.spot(point));
        let bin = spot.along.clone();
        let (spot, exists, conjugated) = self.folded(spot, point);
        let mut value = self.load_at(&spot, body.both(condition, exists));
        if let Some(Fold { len, is_only_axis, .. }) = self.access.fold {
            // Only the result's real part is kept, so a bin counts for its mirror image too, unless it is its own.
            value.im = Real::select(conjugated, -value.im, value.im);
            let middle = body.both(Condition::Known(len % 2 == 0), body.not(bin.below(len / 2)));
            let own_image = if is_only_axis { Complex { im: value.im * 0.0, ..value } } else { value };
            value = Complex::select(body.either(bin.is_zero(), middle), own_image, value * 2.0);
        }
        value
    }

    pub fn store(&self, point: &Point<'a>, mut value: Complex<'a>) {
        let (spot, exists, conjugated) = self.folded(self.spot(point), point);
        value.im = Real::select(conjugated, -value.im, value.im);
        self.context.body.when(exists, || self.store_at(&spot, value));
    }
}
