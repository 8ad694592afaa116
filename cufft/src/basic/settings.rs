//! The exports that set how a plan runs.

use crate::plan::{change, read};
use crate::status::{export, required};
use crate::types::*;
use std::ffi::{c_int, c_longlong, c_void};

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

/// Properties are kept, and change no plan.
#[unsafe(no_mangle)]
pub extern "C" fn cufftSetPlanPropertyInt64(
    plan: cufftHandle,
    property: cufftProperty,
    value: c_longlong,
) -> cufftResult {
    export("cufftSetPlanPropertyInt64", || change(plan, |plan| plan.properties.set(property, Some(value))))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftGetPlanPropertyInt64(
    plan: cufftHandle,
    property: cufftProperty,
    value: *mut c_longlong,
) -> cufftResult {
    export("cufftGetPlanPropertyInt64", || {
        read(plan, |plan| {
            unsafe { required(value)?.write(plan.properties.get(property)?) };
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftResetPlanProperty(plan: cufftHandle, property: cufftProperty) -> cufftResult {
    export("cufftResetPlanProperty", || change(plan, |plan| plan.properties.set(property, None)))
}
