//! The exports that take no plan.

use super::arguments::read_lengths;
use crate::capi::clfft::plan::{PLANS, Plan};
use crate::capi::clfft::settings::Settings;
use crate::capi::clfft::status::export;
use crate::capi::clfft::{clfftPlanHandle, clfftStatus};
use crate::capi::contexts::SharedContext;
use crate::capi::pointers::{required, write};
use crate::capi::report;
use crate::fast_length;
use opencl3::types::cl_context;
use std::ffi::c_char;

/// Says in words why this thread's most recent failing call failed, with the compiler's log
/// if a kernel did not compile. The text is empty if no call has failed, and never NULL.
/// It belongs to the library and is valid until the thread's next failing call.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftGetLastError() -> *const c_char {
    report::last_error()
}

/// Gives a length of at least `least` that is fast for real and for complex data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftGetFastLength(least: usize, length: *mut usize) -> clfftStatus {
    export("morphofftGetFastLength", || unsafe { write(length, fast_length(least as u64)? as usize) })
}

/// As clfftCreateDefaultPlan, for up to 64 axes. If `context` is NULL the library uses one of its own, on the
/// best device or the one that MORPHOFFT_DEVICE names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftCreatePlan(
    plan: *mut clfftPlanHandle,
    context: cl_context,
    rank: usize,
    lengths: *const usize,
) -> clfftStatus {
    export("morphofftCreatePlan", || unsafe {
        let lengths = read_lengths(lengths, rank)?.into_iter().map(|len| len as usize).collect();
        required(plan)?;
        let (context, settings) = (SharedContext::of_or_own(context)?, Settings::new(lengths));
        write(plan, PLANS.insert(|handle| Plan::new(handle, context, Settings { keeps_axes: true, ..settings })))
    })
}
