//! Compiles, allocates and launches through OpenCL. Knows nothing of FFTs.
#![allow(unsafe_code)]

mod api;
mod buffer;
mod cache;
mod context;
mod description;
mod kernel;
mod nvidia;
mod program;
mod queue;
mod trial;

pub use api::failed;
pub use buffer::{Buffer, BufferInfo};
pub use cache::{DiskCache, cache_key};
pub use context::Context;
pub use kernel::{Kernel, Scalar};
pub use queue::{Event, OwnedQueue, Progress, Queue};

use crate::{Error, Limits, Result};
use blake3::Hash;
use description::Description;
use lru::LruCache;
use nvidia::Capability;
use opencl3::types::{cl_context, cl_device_id};
use parking_lot::Mutex;
use program::Program;
use std::ffi::{CStr, CString};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

const PROGRAMS_KEPT: NonZeroUsize = NonZeroUsize::new(128).unwrap();

/// Locked while its program compiles, so that threads which want the same source compile it once.
type ProgramSlot = Arc<Mutex<Option<Program>>>;

/// One device of one context, with the programs recently built for it.
pub struct Device {
    /// The handle's address, which unlike a pointer may cross threads.
    id: usize,
    description: Description,
    programs: Mutex<LruCache<Hash, ProgramSlot>>,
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
            programs: Mutex::new(LruCache::new(PROGRAMS_KEPT)),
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

    pub fn disk(&self) -> &DiskCache {
        &self.disk
    }

    pub fn name(&self) -> &str {
        &self.description.name
    }

    pub fn limits(&self) -> Limits {
        self.description.limits
    }

    /// A new instance of the kernel `name` in `source`. A nonzero `registers` caps those of
    /// each work-item, where the compiler has a way to.
    pub fn kernel(&self, source: &str, name: &str, registers: u32) -> Result<Kernel> {
        let options = match (self.description.nvidia, registers) {
            (None, _) => String::new(),
            (Some(Capability(major, minor)), 0) => format!("-DMORPHO_PTX={major}{minor}"),
            (Some(Capability(major, minor)), _) => {
                format!("-DMORPHO_PTX={major}{minor} -cl-nv-maxrregcount={registers}")
            }
        };
        static BUILDING: Mutex<()> = Mutex::new(());
        let _turn = (!self.description.builds_in_parallel).then(|| BUILDING.lock());
        let key = cache_key(&[&self.description.identity, &options, source]);
        let slot = self.programs.lock().get_or_insert(key, ProgramSlot::default).clone();
        let mut slot = slot.lock();
        let program = match &mut *slot {
            Some(program) => program,
            empty => empty.insert(self.program(&key, source, &c_string(&options)?)?),
        };
        Kernel::new(program, &c_string(name)?)
    }

    /// The most work-items that a group of this kernel can have.
    pub fn group_size_limit(&self, kernel: &Kernel) -> Result<u32> {
        // NVIDIA's driver answers 256 for every kernel.
        if self.description.nvidia.is_some() {
            return Ok(self.limits().group_size);
        }
        Ok(kernel.group_size_limit(self.id())?.try_into().unwrap_or(u32::MAX))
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

fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|error| Error::Compile(error.to_string()))
}
