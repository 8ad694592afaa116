//! Link arguments for the shared library.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // cuFFT's file names are a link to this library, and stubs that load it by this name.
        println!("cargo::rustc-link-arg=-Wl,-soname,libmorphofft_cufft.so");
        // The core's exports belong to libmorphofft.so alone.
        println!("cargo::rustc-link-arg=-Wl,--exclude-libs,ALL");
        // Plans stay valid from one dlopen to the next.
        println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    }
}
