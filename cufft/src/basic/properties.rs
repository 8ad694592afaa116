//! The exports for a plan's properties.

use crate::plan::{change, read};
use crate::status::{INVALID_VALUE, NOT_SUPPORTED, export};
use crate::types::*;
use morphofft::capi::failure::{Result, refuse};
use morphofft::capi::pointers::required;
use std::ffi::c_longlong;

fn check(property: cufftProperty) -> Result<()> {
    match property {
        PATIENT_JIT => Ok(()),
        MAX_NUM_HOST_THREADS => refuse(NOT_SUPPORTED, "this property is for plans over several GPUs"),
        _ => refuse(INVALID_VALUE, format!("{property} is no plan property")),
    }
}

fn set(handle: cufftHandle, property: cufftProperty, value: c_longlong) -> Result<()> {
    change(handle, |plan| {
        if plan.is_made() {
            return refuse(NOT_SUPPORTED, "properties are set before the plan is made");
        }
        check(property).map(|()| plan.patient_jit = value != 0)
    })
}

/// NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT is kept as 0 or 1. It has no effect, since every plan is compiled for its shape.
#[unsafe(no_mangle)]
pub extern "C" fn cufftSetPlanPropertyInt64(
    plan: cufftHandle,
    property: cufftProperty,
    value: c_longlong,
) -> cufftResult {
    export("cufftSetPlanPropertyInt64", || set(plan, property, value))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftGetPlanPropertyInt64(
    plan: cufftHandle,
    property: cufftProperty,
    value: *mut c_longlong,
) -> cufftResult {
    export("cufftGetPlanPropertyInt64", || {
        read(plan, |plan| {
            let value = required(value)?;
            check(property).map(|()| unsafe { value.write(plan.patient_jit.into()) })
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cufftResetPlanProperty(plan: cufftHandle, property: cufftProperty) -> cufftResult {
    export("cufftResetPlanProperty", || set(plan, property, 0))
}
