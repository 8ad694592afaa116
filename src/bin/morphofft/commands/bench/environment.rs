//! The variables that decide what a bake finds. Workers inherit them.
#![allow(unsafe_code)]

use anyhow::Result;

/// Points the kernel caches of Morpho FFT, clFFT, PoCL and NVIDIA's driver at an empty folder.
pub fn empty_caches() -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    // SAFETY: no other thread has started yet.
    unsafe {
        std::env::remove_var("CLFFT_CACHE_PATH");
        for variable in ["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"] {
            std::env::set_var(variable, folder.path());
        }
    }
    Ok(folder)
}

pub fn ignore_tuning() {
    // SAFETY: no other thread has started yet.
    unsafe { std::env::set_var("MORPHOFFT_TUNING", "") };
}
