//! Names that NVIDIA's library exports and none of its headers declares. Their arguments are unknown, and unread.

use crate::status::{NOT_SUPPORTED, export};
use crate::types::cufftResult;
use morphofft::capi::failure::refuse;

const CAUSE: &str = "this function is no part of cuFFT's documented interface";

#[unsafe(no_mangle)]
pub extern "C" fn cufftDebug() -> cufftResult {
    export("cufftDebug", || refuse(NOT_SUPPORTED, CAUSE))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtMakePlanGuru64() -> cufftResult {
    export("cufftXtMakePlanGuru64", || refuse(NOT_SUPPORTED, CAUSE))
}
