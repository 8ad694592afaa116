//! The clFFT.h of Apple's OpenCL_FFT, which has only its name in common with clFFT's.

mod plan;
mod status;
mod types;

pub use types::*;

use super::cl_calls::{borrow_queue, wait_list};
use crate::capi::failure::Result;
use crate::engine::Block;
use crate::{Call, Direction, Layout};
use libc::FILE;
use opencl3::types::{cl_command_queue, cl_context, cl_event, cl_int, cl_mem};
use plan::{PLANS, Plan};
use status::{export, invalid};
use std::ptr::null_mut;
use std::sync::Arc;

/// Makes a plan, or returns NULL. Any lengths will do, but those beyond `dimension` must be 1.
/// The status goes to `error` unless that is NULL. Kernels are compiled when a batch size first runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clFFT_CreatePlan(
    context: cl_context,
    lengths: clFFT_Dim3,
    dimension: clFFT_Dimension,
    format: clFFT_DataFormat,
    error: *mut cl_int,
) -> clFFT_Plan {
    let mut handle = 0;
    let status = export("clFFT_CreatePlan", || {
        let plan = unsafe { Plan::new(context, lengths_of(lengths, dimension)?, layout_of(format)?) }?;
        handle = PLANS.insert(|handle| plan.with_handle(handle));
        Ok(())
    });
    if !error.is_null() {
        unsafe { error.write(status) };
    }
    std::ptr::without_provenance_mut(handle)
}

/// Frees a plan, which may be NULL. Whatever it has queued still runs.
#[unsafe(no_mangle)]
pub extern "C" fn clFFT_DestroyPlan(plan: clFFT_Plan) {
    if !plan.is_null() {
        export("clFFT_DestroyPlan", || PLANS.remove(plan.addr()).map(drop));
    }
}

/// Queues `batch` packed transforms after `waitEvents`, once the sizes of the buffers are checked.
/// `input` may be `output`. `event` is NULL or receives an event, for the caller to release.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clFFT_ExecuteInterleaved(
    queue: cl_command_queue,
    plan: clFFT_Plan,
    batch: cl_int,
    direction: clFFT_Direction,
    input: cl_mem,
    output: cl_mem,
    waitCount: cl_int,
    waitEvents: *mut cl_event,
    event: *mut cl_event,
) -> cl_int {
    export("clFFT_ExecuteInterleaved", || unsafe {
        let call = call(queue, direction, [input, null_mut()], [output, null_mut()])?;
        execute(
            plan,
            Layout::Interleaved,
            batch,
            Call { wait: wait_list(waitEvents, waitCount.into())?, ..call },
            event,
        )
    })
}

/// As clFFT_ExecuteInterleaved, for a plan with the split format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clFFT_ExecutePlannar(
    queue: cl_command_queue,
    plan: clFFT_Plan,
    batch: cl_int,
    direction: clFFT_Direction,
    inputReal: cl_mem,
    inputImaginary: cl_mem,
    outputReal: cl_mem,
    outputImaginary: cl_mem,
    waitCount: cl_int,
    waitEvents: *mut cl_event,
    event: *mut cl_event,
) -> cl_int {
    export("clFFT_ExecutePlannar", || unsafe {
        let call = call(queue, direction, [inputReal, inputImaginary], [outputReal, outputImaginary])?;
        execute(plan, Layout::Planar, batch, Call { wait: wait_list(waitEvents, waitCount.into())?, ..call }, event)
    })
}

/// Queues the twiddles between the passes of a transform of `rows * columns` points that the caller has split.
/// `data` starts with row `firstRow`, and `rowCount` rows are multiplied in place by
/// exp(2 pi i direction row column / (rows columns)). The plan's lengths play no part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clFFT_1DTwistInterleaved(
    plan: clFFT_Plan,
    queue: cl_command_queue,
    data: cl_mem,
    rows: usize,
    columns: usize,
    firstRow: usize,
    rowCount: usize,
    direction: clFFT_Direction,
) -> cl_int {
    export("clFFT_1DTwistInterleaved", || unsafe {
        let call = call(queue, direction, [data, null_mut()], [null_mut(); 2])?;
        twist(plan, Layout::Interleaved, [rows, columns, firstRow, rowCount], &call)
    })
}

