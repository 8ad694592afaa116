//! Every operation in terms of the reference's complex forward transform. Arrays are packed, one after another.

use super::Trial;
use super::pointwise::{Table, bins};
use super::reference::{Roots, Wide, along_axis, forward, tabulate, times};
use morphofft::{Direction, End, Layout, Operation, Pointwise, Problem, Trigonometric, Window};
use num_complex::Complex;
use num_traits::Zero;
use rayon::prelude::*;

type Array<T> = Vec<Complex<T>>;

/// The whole of a trial's output, from the whole of its input.
pub fn apply<T: Wide>(trial: &Trial, input: Array<T>) -> Array<T> {
    let problem = &trial.problem;
    let lengths = lengths(problem);
    let [real_input, real_output] = [&problem.input, &problem.output].map(|side| side.layout == Layout::Real);
    let mut output = match &problem.operation {
        Operation::Fourier if real_output || (!real_input && trial.direction == Direction::Backward) => {
            to_points(input, &lengths, real_output)
        }
        Operation::Fourier => to_bins(input, &lengths, real_input),
        Operation::Convolution(step) => {
            let mut spectrum = to_bins(input, &lengths, real_input);
            apply_step(trial, step, &mut spectrum);
            to_points(spectrum, &lengths, real_output)
        }
        Operation::Trigonometric(kinds) => kinds.iter().enumerate().fold(input, |data, (axis, &kind)| {
            trigonometric(&data, kind, lengths[axis], lengths[..axis].iter().product())
        }),
    };
    output.par_iter_mut().for_each(|value| *value = times(*value, trial.scale));
    output
}

fn lengths(problem: &Problem) -> Vec<usize> {
    problem.axes.iter().map(|axis| axis.len as usize).collect()
}

/// Each axis of a side: its whole length, and the part that is stored.
fn frames(problem: &Problem, end: End) -> Vec<(usize, Window)> {
    (0..problem.axes.len()).map(|axis| (problem.whole_len(end, axis) as usize, problem.window(end, axis))).collect()
}

/// Surrounds the input's window with zeros.
pub fn pad<T: Wide>(problem: &Problem, stored: Array<T>) -> Array<T> {
    embed(stored, &frames(problem, End::Input))
}

fn embed<T: Wide>(mut data: Array<T>, frames: &[(usize, Window)]) -> Array<T> {
    let mut stride = 1;
    for &(whole, window) in frames {
        let (start, len) = (window.start as usize, window.len as usize);
        if len < whole {
            data = remap(&data, [len, whole], stride, |point, line| match point.checked_sub(start) {
                Some(held) if held < len => line(held),
                _ => Complex::zero(),
            });
        }
        stride *= whole;
    }
    data
}

/// Keeps the output's window.
pub fn crop<T: Wide>(problem: &Problem, mut data: Array<T>) -> Array<T> {
    let mut stride = 1;
    for (whole, Window { start, len }) in frames(problem, End::Output) {
        if (len as usize) < whole {
            data = remap(&data, [whole, len as usize], stride, |point, line| line(start as usize + point));
        }
        stride *= len as usize;
    }
    data
}

/// Changes the length of an axis. `new` makes each point of a line from the old line.
fn remap<T: Wide>(
    data: &[Complex<T>],
    [from, to]: [usize; 2],
    stride: usize,
    new: impl Fn(usize, &dyn Fn(usize) -> Complex<T>) -> Complex<T> + Send + Sync,
) -> Array<T> {
    tabulate(data.len() / from * to, |index| {
        let start = index / stride / to * from * stride + index % stride;
        new(index / stride % to, &|point| data[start + point * stride])
    })
}

fn to_bins<T: Wide>(points: Array<T>, lengths: &[usize], is_real: bool) -> Array<T> {
    let (bins, row) = (forward(points, lengths), lengths[0]);
    if is_real { remap(&bins, [row, row / 2 + 1], 1, |bin, line| line(bin)) } else { bins }
}

fn to_points<T: Wide>(mut bins: Array<T>, lengths: &[usize], is_real: bool) -> Array<T> {
    let (row, half) = (lengths[0], lengths[0] / 2 + 1);
    if is_real {
        // Counting each bin for its missing mirror image too leaves the real part right. That part
        // does not depend on the imaginary parts of the bins that are their own mirror images.
        bins = remap(&bins, [half, row], 1, |bin, line| match bin < half {
            true => times(line(bin), if 2 * bin % row == 0 { 1.0 } else { 2.0 }),
            false => Complex::zero(),
        });
    }
    bins.par_iter_mut().for_each(|bin| *bin = bin.conj());
    let mut points = forward(bins, lengths);
    points.par_iter_mut().for_each(|point| point.im = if is_real { T::zero() } else { -point.im });
    points
}

/// The spectrum of a trial's filter.
pub fn filter<T: Wide>(trial: &Trial) -> Array<T> {
    let (problem, table) = (&trial.problem, Table::new(trial));
    let Some(taps) = &trial.taps else { return tabulate(bins(problem), |bin| table.get(bin)) };
    let lengths = lengths(problem);
    let frames: Vec<_> = lengths.iter().zip(taps).map(|(&whole, &len)| (whole, Window { start: 0, len })).collect();
    let taps = tabulate(taps.iter().product::<u64>() as usize, |tap| table.get(tap));
    to_bins(embed(taps, &frames), &lengths, problem.input.layout == Layout::Real)
}

fn apply_step<T: Wide>(trial: &Trial, step: &Pointwise, spectra: &mut [Complex<T>]) {
    let (problem, table) = (&trial.problem, Table::new(trial));
    let filter = if problem.operation.needs_filter() { filter::<T>(trial) } else { Vec::new() };
    let (bins, called) = (bins(problem), table.called(problem));
    spectra.par_iter_mut().enumerate().for_each(|(index, value)| {
        *value = match step {
            Pointwise::Product => *value * filter[index % bins],
            Pointwise::Correlation => *value * filter[index % bins].conj(),
            Pointwise::Square => *value * *value,
            Pointwise::Callback(_) => called(*value, index % bins, index / bins),
        }
    });
}

/// Each kind sums `2 x[j] cos(2 pi (j + a) (k + b) / period)`, or the sine: a Fourier transform of one zero-padded
/// period, between two phase shifts. A point that is its own mirror image counts once, not twice.
fn trigonometric<T: Wide>(data: &[Complex<T>], kind: Trigonometric, len: usize, stride: usize) -> Array<T> {
    use Trigonometric::*;
    let (twice_a, twice_b, period) = match kind {
        Dct1 => (0, 0, 2 * len - 2),
        Dst1 => (2, 2, 2 * len + 2),
        Dct2 => (1, 0, 2 * len),
        Dst2 => (1, 2, 2 * len),
        Dct3 => (0, 1, 2 * len),
        Dst3 => (2, 1, 2 * len),
        Dct4 | Dst4 => (1, 1, 2 * len),
    };
    let roots = Roots::<T>::new(4 * period);
    let root = |quarters: usize| roots.get(quarters % (4 * period));
    let shifted = remap(data, [len, period], stride, |j, line| match j < len {
        true => times(line(j) * root(2 * j * twice_b), if (2 * j + twice_a) % period == 0 { 1.0 } else { 2.0 }),
        false => Complex::zero(),
    });
    remap(&along_axis(shifted, period, stride), [period, len], stride, |k, line| {
        let sum = line(k) * root(twice_a * (2 * k + twice_b));
        Complex::from(if matches!(kind, Dct1 | Dct2 | Dct3 | Dct4) { sum.re } else { -sum.im })
    })
}
