//! What the library does not do. A valid handle gets `NOT_SUPPORTED`, and stays as it was.
#![allow(unused_variables, reason = "the names go into the header")]

use crate::plan;
use crate::status::{NOT_SUPPORTED, export};
use crate::types::*;
use morphofft::capi::failure::{Result, refuse};
use std::ffi::{c_char, c_int, c_void};

const SEVERAL_GPUS: &str = "plans over several GPUs, and their descriptors, are not supported";
const CALLBACKS: &str = "device-function callbacks are not supported";

fn unsupported(handle: cufftHandle, cause: &str) -> Result<()> {
    plan::read(handle, |_| refuse(NOT_SUPPORTED, cause))
}

/// The functions for several GPUs return CUFFT_NOT_SUPPORTED.
#[unsafe(no_mangle)]
pub extern "C" fn cufftXtSetGPUs(plan: cufftHandle, count: c_int, gpus: *mut c_int) -> cufftResult {
    export("cufftXtSetGPUs", || unsupported(plan, SEVERAL_GPUS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtMalloc(
    plan: cufftHandle,
    descriptor: *mut *mut cudaLibXtDesc,
    format: cufftXtSubFormat,
) -> cufftResult {
    export("cufftXtMalloc", || unsupported(plan, SEVERAL_GPUS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtMemcpy(
    plan: cufftHandle,
    destination: *mut c_void,
    source: *mut c_void,
    kind: cufftXtCopyType,
) -> cufftResult {
    export("cufftXtMemcpy", || unsupported(plan, SEVERAL_GPUS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtQueryPlan(plan: cufftHandle, answer: *mut c_void, query: cufftXtQueryType) -> cufftResult {
    export("cufftXtQueryPlan", || unsupported(plan, SEVERAL_GPUS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtExecDescriptor(
    plan: cufftHandle,
    input: *mut cudaLibXtDesc,
    output: *mut cudaLibXtDesc,
    direction: c_int,
) -> cufftResult {
    export("cufftXtExecDescriptor", || unsupported(plan, SEVERAL_GPUS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtExecDescriptorC2C(
    plan: cufftHandle,
    input: *mut cudaLibXtDesc,
    output: *mut cudaLibXtDesc,
    direction: c_int,
) -> cufftResult {
    export("cufftXtExecDescriptorC2C", || unsupported(plan, SEVERAL_GPUS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtExecDescriptorR2C(
    plan: cufftHandle,
    input: *mut cudaLibXtDesc,
    output: *mut cudaLibXtDesc,
) -> cufftResult {
    export("cufftXtExecDescriptorR2C", || unsupported(plan, SEVERAL_GPUS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtExecDescriptorC2R(
    plan: cufftHandle,
    input: *mut cudaLibXtDesc,
    output: *mut cudaLibXtDesc,
) -> cufftResult {
    export("cufftXtExecDescriptorC2R", || unsupported(plan, SEVERAL_GPUS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtExecDescriptorZ2Z(
    plan: cufftHandle,
    input: *mut cudaLibXtDesc,
    output: *mut cudaLibXtDesc,
    direction: c_int,
) -> cufftResult {
    export("cufftXtExecDescriptorZ2Z", || unsupported(plan, SEVERAL_GPUS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtExecDescriptorD2Z(
    plan: cufftHandle,
    input: *mut cudaLibXtDesc,
    output: *mut cudaLibXtDesc,
) -> cufftResult {
    export("cufftXtExecDescriptorD2Z", || unsupported(plan, SEVERAL_GPUS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtExecDescriptorZ2D(
    plan: cufftHandle,
    input: *mut cudaLibXtDesc,
    output: *mut cudaLibXtDesc,
) -> cufftResult {
    export("cufftXtExecDescriptorZ2D", || unsupported(plan, SEVERAL_GPUS))
}

/// Succeeds for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cufftXtFree(descriptor: *mut cudaLibXtDesc) -> cufftResult {
    export("cufftXtFree", || if descriptor.is_null() { Ok(()) } else { refuse(NOT_SUPPORTED, SEVERAL_GPUS) })
}

/// The functions for callbacks return CUFFT_NOT_SUPPORTED.
#[unsafe(no_mangle)]
pub extern "C" fn cufftXtSetCallback(
    plan: cufftHandle,
    routines: *mut *mut c_void,
    kind: cufftXtCallbackType,
    callerInfo: *mut *mut c_void,
) -> cufftResult {
    export("cufftXtSetCallback", || unsupported(plan, CALLBACKS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtSetJITCallback(
    plan: cufftHandle,
    symbol: *const c_char,
    fatbin: *const c_void,
    fatbinSize: usize,
    kind: cufftXtCallbackType,
    callerInfo: *mut *mut c_void,
) -> cufftResult {
    export("cufftXtSetJITCallback", || unsupported(plan, CALLBACKS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtSetCallbackSharedSize(
    plan: cufftHandle,
    kind: cufftXtCallbackType,
    sharedSize: usize,
) -> cufftResult {
    export("cufftXtSetCallbackSharedSize", || unsupported(plan, CALLBACKS))
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftXtClearCallback(plan: cufftHandle, kind: cufftXtCallbackType) -> cufftResult {
    export("cufftXtClearCallback", || unsupported(plan, CALLBACKS))
}
