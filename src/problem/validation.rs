//! Refuses what is no transform, whatever the device.

use super::{Axis, End, Layout, Operation, Precision, Problem, Side};
use crate::error::{Error, Result};
use num_integer::Integer;

/// No side may span more elements than this, which keeps all index arithmetic inside 64 bits.
const MAX_SPAN: u64 = 1 << 48;

fn invalid(why: &str) -> Result<()> {
    Err(Error::InvalidProblem(why.into()))
}

impl Problem {
    /// The most axes, and the most loops.
    pub const MOST_AXES: usize = 64;

    /// Makes the checks of a bake that need no device.
    pub fn validate(&self) -> Result<()> {
        if self.axes.len().max(self.loops.len()) > Self::MOST_AXES {
            return Err(Error::TooLarge(format!("there are more than {} axes or batch axes", Self::MOST_AXES)));
        }
        if self.axes.is_empty() || self.axes.iter().chain(&self.loops).any(|axis| axis.len == 0) {
            return invalid("there must be an axis, and no length may be zero");
        }
        self.validate_operation()?;
        self.validate_windows()?;
        if self.in_place && self.input.layout.buffers() != self.output.layout.buffers() {
            return invalid("in place, both sides must be planar or neither");
        }
        if self.in_place && self.input.format.is_native() != self.output.format.is_native() {
            return invalid("in place, both sides must be stored in 16 bits or neither");
        }
        let is_narrow = |side: &&Side| !side.format.is_native();
        let mut narrow = [&self.input, &self.output].into_iter().filter(is_narrow);
        if narrow.any(|side| self.precision == Precision::Double || side.callback.is_some()) {
            return invalid("a side that is stored in 16 bits needs single precision, and no callback");
        }
        if !self.callbacks().all(|callback| is_identifier(&callback.name)) {
            return invalid("a callback's name must be an identifier");
        }
        let count = |axes: &[Axis]| axes.iter().fold(1u64, |points, axis| points.saturating_mul(axis.len));
        if self.operation.callback().is_some() && count(&self.axes).max(count(&self.loops)) > 1 << 32 {
            return Err(Error::TooLarge("a callback's numbers have only 32 bits".into()));
        }
        let points = count(&self.axes).saturating_mul(count(&self.loops));
        for end in [End::Input, End::Output] {
            if points.max(self.span(end)) > MAX_SPAN {
                return Err(Error::TooLarge("the data spans more than 2^48 elements".into()));
            }
            if self.side(end).callback.is_some() && self.span(end) > 1 << 32 {
                return Err(Error::TooLarge("a callback's offset has only 32 bits".into()));
            }
        }
        if self.output.callback.is_none() && self.results_collide() {
            return invalid("the output strides give two results one address");
        }
        Ok(())
    }

    fn validate_operation(&self) -> Result<()> {
        let real_sides = [&self.input, &self.output].iter().filter(|side| side.layout == Layout::Real).count();
        match &self.operation {
            Operation::Fourier if real_sides == 2 => invalid("input and output cannot both be real"),
            Operation::Convolution(_) if real_sides == 1 => invalid("a convolution's sides are both real, or neither"),
            Operation::Trigonometric(kinds) if real_sides < 2 || kinds.len() != self.axes.len() => {
                invalid("a cosine or sine transform needs real sides, and a kind for each axis")
            }
            Operation::Trigonometric(kinds)
                if kinds.iter().zip(&self.axes).any(|(it, axis)| it.period(axis.len) == 0) =>
            {
                invalid("a cosine transform of type I needs two points")
            }
            operation if operation.callback().is_some_and(|callback| callback.local_bytes > 0) => {
                invalid("a pointwise callback has no local memory")
            }
            _ => Ok(()),
        }
    }

    fn validate_windows(&self) -> Result<()> {
        for end in [End::Input, End::Output] {
            let windows = &self.side(end).windows;
            let fits = |axis: usize| {
                (1..=self.whole_len(end, axis).saturating_sub(windows[axis].start)).contains(&windows[axis].len)
            };
            if !(windows.is_empty() || windows.len() == self.axes.len() && (0..windows.len()).all(fits)) {
                return invalid("there must be a window for each axis or for none, within the axis and not empty");
            }
        }
        Ok(())
    }

    /// True only where a collision is certain: deciding every case is a knapsack problem.
    fn results_collide(&self) -> bool {
        let extents: Vec<_> = self.extents(End::Output).filter(|&(len, _)| len > 1).collect();
        let divisor = extents.iter().fold(0, |divisor, &(_, stride)| stride.gcd(&divisor));
        let results = extents.iter().fold(1u64, |results, &(len, _)| results.saturating_mul(len));
        let addresses = (self.span(End::Output) - self.output.offset - 1) / divisor.max(1) + 1;
        if results > addresses || extents.iter().any(|&(_, stride)| stride == 0) {
            return true;
        }
        let mut largest_first = extents;
        largest_first.sort_by_key(|&(_, stride)| std::cmp::Reverse(stride));
        let mut budget = 1 << 16;
        steps_cancel(&largest_first, 0, false, &mut budget)
    }
}

/// Whether steps along these axes, not all zero, can bring `distance` to zero.
/// The search gives up with `false` when `budget` runs out.
fn steps_cancel(extents: &[(u64, u64)], distance: i64, moved: bool, budget: &mut u32) -> bool {
    let Some((&(len, stride), rest)) = extents.split_first() else { return moved && distance == 0 };
    let (most, stride) = (len as i64 - 1, stride as i64);
    let reach: i64 = rest.iter().map(|&(len, stride)| ((len - 1) * stride) as i64).sum();
    let lowest = Integer::div_ceil(&(-reach - distance), &stride).max(if moved { -most } else { 0 });
    let highest = Integer::div_floor(&(reach - distance), &stride).min(most);
    for steps in lowest..=highest {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        if steps_cancel(rest, distance + steps * stride, moved || steps != 0, budget) {
            return true;
        }
    }
    false
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
