//! The exports that compile and run a plan.

use super::plan::{PLANS, Plan};
use super::pointers::{array, write};
use super::settings::{Settings, SideSettings};
use super::status::{Result, export, refuse};
use super::types::*;
use crate::capi::background;
use crate::capi::cl_calls::{borrow_queue, wait_list};
use crate::capi::opencl::{Opaque, Queue};
use crate::capi::queues::enqueue_shares;
use crate::device::opencl::Event;
use crate::{Call, Direction};
use opencl3::error_codes::{
    CL_INVALID_ARG_VALUE, CL_INVALID_COMMAND_QUEUE, CL_INVALID_MEM_OBJECT, CL_INVALID_OPERATION, CL_OUT_OF_HOST_MEMORY,
};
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

/// A run with all but its queue, its filter and its events.
#[inline(always)]
pub(crate) unsafe fn call_of<'a>(
    settings: &Settings,
    direction: clfftDirection,
    [inputs, outputs]: [*const cl_mem; 2],
    scratch: cl_mem,
    (wait_events, wait_count): (*const cl_event, cl_uint),
) -> Result<Call<'a>> {
    let direction = direction_of(settings, direction)?;
    if settings.host_data.iter().any(Option::is_some) {
        return refuse(CL_INVALID_OPERATION, "a callback's data is in host memory, which only morphofftExecute uses");
    }
    let input = unsafe { buffers(inputs, &settings.input) }?;
    Ok(Call {
        direction,
        scale: settings.run_scale(direction),
        input,
        output: if settings.is_in_place() { input } else { unsafe { buffers(outputs, &settings.output) }? },
        scratch,
        load_data: settings.input.callback_data.get(),
        store_data: settings.output.callback_data.get(),
        pointwise_data: settings.pointwise_data.get(),
        wait: unsafe { wait_list(wait_events, wait_count.into()) }?,
        ..Call::default()
    })
}

/// `places` are null, or receive the first and the last event.
#[inline(always)]
pub(crate) unsafe fn run_on_one(
    plan: &Plan,
    queue: cl_command_queue,
    call: Call,
    places: [*mut cl_event; 2],
) -> Result<()> {
    let borrowed = unsafe { borrow_queue(queue) }?;
    let baked = plan.whole_transform(borrowed, call.direction)?;
    let [want_first_event, want_event] = places.map(|place| !place.is_null());
    let call = Call { queue, filter: baked.filter.as_deref(), want_first_event, want_event, ..call };
    let events = unsafe { baked.transform.enqueue_with_events(&call) }?;
    let give = |event: Option<Event>, place: *mut cl_event| event.map(|event| unsafe { place.write(event.into_raw()) });
    give(events.first, places[0]);
    give(events.last, places[1]);
    plan.mark_baked(&[borrowed])
}

unsafe fn run_on_several(plan: &Plan, queues: &[Queue], call: &Call, events_out: *mut cl_event) -> Result<()> {
    let overwrites_input = call.input.iter().any(|buffer| !buffer.is_null() && call.output.contains(buffer));
    let shares = plan.transforms(&plan.targets(queues, overwrites_input, call.direction)?)?;
    let events = unsafe { enqueue_shares(&shares, queues, call) }?;
    if !events_out.is_null() {
        for (index, event) in events.into_iter().enumerate() {
            unsafe { events_out.add(index).write(event.into_raw()) };
        }
    }
    plan.mark_baked(queues)
}

pub(crate) fn direction_of(settings: &Settings, direction: clfftDirection) -> Result<Direction> {
    match (settings.real_direction(), direction) {
        (Some(only), _) => Ok(only),
        (None, _) if settings.operation.pointwise().is_some() => Ok(Direction::Forward),
        (None, CLFFT_FORWARD) => Ok(Direction::Forward),
        (None, CLFFT_BACKWARD) => Ok(Direction::Backward),
        (None, _) => refuse(CL_INVALID_ARG_VALUE, format!("{direction} is no direction")),
    }
}

#[inline(always)]
unsafe fn buffers(first: *const cl_mem, side: &SideSettings) -> Result<[cl_mem; 2]> {
    match *unsafe { array(first, side.storage().buffers()) } {
        [only] if !only.is_null() => Ok([only, null_mut()]),
        [real, imaginary] if !real.is_null() && !imaginary.is_null() => Ok([real, imaginary]),
        _ => refuse(CL_INVALID_MEM_OBJECT, "an input or output buffer is missing"),
    }
}

/// clFFT uses the first queue even when the count is 0, and programs rely on it.
unsafe fn queue_handles<'a>(first: *const cl_command_queue, count: cl_uint) -> &'a [cl_command_queue] {
    unsafe { array(first, count.max(1) as usize) }
}

unsafe fn borrow_queues(handles: &[cl_command_queue]) -> Result<Vec<Queue>> {
    handles.iter().map(|&handle| Ok(unsafe { borrow_queue(handle) }?)).collect()
}
