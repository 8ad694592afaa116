//! The steps that the runs of clFFT.h and morphofft.h share.

use super::plan::Plan;
use super::settings::{Settings, SideSettings};
use super::types::*;
use crate::capi::cl_calls::{borrow_queue, wait_list};
use crate::capi::failure::{Result, refuse};
use crate::capi::opencl::Queue;
use crate::capi::pointers::array;
use crate::capi::queues::enqueue_shares;
use crate::device::opencl::Event;
use crate::{Call, Direction};
use opencl3::error_codes::{CL_INVALID_ARG_VALUE, CL_INVALID_MEM_OBJECT, CL_INVALID_OPERATION};
use opencl3::types::{cl_command_queue, cl_event, cl_mem, cl_uint};
use std::ptr::null_mut;

/// A run with all but its queue, its filter and its events.
#[inline(always)]
pub unsafe fn call_of<'a>(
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
pub unsafe fn run_on_one(plan: &Plan, queue: cl_command_queue, call: Call, places: [*mut cl_event; 2]) -> Result<()> {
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

pub unsafe fn run_on_several(plan: &Plan, queues: &[Queue], call: &Call, events_out: *mut cl_event) -> Result<()> {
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

pub fn direction_of(settings: &Settings, direction: clfftDirection) -> Result<Direction> {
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
