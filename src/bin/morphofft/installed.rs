//! The libraries that `make install` puts beside this program.

use anyhow::{Context, Result};
use std::path::PathBuf;

/// The names by which programs are linked, each a link to a library that holds code.
#[cfg(target_os = "linux")]
pub const MORPHOFFT: &str = "libmorphofft.so";
pub const CUFFT: &str =
    if cfg!(target_os = "macos") { "morphofft/cufft/libcufft.dylib" } else { "morphofft/cufft/libcufft.so" };

/// The absolute path of a file in the installation's folder of libraries.
pub fn library(name: &str) -> Result<PathBuf> {
    let mut prefix = std::env::current_exe()?;
    prefix.pop();
    prefix.pop();
    let lib = prefix.join("lib");
    let debians_folder = lib.join(format!("{}-linux-gnu", std::env::consts::ARCH));
    [lib.join(name), debians_folder.join(name)].into_iter().find(|path| path.is_file()).with_context(|| {
        format!(
            "{} is missing. This command needs the shared libraries, which cargo does not install. \
             In Morpho FFT's source, run `make install PREFIX=DIR`, then use DIR/bin/morphofft",
            lib.join(name).display()
        )
    })
}
