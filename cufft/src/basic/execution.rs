//! The exports that run a plan.

use crate::plan::execute;
use crate::status::export;
use crate::types::*;
use std::ffi::c_int;

/// The Exec functions queue a transform without waiting, and scale nothing. Equal pointers mean in place;
/// otherwise the input is kept. Each pointer must be aligned for a complex value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftExecC2C(
    plan: cufftHandle,
    input: *mut cufftComplex,
    output: *mut cufftComplex,
    direction: c_int,
) -> cufftResult {
    export("cufftExecC2C", || unsafe { execute(plan, input, output, direction) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftExecR2C(
    plan: cufftHandle,
    input: *mut cufftReal,
    output: *mut cufftComplex,
) -> cufftResult {
    export("cufftExecR2C", || unsafe { execute(plan, input, output, CUFFT_FORWARD) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftExecC2R(
    plan: cufftHandle,
    input: *mut cufftComplex,
    output: *mut cufftReal,
) -> cufftResult {
    export("cufftExecC2R", || unsafe { execute(plan, input, output, CUFFT_INVERSE) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftExecZ2Z(
    plan: cufftHandle,
    input: *mut cufftDoubleComplex,
    output: *mut cufftDoubleComplex,
    direction: c_int,
) -> cufftResult {
    export("cufftExecZ2Z", || unsafe { execute(plan, input, output, direction) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftExecD2Z(
    plan: cufftHandle,
    input: *mut cufftDoubleReal,
    output: *mut cufftDoubleComplex,
) -> cufftResult {
    export("cufftExecD2Z", || unsafe { execute(plan, input, output, CUFFT_FORWARD) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftExecZ2D(
    plan: cufftHandle,
    input: *mut cufftDoubleComplex,
    output: *mut cufftDoubleReal,
) -> cufftResult {
    export("cufftExecZ2D", || unsafe { execute(plan, input, output, CUFFT_INVERSE) })
}
