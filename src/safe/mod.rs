//! The safe way to the calls that the C interfaces make: typed slices and opencl3's objects in place of pointers.
#![allow(unsafe_code)]

mod element;
mod host;
mod queue;

pub use element::Element;
pub use host::PinnedSlice;

use crate::{Direction, Engine, Error, Filter, FilterSource, Format, Layout, Problem, Result};

/// What is chosen at each run. Nothing is normalised unless the scale does it.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Used only by complex Fourier transforms.
    pub direction: Direction,
    /// The factor on each result.
    pub scale: f64,
    /// Needed by a product or a correlation.
    pub filter: Option<&'a Filter>,
}

impl Run<'_> {
    /// Forward, unscaled and with no filter.
    pub const FORWARD: Self = Self { direction: Direction::Forward, scale: 1.0, filter: None };
    /// Likewise backward.
    pub const BACKWARD: Self = Self { direction: Direction::Backward, ..Self::FORWARD };

    /// With the scale that makes a convolution the true one, or a backward transform the inverse.
    pub fn normalised(self, problem: &Problem) -> Self {
        Self { scale: 1.0 / problem.operation.gain(problem.axes.iter().map(|axis| axis.len)), ..self }
    }
}

impl Engine {
    /// Prepares a filter for a convolution.
    ///
    /// ```
    /// use morphofft::{Extent, FilterSource, HostEngine, Layout, Pointwise, Precision, Problem, Run};
    ///
    /// let host = HostEngine::on_best_device()?;
    /// let problem = Problem::dense(Precision::Single, Layout::Real, Layout::Real, &[4], 1)
    ///     .linear(Pointwise::Product, &[4], &[2], Extent::Full)?;
    /// let filter = host.engine().filter(&problem, FilterSource::Taps(&[2]), &[1.0f32, -1.0])?;
    /// let run = Run { filter: Some(&filter), ..Run::FORWARD }.normalised(&problem);
    /// let mut differences = [0.0f32; 5];
    /// host.bake(&problem, &Default::default())?.run(run, &[1.0f32, 4.0, 9.0, 16.0], &mut differences)?;
    /// assert_eq!(differences.map(f32::round), [1.0, 3.0, 5.0, 7.0, -16.0]);
    /// # Ok::<(), morphofft::Error>(())
    /// ```
    pub fn filter<T: Element>(&self, problem: &Problem, source: FilterSource, values: &[T]) -> Result<Filter> {
        let is_real = matches!(source, FilterSource::Taps(_)) && problem.input.layout == Layout::Real;
        element::check::<T>("filter", problem.precision, Format::Native, !is_real)?;
        Filter::from_bytes(self, problem, source, element::bytes(values))
    }
}

/// Nothing can check the OpenCL C of a callback.
fn refuse_callbacks(problem: &Problem) -> Result<()> {
    match problem.callbacks().next() {
        Some(_) => Err(Error::InvalidProblem("only the unsafe `enqueue` and `execute` run callbacks".into())),
        None => Ok(()),
    }
}
