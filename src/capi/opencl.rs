//! The few OpenCL calls that the C interfaces make themselves, on their callers' handles.

use crate::{Error, Result};
use opencl3::command_queue::{self, CL_QUEUE_CONTEXT, CL_QUEUE_DEVICE};
use opencl3::context::context;
use opencl3::error_codes::{DLOPEN_FUNCTION_NOT_AVAILABLE, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::event::Event;
use opencl3::types::{cl_command_queue, cl_context, cl_event};
use std::ffi::c_void;

/// A caller's pointer that the library stores and hands back, but never reads through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opaque(*mut c_void);

// SAFETY: only the address is shared, and OpenCL handles may be used from any thread.
unsafe impl Send for Opaque {}
unsafe impl Sync for Opaque {}

impl Opaque {
    pub const NULL: Self = Self(std::ptr::null_mut());

    pub fn new(pointer: *mut c_void) -> Self {
        Self(pointer)
    }

    pub fn get(self) -> *mut c_void {
        self.0
    }
}

pub type Device = Opaque;

fn failed(call: &'static str) -> impl Fn(i32) -> Error {
    move |status| match status {
        DLOPEN_RUNTIME_LOAD_FAILED | DLOPEN_FUNCTION_NOT_AVAILABLE => Error::NoOpenCl,
        _ => Error::Driver { call, status },
    }
}

/// One counted reference to a context.
pub struct RetainedContext(Opaque);

impl RetainedContext {
    /// # Safety
    /// The context must be live.
    pub unsafe fn new(handle: cl_context) -> Result<Self> {
        unsafe { context::retain_context(handle) }.map_err(failed("clRetainContext"))?;
        Ok(Self(Opaque(handle)))
    }

    pub fn get(&self) -> cl_context {
        self.0.get()
    }

    pub fn devices(&self) -> Result<Vec<Device>> {
        let info = context::get_context_info(self.get(), context::CL_CONTEXT_DEVICES);
        let devices = info.map_err(failed("clGetContextInfo"))?.to_vec_intptr();
        Ok(devices.into_iter().map(|device| Opaque(device as _)).collect())
    }
}

impl Drop for RetainedContext {
    fn drop(&mut self) {
        // SAFETY: this gives back the reference that `new` took.
        let _ = unsafe { context::release_context(self.get()) };
    }
}

pub fn local_memory_bytes(device: Device) -> Result<u64> {
    opencl3::device::Device::new(device.get()).local_mem_size().map_err(|error| failed("clGetDeviceInfo")(error.0))
}

/// A caller's queue, borrowed for one call.
#[derive(Clone, Copy)]
pub struct Queue {
    pub handle: cl_command_queue,
    pub device: Device,
}

impl Queue {
    /// # Safety
    /// The queue must stay live for as long as the result is used.
    pub unsafe fn new(handle: cl_command_queue) -> Result<Self> {
        Ok(Self { handle, device: Opaque(queue_handle_info(handle, CL_QUEUE_DEVICE)?) })
    }

    pub fn context(self) -> Result<cl_context> {
        queue_handle_info(self.handle, CL_QUEUE_CONTEXT)
    }

    pub fn flush(self) -> Result<()> {
        command_queue::flush(self.handle).map_err(failed("clFlush"))
    }

    /// An event of this queue that completes after `event`.
    pub fn marker_after(self, event: &Event) -> Result<Event> {
        let wait: cl_event = event.get();
        // SAFETY: the queue is live, and the list is the one owned event.
        let marker = unsafe { command_queue::enqueue_marker_with_wait_list(self.handle, 1, &wait) };
        marker.map(Event::new).map_err(failed("clEnqueueMarkerWithWaitList"))
    }
}

fn queue_handle_info(queue: cl_command_queue, name: u32) -> Result<*mut c_void> {
    Ok(command_queue::get_command_queue_info(queue, name).map_err(failed("clGetCommandQueueInfo"))?.to_ptr() as _)
}
