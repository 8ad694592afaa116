//! Compiles with NVRTC, and launches on a caller's CUDA context.

mod api;
mod buffer;
mod context;
mod kernel;
mod nvrtc;
mod stream;

pub use buffer::Buffer;
pub use context::current_context;
pub use stream::Stream;
#[cfg(test)]
pub use {super::nvidia::Capability, nvrtc::Compiler};

use super::programs::Programs;
use super::{Arguments, Backend, DiskCache, Memory, Source, cache_key, nvidia};
use crate::limits::Dialect;
use crate::{Limits, Result};
use api::{Handle, output};
use context::Context;
use kernel::{Kernel, Module};
use std::ffi::{CStr, c_int};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

const MOST_THREADS: c_int = 1;
const COMPUTE_UNITS: c_int = 16;
const CAPABILITY_MAJOR: c_int = 75;
const CAPABILITY_MINOR: c_int = 76;
const MOST_SHARED_BYTES: c_int = 97;
const HAS_CLUSTERS: c_int = 120;
const PORTABLE_CLUSTER_SIZE: u32 = 8;

/// The device of one context, with the modules recently loaded there.
pub struct Device {
    name: String,
    capability: nvidia::Capability,
    driver_major: c_int,
    limits: Limits,
    compiler: OnceLock<nvrtc::Compiler>,
    modules: Programs<Module>,
    disk: DiskCache,
    context: Arc<Context>,
}

impl Device {
    /// The device of the calling thread's context, which [`current_context`] ensures.
    pub fn current(cache_folder: Option<PathBuf>) -> Result<Self> {
        let context = Arc::new(Context::current()?);
        let (driver, mut name) = (context.driver, [0u8; 256]);
        // SAFETY: every result has a place to go, and the name's capacity is passed.
        unsafe {
            let device = output(|device| driver.cuCtxGetDevice(device))?;
            let attribute = |which| output(|it| driver.cuDeviceGetAttribute(it, which, device)).map(|it| it as u32);
            driver.cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as c_int, device)?;
            let capability = nvidia::Capability(attribute(CAPABILITY_MAJOR)?, attribute(CAPABILITY_MINOR)?);
            let compute_units = attribute(COMPUTE_UNITS)?;
            let limits = Limits {
                group_size: attribute(MOST_THREADS)?,
                local_bytes: attribute(MOST_SHARED_BYTES)?.into(),
                compute_units,
                cache_bytes: capability.cache_bytes(compute_units),
                buffer_bytes: output(|bytes| driver.cuDeviceTotalMem_v2(bytes, device))? as u64,
                double: true,
                groups_can_wait: capability.groups_can_wait(),
                cluster_size: if attribute(HAS_CLUSTERS)? == 0 { 1 } else { PORTABLE_CLUSTER_SIZE },
                vector_bytes: 0,
            };
            Ok(Self {
                name: CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into(),
                capability,
                driver_major: output(|version| driver.cuDriverGetVersion(version))? / 1000,
                limits,
                compiler: OnceLock::new(),
                modules: Programs::new(),
                disk: DiskCache(cache_folder),
                context,
            })
        }
    }

    /// False once the context has been destroyed, or the device reset.
    pub fn is_alive(&self) -> bool {
        self.context.is_alive()
    }

    pub fn allocate(&self, bytes: u64) -> Result<Buffer> {
        Buffer::uninitialised(&self.context, bytes)
    }

    /// Runs `work` in this device's context.
    ///
    /// # Safety
    /// The stream must be null, one of CUDA's special handles, or a live stream.
    pub unsafe fn on_stream<T>(&self, handle: Handle, work: impl FnOnce(Stream) -> Result<T>) -> Result<T> {
        self.context.enter(|| work(Stream { driver: self.context.driver, handle }))
    }

    fn compiler(&self) -> Result<&nvrtc::Compiler> {
        if let Some(compiler) = self.compiler.get() {
            return Ok(compiler);
        }
        let found = nvrtc::Compiler::find(self.capability, self.driver_major)?;
        Ok(self.compiler.get_or_init(|| found))
    }
}

impl Backend for Device {
    type Kernel = Kernel;
    type Buffer = Buffer;

    fn name(&self) -> &str {
        &self.name
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn dialect(&self) -> Dialect {
        Dialect::Cuda
    }

    fn disk(&self) -> &DiskCache {
        &self.disk
    }

    fn kernel(&self, source: &Source) -> Result<Kernel> {
        let target = format!("CUDA {} for {} in {}", self.driver_major, self.capability.number(), source.registers);
        let key = cache_key(&[&target, source.text]);
        // SAFETY: an image comes from NVRTC, directly or with a checksum that shows we stored it for this source.
        let load = |image: &[u8]| unsafe { Module::load(&self.context, image, source) };
        let module = self.modules.get_or_build(key, || {
            if let Some(Ok(module)) = self.disk.load(&key).as_deref().map(load) {
                return Ok(module);
            }
            let image = self.compiler()?.compile(source)?;
            self.disk.store(&key, &image);
            load(&image)
        });
        module.map(Kernel::new)
    }

    fn group_size_limit(&self, kernel: &Kernel) -> Result<u32> {
        Ok(kernel.module.group_size_limit)
    }

    fn constant(&self, contents: &[u8]) -> Result<Buffer> {
        let buffer = self.allocate(contents.len() as u64)?;
        // SAFETY: the buffer has just that size.
        unsafe { buffer.fill(contents, |_| Ok(())) }.map(|()| buffer)
    }

    unsafe fn computed(&self, bytes: u64, first: &[u8], kernel: &mut Kernel, items: u64) -> Result<Buffer> {
        let (buffer, grid) = (self.allocate(bytes)?, self.grid(kernel, items)?);
        // SAFETY: the buffer is live, and the caller vouches for the rest.
        unsafe {
            kernel.set_buffer(0, Self::memory(&buffer))?;
            buffer.fill(first, |stream| kernel.launch(stream, grid)).map(|()| buffer)
        }
    }

    fn memory(buffer: &Buffer) -> Memory {
        buffer.get() as Memory
    }
}
