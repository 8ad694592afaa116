//! clAmdFft.h: the names that clFFT had before it was opened. Both share their plans and their state.

mod version;

pub use version::*;

use super::clfft::*;
use opencl3::types::{cl_command_queue, cl_context, cl_event, cl_float, cl_mem, cl_uint};
use std::ffi::c_void;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftInitSetupData(data: *mut clfftSetupData) -> clfftStatus {
    unsafe { clfftInitSetupData(data) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftSetup(data: *const clfftSetupData) -> clfftStatus {
    unsafe { clfftSetup(data) }
}

#[unsafe(no_mangle)]
pub extern "C" fn clAmdFftTeardown() -> clfftStatus {
    clfftTeardown()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetVersion(
    major: *mut cl_uint,
    minor: *mut cl_uint,
    patch: *mut cl_uint,
) -> clfftStatus {
    unsafe { clfftGetVersion(major, minor, patch) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftCreateDefaultPlan(
    plan: *mut clfftPlanHandle,
    context: cl_context,
    dim: clfftDim,
    lengths: *const usize,
) -> clfftStatus {
    unsafe { clfftCreateDefaultPlan(plan, context, dim, lengths) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftCopyPlan(
    copy: *mut clfftPlanHandle,
    context: cl_context,
    original: clfftPlanHandle,
) -> clfftStatus {
    unsafe { clfftCopyPlan(copy, context, original) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftDestroyPlan(plan: *mut clfftPlanHandle) -> clfftStatus {
    unsafe { clfftDestroyPlan(plan) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetPlanContext(plan: clfftPlanHandle, context: *mut cl_context) -> clfftStatus {
    unsafe { clfftGetPlanContext(plan, context) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetPlanPrecision(
    plan: clfftPlanHandle,
    precision: *mut clfftPrecision,
) -> clfftStatus {
    unsafe { clfftGetPlanPrecision(plan, precision) }
}

#[unsafe(no_mangle)]
pub extern "C" fn clAmdFftSetPlanPrecision(plan: clfftPlanHandle, precision: clfftPrecision) -> clfftStatus {
    clfftSetPlanPrecision(plan, precision)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetPlanScale(
    plan: clfftPlanHandle,
    direction: clfftDirection,
    scale: *mut cl_float,
) -> clfftStatus {
    unsafe { clfftGetPlanScale(plan, direction, scale) }
}

#[unsafe(no_mangle)]
pub extern "C" fn clAmdFftSetPlanScale(
    plan: clfftPlanHandle,
    direction: clfftDirection,
    scale: cl_float,
) -> clfftStatus {
    clfftSetPlanScale(plan, direction, scale)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetPlanBatchSize(plan: clfftPlanHandle, batch: *mut usize) -> clfftStatus {
    unsafe { clfftGetPlanBatchSize(plan, batch) }
}

#[unsafe(no_mangle)]
pub extern "C" fn clAmdFftSetPlanBatchSize(plan: clfftPlanHandle, batch: usize) -> clfftStatus {
    clfftSetPlanBatchSize(plan, batch)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetPlanDim(
    plan: clfftPlanHandle,
    dim: *mut clfftDim,
    count: *mut cl_uint,
) -> clfftStatus {
    unsafe { clfftGetPlanDim(plan, dim, count) }
}

#[unsafe(no_mangle)]
pub extern "C" fn clAmdFftSetPlanDim(plan: clfftPlanHandle, dim: clfftDim) -> clfftStatus {
    clfftSetPlanDim(plan, dim)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetPlanLength(
    plan: clfftPlanHandle,
    dim: clfftDim,
    lengths: *mut usize,
) -> clfftStatus {
    unsafe { clfftGetPlanLength(plan, dim, lengths) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftSetPlanLength(
    plan: clfftPlanHandle,
    dim: clfftDim,
    lengths: *const usize,
) -> clfftStatus {
    unsafe { clfftSetPlanLength(plan, dim, lengths) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetPlanInStride(
    plan: clfftPlanHandle,
    dim: clfftDim,
    strides: *mut usize,
) -> clfftStatus {
    unsafe { clfftGetPlanInStride(plan, dim, strides) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftSetPlanInStride(
    plan: clfftPlanHandle,
    dim: clfftDim,
    strides: *mut usize,
) -> clfftStatus {
    unsafe { clfftSetPlanInStride(plan, dim, strides) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetPlanOutStride(
    plan: clfftPlanHandle,
    dim: clfftDim,
    strides: *mut usize,
) -> clfftStatus {
    unsafe { clfftGetPlanOutStride(plan, dim, strides) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftSetPlanOutStride(
    plan: clfftPlanHandle,
    dim: clfftDim,
    strides: *mut usize,
) -> clfftStatus {
    unsafe { clfftSetPlanOutStride(plan, dim, strides) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetPlanDistance(
    plan: clfftPlanHandle,
    input: *mut usize,
    output: *mut usize,
) -> clfftStatus {
    unsafe { clfftGetPlanDistance(plan, input, output) }
}

#[unsafe(no_mangle)]
pub extern "C" fn clAmdFftSetPlanDistance(plan: clfftPlanHandle, input: usize, output: usize) -> clfftStatus {
    clfftSetPlanDistance(plan, input, output)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetLayout(
    plan: clfftPlanHandle,
    input: *mut clfftLayout,
    output: *mut clfftLayout,
) -> clfftStatus {
    unsafe { clfftGetLayout(plan, input, output) }
}

#[unsafe(no_mangle)]
pub extern "C" fn clAmdFftSetLayout(plan: clfftPlanHandle, input: clfftLayout, output: clfftLayout) -> clfftStatus {
    clfftSetLayout(plan, input, output)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetResultLocation(
    plan: clfftPlanHandle,
    location: *mut clfftResultLocation,
) -> clfftStatus {
    unsafe { clfftGetResultLocation(plan, location) }
}

#[unsafe(no_mangle)]
pub extern "C" fn clAmdFftSetResultLocation(plan: clfftPlanHandle, location: clfftResultLocation) -> clfftStatus {
    clfftSetResultLocation(plan, location)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetPlanTransposeResult(
    plan: clfftPlanHandle,
    transposed: *mut clfftResultTransposed,
) -> clfftStatus {
    unsafe { clfftGetPlanTransposeResult(plan, transposed) }
}

#[unsafe(no_mangle)]
pub extern "C" fn clAmdFftSetPlanTransposeResult(
    plan: clfftPlanHandle,
    transposed: clfftResultTransposed,
) -> clfftStatus {
    clfftSetPlanTransposeResult(plan, transposed)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftBakePlan(
    plan: clfftPlanHandle,
    queueCount: cl_uint,
    queues: *mut cl_command_queue,
    notify: clfftBakeNotify,
    userData: *mut c_void,
) -> clfftStatus {
    unsafe { clfftBakePlan(plan, queueCount, queues, notify, userData) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftGetTmpBufSize(plan: clfftPlanHandle, bytes: *mut usize) -> clfftStatus {
    unsafe { clfftGetTmpBufSize(plan, bytes) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clAmdFftEnqueueTransform(
    plan: clfftPlanHandle,
    direction: clfftDirection,
    queueCount: cl_uint,
    queues: *mut cl_command_queue,
    waitCount: cl_uint,
    waitEvents: *const cl_event,
    events: *mut cl_event,
    inputs: *mut cl_mem,
    outputs: *mut cl_mem,
    scratch: cl_mem,
) -> clfftStatus {
    unsafe {
        clfftEnqueueTransform(
            plan, direction, queueCount, queues, waitCount, waitEvents, events, inputs, outputs, scratch,
        )
    }
}
