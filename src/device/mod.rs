//! Compiles, allocates and launches, through OpenCL or CUDA. Knows nothing of FFTs.
#![allow(unsafe_code)]

mod cache;
pub mod cuda;
mod nvidia;
pub mod opencl;
mod programs;

pub use cache::{DiskCache, cache_key, open_plain_file, reads_files};

use crate::limits::Dialect;
use crate::{Error, Limits, Result};
use std::ffi::{CString, c_void};

/// The handle of an OpenCL buffer, or a CUDA device pointer.
pub type Memory = *mut c_void;

/// A kernel argument that is no buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Bits32(u32),
    Bits64(u64),
    Bits128([u64; 2]),
}

/// A kernel to build.
#[derive(Default)]
pub struct Source<'a> {
    pub text: &'a str,
    pub name: &'a str,
    /// Unless zero, a cap on the registers of each work-item, where the compiler has a way to set one.
    pub registers: u32,
    /// The local memory that CUDA must provide at each launch, because the text cannot declare it.
    pub tile_bytes: u64,
}

/// What baking needs of one device of one context.
pub trait Backend: Send + Sync {
    type Kernel: Arguments + Send;
    type Buffer: Send + Sync;

    fn name(&self) -> &str;
    fn limits(&self) -> Limits;
    fn dialect(&self) -> Dialect;
    fn disk(&self) -> &DiskCache;
    /// Whether a plan's kernels and tables may be made on several threads.
    fn builds_in_parallel(&self) -> bool {
        true
    }
    /// A new instance of a kernel, with arguments of its own.
    fn kernel(&self, source: &Source) -> Result<Self::Kernel>;
    /// The most work-items that a group of this kernel can have.
    fn group_size_limit(&self, kernel: &Self::Kernel) -> Result<u32>;
    /// Work-groups and their size, for a kernel that works in any and skips the work-items beyond `items`.
    fn grid(&self, kernel: &Self::Kernel, items: u64) -> Result<(u64, u32)> {
        let threads = self.group_size_limit(kernel)?.min(256);
        Ok((items.div_ceil(threads.into()), threads))
    }
    /// A buffer that kernels only read. It is filled on return, and no caller's queue is touched.
    fn constant(&self, contents: &[u8]) -> Result<Self::Buffer>;
    /// Like [`Self::constant`], but only the first of its `bytes` come from the host. A kernel then gets the buffer as
    /// its one argument, and writes the rest with at least `items` work-items.
    ///
    /// # Safety
    /// The first bytes must fit the buffer, and the kernel must stay inside it.
    unsafe fn computed(&self, bytes: u64, first: &[u8], kernel: &mut Self::Kernel, items: u64) -> Result<Self::Buffer>;
    fn memory(buffer: &Self::Buffer) -> Memory;
}

/// A kernel keeps its arguments until they are set again.
pub trait Arguments {
    /// # Safety
    /// The memory must be null, or live until the launches that use it have been queued.
    unsafe fn set_buffer(&mut self, index: usize, buffer: Memory) -> Result<()>;
    fn set_scalar(&mut self, index: usize, value: Scalar) -> Result<()>;
}

fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|error| Error::Compile(error.to_string()))
}
