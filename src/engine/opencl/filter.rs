//! A convolution's filter: its spectrum, and that again in the order in which a plan's kernel reads it.

use crate::device::opencl::{Buffer, Context, Device};
use crate::device::{Backend, Source};
use crate::engine::baker::Baker;
use crate::pass::{Order, count};
use crate::{End, Error, Layout, Problem, Result};
use opencl3::types::{cl_command_queue, cl_event, cl_mem};
use parking_lot::Mutex;
use std::sync::Arc;

/// It serves every convolution of its engine that has the same precision, lengths and kind of data.
pub struct Filter {
    /// The forward transform whose result it is.
    shape: Problem,
    pub(super) spectrum: Buffer,
    arranged: Mutex<Vec<(Order, Buffer)>>,
    baker: Arc<Baker<Device>>,
}

pub fn shape_of(problem: &Problem) -> Problem {
    let lengths: Vec<_> = problem.axes.iter().map(|axis| axis.len).collect();
    let taps = if problem.input.layout == Layout::Real { Layout::Real } else { Layout::Interleaved };
    Problem::dense(problem.precision, taps, Layout::Interleaved, &lengths, 1)
}

impl Filter {
    /// Its spectrum is yet to be written.
    pub(super) fn empty(baker: Arc<Baker<Device>>, problem: &Problem) -> Result<Self> {
        let shape = shape_of(problem);
        let spectrum = Buffer::uninitialised(baker.device.context(), shape.bytes(End::Output))?;
        Ok(Self { shape, spectrum, arranged: Mutex::default(), baker })
    }

    /// Whether it serves this convolution.
    pub fn suits(&self, problem: &Problem) -> bool {
        let shape = &self.shape;
        let same_lengths = problem.axes.iter().map(|axis| axis.len).eq(shape.axes.iter().map(|axis| axis.len));
        let same_data = (problem.input.layout == Layout::Real) == (shape.input.layout == Layout::Real);
        same_lengths && same_data && problem.precision == shape.precision
    }

    pub(super) fn bins(&self) -> u64 {
        self.shape.span(End::Output)
    }

    /// Queues a copy of all bins, from their natural order to this one.
    ///
    /// # Safety
    /// The handles must be live, and the buffers must hold the bins and the order's places.
    pub(super) unsafe fn arrange(
        &self,
        order: &[(u64, u64)],
        [from, to]: [cl_mem; 2],
        queue: cl_command_queue,
        wait: &[cl_event],
    ) -> Result<()> {
        let (device, text) = (&self.baker.device, include_str!("../../../kernels/arrange.cl"));
        let mut kernel = device.kernel(&Source { text, name: "arrange", ..Source::default() })?;
        let digits: Vec<_> = order.iter().flat_map(|&(len, weight)| [len, weight]).flat_map(u64::to_ne_bytes).collect();
        let digits = device.constant(&digits)?;
        let numbers = [order.len() as u64, count(order), self.bins() - 1, self.shape.precision.complex_bytes() / 8];
        unsafe {
            kernel.set_all(&[from, to, digits.get()], &numbers)?;
            kernel.launch(queue, device.grid(&kernel, count(order))?, wait, false).map(drop)
        }
    }

    /// The bins for a kernel of this problem. An order is arranged once, and the call then waits for that.
    pub(super) fn in_order(&self, context: &Context, problem: &Problem, order: &Order) -> Result<cl_mem> {
        let (device, shape) = (&self.baker.device, &self.shape);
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
        let buffer = Buffer::uninitialised(device.context(), count(order) * shape.precision.complex_bytes())?;
        let (handle, queue) = (buffer.get(), device.queue()?);
        // SAFETY: the handles are our own, and the buffers hold what the order reads and writes.
        unsafe { self.arrange(order, [self.spectrum.get(), handle], queue.get(), &[]) }?;
        queue.finish()?;
        arranged.push((order.clone(), buffer));
        Ok(handle)
    }
}
