//! `morphofft run`

use crate::installed;
use anyhow::{Result, ensure};
use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

/// The libraries with the code come first in the search for symbols, whatever a program's own copy is called.
/// The others have the vendors' sonames, so the loader takes them for those and searches no RPATH.
const PRELOADED: [&str; 7] = [
    installed::MORPHOFFT,
    installed::CUFFT,
    "libclFFT.so.2",
    "libclAmdFft.Runtime.so.1",
    "morphofft/cufft/libcufft.so.10",
    "morphofft/cufft/libcufft.so.11",
    "morphofft/cufft/libcufft.so.12",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

/// Returns only if the program did not start, with the status that `env` gives then.
pub fn run(arguments: &Arguments) -> ExitCode {
    let program = &arguments.command[0];
    let (status, why) = match preload_list() {
        Ok(list) => {
            let error = Command::new(program).args(&arguments.command[1..]).env("LD_PRELOAD", list).exec();
            let status = if error.kind() == ErrorKind::NotFound { 127 } else { 126 };
            (status, format!("cannot start {}: {error}", program.display()))
        }
        Err(error) => (125, format!("{error:#}")),
    };
    eprintln!("error: {why}");
    ExitCode::from(status)
}

/// The caller's own libraries stay first, which sanitizers and call tracers need.
fn preload_list() -> Result<OsString> {
    let mut list = Vec::from_iter(std::env::var_os("LD_PRELOAD").filter(|list| !list.is_empty()));
    for name in PRELOADED {
        list.push(preloadable(installed::library(name)?)?);
    }
    Ok(list.join(":".as_ref()))
}

/// The loader splits the list at spaces and colons, expands dollar signs, and has no way to escape them.
fn preloadable(path: PathBuf) -> Result<OsString> {
    ensure!(
        !path.to_string_lossy().contains([' ', ':', '$']),
        "{} cannot be preloaded: install Morpho FFT in a folder whose path has no space, colon or dollar sign",
        path.display()
    );
    Ok(path.into())
}
