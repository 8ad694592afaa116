//! Link arguments for the shared library, and the hash that ties cached recipes and kernels to the code that made them.

use std::hash::{DefaultHasher, Hasher};
use walkdir::WalkDir;

/// The planner, the generator and all that they import.
const SOURCES: [&str; 7] =
    ["src/plan", "src/codegen", "kernels", "src/limits.rs", "src/math.rs", "src/pass.rs", "src/problem"];

fn sources_hash() -> std::io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for root in SOURCES {
        println!("cargo::rerun-if-changed={root}");
        for entry in WalkDir::new(root).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                hasher.write(&std::fs::read(path)?);
            }
        }
    }
    Ok(hasher.finish())
}

fn main() -> std::io::Result<()> {
    println!("cargo::rustc-env=SOURCES_HASH={:x}", sources_hash()?);
    let system = std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    if system == "macos" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libmorphofft.dylib");
    }
    if system == "linux" {
        // `rustc-link-arg-cdylib` would also reach every library that depends on this crate, and rename it.
        // The vendors' file names are links to this library, or stubs that load it by this name.
        println!("cargo::rustc-link-arg=-Wl,-soname,libmorphofft.so");
        println!("cargo::rustc-link-arg-bins=-Wl,-soname,morphofft");
        // clAmdFft's functions must reach our clfft ones even if the process has loaded clFFT too.
        println!("cargo::rustc-link-arg=-Wl,-Bsymbolic-functions");
        // After dlclose, a bake thread may still be running, and plans stay valid for the next dlopen.
        println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    }
    Ok(())
}
