//! Compiles, allocates and launches through OpenCL.

mod api;
mod buffer;
mod context;
mod description;
mod kernel;
mod listing;
mod mapped;
mod program;
mod queue;
mod trial;
mod watch;

pub use api::failed;
pub use buffer::{Buffer, BufferInfo, Growing};
pub use context::Context;
pub use kernel::Kernel;
pub use listing::{DeviceKind, Listed, best_device, find_device, list_devices};
pub use mapped::Mapped;
pub use queue::{Event, OwnedQueue, Progress, Queue};
pub use watch::{ended_buffers, watch};

use super::programs::Programs;
use super::{Arguments, Backend, DiskCache, Memory, Source, c_string, cache_key, reads_files};
use crate::limits::Dialect;
use crate::{Limits, Result};
use blake3::Hash;
use description::Description;
use opencl3::types::{cl_context, cl_device_id};
use parking_lot::Mutex;
use program::Program;
use std::ffi::CStr;
use std::path::PathBuf;
use std::time::SystemTime;

/// One device of one context, with the programs recently built for it.
pub struct Device {
    /// The handle's address, which unlike a pointer may cross threads.
    id: usize,
    description: Description,
    programs: Programs<Program>,
    disk: DiskCache,
    context: Context,
}

impl Device {
    /// # Safety
    /// Both handles must be live, and the device must belong to the context.
    pub unsafe fn new(context: cl_context, id: cl_device_id, cache_folder: Option<PathBuf>) -> Result<Self> {
        let mut device = Self {
            context: unsafe { Context::retain(context) }?,
            id: id as usize,
            description: Description::of(id)?,
            programs: Programs::new(),
            disk: DiskCache(cache_folder),
        };
        if let Some(capability) = device.description.nvidia {
            device.description.limits.local_bytes = trial::usable_local_bytes(&device, capability.local_sizes());
        }
        Ok(device)
    }

    pub fn id(&self) -> cl_device_id {
        self.id as cl_device_id
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// If the device works in host memory, the alignment that it needs there.
    pub fn host_alignment(&self) -> Option<usize> {
        self.description.host_alignment
    }

    /// Whether kernels can work on host memory that stays mapped, which OpenCL itself does not promise.
    pub fn reaches_host(&self) -> bool {
        self.description.reaches_host
    }

    /// A new in-order queue.
    pub fn queue(&self) -> Result<OwnedQueue> {
        // SAFETY: the device is the context's.
        unsafe { OwnedQueue::new(&self.context, self.id()) }
    }

    fn program(&self, key: &Hash, source: &str, options: &CStr) -> Result<Program> {
        let stored = self.disk.load(key);
        if let Some(binary) = stored.as_ref().filter(|binary| !binary.is_empty()) {
            // SAFETY: the checksum shows that we stored this, under a key that names the device and driver.
            if let Ok(program) = unsafe { Program::from_binary(&self.context, self.id(), binary, options) } {
                return Ok(program);
            }
        }
        let program = Program::from_source(&self.context, self.id(), source, options)?;
        if self.description.is_pocl && stored.is_none() {
            // To give a binary, PoCL compiles the kernel once more, in a form that it then does not run.
            // An empty entry puts that off until the same source is wanted again.
            self.disk.store(key, &[]);
        } else if let Some(binary) = self.disk.0.as_ref().and_then(|_| program.binary(self.id())) {
            self.disk.store(key, &binary);
        }
        Ok(program)
    }
}

impl Backend for Device {
    type Kernel = Kernel;
    type Buffer = Buffer;

    fn name(&self) -> &str {
        &self.description.name
    }

    fn limits(&self) -> Limits {
        self.description.limits
    }

    fn dialect(&self) -> Dialect {
        if self.description.nvidia.is_some() { Dialect::NvidiaOpenCl } else { Dialect::OpenCl }
    }

    fn disk(&self) -> &DiskCache {
        &self.disk
    }

    fn builds_in_parallel(&self) -> bool {
        self.description.builds_in_parallel
    }

    fn kernel(&self, source: &Source) -> Result<Kernel> {
        let options = match (self.description.nvidia.map(|capability| capability.number()), source.registers) {
            // With a required size, PoCL mistakes the kernel that it compiles for a binary for one that is running.
            (None, _) if self.description.is_pocl => "-Dreqd_work_group_size=work_group_size_hint".into(),
            (None, _) => String::new(),
            (Some(target), 0) => format!("-DMORPHO_PTX={target}"),
            (Some(target), registers) => format!("-DMORPHO_PTX={target} -cl-nv-maxrregcount={registers}"),
        };
        static BUILDING: Mutex<()> = Mutex::new(());
        let _turn = (!self.description.builds_in_parallel).then(|| BUILDING.lock());
        if reads_files(source.text) {
            // A driver's own cache may also go by the text alone.
            let unique = format!("{}// {:?}\n", source.text, SystemTime::now());
            let program = Program::from_source(&self.context, self.id(), &unique, &c_string(&options)?)?;
            return Kernel::new(&program, &c_string(source.name)?);
        }
        let key = cache_key(&[&self.description.identity, &options, source.text]);
        let program = self.programs.get_or_build(key, || self.program(&key, source.text, &c_string(&options)?))?;
        Kernel::new(&program, &c_string(source.name)?)
    }

    fn group_size_limit(&self, kernel: &Kernel) -> Result<u32> {
        // NVIDIA's driver answers 256 for every kernel.
        if self.description.nvidia.is_some() {
            return Ok(self.limits().group_size);
        }
        Ok(kernel.group_size_limit(self.id())?.try_into().unwrap_or(u32::MAX))
    }

    fn constant(&self, contents: &[u8]) -> Result<Buffer> {
        Buffer::constant(&self.context, contents)
    }

    unsafe fn computed(&self, bytes: u64, first: &[u8], kernel: &mut Kernel, items: u64) -> Result<Buffer> {
        let (buffer, queue) = (Buffer::uninitialised(&self.context, bytes)?, self.queue()?);
        queue.send(&buffer, first)?;
        // SAFETY: the buffer is live, and the caller vouches for the kernel.
        let written = unsafe {
            kernel.set_buffer(0, buffer.get())?;
            kernel.launch(queue.get(), self.grid(kernel, items)?, &[], true)?
        };
        // Unlike the end of a queue, an event tells of a command that failed.
        written.iter().try_for_each(Event::wait).map(|()| buffer)
    }

    fn memory(buffer: &Buffer) -> Memory {
        buffer.get()
    }
}

#[cfg(test)]
pub fn test_device(cache_folder: Option<PathBuf>) -> Device {
    let id = best_device().unwrap().device.id();
    // SAFETY: the device is a listed one, and the context is made from it.
    unsafe { Device::new(Context::on(id).unwrap().get(), id, cache_folder) }.unwrap()
}
