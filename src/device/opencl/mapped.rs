//! Pinned host memory, which OpenCL offers as a mapped buffer.

use super::api::{call, checked, failed, info};
use super::{Buffer, Context, Device, OwnedQueue, Queue};
use crate::{Error, Result};
use cl3::command_queue::enqueue_map_buffer;
use cl3::device::CL_DEVICE_PLATFORM;
use cl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE};
use opencl3::types::{CL_BLOCKING, cl_context, cl_mem, cl_platform_id};
use std::ffi::c_void;
use std::ptr::{null, null_mut, slice_from_raw_parts_mut};

pub struct Mapped {
    bytes: *mut [u8],
    buffer: Buffer,
    queue: OwnedQueue,
}

// SAFETY: this only hands out the address.
unsafe impl Send for Mapped {}
unsafe impl Sync for Mapped {}

impl Mapped {
    pub fn new(context: &Context, queue: Queue, bytes: usize) -> Result<Self> {
        // SAFETY: no host pointer is given.
        let buffer = unsafe { Buffer::new(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, null_mut()) }?;
        Self::of(buffer, queue, bytes)
    }

    /// Memory that kernels reach over the bus while it stays mapped. See [`Device::reaches_host`].
    pub fn in_reach(device: &Device, queue: Queue, bytes: usize) -> Result<Self> {
        type Create = unsafe extern "system" fn(cl_context, u64, u64, usize, *mut c_void, *mut i32) -> cl_mem;
        const LOCATION_HOST: u64 = 1;
        let platform = info!(cl_platform_id, clGetDeviceInfo(device.id(), CL_DEVICE_PLATFORM))?;
        let table = cl3::load_library().as_ref().ok();
        let address =
            table.and_then(|it| it.clGetExtensionFunctionAddressForPlatform(platform, c"clCreateBufferNV".as_ptr()));
        let (address, mut status) = (address.filter(|address| !address.is_null()).ok_or(Error::NoOpenCl)?, 0);
        // SAFETY: this is the extension's signature, and the buffer is made for us.
        unsafe {
            let create: Create = std::mem::transmute(address);
            let buffer =
                create(device.context().get(), CL_MEM_READ_WRITE, LOCATION_HOST, bytes, null_mut(), &mut status);
            checked("clCreateBufferNV", Some(status))?;
            Self::of(Buffer::adopt(buffer), queue, bytes)
        }
    }

    fn of(buffer: Buffer, queue: Queue, bytes: usize) -> Result<Self> {
        let (queue, mut first) = (queue.retain()?, null_mut());
        // SAFETY: the range is the buffer's, and the event is made for us.
        unsafe {
            let access = CL_MAP_READ | CL_MAP_WRITE;
            let event =
                enqueue_map_buffer(queue.get(), buffer.get(), CL_BLOCKING, access, 0, bytes, &mut first, 0, null());
            drop(super::Event::adopt(event.map_err(failed("clEnqueueMapBuffer"))?));
        }
        Ok(Self { bytes: slice_from_raw_parts_mut(first.cast(), bytes), buffer, queue })
    }

    pub fn bytes(&self) -> *mut [u8] {
        self.bytes
    }

    pub fn buffer(&self) -> cl_mem {
        self.buffer.get()
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        let (queue, first) = (self.queue.get(), self.bytes.cast());
        let _ = call!(clEnqueueUnmapMemObject(queue, self.buffer.get(), first, 0, null(), null_mut()));
        // Waiting would hang a plan that is destroyed in an OpenCL callback. The driver keeps the buffer meanwhile.
        let _ = call!(clFlush(queue));
    }
}
