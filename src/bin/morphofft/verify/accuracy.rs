//! Measures a result's error against the reference.
//!
//! Where the operation is linear, a large batch is first folded into a few sums of its members, each with a random
//! weight. The reference then runs only on the sums, yet every element of the result counts: rounding errors and
//! signal both add in quadrature, which leaves their ratio as it is over the whole batch.

use super::data::{Encoding, Grid, element, points};
use super::reference::{Wide, tabulate, times, widen};
use super::{Trial, callbacks, operations};
use anyhow::{Result, ensure};
use morphofft::{End, Format, Operation, Pointwise, Precision, Problem};
use num_complex::{Complex, Complex64};
use num_traits::Zero;
use rayon::prelude::*;
use twofloat::TwoFloat;

/// A batch is folded down to about this many elements, or to one transform.
const FOLDED_ELEMENTS: u64 = 8192;

pub fn epsilon(precision: Precision) -> f64 {
    Encoding::from(precision).epsilon()
}

/// The largest relative L2 error that Morpho FFT allows itself. See [`morphofft::Plan::convolves`].
pub fn bound(problem: &Problem, convolves: bool) -> f64 {
    let growth = (0.7 * (points(problem) as f64).log2().sqrt()).max(1.0);
    let operation = match problem.operation {
        Operation::Fourier => 1.0,
        Operation::Trigonometric(_) => 1.5,
        // Squaring doubles the error of the first transform.
        Operation::Convolution(Pointwise::Square) => 2.5,
        Operation::Convolution(_) => 2.0,
    };
    epsilon(problem.precision) * growth * operation * if convolves { 2.0 } else { 1.0 } + storage_bound(problem)
}

/// Rounding a spectrum to 16 bits costs 0.21 eps, rounding it twice 0.30 and truncating it 0.42.
/// The errors of a short one scatter more widely.
fn storage_bound(problem: &Problem) -> f64 {
    let is_cropped = !problem.output.windows.is_empty();
    match problem.output.format {
        Format::Native => 0.0,
        _ => {
            Encoding::of(problem, End::Output).epsilon() / if points(problem) < 1024 || is_cropped { 3.0 } else { 4.0 }
        }
    }
}

/// The error as a fraction of the bound, which it must not exceed.
pub fn within_bound(deviation: Deviation, bound: f64) -> Result<f64> {
    let error = deviation.relative();
    ensure!(error.is_finite(), "the result holds a NaN or infinity: an element was not written, or a gap was read");
    ensure!(error <= bound, "the relative error is {error:.3e}, above the bound of {bound:.3e}");
    Ok(error / bound)
}

fn square<T: Wide>(value: Complex<T>) -> f64 {
    Complex64::new(value.re.into(), value.im.into()).norm_sqr()
}

/// Sums of squares, which add up over parts of a result.
#[derive(Clone, Copy, Default)]
pub struct Deviation {
    error: f64,
    signal: f64,
}

impl Deviation {
    pub fn between<T: Wide>(found: Complex<T>, exact: Complex<T>) -> Self {
        Self { error: square(found - exact), signal: square(exact) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { error: self.error + other.error, signal: self.signal + other.signal }
    }

    /// The relative L2 error. A result with a NaN in it is infinitely wrong.
    pub fn relative(self) -> f64 {
        if self.error.is_nan() { f64::INFINITY } else { (self.error / self.signal).sqrt() }
    }
}

/// The right result of a trial for one input.
pub enum Expected {
    Single(Exact<f64>),
    Double(Exact<TwoFloat>),
}

pub struct Exact<T> {
    /// The folded output, packed.
    values: Vec<Complex<T>>,
    /// Rounding errors are in proportion to the whole result, even if a window shows only a quiet part of it.
    least_signal: f64,
}

impl<T: Wide> Exact<T> {
    fn compare(&self, problem: &Problem, output: &[&[u8]]) -> Deviation {
        let folder = Folder::new(problem, End::Output, output);
        let deviations = self.values.par_chunks(CHUNK).enumerate().flat_map_iter(|(chunk, exact)| {
            folder.sums(chunk).into_iter().zip(exact).map(|(found, &exact)| Deviation::between(found, exact))
        });
        let Deviation { error, signal } = deviations.reduce(Deviation::default, Deviation::plus);
        Deviation { error, signal: signal.max(self.least_signal) }
    }
}

impl Expected {
    pub fn new(trial: &Trial, input: &[&[u8]]) -> Self {
        match trial.problem.precision {
            Precision::Single => Self::Single(exact(trial, input)),
            Precision::Double => Self::Double(exact(trial, input)),
        }
    }

