//! The exports that work on host memory.

use super::arguments::{choice, set};
use super::types::*;
use crate::capi::clfft::plan::PLANS;
use crate::capi::clfft::runs::direction_of;
use crate::capi::clfft::session;
use crate::capi::clfft::settings::HostData;
use crate::capi::clfft::status::export;
use crate::capi::clfft::{clfftDirection, clfftPlanHandle, clfftStatus};
use crate::capi::contexts::SharedContext;
use crate::capi::failure::{Result, refuse};
use crate::capi::opencl::Opaque;
use crate::capi::pointers::{required, write};
use crate::engine::Pinned;
use crate::{CallbackData, Direction, End, HostCall};
use opencl3::error_codes::{CL_INVALID_ARG_VALUE, CL_INVALID_HOST_PTR, CL_INVALID_OPERATION};
use opencl3::types::cl_context;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ptr::{null, null_mut, slice_from_raw_parts, slice_from_raw_parts_mut};
use std::sync::Arc;

/// By address. Each keeps its context's engine, so that later plans know the memory as pinned.
static ALLOCATIONS: Mutex<BTreeMap<usize, (Pinned, Arc<SharedContext>)>> = Mutex::new(BTreeMap::new());

/// Compiles a plan for morphofftExecute. This is optional: the first run compiles too.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftBakeHost(plan: clfftPlanHandle) -> clfftStatus {
    export("morphofftBakeHost", || {
        let plan = PLANS.get(plan)?;
        [Direction::Forward, Direction::Backward].into_iter().try_for_each(|it| plan.host_transform(it).map(drop))
    })
}

unsafe fn execute(
    plan: clfftPlanHandle,
    direction: clfftDirection,
    (input, input_bytes): ([*const c_void; 2], usize),
    (output, output_bytes): ([*mut c_void; 2], usize),
) -> Result<()> {
    let plan = PLANS.get(plan)?;
    let settings = &plan.settings;
    let direction = direction_of(settings, direction)?;
    let baked = plan.host_transform(direction)?;
    let buffers = [settings.input.callback_data, settings.output.callback_data, settings.pointwise_data];
    let callback_data = std::array::from_fn(|index| match settings.host_data[index] {
        None => CallbackData::Buffer(buffers[index].get()),
        Some(HostData { first, bytes, is_written }) => {
            CallbackData::Host { array: slice_from_raw_parts_mut(first.get().cast(), bytes), is_written }
        }
    });
    let call = HostCall {
        direction,
        scale: settings.run_scale(direction),
        input: input.map(|first| slice_from_raw_parts(first.cast(), input_bytes)),
        output: output.map(|first| slice_from_raw_parts_mut(first.cast(), output_bytes)),
        filter: baked.filter.as_deref(),
        callback_data,
    };
    Ok(unsafe { baked.transform.execute(&call) }?)
}

/// Runs a plan on host memory, on the first device of its context, and returns when the result is in `output`.
/// That may be `input` or overlap it, whatever the plan's result location. Gaps between results are not written.
/// The batch may exceed the device's memory. Threads may run one plan at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftExecute(
    plan: clfftPlanHandle,
    direction: clfftDirection,
    input: *const c_void,
    inputBytes: usize,
    output: *mut c_void,
    outputBytes: usize,
) -> clfftStatus {
    export("morphofftExecute", || unsafe {
        execute(plan, direction, ([input, null()], inputBytes), ([output, null_mut()], outputBytes))
    })
}

/// As morphofftExecute, with a second array for a planar side. Any other side ignores it. Sizes are those of one array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftExecutePlanar(
    plan: clfftPlanHandle,
    direction: clfftDirection,
    inputReal: *const c_void,
    inputImaginary: *const c_void,
    inputBytes: usize,
    outputReal: *mut c_void,
    outputImaginary: *mut c_void,
    outputBytes: usize,
) -> clfftStatus {
    export("morphofftExecutePlanar", || unsafe {
        execute(
            plan,
            direction,
            ([inputReal, inputImaginary], inputBytes),
            ([outputReal, outputImaginary], outputBytes),
        )
    })
}

fn require_callback(is_set: bool) -> Result<()> {
    if is_set { Ok(()) } else { refuse(CL_INVALID_OPERATION, "the plan has no such callback: set it first") }
}

/// Promises that the load or the store callback touches its array only at its offset, in an element of `bytes`,
/// and that a store always writes that element. With 0 it touches no array. This lets morphofftExecute stream the
/// batch. Otherwise the whole array goes to the device at once, and all of an output comes back.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftSetCallbackElement(
    plan: clfftPlanHandle,
    callback: morphofftCallback,
    bytes: usize,
) -> clfftStatus {
    set("morphofftSetCallbackElement", plan, |settings| {
        let side = settings.side_mut(choice("load or store callback", callback, &[End::Input, End::Output])?);
        require_callback(side.callback.is_some()).map(|()| side.callback_element = Some(bytes as u64))
    })
}

/// Gives a callback host memory as its data, which the caller keeps alive. Each morphofftExecute copies it to the
/// device, and back if the callback writes it. The plan cannot be enqueued until `data` is set to NULL again.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftSetHostCallbackData(
    plan: clfftPlanHandle,
    callback: morphofftCallback,
    access: morphofftAccess,
    data: *mut c_void,
    bytes: usize,
) -> clfftStatus {
    set("morphofftSetHostCallbackData", plan, |settings| {
        let (index, is_written) =
            (choice("callback", callback, &[0, 1, 2])?, choice("access", access, &[false, true])?);
        let callbacks =
            [settings.input.callback.as_ref(), settings.output.callback.as_ref(), settings.operation.callback()];
        require_callback(callbacks[index].is_some())?;
        if !data.is_null() && !(1..=isize::MAX as usize).contains(&bytes) {
            return refuse(CL_INVALID_ARG_VALUE, format!("{bytes} is no size of a callback's data"));
        }
        settings.host_data[index] =
            (!data.is_null()).then_some(HostData { first: Opaque::new(data), bytes, is_written });
        Ok(())
    })
}

/// Allocates pinned host memory, which the plans of `context` transfer without staging wherever their data has
/// no gaps. NULL stands for the library's own context. The memory lasts until morphofftFreeHost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftAllocateHost(
    context: cl_context,
    bytes: usize,
    memory: *mut *mut c_void,
) -> clfftStatus {
    export("morphofftAllocateHost", || unsafe {
        required(memory)?;
        let context = SharedContext::of_or_own(context)?;
        let pinned = Pinned::new(&context.host_engine(&session::config().files)?.1, bytes)?;
        let first = pinned.as_ptr();
        ALLOCATIONS.lock().insert(first.addr(), (pinned, context));
        write(memory, first.cast())
    })
}

/// Frees what morphofftAllocateHost gave, or nothing if `memory` is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftFreeHost(memory: *mut c_void) -> clfftStatus {
    export("morphofftFreeHost", || {
        let allocation = ALLOCATIONS.lock().remove(&memory.addr());
        match allocation.is_some() || memory.is_null() {
            true => Ok(()),
            false => refuse(CL_INVALID_HOST_PTR, "the memory is not from morphofftAllocateHost, or is already free"),
        }
    })
}
