//! Makes a [`Filter`] from a caller's spectrum or taps.

use super::Engine;
use super::buffers::Demands;
use super::call::Call;
use super::filter::{Filter, shape_of};
use crate::device::Backend;
use crate::device::opencl::Queue;
use crate::{Axis, End, Error, Layout, Options, Problem, Result, Window};
use opencl3::types::{cl_command_queue, cl_event, cl_mem};

/// A filter as its caller has it: without gaps, first axis fastest, in the problem's precision.
#[derive(Clone, Copy)]
pub enum FilterSource<'a> {
    /// Interleaved bins, as a forward transform gives them: for real data, only half of the first axis.
    Spectrum,
    /// The first points of each axis, before zeros. They are real if the data is, and otherwise interleaved.
    Taps(&'a [u64]),
}

/// The transform of taps with these lengths.
fn padding(convolution: &Problem, lengths: &[u64]) -> Result<Problem> {
    let (mut problem, mut stride) = (shape_of(convolution), 1u64);
    let fits = |(len, axis): (&u64, &Axis)| (1..=axis.len).contains(len);
    if lengths.len() != problem.axes.len() || !lengths.iter().zip(&problem.axes).all(fits) {
        return Err(Error::InvalidProblem("each axis needs at least one tap, and no more than its length".into()));
    }
    for (axis, &len) in problem.axes.iter_mut().zip(lengths) {
        (axis.input_stride, stride) = (stride, stride.saturating_mul(len));
        problem.input.windows.push(Window { start: 0, len });
    }
    Ok(problem)
}

impl FilterSource<'_> {
    /// The size of such a filter for a convolution.
    pub fn bytes(self, problem: &Problem) -> Result<u64> {
        Ok(match self {
            Self::Spectrum => shape_of(problem).bytes(End::Output),
            Self::Taps(lengths) => padding(problem, lengths)?.bytes(End::Input),
        })
    }
}

impl Filter {
    /// Prepares a filter for `problem` after the events in `wait`, and returns once `buffer` is no longer needed.
    ///
    /// # Safety
    /// The handles must be null or live.
    pub unsafe fn new(
        engine: &Engine,
        problem: &Problem,
        source: FilterSource,
        (queue, wait): (cl_command_queue, &[cl_event]),
        buffer: cl_mem,
    ) -> Result<Self> {
        problem.validate()?;
        let (filter, context) = (Self::empty(engine.baker.clone(), problem)?, engine.device().context());
        let [input, output] = [buffer, filter.spectrum.get()].map(|buffer| [buffer, std::ptr::null_mut()]);
        let call = Call { queue, input, output, wait, ..Call::default() };
        unsafe {
            call.check_queue(context)?;
            match source {
                FilterSource::Spectrum => {
                    let bins = [filter.bins()];
                    let copy = Problem::dense(problem.precision, Layout::Interleaved, Layout::Interleaved, &bins, 1);
                    Demands::new(&copy, 0).check(context, &call)?;
                    filter.arrange(&[(bins[0], 1)], [buffer, output[0]], queue, wait)?;
                }
                FilterSource::Taps(lengths) => {
                    engine.bake(&padding(problem, lengths)?, &Options::default())?.enqueue(&call)?;
                }
            }
            Queue::borrow(queue).finish()?;
        }
        Ok(filter)
    }

    /// Prepares a filter for `problem` from host memory, which is no longer needed on return.
    #[doc(hidden)]
    pub fn from_bytes(engine: &Engine, problem: &Problem, source: FilterSource, values: &[u8]) -> Result<Self> {
        let (device, bytes) = (engine.device(), source.bytes(problem)?);
        let Some(values) = values.get(..bytes as usize) else {
            return Err(Error::InvalidBuffer(format!("the filter has {} bytes and needs {bytes}", values.len())));
        };
        let (buffer, queue) = (device.constant(values)?, device.queue()?);
        // SAFETY: both handles are our own.
        unsafe { Self::new(engine, problem, source, (queue.get(), &[]), buffer.get()) }
    }
}