/// As clFFT_1DTwistInterleaved, for a plan with the split format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clFFT_1DTwistPlannar(
    plan: clFFT_Plan,
    queue: cl_command_queue,
    real: cl_mem,
    imaginary: cl_mem,
    rows: usize,
    columns: usize,
    firstRow: usize,
    rowCount: usize,
    direction: clFFT_Direction,
) -> cl_int {
    export("clFFT_1DTwistPlannar", || unsafe {
        let call = call(queue, direction, [real, imaginary], [null_mut(); 2])?;
        twist(plan, Layout::Planar, [rows, columns, firstRow, rowCount], &call)
    })
}

/// Writes the passes and the OpenCL C of the batch sizes that the plan has run lately, or else of
/// a single transform. A `file` of NULL means the standard output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clFFT_DumpPlan(plan: clFFT_Plan, file: *mut FILE) {
    export("clFFT_DumpPlan", || {
        let text = PLANS.get(plan.addr())?.describe()? + "\0";
        // C's own buffer keeps the text in order with what the program prints.
        let written = match file.is_null() {
            true => unsafe { libc::printf(c"%s".as_ptr(), text.as_ptr()) },
            false => unsafe { libc::fputs(text.as_ptr().cast(), file) },
        };
        if written < 0 { invalid("the file cannot be written") } else { Ok(()) }
    });
}

fn lengths_of(clFFT_Dim3 { x, y, z }: clFFT_Dim3, dimension: clFFT_Dimension) -> Result<Vec<u64>> {
    match (dimension, [x, y, z].map(u64::from)) {
        (clFFT_1D, [x, 1, 1]) => Ok(vec![x]),
        (clFFT_2D, [x, y, 1]) => Ok(vec![x, y]),
        (clFFT_3D, all) => Ok(all.into()),
        (clFFT_1D | clFFT_2D, _) => invalid("the lengths beyond the plan's dimension must be 1"),
        _ => invalid(format!("{dimension} is no dimension")),
    }
}

fn layout_of(format: clFFT_DataFormat) -> Result<Layout> {
    match format {
        clFFT_SplitComplexFormat => Ok(Layout::Planar),
        clFFT_InterleavedComplexFormat => Ok(Layout::Interleaved),
        _ => invalid(format!("{format} is no data format")),
    }
}

fn call(
    queue: cl_command_queue,
    sign: clFFT_Direction,
    input: [cl_mem; 2],
    output: [cl_mem; 2],
) -> Result<Call<'static>> {
    let direction = match sign {
        clFFT_Forward => Direction::Forward,
        clFFT_Inverse => Direction::Backward,
        _ => return invalid(format!("{sign} is no direction")),
    };
    Ok(Call { queue, direction, input, output, ..Call::default() })
}

fn plan_with(layout: Layout, plan: clFFT_Plan) -> Result<Arc<Plan>> {
    let plan = PLANS.get(plan.addr())?;
    if plan.layout == layout { Ok(plan) } else { invalid("the plan has the other data format") }
}

unsafe fn execute(plan: clFFT_Plan, layout: Layout, batch: cl_int, call: Call, event_out: *mut cl_event) -> Result<()> {
    let plan = plan_with(layout, plan)?;
    let Ok(batch @ 1..) = u64::try_from(batch) else { return invalid(format!("{batch} is no batch size")) };
    let transform = plan.transform(unsafe { borrow_queue(call.queue) }?, batch, call.input == call.output)?;
    let event = unsafe { transform.enqueue(&Call { want_event: !event_out.is_null(), ..call }) }?;
    if !event_out.is_null() {
        unsafe { event_out.write(event) };
    }
    Ok(())
}

unsafe fn twist(plan: clFFT_Plan, layout: Layout, sizes: [usize; 4], call: &Call) -> Result<()> {
    let [matrix_rows, columns, first_row, rows] = sizes.map(|size| size as u64);
    let twist = plan_with(layout, plan)?.twist(unsafe { borrow_queue(call.queue) }?)?;
    Ok(unsafe { twist.enqueue(&Block { layout, matrix_rows, columns, first_row, rows }, call) }?)
}
