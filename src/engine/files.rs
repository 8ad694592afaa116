//! Where a new engine finds what earlier processes have left.

use crate::default_tuning_file;
use std::path::PathBuf;

/// The folder for compiled kernels unless a caller names another.
pub fn default_cache_folder() -> Option<PathBuf> {
    dirs::cache_dir().map(|folder| folder.join("morphofft"))
}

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
