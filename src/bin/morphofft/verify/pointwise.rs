//! What a convolution's pointwise step works with: a random filter, or a callback and its random data.

use super::Trial;
use super::data::{Grid, POISON, element, noise};
use super::reference::{Wide, times, widen};
use crate::session::{Buffer, Operands, Session};
use anyhow::Result;
use morphofft::{Callback, End, Filter, FilterSource, Layout, Pointwise, Precision, Problem};
use num_complex::Complex;

/// The bins that the step sees of each transform.
pub fn bins(problem: &Problem) -> usize {
    let halved = |axis| axis == 0 && problem.input.layout == Layout::Real;
    let lengths =
        problem.axes.iter().enumerate().map(|(at, axis)| if halved(at) { axis.len / 2 + 1 } else { axis.len });
    lengths.fold(1, u64::saturating_mul) as usize
}

/// A power of two near the size of a bin of noise.
fn typical_bin(problem: &Problem) -> u64 {
    let bits: u32 = (0..problem.axes.len()).map(|axis| problem.window(End::Input, axis).len.ilog2()).sum();
    1 << (bits / 2).min(24)
}

/// Its data is a complex factor for each bin, and then a complex term for each transform.
/// The term makes it matter at what scale the callback is shown a bin.
pub fn callback(problem: &Problem) -> Callback {
    let value = if problem.precision == Precision::Single { "float2" } else { "double2" };
    let (bins, size) = (bins(problem), typical_bin(problem));
    let source = format!(
        "{value} shifted_product({value} x, uint bin, uint transform, __global void* data) {{ \
         {value} y = x + ((__global {value}*)data)[{bins}ul + transform] * {size}, f = ((__global {value}*)data)[bin]; \
         return ({value})(y.x * f.x - y.y * f.y, y.x * f.y + y.y * f.x); }}\n"
    );
    Callback { name: "shifted_product".into(), source, local_bytes: 0 }
}

/// A trial's taps, its filter's spectrum or its callback's data, on the host. Empty if it has none of them.
pub struct Table {
    pub bytes: Vec<u8>,
    layout: Layout,
    precision: Precision,
}

impl Table {
    pub fn new(trial: &Trial) -> Self {
        let problem = &trial.problem;
        let count = match (problem.operation.pointwise(), &trial.taps) {
            (None | Some(Pointwise::Square), _) => 0,
            (Some(Pointwise::Callback(_)), _) => bins(problem) + Grid::of(problem, End::Input)[1].count(),
            (_, Some(taps)) => taps.iter().product::<u64>() as usize,
            (_, None) => bins(problem),
        };
        let is_real = trial.taps.is_some() && problem.input.layout == Layout::Real;
        let (layout, reals) = if is_real { (Layout::Real, count) } else { (Layout::Interleaved, 2 * count) };
        let precision = problem.precision;
        Self { bytes: noise(precision, reals * precision.real_bytes() as usize, !trial.seed), layout, precision }
    }

    pub fn get<T: Wide>(&self, index: usize) -> Complex<T> {
        widen(element(&[&self.bytes], self.layout, self.precision.into(), index))
    }

    /// What [`callback`] returns.
    pub fn called<T: Wide>(&self, problem: &Problem) -> impl Fn(Complex<T>, usize, usize) -> Complex<T> + Sync {
        let (bins, size) = (bins(problem), typical_bin(problem) as f64);
        move |value, bin, transform| (value + times(self.get(bins + transform), size)) * self.get(bin)
    }
}

/// A trial's [`Table`] on the device.
#[derive(Default)]
pub struct Operand {
    filter: Option<Filter>,
    data: Option<Buffer>,
}

impl Operand {
    pub fn new(session: &Session, trial: &Trial) -> Result<Self> {
        let (problem, mut bytes) = (&trial.problem, Table::new(trial).bytes);
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        bytes.extend([POISON; 256]);
        let buffer = session.upload(&bytes)?;
        if !problem.operation.needs_filter() {
            return Ok(Self { filter: None, data: Some(buffer) });
        }
        let source = trial.taps.as_deref().map_or(FilterSource::Spectrum, FilterSource::Taps);
        let filter = session.filter(problem, source, &buffer)?;
        // A prepared filter must not depend on its source.
        session.fill(&buffer, 0..bytes.len(), POISON)?;
        Ok(Self { filter: Some(filter), data: None })
    }

    /// Those of a run that has no others yet.
    pub fn operands(&self) -> Operands<'_> {
        Operands { filter: self.filter.as_ref(), pointwise_data: self.data.as_ref(), ..Default::default() }
    }
}
