//! A convolution's step on each bin of the spectrum.

use super::body::{ALWAYS, Condition};
use super::callbacks;
use super::columns::Point;
use super::context::{Context, Parameter};
use super::index::Index;
use super::scalar::Complex;
use crate::pass::{Bins, Order};
use crate::problem::Pointwise;

/// Which bin a value is.
pub struct Bin<'a> {
    /// Within its transform, in natural order.
    pub number: Index<'a>,
    pub transform: Index<'a>,
    /// Where the filter has it, if that is arranged in this order.
    pub place: Index<'a>,
    pub order: Order,
}

/// The step for one bin. It reads the filter at once, so that this need not wait for the value.
pub struct Step<'a> {
    context: &'a Context<'a>,
    bin: Bin<'a>,
    condition: Condition,
    filter: Option<Complex<'a>>,
}

impl<'a> Bin<'a> {
    pub fn natural(number: Index<'a>, transform: Index<'a>, count: u64) -> Self {
        Self { place: number.clone(), number, transform, order: vec![(count, 1)] }
    }

    /// A point's bin, or the one that is `further` along the first axis.
    pub fn at(bins: &Bins, point: &Point<'a>, further: Index<'a>) -> Self {
        let number = point.value(&bins.row) + point.value(&bins.along) + further;
        Self::natural(number, point.value(&bins.transform), bins.count)
    }
}

impl<'a> Step<'a> {
    /// The step has no effect, and gives any value, unless `condition` holds.
    pub fn new(context: &'a Context<'a>, bin: Bin<'a>, condition: Condition) -> Self {
        let filter = context.problem.operation.needs_filter().then(|| {
            context.filter_order.replace(Some(bin.order.clone()));
            let filter = context.parameter(Parameter::Pointwise, "GLOBAL const real2 *restrict", "filter");
            let load = context.element("GLOBAL const real2 *", filter, &bin.place);
            let body = context.body;
            body.unpack(if condition == ALWAYS {
                body.pure("real2", load)
            } else {
                body.guarded("real2", condition, load)
            })
        });
        Self { context, bin, condition, filter }
    }

    pub fn apply(&self, value: Complex<'a>) -> Complex<'a> {
        let Self { context, bin, .. } = self;
        match (context.problem.operation.pointwise(), self.filter) {
            (Some(Pointwise::Correlation), Some(filter)) => value * filter.conj(),
            (_, Some(filter)) => value * filter,
            (Some(Pointwise::Callback(_)), _) => {
                let call = callbacks::call_pointwise(
                    context,
                    &format!("{value}, (uint){}, (uint){}", bin.number, bin.transform),
                );
                context.body.unpack(context.body.guarded("real2", self.condition, call))
            }
            _ => value * value,
        }
    }
}
