//! The exports that say where a plan's data lies, and how it is stored and scaled.

use super::arguments::{choice, end_of, list, read_axes, set, write_axes, write_list};
use super::types::*;
use crate::capi::clfft::editing::{get, scaled_direction};
use crate::capi::clfft::settings::{Scale, points};
use crate::capi::clfft::status::INVALID_PLAN;
use crate::capi::clfft::{clfftDirection, clfftPlanHandle, clfftStatus};
use crate::capi::failure::refuse;
use crate::capi::pointers::{write, write_both};
use crate::{End, Format, Window};
use opencl3::error_codes::CL_INVALID_ARG_VALUE;

/// Sets up to 64 transformed axes. A real transform halves the first. A default scale follows the new lengths.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftSetAxes(
    plan: clfftPlanHandle,
    rank: usize,
    axes: *const morphofftAxis,
) -> clfftStatus {
    set("morphofftSetAxes", plan, |settings| {
        settings.set_axes(&unsafe { read_axes(axes, rank) }?);
        (settings.first_points, settings.linear_taps) = (points(&settings.lengths), None);
        Ok(())
    })
}

/// Sets `rank` to the number of axes. Unless `axes` is NULL it receives them, and `rank` must hold its room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftGetAxes(
    plan: clfftPlanHandle,
    rank: *mut usize,
    axes: *mut morphofftAxis,
) -> clfftStatus {
    get("morphofftGetAxes", plan, |settings| unsafe { write_axes(rank, axes, &settings.unchecked().axes) })
}

/// Sets one or more batch axes. clFFT's distances are the first one's, and its batch size is the
/// product of their lengths. clfftSetPlanBatchSize leaves only the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftSetBatchAxes(
    plan: clfftPlanHandle,
    count: usize,
    axes: *const morphofftAxis,
) -> clfftStatus {
    set("morphofftSetBatchAxes", plan, |settings| {
        unsafe { read_axes(axes, count) }.map(|axes| settings.set_batch_axes(axes[0], &axes[1..]))
    })
}

/// As morphofftGetAxes, for the batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftGetBatchAxes(
    plan: clfftPlanHandle,
    count: *mut usize,
    axes: *mut morphofftAxis,
) -> clfftStatus {
    get("morphofftGetBatchAxes", plan, |settings| unsafe { write_axes(count, axes, &settings.batch_axes()) })
}

/// Sets all strides and distances to those of arrays with no gaps, for the lengths, batch, layouts, windows
/// and result location that the plan has now. In place, real rows are padded to the size of their half spectrum.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftSetDenseStrides(plan: clfftPlanHandle) -> clfftStatus {
    set("morphofftSetDenseStrides", plan, |settings| {
        let mut problem = settings.unchecked();
        if [&problem.input, &problem.output].iter().any(|side| ![0, problem.axes.len()].contains(&side.windows.len())) {
            return refuse(INVALID_PLAN, "there must be a window for each axis or for none");
        }
        problem.pack();
        settings.set_axes(&problem.axes);
        settings.set_batch_axes(problem.loops[0], &problem.loops[1..]);
        Ok(())
    })
}

/// Sets how many elements of each side's buffers lie before the first one used. A callback's offset includes them.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftSetOffsets(plan: clfftPlanHandle, input: usize, output: usize) -> clfftStatus {
    set("morphofftSetOffsets", plan, |settings| {
        (settings.input.offset, settings.output.offset) = (input as u64, output as u64);
        Ok(())
    })
}

/// Stores a side in 16 bits, which needs single precision and no callback on that side. Arithmetic stays single.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftSetFormats(
    plan: clfftPlanHandle,
    input: morphofftFormat,
    output: morphofftFormat,
) -> clfftStatus {
    set("morphofftSetFormats", plan, |settings| {
        let format = |value| choice("format", value, &[Format::Native, Format::Half, Format::BFloat16]);
        (settings.input.format, settings.output.format) = (format(input)?, format(output)?);
        Ok(())
    })
}

/// Makes a side hold only a window of each axis, or all of it again if `count` is 0. Outside its windows
/// the input is zero and the output is dropped, and neither is touched. Strides stay as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftSetWindows(
    plan: clfftPlanHandle,
    side: morphofftSide,
    count: usize,
    windows: *const morphofftWindow,
) -> clfftStatus {
    set("morphofftSetWindows", plan, |settings| {
        let windows = unsafe { list(windows, count) }?;
        if ![0, settings.lengths.len()].contains(&count) || windows.iter().any(|window| window.length == 0) {
            return refuse(CL_INVALID_ARG_VALUE, "there must be a window for each axis or for none, and none empty");
        }
        let convert = |window: &morphofftWindow| Window { start: window.start as u64, len: window.length as u64 };
        settings.side_mut(end_of(side)?).windows = windows.iter().map(convert).collect();
        Ok(())
    })
}

/// As morphofftGetAxes, for the points that a side holds of each axis. That may be all of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftGetWindows(
    plan: clfftPlanHandle,
    side: morphofftSide,
    count: *mut usize,
    windows: *mut morphofftWindow,
) -> clfftStatus {
    get("morphofftGetWindows", plan, |settings| {
        let (problem, end) = (settings.unchecked(), end_of(side)?);
        let held = (0..problem.axes.len()).map(|axis| problem.window(end, axis));
        let held = held.map(|window| morphofftWindow { start: window.start as usize, length: window.len as usize });
        unsafe { write_list(count, windows, &held.collect::<Vec<_>>()) }
    })
}

/// Checks the settings, and gives the bytes that each buffer of each side needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftGetBytes(
    plan: clfftPlanHandle,
    input: *mut usize,
    output: *mut usize,
) -> clfftStatus {
    get("morphofftGetBytes", plan, |settings| {
        let problem = settings.problem()?;
        let [read, written] = [End::Input, End::Output].map(|end| problem.bytes(end) as usize);
        let bytes = if problem.in_place { (read.max(written), read.max(written)) } else { (read, written) };
        unsafe { write_both((input, output), bytes) }
    })
}

/// As clfftSetPlanScale, with all the digits of a double.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftSetScale(plan: clfftPlanHandle, direction: clfftDirection, scale: f64) -> clfftStatus {
    set("morphofftSetScale", plan, |settings| match scale.is_finite() {
        true => scaled_direction(direction).map(|direction| settings.set_scale(direction, Scale::Exact(scale))),
        false => refuse(CL_INVALID_ARG_VALUE, format!("{scale} is no scale")),
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftGetScale(
    plan: clfftPlanHandle,
    direction: clfftDirection,
    scale: *mut f64,
) -> clfftStatus {
    get("morphofftGetScale", plan, |settings| unsafe { write(scale, settings.scale(scaled_direction(direction)?)) })
}
