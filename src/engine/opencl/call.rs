//! The arguments of one run, and its launches.

use super::filter::Filter;
use crate::device::opencl::{Context, Device, Event, Queue};
use crate::engine::compiled::{Compiled, Operands};
use crate::{Direction, Error, Result};
use opencl3::error_codes::{CL_INVALID_COMMAND_QUEUE, CL_INVALID_CONTEXT};
use opencl3::types::{cl_command_queue, cl_event, cl_mem};

/// One run of a transform. A null handle means none.
pub struct Call<'a> {
    /// A queue of the engine's context and device.
    pub queue: cl_command_queue,
    /// Ignored by real transforms.
    pub direction: Direction,
    /// The factor on each result.
    pub scale: f64,
    /// The second buffer of a side is used by planar layouts only.
    pub input: [cl_mem; 2],
    /// Ignored in place. Out of place it may still name the input's buffers.
    pub output: [cl_mem; 2],
    /// Without one, the transform allocates and keeps what it needs.
    pub scratch: cl_mem,
    /// The data of the load callback.
    pub load_data: cl_mem,
    /// The data of the store callback.
    pub store_data: cl_mem,
    /// Needed by a product or a correlation.
    pub filter: Option<&'a Filter>,
    /// The data of the pointwise callback.
    pub pointwise_data: cl_mem,
    /// Added to the offsets of the load and the store callback, and to the pointwise callback's number of a transform.
    #[doc(hidden)]
    pub callback_origins: [u64; 3],
    /// The events that the first kernel waits for.
    pub wait: &'a [cl_event],
    /// Asks for the event of the last kernel.
    pub want_event: bool,
    #[doc(hidden)]
    pub want_first_event: bool,
}

/// The events of a run's first and last kernel, where they were wanted.
#[derive(Default)]
pub struct Events {
    pub first: Option<Event>,
    pub last: Option<Event>,
}

/// Forward and unscaled, with no handles.
impl Default for Call<'_> {
    fn default() -> Self {
        let none = std::ptr::null_mut();
        Self {
            queue: none,
            direction: Direction::Forward,
            scale: 1.0,
            input: [none; 2],
            output: [none; 2],
            scratch: none,
            load_data: none,
            store_data: none,
            filter: None,
            pointwise_data: none,
            callback_origins: [0; 3],
            wait: &[],
            want_event: false,
            want_first_event: false,
        }
    }
}

impl Call<'_> {
    /// # Safety
    /// The queue must be null or live.
    pub(super) unsafe fn check_queue(&self, context: &Context) -> Result<()> {
        let status = match self.queue.is_null() {
            true => CL_INVALID_COMMAND_QUEUE,
            false if unsafe { Queue::borrow(self.queue) }.context()? != context.get() => CL_INVALID_CONTEXT,
            false => return Ok(()),
        };
        Err(Error::Driver { call: "checking the queue", status })
    }

    /// Queues every launch of a plan.
    ///
    /// # Safety
    /// The handles must be live, and the buffers must suit the plan.
    #[inline(always)]
    pub(super) unsafe fn launch(
        &self,
        compiled: &Compiled<Device>,
        counters: cl_mem,
        in_order: bool,
    ) -> Result<Events> {
        let Self { direction, scale, scratch, pointwise_data: pointwise, callback_origins, .. } = *self;
        let (sides, callback_data) = ([self.input, self.output], [self.load_data, self.store_data]);
        let steps = unsafe {
            compiled.prepare(&Operands {
                direction,
                scale,
                sides,
                scratch,
                counters,
                callback_data,
                pointwise,
                callback_origins,
            })
        }?;
        let mut events = Events::default();
        for (index, step) in steps.iter().enumerate() {
            let previous = events.last.as_ref().map(Event::get);
            let wait = if index == 0 { self.wait } else { previous.as_slice() };
            let as_last = if index + 1 == steps.len() { self.want_event } else { !in_order };
            let as_first = index == 0 && self.want_first_event;
            let event = unsafe { step.kernel.launch(self.queue, step.grid, wait, as_first || as_last) }?;
            if as_first {
                events.first = event.as_ref().map(Event::share).transpose()?;
            }
            events.last = event.filter(|_| as_last);
        }
        Ok(events)
    }
}
