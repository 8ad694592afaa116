//! A loaded kernel, its arguments and its launch.

use super::api::{Handle, output};
use super::context::Context;
use super::stream::Stream;
use crate::Result;
use crate::device::{Arguments, Memory, Scalar, Source, c_string};
use std::ffi::c_int;
use std::sync::Arc;

const MOST_THREADS: c_int = 0;
const MOST_DYNAMIC_SHARED_BYTES: c_int = 8;
const MOST_ARGUMENTS: usize = 24;

/// A module with its one kernel. The handles are kept as addresses, which may cross threads.
pub struct Module {
    handle: usize,
    function: usize,
    tile_bytes: u32,
    pub group_size_limit: u32,
    context: Arc<Context>,
}

impl Module {
    /// # Safety
    /// The image must be what NVRTC made of this source: the driver does not check it.
    pub unsafe fn load(context: &Arc<Context>, image: &[u8], source: &Source) -> Result<Self> {
        let (name, tile_bytes) = (c_string(source.name)?, source.tile_bytes as u32);
        context.manage(|driver| unsafe {
            let handle = output(|module| driver.cuModuleLoadData(module, image.as_ptr()))?;
            let mut module = Self {
                handle: handle as usize,
                function: 0,
                tile_bytes,
                group_size_limit: 0,
                context: context.clone(),
            };
            let function = output(|function| driver.cuModuleGetFunction(function, handle, name.as_ptr()))?;
            driver.cuFuncSetAttribute(function, MOST_DYNAMIC_SHARED_BYTES, tile_bytes as c_int)?;
            module.function = function as usize;
            module.group_size_limit = output(|most| driver.cuFuncGetAttribute(most, MOST_THREADS, function))? as u32;
            Ok(module)
        })
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the module is ours, and the driver waits for its queued launches.
        let _ = self.context.manage(|driver| unsafe { driver.cuModuleUnload(self.handle as Handle) });
    }
}

pub struct Kernel {
    pub(super) module: Arc<Module>,
    /// CUDA runs on little-endian hosts only, so a shorter value is the start of its place.
    arguments: [[u64; 2]; MOST_ARGUMENTS],
}

impl Kernel {
    pub(super) fn new(module: Arc<Module>) -> Self {
        Self { module, arguments: [[0; 2]; MOST_ARGUMENTS] }
    }

    /// Queues `groups` work-groups of `threads` work-items.
    ///
    /// # Safety
    /// The kernel must stay inside the memory that has been set.
    pub unsafe fn launch(&self, stream: Stream, (groups, threads): (u64, u32)) -> Result<()> {
        let Stream { driver, handle } = stream;
        let (function, bytes) = (self.module.function as Handle, self.module.tile_bytes);
        let (places, none) = (self.arguments.each_ref().map(|value| value.as_ptr()), Handle::default());
        unsafe {
            driver.cuLaunchKernel(function, groups as u32, 1, 1, threads, 1, 1, bytes, handle, places.as_ptr(), none)
        }
    }
}

impl Arguments for Kernel {
    unsafe fn set_buffer(&mut self, index: usize, buffer: Memory) -> Result<()> {
        self.set_scalar(index, Scalar::Bits64(buffer as u64))
    }

    fn set_scalar(&mut self, index: usize, value: Scalar) -> Result<()> {
        self.arguments[index] = match value {
            Scalar::Bits32(bits) => [bits.into(), 0],
            Scalar::Bits64(bits) => [bits, 0],
            Scalar::Bits128(bits) => bits,
        };
        Ok(())
    }
}
