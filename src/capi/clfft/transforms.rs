//! The exports that compile and run a plan.

use super::plan::PLANS;
use super::runs::{call_of, run_on_one, run_on_several};
use super::status::export;
use super::types::*;
use crate::Direction;
use crate::capi::background;
use crate::capi::cl_calls::borrow_queue;
use crate::capi::failure::{Result, refuse};
use crate::capi::opencl::{Opaque, Queue};
use crate::capi::pointers::{array, write};
use opencl3::error_codes::{CL_INVALID_COMMAND_QUEUE, CL_OUT_OF_HOST_MEMORY};
use opencl3::types::{cl_command_queue, cl_event, cl_mem, cl_uint};
use std::ffi::c_void;
use std::ptr::null_mut;

/// Compiles a plan for the devices of `queues`, without using the queues. This is optional:
/// the first run on a device compiles too, and with no queues only the settings are checked.
/// If `notify` is not NULL, the call returns once they are, and `notify` is called on another
/// thread when compiling ends. A run waits for that, and reports a failure to compile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftBakePlan(
    plan: clfftPlanHandle,
    queueCount: cl_uint,
    queues: *mut cl_command_queue,
    notify: clfftBakeNotify,
    userData: *mut c_void,
) -> clfftStatus {
    const NAME: &str = "clfftBakePlan";
    export(NAME, || {
        let (handle, plan) = (plan, PLANS.get(plan)?);
        let queues = match unsafe { queue_handles(queues, queueCount) } {
            [first] if queueCount == 0 && first.is_null() => Vec::new(),
            [] if queueCount > 0 => return refuse(CL_INVALID_COMMAND_QUEUE, "the array of queues is null"),
            handles => unsafe { borrow_queues(handles) }?,
        };
        let targets_of = |direction| plan.targets(&queues, plan.settings.is_in_place(), direction);
        let targets = [targets_of(Direction::Forward)?, targets_of(Direction::Backward)?].concat();
        let Some(notify) = notify else {
            plan.transforms(&targets)?;
            return plan.mark_baked(&queues);
        };
        plan.mark_baked(&queues)?;
        let user_data = Opaque::new(userData);
        background::spawn(
            move || _ = export(NAME, || plan.transforms(&targets).map(drop)),
            move || unsafe { notify(handle, user_data.get()) },
        )
        .or_else(|error| refuse(CL_OUT_OF_HOST_MEMORY, format!("cannot start a thread: {error}")))
    })
}

/// Gives the bytes of scratch that a baked plan uses, which is often 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetTmpBufSize(plan: clfftPlanHandle, bytes: *mut usize) -> clfftStatus {
    export("clfftGetTmpBufSize", || unsafe { write(bytes, PLANS.get(plan)?.scratch_bytes()? as usize) })
}

/// Queues the plan's transforms after `waitEvents`, once the sizes of all buffers are checked.
/// A real plan ignores `direction`. A planar side takes two buffers, any other side one, and in
/// place `outputs` is ignored. `scratch` may be NULL at no cost. Several queues share the batch
/// and do not use `scratch`. `events` is NULL or receives one event per queue, for the caller to release.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftEnqueueTransform(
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
    export("clfftEnqueueTransform", || unsafe {
        let plan = PLANS.get(plan)?;
        let call = call_of(&plan.settings, direction, [inputs, outputs], scratch, (waitEvents, waitCount))?;
        match queue_handles(queues, queueCount) {
            [] => refuse(CL_INVALID_COMMAND_QUEUE, "the array of queues is null"),
            &[queue] => run_on_one(&plan, queue, call, [null_mut(), events]),
            several => run_on_several(&plan, &borrow_queues(several)?, &call, events),
        }
    })
}

/// clFFT uses the first queue even when the count is 0, and programs rely on it.
unsafe fn queue_handles<'a>(first: *const cl_command_queue, count: cl_uint) -> &'a [cl_command_queue] {
    unsafe { array(first, count.max(1) as usize) }
}

unsafe fn borrow_queues(handles: &[cl_command_queue]) -> Result<Vec<Queue>> {
    handles.iter().map(|&handle| unsafe { borrow_queue(handle) }).collect()
}
