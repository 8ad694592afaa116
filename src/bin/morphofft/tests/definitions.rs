//! The reference against sums that are written as the definitions have them. These need no device.

use super::trial;
use crate::case::TRIGONOMETRIC;
use crate::verify::Trial;
use crate::verify::accuracy::Expected;
use crate::verify::data::{Encoding, element, noise};
use crate::verify::pointwise::{Table, bins};
use morphofft::{End, Layout, Operation, Pointwise, Precision, Problem, Trigonometric};
use num_complex::Complex64;
use std::f64::consts::{PI, TAU};

type Point = Vec<u64>;

/// Every point of a box, first axis fastest.
fn points_of(ranges: impl Iterator<Item = std::ops::Range<u64>>) -> Vec<Point> {
    ranges.fold(vec![vec![]], |inner, range| {
        range.flat_map(|at| inner.iter().map(move |point| [&point[..], &[at]].concat())).collect()
    })
}

fn stored(problem: &Problem, end: End) -> Vec<Point> {
    points_of((0..problem.axes.len()).map(|axis| problem.window(end, axis)).map(|it| it.start..it.start + it.len))
}

/// `sum` gives an output point from a transform's number and its stored input.
fn assert_reference_equals(trial: &Trial, sum: impl Fn(usize, &[(Point, Complex64)], &Point) -> Complex64) {
    let problem = &trial.problem;
    let input = noise(Precision::Double, problem.bytes(End::Input) as usize, 7);
    let mut values = (0..).map(|at| element(&[&input], problem.input.layout, Encoding::Double, at));
    let mut output = Vec::new();
    for transform in 0..problem.loops.iter().map(|it| it.len as usize).product() {
        let signal: Vec<_> = stored(problem, End::Input).into_iter().zip(&mut values).collect();
        for point in stored(problem, End::Output) {
            let value = sum(transform, &signal, &point) * trial.scale;
            let parts = if problem.output.layout == Layout::Real { &[value.re][..] } else { &[value.re, value.im] };
            output.extend(parts.iter().flat_map(|part| part.to_ne_bytes()));
        }
    }
    let error = Expected::new(trial, &[&input]).compare(problem, &[&output]).relative();
    assert!(error < 1e-13, "{error:e} in {trial:?}");
}

fn phase(problem: &Problem, point: &Point, bin: &Point) -> Complex64 {
    let turns = problem.axes.iter().zip(point).zip(bin).map(|((axis, j), k)| (j * k) as f64 / axis.len as f64);
    Complex64::cis(-TAU * turns.sum::<f64>())
}

/// For how many bins of a real signal's spectrum a stored one stands.
fn multiplicity(problem: &Problem, bin: &Point) -> f64 {
    if problem.output.layout == Layout::Real && !(2 * bin[0]).is_multiple_of(problem.axes[0].len) { 2.0 } else { 1.0 }
}

#[test]
fn windows() {
    for case in ["c2c:f64:12x5:2:in=3+4x2:out=11x1+3", "r2c:f64:10x3:2x2:in=1+6x3:out=2+4x1+2", "c2c:f64:3x2x4x3:2"] {
        let trial = trial(case);
        assert_reference_equals(&trial, |_, signal, bin| {
            signal.iter().map(|(point, value)| value * phase(&trial.problem, point, bin)).sum()
        });
    }
    for case in ["c2r:f64:10x4:2:in=2+4x1+2:out=3+5x4", "c2r:f64:9:in=3", "c2c:f64:7:3:in=2+3:backward:scaled"] {
        let trial = trial(case);
        let weight =
            |bin: &Point, point: &Point| phase(&trial.problem, point, bin).conj() * multiplicity(&trial.problem, bin);
        assert_reference_equals(&trial, |_, bins, point| {
            bins.iter().map(|(bin, value)| value * weight(bin, point)).sum()
        });
    }
}

