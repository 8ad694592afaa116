//! Device memory: our own buffers, and what is known of a caller's.

use super::Context;
use super::api::{counted, failed, info};
use crate::Result;
use cl3::memory::{
    CL_MEM_ASSOCIATED_MEMOBJECT, CL_MEM_CONTEXT, CL_MEM_COPY_HOST_PTR, CL_MEM_FLAGS, CL_MEM_OFFSET, CL_MEM_READ_ONLY,
    CL_MEM_READ_WRITE, CL_MEM_SIZE, CL_MEM_USE_HOST_PTR, CL_MEM_WRITE_ONLY, create_buffer,
};
use opencl3::types::{cl_context, cl_mem, cl_mem_flags};
use std::ptr::null_mut;

counted!(
    /// A buffer of our own. The driver keeps it after the drop until queued work has finished with it.
    Buffer,
    clReleaseMemObject
);

impl Buffer {
    /// # Safety
    /// `host` must be what the flags ask for.
    pub(super) unsafe fn new(context: &Context, flags: cl_mem_flags, bytes: usize, host: *mut u8) -> Result<Self> {
        unsafe { create_buffer(context.get(), flags, bytes, host.cast()) }.map(Self).map_err(failed("clCreateBuffer"))
    }

    /// # Safety
    /// The caller gives up one reference to a live buffer.
    pub(super) unsafe fn adopt(handle: cl_mem) -> Self {
        Self(handle)
    }

    pub fn uninitialised(context: &Context, bytes: u64) -> Result<Self> {
        // SAFETY: no host pointer is given.
        unsafe { Self::new(context, CL_MEM_READ_WRITE, bytes as usize, null_mut()) }
    }

    /// A buffer that is the host's own memory, on a device that shares it.
    ///
    /// # Safety
    /// Nothing else may use the array until the buffer's last command has ended.
    pub unsafe fn over(context: &Context, array: *mut [u8], is_written: bool) -> Result<Self> {
        let access = if is_written { CL_MEM_READ_WRITE } else { CL_MEM_READ_ONLY };
        unsafe { Self::new(context, access | CL_MEM_USE_HOST_PTR, array.len(), array.cast()) }
    }

    pub fn zeroed(context: &Context, bytes: u64) -> Result<Self> {
        Self::copied(context, CL_MEM_READ_WRITE, &crate::memory::zeros(bytes as usize)?)
    }

    pub fn constant(context: &Context, contents: &[u8]) -> Result<Self> {
        Self::copied(context, CL_MEM_READ_ONLY, contents)
    }

    /// Filling a buffer as it is created takes no queue.
    fn copied(context: &Context, access: cl_mem_flags, contents: &[u8]) -> Result<Self> {
        // SAFETY: the driver only reads the slice, and has done so when the call returns.
        unsafe { Self::new(context, access | CL_MEM_COPY_HOST_PTR, contents.len(), contents.as_ptr().cast_mut()) }
    }
}

/// A buffer that is allocated at its first use, and again if a later one needs more.
#[derive(Default)]
pub struct Growing {
    buffer: Option<Buffer>,
    bytes: u64,
}

impl Growing {
    pub fn at_least(&mut self, bytes: u64, allocate: impl FnOnce() -> Result<Buffer>) -> Result<cl_mem> {
        if bytes > self.bytes {
            *self = Self::default();
            *self = Self { buffer: Some(allocate()?), bytes };
        }
        Ok(self.buffer.as_ref().map_or(null_mut(), Buffer::get))
    }
}

/// A caller's buffer, as the driver describes it.
#[derive(Clone, Copy)]
pub struct BufferInfo {
    pub context: cl_context,
    pub bytes: u64,
    pub readable: bool,
    pub writable: bool,
    /// The buffer itself, or the parent of a sub-buffer.
    pub root: cl_mem,
    /// Where the buffer starts in its root.
    pub origin: u64,
}

impl BufferInfo {
    /// # Safety
    /// The buffer must be live.
    #[inline(always)]
    pub unsafe fn of(buffer: cl_mem) -> Result<Self> {
        let flags = info!(cl_mem_flags, clGetMemObjectInfo(buffer, CL_MEM_FLAGS))?;
        let parent = info!(cl_mem, clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT))?;
        let (root, origin) = match parent.is_null() {
            true => (buffer, 0),
            false => (parent, info!(usize, clGetMemObjectInfo(buffer, CL_MEM_OFFSET))? as u64),
        };
        Ok(Self {
            context: info!(cl_context, clGetMemObjectInfo(buffer, CL_MEM_CONTEXT))?,
            bytes: info!(usize, clGetMemObjectInfo(buffer, CL_MEM_SIZE))? as u64,
            readable: flags & CL_MEM_WRITE_ONLY == 0,
            writable: flags & CL_MEM_READ_ONLY == 0,
            root,
            origin,
        })
    }
}
