//! A convolution's filter: its spectrum, and that again in the order in which a plan's kernel reads it.

use super::buffers::Demands;
use super::{Call, Engine};
use crate::device::opencl::{Buffer, Context, Queue};
use crate::device::{Arguments, Backend, Scalar, Source};
use crate::pass::Order;
use crate::{Axis, End, Error, Layout, Options, Problem, Result, Window};
use opencl3::types::{cl_command_queue, cl_event, cl_mem};
use parking_lot::Mutex;

const GROUP_SIZE: u32 = 256;

/// A filter as its caller has it: without gaps, first axis fastest, in the problem's precision.
#[derive(Clone, Copy)]
pub enum FilterSource<'a> {
    /// Interleaved bins, as a forward transform gives them: for real data, only half of the first axis.
    Spectrum,
    /// The first points of each axis, before zeros. They are real if the data is, and otherwise interleaved.
    Taps(&'a [u64]),
}

/// It serves every convolution of its engine that has the same precision, lengths and kind of data.
pub struct Filter {
    /// The forward transform whose result it is.
    shape: Problem,
    spectrum: Buffer,
    arranged: Mutex<Vec<(Order, Buffer)>>,
    engine: Engine,
}

fn shape_of(problem: &Problem) -> Problem {
    let lengths: Vec<_> = problem.axes.iter().map(|axis| axis.len).collect();
    let taps = if problem.input.layout == Layout::Real { Layout::Real } else { Layout::Interleaved };
    Problem::dense(problem.precision, taps, Layout::Interleaved, &lengths, 1)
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
        let (shape, context) = (shape_of(problem), engine.baker.device.context());
        let spectrum = Buffer::uninitialised(context, shape.bytes(End::Output))?;
        let filter = Self { shape, spectrum, arranged: Mutex::default(), engine: engine.clone() };
        let [input, output] = [buffer, filter.spectrum.get()].map(|buffer| [buffer, std::ptr::null_mut()]);
        let call = Call { queue, input, output, wait, ..Call::default() };
        unsafe {
            call.check_queue(context)?;
            match source {
                FilterSource::Spectrum => {
                    let bins = [filter.bins()];
                    let copy = Problem::dense(problem.precision, Layout::Interleaved, Layout::Interleaved, &bins, 1);
                    Demands::new(&copy, 0).check(context, &call)?;
                    filter.arrange(&vec![(bins[0], 1)], &call)?;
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
        let (device, bytes) = (&engine.baker.device, source.bytes(problem)?);
        let Some(values) = values.get(..bytes as usize) else {
            return Err(Error::InvalidBuffer(format!("the filter has {} bytes and needs {bytes}", values.len())));
        };
        let (buffer, queue) = (device.constant(values)?, device.queue()?);
        // SAFETY: both handles are our own.
        unsafe { Self::new(engine, problem, source, (queue.get(), &[]), buffer.get()) }
    }

    /// Whether it serves this convolution.
    pub fn suits(&self, problem: &Problem) -> bool {
        let shape = &self.shape;
        let same_lengths = problem.axes.iter().map(|axis| axis.len).eq(shape.axes.iter().map(|axis| axis.len));
        let same_data = (problem.input.layout == Layout::Real) == (shape.input.layout == Layout::Real);
        same_lengths && same_data && problem.precision == shape.precision
    }

    fn bins(&self) -> u64 {
        self.shape.span(End::Output)
    }

    /// Queues a copy of all bins from the call's input to its output.
    unsafe fn arrange(&self, order: &Order, call: &Call) -> Result<()> {
        let (device, text) = (&self.engine.baker.device, include_str!("../../../kernels/arrange.cl"));
        let mut kernel = device.kernel(&Source { text, name: "arrange", ..Source::default() })?;
        let digits: Vec<_> = order.iter().flat_map(|&(len, weight)| [len, weight]).flat_map(u64::to_ne_bytes).collect();
        let (digits, count) = (device.constant(&digits)?, order.iter().map(|&(len, _)| len).product::<u64>());
        let scalars = [order.len() as u64, count, self.bins() - 1, self.shape.precision.complex_bytes() / 8];
        (3..).zip(scalars).try_for_each(|(index, value)| kernel.set_scalar(index, Scalar::Bits64(value)))?;
        let threads = device.group_size_limit(&kernel)?.min(GROUP_SIZE);
        unsafe {
            let buffers = [call.input[0], call.output[0], digits.get()];
            (0..).zip(buffers).try_for_each(|(index, buffer)| kernel.set_buffer(index, buffer))?;
            let grid = (count.div_ceil(threads.into()), threads);
            kernel.launch(Queue::borrow(call.queue), grid, call.wait, false).map(drop)
        }
    }

    /// The bins for a kernel of this problem. An order is arranged once, and the call then waits for that.
    pub(super) fn in_order(&self, context: &Context, problem: &Problem, order: &Order) -> Result<cl_mem> {
        let (device, shape) = (&self.engine.baker.device, &self.shape);
        if !self.suits(problem) || context.get() != device.context().get() {
            return Err(Error::InvalidBuffer("the filter was prepared for another convolution".into()));
        }
        if order.len() == 1 {
            return Ok(self.spectrum.get());
        }
        let mut arranged = self.arranged.lock();
        if let Some((_, buffer)) = arranged.iter().find(|(known, _)| known == order) {
            return Ok(buffer.get());
        }
        let count: u64 = order.iter().map(|&(len, _)| len).product();
        let buffer = Buffer::uninitialised(device.context(), count * shape.precision.complex_bytes())?;
        let [input, output] = [&self.spectrum, &buffer].map(|buffer| [buffer.get(), std::ptr::null_mut()]);
        // SAFETY: the buffers hold what the order reads and writes.
        unsafe {
            let queue = device.queue()?;
            self.arrange(order, &Call { queue: queue.get(), input, output, ..Call::default() })?;
            Queue::borrow(queue.get()).finish()?;
        }
        arranged.push((order.clone(), buffer));
        Ok(output[0])
    }
}
