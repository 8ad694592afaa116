//! The engine on a caller's CUDA context.

mod counters;
#[cfg(test)]
mod tests;
mod transform;

pub use crate::device::cuda::Buffer as CudaBuffer;
pub use transform::{CudaCall, CudaTransform};

use super::baker::{Baker, Options};
use super::files::Files;
use super::variants::Variants;
use crate::device::Backend;
use crate::device::cuda::{Device, Stream, current_context};
use crate::{Error, Limits, Plan, Problem, Result, Tuning};
use counters::StreamCounters;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Arc;

/// The device of one CUDA context, with the kernels recently compiled for it. Clones share them.
/// It may be used from any thread, and while a stream is being captured.
#[derive(Clone)]
pub struct CudaEngine {
    baker: Arc<Baker<Device>>,
    tuning: Arc<Tuning>,
    counters: Arc<StreamCounters>,
}

impl CudaEngine {
    /// The engine of the calling thread's context, or else of the first device's primary context, which becomes
    /// current. It lasts as long as the context, and keeps the default files of its first call.
    pub fn current() -> Result<Self> {
        static ENGINES: Mutex<BTreeMap<u64, CudaEngine>> = Mutex::new(BTreeMap::new());
        let (context, mut engines) = (current_context()?, ENGINES.lock());
        engines.retain(|_, engine| engine.baker.device.is_alive());
        if let Some(engine) = engines.get(&context) {
            return Ok(engine.clone());
        }
        let Files { cache_folder, tuning_file } = Files::default();
        let device = Device::current(cache_folder)?;
        let engine = Self {
            tuning: Arc::new(tuning_file.map(|file| Tuning::load(&file, device.name())).unwrap_or_default()),
            counters: Arc::new(StreamCounters::new(&device)?),
            baker: Arc::new(Baker::new(device)),
        };
        Ok(engines.entry(context).or_insert(engine).clone())
    }

    pub fn limits(&self) -> Limits {
        self.baker.device.limits()
    }

    /// The plan that [`Self::bake`] would compile.
    pub fn plan(&self, problem: &Problem) -> Result<Plan> {
        let baker = &self.baker;
        Ok(baker.follow(&self.tuning, problem, &Options::default(), |it| baker.plan(it, &it.limits))?.0)
    }

    /// Validates, plans and compiles. Threads may bake at once, and no caller's stream is touched.
    pub fn bake(&self, problem: &Problem, options: &Options) -> Result<CudaTransform> {
        if problem.operation.needs_filter() || problem.callbacks().next().is_some() {
            return Err(Error::InvalidProblem("filters and callbacks need OpenCL".into()));
        }
        let variants = Variants::new(&self.baker, &self.tuning, problem, options)?;
        Ok(CudaTransform::new(variants, self.counters.clone()))
    }

    /// A number that no other stream ever has, though it may get the same handle. There is none during a capture.
    ///
    /// # Safety
    /// The stream must be null, one of CUDA's special handles, or a live stream.
    pub unsafe fn stream_id(&self, stream: *mut c_void) -> Result<Option<u64>> {
        unsafe { self.baker.device.on_stream(stream, Stream::id) }
    }

    pub fn allocate(&self, bytes: u64) -> Result<CudaBuffer> {
        self.baker.device.allocate(bytes)
    }
}
