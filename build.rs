//! Link arguments for the shared library.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // The vendors' file names are links to this library, or stubs that load it by this name.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libmorphofft.so");
        // clAmdFft's functions must reach our clfft ones even if the process has loaded clFFT too.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-Bsymbolic-functions");
        // After dlclose, a bake thread may still be running, and plans stay valid for the next dlopen.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
