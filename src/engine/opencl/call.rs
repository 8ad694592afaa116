//! The arguments of one run, and its launches.

use crate::device::opencl::{Device, Event, Queue};
use crate::engine::compiled::{Compiled, Operands};
use crate::{Direction, Result};
use opencl3::types::{cl_command_queue, cl_event, cl_mem};

/// One run of a transform. A null handle means none.
pub struct Call<'a> {
    pub queue: cl_command_queue,
    /// Ignored by real transforms.
    pub direction: Direction,
    pub scale: f64,
    /// The second buffer of a side is used by planar layouts only.
    pub input: [cl_mem; 2],
    /// Ignored in place. Out of place it may still name the input's buffers.
    pub output: [cl_mem; 2],
    pub scratch: cl_mem,
    pub load_data: cl_mem,
    pub store_data: cl_mem,
    pub wait: &'a [cl_event],
    pub want_event: bool,
}

impl Call<'_> {
    /// Queues every launch of a plan, and returns the last one's event if that is wanted.
    ///
    /// # Safety
    /// The handles must be live, and the buffers must suit the plan.
    pub(super) unsafe fn launch(
        &self,
        compiled: &Compiled<Device>,
        counters: cl_mem,
        in_order: bool,
    ) -> Result<Option<Event>> {
        let Self { direction, scale, scratch, .. } = *self;
        let (sides, callback_data) = ([self.input, self.output], [self.load_data, self.store_data]);
        let steps =
            unsafe { compiled.prepare(&Operands { direction, scale, sides, scratch, counters, callback_data }) }?;
        let queue = unsafe { Queue::borrow(self.queue) };
        let mut event: Option<Event> = None;
        for (index, step) in steps.iter().enumerate() {
            let previous = event.as_ref().map(Event::get);
            let wait = if index == 0 { self.wait } else { previous.as_slice() };
            let want_event = if index + 1 == steps.len() { self.want_event } else { !in_order };
            event = unsafe { step.kernel.launch(queue, step.grid, wait, want_event) }?;
        }
        Ok(event)
    }
}
