//! The libraries that `make install` puts beside this program.

use anyhow::{Result, ensure};
use std::path::PathBuf;

/// The names by which programs are linked, each a link to a library that holds code.
#[cfg(target_os = "linux")]
pub const MORPHOFFT: &str = "libmorphofft.so";
pub const CUFFT: &str =
    if cfg!(target_os = "macos") { "morphofft/cufft/libcufft.dylib" } else { "morphofft/cufft/libcufft.so" };

/// The absolute path of a file under the installation's `lib`.
pub fn library(name: &str) -> Result<PathBuf> {
    let mut prefix = std::env::current_exe()?;
    prefix.pop();
    prefix.pop();
    let path = prefix.join("lib").join(name);
    ensure!(
        path.is_file(),
        "{} is missing. This needs the installed libraries: run `make install PREFIX=DIR`, and use DIR/bin/morphofft",
        path.display()
    );
    Ok(path)
}