    pub fn compare(&self, problem: &Problem, output: &[&[u8]]) -> Deviation {
        match self {
            Self::Single(exact) => exact.compare(problem, output),
            Self::Double(exact) => exact.compare(problem, output),
        }
    }
}

/// Folded elements that are summed together, for the cache's sake.
const CHUNK: usize = 256;

/// Reads one side of a problem as packed, weighted sums of its transforms.
struct Folder<'a> {
    problem: &'a Problem,
    end: End,
    planes: &'a [&'a [u8]],
    within: Grid,
    /// Each transform's start and weight.
    members: Vec<(usize, f64)>,
    groups: usize,
}

impl<'a> Folder<'a> {
    fn new(problem: &'a Problem, end: End, planes: &'a [&'a [u8]]) -> Self {
        let [within, starts] = Grid::of(problem, end);
        let mut rng = fastrand::Rng::with_seed(0);
        let is_linear = problem.operation.pointwise().is_none() || problem.operation.needs_filter();
        let mut weight = || if is_linear { (1.0 + rng.f64()) * if rng.bool() { 1.0 } else { -1.0 } } else { 1.0 };
        let offset = problem.side(end).offset as usize;
        let members: Vec<_> = (0..starts.count()).map(|index| (offset + starts.address(index), weight())).collect();
        let most = if is_linear { FOLDED_ELEMENTS.div_ceil(points(problem)) as usize } else { usize::MAX };
        let groups = members.len().min(most);
        Self { problem, end, planes, within, members, groups }
    }

    fn len(&self) -> usize {
        self.groups * self.within.count()
    }

    fn sums<T: Wide>(&self, chunk: usize) -> Vec<Complex<T>> {
        let (side, stored) = (self.problem.side(self.end), self.within.count());
        let encoding = Encoding::of(self.problem, self.end);
        let indices = chunk * CHUNK..self.len().min((chunk + 1) * CHUNK);
        let places: Vec<_> = indices.map(|index| (index / stored, self.within.address(index % stored))).collect();
        let mut sums = vec![Complex::<T>::zero(); places.len()];
        for members in self.members.chunks(self.groups) {
            for (sum, &(group, within)) in sums.iter_mut().zip(&places) {
                let Some(&(start, weight)) = members.get(group) else { break };
                let sign = if side.callback.is_some() { callbacks::sign(start + within) } else { 1.0 };
                let value = element(self.planes, side.layout, encoding, start + within);
                *sum = *sum + times(widen(value), sign * weight);
            }
        }
        sums
    }
}

fn exact<T: Wide>(trial: &Trial, input: &[&[u8]]) -> Exact<T> {
    let problem = &trial.problem;
    let folder = Folder::new(problem, End::Input, input);
    let mut folded = tabulate(folder.len(), |_| Complex::<T>::zero());
    folded.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, sums)| sums.copy_from_slice(&folder.sums(chunk)));
    let whole = operations::apply(trial, operations::pad(problem, folded));
    let mean_square = whole.par_iter().map(|&value| square(value)).sum::<f64>() / whole.len() as f64;
    let values = operations::crop(problem, whole);
    Exact { least_signal: mean_square * values.len() as f64, values }
}
