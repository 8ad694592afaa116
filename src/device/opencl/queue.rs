//! Command queues and their events.

use super::api::{call, counted, failed, info};
use super::{Buffer, Context};
use crate::Result;
use cl3::command_queue::{
    CL_QUEUE_CONTEXT, CL_QUEUE_DEVICE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROPERTIES,
    create_command_queue,
};
use cl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS};
use opencl3::types::{CL_BLOCKING, cl_command_queue, cl_context, cl_device_id, cl_event, cl_mem};
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};

/// A caller's queue, borrowed for one call.
#[derive(Clone, Copy)]
pub struct Queue(cl_command_queue);

impl Queue {
    /// # Safety
    /// The queue must stay live for as long as the result is used.
    pub unsafe fn borrow(handle: cl_command_queue) -> Self {
        Self(handle)
    }

    pub fn get(self) -> cl_command_queue {
        self.0
    }

    pub fn context(self) -> Result<cl_context> {
        info!(cl_context, clGetCommandQueueInfo(self.0, CL_QUEUE_CONTEXT))
    }

    pub fn device(self) -> Result<cl_device_id> {
        info!(cl_device_id, clGetCommandQueueInfo(self.0, CL_QUEUE_DEVICE))
    }

    pub fn is_in_order(self) -> Result<bool> {
        let properties = info!(u64, clGetCommandQueueInfo(self.0, CL_QUEUE_PROPERTIES))?;
        Ok(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0)
    }

    pub fn flush(self) -> Result<()> {
        call!(clFlush(self.0))
    }

    pub fn finish(self) -> Result<()> {
        call!(clFinish(self.0))
    }

    /// An event of this queue that completes after `event`.
    pub fn marker_after(self, event: &Event) -> Result<Event> {
        let mut marker = null_mut();
        call!(clEnqueueMarkerWithWaitList(self.0, 1, &event.0, &mut marker)).map(|()| Event(marker))
    }

    /// The first bytes of a buffer once the queue has finished, even if the buffer is closed to the host.
    ///
    /// # Safety
    /// The buffer must be live.
    pub unsafe fn snapshot(self, context: &Context, buffer: cl_mem, bytes: usize) -> Result<Vec<u8>> {
        let (copy, mut contents) = (Buffer::uninitialised(context, bytes as u64)?, crate::memory::zeros(bytes)?);
        self.finish()?;
        call!(clEnqueueCopyBuffer(self.0, buffer, copy.get(), 0, 0, bytes, 0, null(), null_mut()))?;
        self.finish()?;
        self.retain()?.fetch(&copy, &mut contents)?;
        Ok(contents)
    }

    /// Queues a download.
    ///
    /// # Safety
    /// The buffer must be live, and nothing else may use `to` until the command ends.
    pub unsafe fn read(self, buffer: cl_mem, offset: usize, to: *mut [u8], want_event: bool) -> Result<Option<Event>> {
        Event::of(want_event, |event| {
            call!(clEnqueueReadBuffer(self.0, buffer, 0, offset, to.len(), to.cast(), 0, null(), event))
        })
    }

    /// Queues an upload.
    ///
    /// # Safety
    /// The buffer must be live, and `from` must stay as it is until the command ends.
    pub unsafe fn write(
        self,
        buffer: cl_mem,
        offset: usize,
        from: *const [u8],
        want_event: bool,
    ) -> Result<Option<Event>> {
        Event::of(want_event, |event| {
            call!(clEnqueueWriteBuffer(self.0, buffer, 0, offset, from.len(), from.cast(), 0, null(), event))
        })
    }

    pub fn retain(self) -> Result<OwnedQueue> {
        call!(clRetainCommandQueue(self.0)).map(|()| OwnedQueue(self.0))
    }
}

counted!(
    /// A queue whose handle no other queue can take over for as long as this lives.
    OwnedQueue,
    clReleaseCommandQueue
);

impl OwnedQueue {
    /// # Safety
    /// The device must belong to the context.
    pub(super) unsafe fn new(context: &Context, device: cl_device_id) -> Result<Self> {
        unsafe { create_command_queue(context.get(), device, 0) }.map(Self).map_err(failed("clCreateCommandQueue"))
    }

    pub fn flush(&self) -> Result<()> {
        Queue(self.0).flush()
    }

    pub fn finish(&self) -> Result<()> {
        Queue(self.0).finish()
    }

    /// Waits for the queue, and reads the start of a buffer.
    pub(crate) fn fetch(&self, buffer: &Buffer, bytes: &mut [u8]) -> Result<()> {
        let (count, place) = (bytes.len(), bytes.as_mut_ptr().cast());
        call!(clEnqueueReadBuffer(self.0, buffer.get(), CL_BLOCKING, 0, count, place, 0, null(), null_mut()))
    }

    /// Waits for the queue, and writes the start of a buffer.
    pub(super) fn send(&self, buffer: &Buffer, bytes: &[u8]) -> Result<()> {
        let (count, place) = (bytes.len(), bytes.as_ptr().cast());
        call!(clEnqueueWriteBuffer(self.0, buffer.get(), CL_BLOCKING, 0, count, place, 0, null(), null_mut()))
    }
}

counted!(
    /// The event of a queued command.
    Event,
    clReleaseEvent
);

/// How far a command has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Pending,
    Complete,
    Failed,
}

impl Event {
    /// # Safety
    /// The caller gives up one reference to a live event.
    pub unsafe fn adopt(handle: cl_event) -> Self {
        Self(handle)
    }

    /// Queues a command, which is given the place for its event, or null.
    pub(super) fn of(wanted: bool, command: impl FnOnce(*mut cl_event) -> Result<()>) -> Result<Option<Self>> {
        let mut event = null_mut();
        command(if wanted { &raw mut event } else { null_mut() })?;
        Ok(wanted.then(|| Self(event)))
    }

    pub fn wait(&self) -> Result<()> {
        call!(clWaitForEvents(1, &self.0))
    }

    /// Another reference to the same event.
    pub fn share(&self) -> Result<Self> {
        call!(clRetainEvent(self.0)).map(|()| Self(self.0))
    }

    /// Hands the reference to the caller.
    pub fn into_raw(self) -> cl_event {
        ManuallyDrop::new(self).0
    }

    pub fn progress(&self) -> Progress {
        match info!(i32, clGetEventInfo(self.0, CL_EVENT_COMMAND_EXECUTION_STATUS)) {
            Ok(CL_COMPLETE) => Progress::Complete,
            Ok(1..) => Progress::Pending,
            _ => Progress::Failed,
        }
    }
}
