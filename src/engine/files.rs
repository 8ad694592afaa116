//! Where a new engine finds what earlier processes have left.

use super::{Engine, default_cache_folder};
use crate::{Result, default_tuning_file};
use opencl3::types::{cl_context, cl_device_id};
use std::path::PathBuf;

#[doc(hidden)]
#[derive(Clone)]
pub struct Files {
    pub cache_folder: Option<PathBuf>,
    pub tuning_file: Option<PathBuf>,
}

impl Default for Files {
    fn default() -> Self {
        Self { cache_folder: default_cache_folder(), tuning_file: default_tuning_file() }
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
