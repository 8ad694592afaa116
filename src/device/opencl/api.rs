//! Raw OpenCL calls. opencl3's wrappers panic when a release fails, and make an event for every launch.

use crate::{Error, Result};
use opencl3::error_codes::{CL_SUCCESS, DLOPEN_FUNCTION_NOT_AVAILABLE, DLOPEN_RUNTIME_LOAD_FAILED};

/// Turns the status of a failed `call` into an error.
pub fn failed(call: &'static str) -> impl Fn(i32) -> Error {
    move |status| match status {
        DLOPEN_RUNTIME_LOAD_FAILED | DLOPEN_FUNCTION_NOT_AVAILABLE => Error::NoOpenCl,
        _ => Error::Driver { call, status },
    }
}

/// `status` is `None` where the loader or the function is missing.
#[inline(always)]
pub fn checked(call: &'static str, status: Option<i32>) -> Result<()> {
    match status {
        Some(CL_SUCCESS) => Ok(()),
        Some(status) => Err(Error::Driver { call, status }),
        None => Err(Error::NoOpenCl),
    }
}

/// Calls a function of the loader that returns a status.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        $crate::device::opencl::api::checked(
            stringify!($function),
            cl3::load_library().as_ref().ok().and_then(|table| table.$function($($argument),*)),
        )
    };
}

/// Asks a `clGet*Info` function for one integer or handle, without allocating.
macro_rules! info {
    ($type:ty, $function:ident($($argument:expr),*)) => {{
        let mut value = 0 as $type;
        let place = (&raw mut value).cast();
        $crate::device::opencl::api::call!($function($($argument),*, size_of::<$type>(), place, std::ptr::null_mut()))
            .map(|()| value)
    }};
}

/// Declares a type that holds one counted reference to an OpenCL object.
macro_rules! counted {
    ($(#[$doc:meta])* $name:ident, $release:ident) => {
        $(#[$doc])*
        pub struct $name(*mut std::ffi::c_void);

        // SAFETY: OpenCL objects may be used from any thread. Setting a kernel's arguments,
        // the one exception, takes `&mut`.
        unsafe impl Send for $name {}
        unsafe impl Sync for $name {}

        impl $name {
            pub fn get(&self) -> *mut std::ffi::c_void {
                self.0
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                let _ = $crate::device::opencl::api::call!($release(self.0));
            }
        }
    };
}

pub(super) use {call, counted, info};
