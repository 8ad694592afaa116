//! The exports that create and destroy plans.

use super::axes;
use super::filter::StoredFilter;
use super::plan::{PLANS, Plan};
use super::settings::Settings;
use super::status::export;
use super::types::*;
use crate::capi::contexts::SharedContext;
use crate::capi::failure::{Result, refuse};
use crate::capi::pointers::{required, write};
use opencl3::error_codes::CL_INVALID_CONTEXT;
use opencl3::types::cl_context;

unsafe fn create(plan: *mut clfftPlanHandle, context: cl_context, settings: Settings) -> Result<()> {
    required(plan)?;
    if context.is_null() {
        return refuse(CL_INVALID_CONTEXT, "the context is null");
    }
    let context = unsafe { SharedContext::of(context) }?;
    unsafe { write(plan, PLANS.insert(|handle| Plan::new(handle, context, settings))) }
}

/// Creates a plan for one dense, interleaved, single-precision complex transform in place,
/// scaled by 1 forward and by 1/N backward. `lengths` has the fastest axis first, and any
/// positive lengths will do. The plan retains the context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftCreateDefaultPlan(
    plan: *mut clfftPlanHandle,
    context: cl_context,
    dim: clfftDim,
    lengths: *const usize,
) -> clfftStatus {
    export("clfftCreateDefaultPlan", || unsafe {
        create(plan, context, Settings::new(axes::read_lengths(dim, lengths)?))
    })
}

/// Creates an unbaked plan in `context` with all the settings and callbacks of `original`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftCopyPlan(
    copy: *mut clfftPlanHandle,
    context: cl_context,
    original: clfftPlanHandle,
) -> clfftStatus {
    export("clfftCopyPlan", || {
        let mut settings = PLANS.get(original)?.visible_settings();
        settings.filter = settings.filter.map(StoredFilter::unprepared);
        unsafe { create(copy, context, settings) }
    })
}

/// Destroys a plan and sets the handle to 0. Transforms that are already queued still run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftDestroyPlan(plan: *mut clfftPlanHandle) -> clfftStatus {
    export("clfftDestroyPlan", || unsafe {
        PLANS.remove(required(plan)?.read())?;
        write(plan, 0)
    })
}
