//! The export that runs a plan on buffers.

use crate::capi::clfft::plan::PLANS;
use crate::capi::clfft::runs::{call_of, run_on_one};
use crate::capi::clfft::status::export;
use crate::capi::clfft::{clfftDirection, clfftPlanHandle, clfftStatus};
use opencl3::types::{cl_command_queue, cl_event, cl_mem, cl_uint};

/// As clfftEnqueueTransform on one queue. `first` and `last` are each NULL or receive an event, for the caller
/// to release. The transform runs from the start of the first to the end of the last, and they may be the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftEnqueue(
    plan: clfftPlanHandle,
    direction: clfftDirection,
    queue: cl_command_queue,
    waitCount: cl_uint,
    waitEvents: *const cl_event,
    first: *mut cl_event,
    last: *mut cl_event,
    inputs: *const cl_mem,
    outputs: *const cl_mem,
    scratch: cl_mem,
) -> clfftStatus {
    export("morphofftEnqueue", || unsafe {
        let plan = PLANS.get(plan)?;
        let call = call_of(&plan.settings, direction, [inputs, outputs], scratch, (waitEvents, waitCount))?;
        run_on_one(&plan, queue, call, [first, last])
    })
}
