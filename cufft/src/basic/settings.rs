//! The exports that set how a plan runs.

use crate::plan::change;
use crate::status::export;
use crate::types::*;
use std::ffi::{c_int, c_void};

/// Sets the stream of later executions. It may be in capture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftSetStream(plan: cufftHandle, stream: cudaStream_t) -> cufftResult {
    export("cufftSetStream", || change(plan, |plan| plan.set_stream(stream)))
}

/// With 0, making the plan allocates no work area.
#[unsafe(no_mangle)]
pub extern "C" fn cufftSetAutoAllocation(plan: cufftHandle, autoAllocate: c_int) -> cufftResult {
    export("cufftSetAutoAllocation", || {
        change(plan, |plan| {
            plan.allocates = autoAllocate != 0;
            Ok(())
        })
    })
}

/// Replaces the work area, and frees an automatic one. Two executions in flight must not share it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftSetWorkArea(plan: cufftHandle, workArea: *mut c_void) -> cufftResult {
    export("cufftSetWorkArea", || change(plan, |plan| plan.set_work_area(workArea)))
}
