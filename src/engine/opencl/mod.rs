//! The engine on one device of an OpenCL context.

mod approvals;
mod buffers;
mod call;
mod filter;
mod filter_source;
mod transform;
mod twist;
mod workspace;

pub use call::Call;
pub use filter::Filter;
pub use filter_source::FilterSource;
pub use transform::Transform;
pub use twist::{Block, Twist};

use super::baker::{Baker, Options};
use super::files::Files;
use super::variants::Variants;
use crate::device::Backend;
use crate::device::opencl::Device;
use crate::{Limits, Problem, Result, Tuning};
use opencl3::types::{cl_context, cl_device_id};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One device of one context, with the kernels recently compiled for it. Clones share them.
/// It retains the context until the last clone and the last transform are dropped.
#[derive(Clone)]
pub struct Engine {
    baker: Arc<Baker<Device>>,
    tuning: Arc<Tuning>,
}

impl Engine {
    /// From raw handles, with compiled kernels kept in `cache_folder`. [`Self::for_queue`] is the safe way.
    ///
    /// # Safety
    /// Both handles must be live, and the device must belong to the context.
    pub unsafe fn new(context: cl_context, device: cl_device_id, cache_folder: Option<PathBuf>) -> Result<Self> {
        let device = unsafe { Device::new(context, device, cache_folder) }?;
        Ok(Self { baker: Arc::new(Baker::new(device)), tuning: Arc::default() })
    }

    /// Makes bakes follow the recipes that a tuning file has for this device.
    #[doc(hidden)]
    pub fn with_tuning(self, file: &Path) -> Self {
        Self { tuning: Arc::new(Tuning::load(file, self.baker.device.name())), ..self }
    }

    #[doc(hidden)]
    pub fn limits(&self) -> Limits {
        self.baker.device.limits()
    }

    /// Validates, plans and compiles. Threads may bake at once, and no caller's queue is touched.
    pub fn bake(&self, problem: &Problem, options: &Options) -> Result<Transform> {
        Variants::new(&self.baker, &self.tuning, problem, options).map(Transform::new)
    }

    pub(super) fn device(&self) -> &Device {
        &self.baker.device
    }

    pub(crate) fn twist(&self) -> Result<Twist> {
        Twist::new(self.baker.clone())
    }
}

impl Files {
    /// # Safety
    /// As for [`Engine::new`].
    pub(crate) unsafe fn engine(&self, context: cl_context, device: cl_device_id) -> Result<Engine> {
        let engine = unsafe { Engine::new(context, device, self.cache_folder.clone()) }?;
        Ok(self.tuning_file.iter().fold(engine, |engine, file| engine.with_tuning(file)))
    }
}
