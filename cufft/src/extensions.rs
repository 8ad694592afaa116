//! morphofft_cufft.h: what cuFFT's interface lacks.

use crate::binding::Binding;
use crate::plan;
use crate::status::export;
use crate::types::*;
use morphofft::capi::report;
use std::ffi::c_char;

/// Binds a plan to an OpenCL queue, which it retains. From then on the Exec functions and cufftSetWorkArea take
/// `cl_mem` in place of device pointers. NULL binds it to CUDA again. On another device or context, a plan that is
/// already made is compiled again and forgets its work area, whose size may change.
///
/// With MORPHOFFT_CUFFT_LATER_PLANS as the handle, it binds the handles that this thread creates from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftCufftSetQueue(plan: cufftHandle, queue: cl_command_queue) -> cufftResult {
    export("morphofftCufftSetQueue", || {
        if plan == MORPHOFFT_CUFFT_LATER_PLANS {
            return unsafe { Binding::to(queue) }.map(Binding::set_for_later_plans);
        }
        plan::change(plan, |plan| plan.bind(unsafe { Binding::to(queue) }?))
    })
}

/// Says in words why this thread's most recent failing cuFFT call failed. The text is empty if none has,
/// and never NULL. It belongs to the library and is valid until the thread's next failing call.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftCufftGetLastError() -> *const c_char {
    report::last_error()
}