#[test]
fn convolutions_with_taps_and_squares() {
    let shapes = ["c2c:f64:7x6:2:STEP", "r2r:f64:8x5:2:STEP:in=1+5x3:out=2+6x1+4", "r2r:f64:5x4:3:STEP"];
    for (shape, step) in
        shapes.iter().flat_map(|it| ["product:taps=3x2", "correlation:taps=5x3", "square"].map(|step| (it, step)))
    {
        let trial = trial(&shape.replace("STEP", step));
        let (problem, table) = (&trial.problem, Table::new(&trial));
        let step = problem.operation.pointwise().unwrap();
        let taps = points_of(trial.taps.iter().flatten().map(|&len| 0..len));
        let adds_up =
            |a: &Point, b: &Point, to: &Point| (0..2).all(|at| (a[at] + b[at]) % problem.axes[at].len == to[at]);
        assert_reference_equals(&trial, |_, signal, point| {
            let filter = match step {
                Pointwise::Square => signal.to_vec(),
                _ => taps.iter().enumerate().map(|(index, tap)| (tap.clone(), table.get(index))).collect(),
            };
            let pairs = signal.iter().flat_map(|sample| filter.iter().map(move |tap| (sample, tap)));
            let terms = pairs.filter_map(|((at, value), (lag, tap))| match step {
                Pointwise::Correlation => adds_up(point, lag, at).then(|| value * tap.conj()),
                _ => adds_up(at, lag, point).then(|| value * tap),
            });
            terms.sum::<Complex64>() * (problem.axes[0].len * problem.axes[1].len) as f64
        });
    }
}

#[test]
fn convolutions_with_a_spectrum_or_a_callback() {
    for case in
        ["c2c:f64:5x4:3:product", "r2r:f64:6x3:2:correlation", "c2c:f64:4x4:2x2:pointwise", "r2r:f64:7x4:3:pointwise"]
    {
        let trial = trial(case);
        let (problem, table) = (&trial.problem, Table::new(&trial));
        let rows = problem.axes[1].len;
        let all_bins = points_of([0..bins(problem) as u64 / rows, 0..rows].into_iter());
        assert_reference_equals(&trial, |transform, signal, point| {
            let terms = all_bins.iter().enumerate().map(|(index, bin)| {
                let value: Complex64 = signal.iter().map(|(at, value)| value * phase(problem, at, bin)).sum();
                let stepped = match problem.operation.pointwise().unwrap() {
                    Pointwise::Product => value * table.get(index),
                    Pointwise::Correlation => value * table.get::<f64>(index).conj(),
                    _ => (value + table.get::<f64>(all_bins.len() + transform) * 4.0) * table.get(index),
                };
                stepped * phase(problem, point, bin).conj() * multiplicity(problem, bin)
            });
            terms.sum()
        });
    }
}

/// What point `j` of `n` adds to result `k`.
fn coefficient(kind: Trigonometric, [n, j, k]: [f64; 3]) -> f64 {
    let alternating = (-1f64).powf(k);
    match kind {
        Trigonometric::Dct1 | Trigonometric::Dct3 if j == 0.0 => 1.0,
        Trigonometric::Dct1 | Trigonometric::Dst3 if j == n - 1.0 => alternating,
        Trigonometric::Dct1 => 2.0 * (PI * j * k / (n - 1.0)).cos(),
        Trigonometric::Dct2 => 2.0 * (PI * (j + 0.5) * k / n).cos(),
        Trigonometric::Dct3 => 2.0 * (PI * j * (k + 0.5) / n).cos(),
        Trigonometric::Dct4 => 2.0 * (PI * (j + 0.5) * (k + 0.5) / n).cos(),
        Trigonometric::Dst1 => 2.0 * (PI * (j + 1.0) * (k + 1.0) / (n + 1.0)).sin(),
        Trigonometric::Dst2 => 2.0 * (PI * (j + 0.5) * (k + 1.0) / n).sin(),
        Trigonometric::Dst3 => 2.0 * (PI * (j + 1.0) * (k + 0.5) / n).sin(),
        Trigonometric::Dst4 => 2.0 * (PI * (j + 0.5) * (k + 0.5) / n).sin(),
    }
}

#[test]
fn cosine_and_sine_transforms() {
    let alone =
        TRIGONOMETRIC.iter().flat_map(|(kind, _)| [1, 2, 3, 8, 37].map(|len| format!("r2r:f64:{len}:2:{kind}")));
    let mixed = ["r2r:f64:6x5:2:dct2xdst1", "r2r:f64:4x3x5:dst4xdct1xdct3:in=1+2x3x4:out=4x1+1x2+3"].map(String::from);
    for case in alone.filter(|case| case != "r2r:f64:1:2:dct1").chain(mixed) {
        let trial = trial(&case);
        let Operation::Trigonometric(kinds) = &trial.problem.operation else { panic!("{case} has no kinds") };
        let along =
            |axis: usize, j, k| coefficient(kinds[axis], [trial.problem.axes[axis].len, j, k].map(|it| it as f64));
        assert_reference_equals(&trial, |_, signal, k| {
            let weight = |j: &Point| (0..kinds.len()).map(|axis| along(axis, j[axis], k[axis])).product::<f64>();
            signal.iter().map(|(j, value)| value * weight(j)).sum()
        });
    }
}
