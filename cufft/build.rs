//! Link arguments for the shared library.

fn main() {
    let system = std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    if system == "macos" {
        // It overrides the name that the core's build script passes on to this library.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libmorphofft_cufft.dylib");
    }
    if system == "linux" {
        // cuFFT's file names are a link to this library, and stubs that load it by this name.
        println!("cargo::rustc-link-arg=-Wl,-soname,libmorphofft_cufft.so");
        // The core's exports belong to libmorphofft.so alone.
        println!("cargo::rustc-link-arg=-Wl,--exclude-libs,ALL");
        // Plans stay valid from one dlopen to the next.
        println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    }
}
