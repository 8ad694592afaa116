//! What the C interfaces keep of their callers' OpenCL handles.

use crate::Result;
use crate::device::opencl::{self, Context, failed};
use opencl3::types::cl_command_queue;
use std::ffi::c_void;

pub use opencl::OwnedQueue;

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

pub fn devices_of(context: &Context) -> Result<Vec<Device>> {
    Ok(context.devices()?.into_iter().map(Opaque).collect())
}

pub fn local_memory_bytes(device: Device) -> Result<u64> {
    opencl3::device::Device::new(device.get()).local_mem_size().map_err(|error| failed("clGetDeviceInfo")(error.0))
}

/// A caller's queue with its device, borrowed for one call.
#[derive(Clone, Copy)]
pub struct Queue {
    pub opencl: opencl::Queue,
    pub device: Device,
}

impl Queue {
    /// # Safety
    /// The queue must stay live for as long as the result is used.
    pub unsafe fn new(handle: cl_command_queue) -> Result<Self> {
        let opencl = unsafe { opencl::Queue::borrow(handle) };
        Ok(Self { opencl, device: Opaque(opencl.device()?) })
    }
}
