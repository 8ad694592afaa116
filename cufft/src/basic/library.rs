//! The exports that give the version.

use crate::status::{INVALID_TYPE, export};
use crate::types::*;
use morphofft::capi::failure::refuse;
use morphofft::capi::pointers::required;
use std::ffi::c_int;

/// The release of cuFFT whose interface this is, in the order of `libraryPropertyType`.
const VERSION: [c_int; 3] = [12, 0, 0];

/// Gives CUFFT_VERSION, whichever file name the library was loaded by. As in cuFFT, NULL is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftGetVersion(version: *mut c_int) -> cufftResult {
    export("cufftGetVersion", || {
        if let Some(version) = unsafe { version.as_mut() } {
            *version = VERSION[0] * 1000 + VERSION[1] * 100 + VERSION[2];
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftGetProperty(part: libraryPropertyType, value: *mut c_int) -> cufftResult {
    export("cufftGetProperty", || {
        let value = required(value)?;
        let Some(&number) = VERSION.get(part as usize) else {
            return refuse(INVALID_TYPE, format!("{part} is no part of a version"));
        };
        unsafe { value.write(number) };
        Ok(())
    })
}
