//! Measures a result's error against the reference.
//!
//! The transform is linear, so a large batch is first folded into a few sums of its members, each with a random
//! weight. The reference then runs only on the sums, yet every element of the result counts: rounding errors and
//! signal both add in quadrature, which leaves their ratio as it is over the whole batch.

use super::data::{Encoding, Grid, element};
use super::reference::{self, Wide, tabulate, times};
use super::{Trial, callbacks};
use anyhow::{Result, ensure};
use morphofft::{Direction, End, Format, Layout, Precision, Problem};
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
    epsilon(problem.precision) * growth * if convolves { 2.0 } else { 1.0 } + storage_bound(problem)
}

/// Rounding a spectrum to 16 bits costs 0.21 eps, rounding it twice 0.30 and truncating it 0.42.
/// The errors of a short one scatter more widely.
fn storage_bound(problem: &Problem) -> f64 {
    match problem.output.format {
        Format::Native => 0.0,
        _ => Encoding::of(problem, End::Output).epsilon() / if points(problem) < 1024 { 3.0 } else { 4.0 },
    }
}

/// The error as a fraction of the bound, which it must not exceed.
pub fn within_bound(deviation: Deviation, bound: f64) -> Result<f64> {
    let error = deviation.relative();
    ensure!(error.is_finite(), "the result holds a NaN or infinity: an element was not written, or a gap was read");
    ensure!(error <= bound, "the relative error is {error:.3e}, above the bound of {bound:.3e}");
    Ok(error / bound)
}

fn points(problem: &Problem) -> u64 {
    problem.axes.iter().map(|axis| axis.len).product()
}

/// Sums of squares, which add up over parts of a result.
#[derive(Clone, Copy, Default)]
pub struct Deviation {
    error: f64,
    signal: f64,
}

impl Deviation {
    pub fn between<T: Wide>(found: Complex<T>, exact: Complex<T>) -> Self {
        let square = |value: Complex<T>| Complex64::new(value.re.into(), value.im.into()).norm_sqr();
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
    Single(Vec<Complex64>),
    Double(Vec<Complex<TwoFloat>>),
}

impl Expected {
    pub fn new(trial: &Trial, input: &[&[u8]]) -> Self {
        match trial.problem.precision {
            Precision::Single => Self::Single(transform(trial, input)),
            Precision::Double => Self::Double(transform(trial, input)),
        }
    }

    pub fn compare(&self, problem: &Problem, output: &[&[u8]]) -> Deviation {
        fn compare<T: Wide>(exact: &[Complex<T>], problem: &Problem, output: &[&[u8]]) -> Deviation {
            let pairs = exact.par_chunks(CHUNK).enumerate();
            let folder = Folder::new(problem, End::Output, output);
            let deviations = pairs.flat_map_iter(|(chunk, exact)| {
                folder.sums(chunk).into_iter().zip(exact).map(|(found, &exact)| Deviation::between(found, exact))
            });
            deviations.reduce(Deviation::default, Deviation::plus)
        }
        match self {
            Self::Single(exact) => compare(exact, problem, output),
            Self::Double(exact) => compare(exact, problem, output),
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
        let mut weight = || (1.0 + rng.f64()) * if rng.bool() { 1.0 } else { -1.0 };
        let offset = problem.side(end).offset as usize;
        let members: Vec<_> = (0..starts.count()).map(|index| (offset + starts.address(index), weight())).collect();
        let groups = members.len().min(FOLDED_ELEMENTS.div_ceil(points(problem)) as usize);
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
                *sum = *sum + times(Complex::new(value.re.into(), value.im.into()), sign * weight);
            }
        }
        sums
    }
}

/// The folded output, packed. Real and backward transforms are both restated as the complex forward one.
fn transform<T: Wide>(trial: &Trial, input: &[&[u8]]) -> Vec<Complex<T>> {
    let problem = &trial.problem;
    let folder = Folder::new(problem, End::Input, input);
    let mut folded = tabulate(folder.len(), |_| Complex::<T>::zero());
    folded.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, sums)| sums.copy_from_slice(&folder.sums(chunk)));
    let lengths: Vec<_> = problem.axes.iter().map(|axis| axis.len as usize).collect();
    let (row, half) = (lengths[0], lengths[0] / 2 + 1);
    let rows = folder.groups * lengths[1..].iter().product::<usize>();
    let backward = problem.real_end().map_or(trial.direction == Direction::Backward, |end| end == End::Output);
    let orient = |value: Complex<T>| if backward { value.conj() } else { value };
    let folded_at = |index: usize| orient(folded[index]);
    let signal = tabulate(rows * row, |index| match (problem.output.layout, index % row) {
        // Counting each bin for its missing mirror image too leaves the real part right. That part
        // does not depend on the imaginary parts of the bins that are their own mirror images.
        (Layout::Real, bin) if bin >= half => Complex::zero(),
        (Layout::Real, bin) => times(folded_at(index / row * half + bin), if 2 * bin % row == 0 { 1.0 } else { 2.0 }),
        _ => folded_at(index),
    });
    drop(folded);
    let spectrum = reference::forward(signal, &lengths);
    let kept = if problem.input.layout == Layout::Real { half } else { row };
    tabulate(rows * kept, |index| {
        let value = times(orient(spectrum[index / kept * row + index % kept]), trial.scale);
        if problem.output.layout == Layout::Real { Complex::new(value.re, T::zero()) } else { value }
    })
}
