//! Follows an OpenCL library that was preloaded, as Oclgrind and call tracers are.
#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;

/// Without this, the tool would open the system's loader beside it. Oclgrind's LLVM then crashes PoCL's.
///
/// # Safety
/// The process must have no other thread yet.
pub unsafe fn use_as_loader() {
    const VARIABLE: &str = "OPENCL_DYLIB_PATH";
    // SAFETY: the name is a C string, and `dladdr` fills the zeroed structure if it returns nonzero.
    unsafe {
        let function = libc::dlsym(libc::RTLD_DEFAULT, c"clGetPlatformIDs".as_ptr());
        let mut origin: libc::Dl_info = std::mem::zeroed();
        if std::env::var_os(VARIABLE).is_none() && !function.is_null() && libc::dladdr(function, &mut origin) != 0 {
            std::env::set_var(VARIABLE, OsStr::from_bytes(CStr::from_ptr(origin.dli_fname).to_bytes()));
        }
    }
}
