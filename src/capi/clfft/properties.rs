//! The exports that read and change a plan's settings.

use super::axes;
use super::editing::{checked, get, read_callback, scaled_direction, set};
use super::plan::PLANS;
use super::settings::{Scale, Settings};
use super::status::{NOTIMPLEMENTED, export};
use super::types::*;
use crate::Callback;
use crate::capi::failure::refuse;
use crate::capi::opencl::{Opaque, devices_of, local_memory_bytes};
use crate::capi::pointers::{write, write_both};
use opencl3::types::{cl_context, cl_float, cl_mem, cl_uint, cl_ulong};
use std::ffi::{c_char, c_int};

/// Gives the plan's context, without retaining it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetPlanContext(plan: clfftPlanHandle, context: *mut cl_context) -> clfftStatus {
    export("clfftGetPlanContext", || unsafe { write(context, PLANS.get(plan)?.context.opencl.get()) })
}

/// Gives the least local memory of the context's devices, but no more than 32768 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftLocalMemSize(plan: clfftPlanHandle, bytes: *mut cl_ulong) -> clfftStatus {
    export("clfftLocalMemSize", || {
        let mut least = 32768;
        for device in devices_of(&PLANS.get(plan)?.context.opencl)? {
            least = local_memory_bytes(device)?.min(least);
        }
        unsafe { write(bytes, least) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetPlanPrecision(plan: clfftPlanHandle, precision: *mut clfftPrecision) -> clfftStatus {
    get("clfftGetPlanPrecision", plan, |settings| unsafe { write(precision, settings.precision) })
}

/// Like every setter, this leaves the plan unbaked, or unchanged if it fails.
#[unsafe(no_mangle)]
pub extern "C" fn clfftSetPlanPrecision(plan: clfftPlanHandle, precision: clfftPrecision) -> clfftStatus {
    set("clfftSetPlanPrecision", plan, |settings| {
        checked("precision", precision, 0..=CLFFT_DOUBLE_FAST).map(|precision| settings.precision = precision)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetPlanScale(
    plan: clfftPlanHandle,
    direction: clfftDirection,
    scale: *mut cl_float,
) -> clfftStatus {
    get("clfftGetPlanScale", plan, |settings| unsafe {
        write(scale, settings.scale(scaled_direction(direction)?) as f32)
    })
}

/// Sets the factor on one direction's results. In double precision, the float nearest
/// to 1/N or to 1/sqrt(N) stands for that exact value.
#[unsafe(no_mangle)]
pub extern "C" fn clfftSetPlanScale(plan: clfftPlanHandle, direction: clfftDirection, scale: cl_float) -> clfftStatus {
    set("clfftSetPlanScale", plan, |settings| {
        scaled_direction(direction).map(|direction| settings.set_scale(direction, Scale::Float(scale)))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetPlanBatchSize(plan: clfftPlanHandle, batch: *mut usize) -> clfftStatus {
    get("clfftGetPlanBatchSize", plan, |settings| unsafe {
        write(
            batch,
            settings.outer_batch.iter().fold(settings.batch, |all, axis| all.saturating_mul(axis.len as usize)),
        )
    })
}

/// Sets the number of transforms in one run. A batch of 0 runs as 1.
#[unsafe(no_mangle)]
pub extern "C" fn clfftSetPlanBatchSize(plan: clfftPlanHandle, batch: usize) -> clfftStatus {
    set("clfftSetPlanBatchSize", plan, |settings| {
        settings.batch = batch;
        settings.outer_batch.clear();
        Ok(())
    })
}

/// Gives the number of axes twice. Baking a complex plan removes its axes of length 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetPlanDim(
    plan: clfftPlanHandle,
    dim: *mut clfftDim,
    count: *mut cl_uint,
) -> clfftStatus {
    get("clfftGetPlanDim", plan, |Settings { lengths, .. }| unsafe {
        write_both((dim, count), (lengths.len() as clfftDim, lengths.len() as cl_uint))
    })
}

/// Cuts the lengths and strides to `dim` axes, or extends them with zeros that must then be set.
#[unsafe(no_mangle)]
pub extern "C" fn clfftSetPlanDim(plan: clfftPlanHandle, dim: clfftDim) -> clfftStatus {
    set("clfftSetPlanDim", plan, |settings| {
        let count = axes::count(dim)?;
        for list in [&mut settings.lengths, &mut settings.input.strides, &mut settings.output.strides] {
            list.resize(count, 0);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetPlanLength(plan: clfftPlanHandle, dim: clfftDim, lengths: *mut usize) -> clfftStatus {
    get("clfftGetPlanLength", plan, |settings| unsafe { axes::write(dim, lengths, &settings.lengths) })
}

/// Sets the number of axes and their lengths. Strides, distances and scales stay as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftSetPlanLength(
    plan: clfftPlanHandle,
    dim: clfftDim,
    lengths: *const usize,
) -> clfftStatus {
    set("clfftSetPlanLength", plan, |settings| {
        unsafe { axes::read_lengths(dim, lengths) }.map(|lengths| settings.lengths = lengths)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetPlanInStride(
    plan: clfftPlanHandle,
    dim: clfftDim,
    strides: *mut usize,
) -> clfftStatus {
    get("clfftGetPlanInStride", plan, |settings| unsafe { axes::write(dim, strides, &settings.input.strides) })
}

/// Sets the step along each axis of the input. Strides and distances count the elements of
/// their own side: reals for CLFFT_REAL, complex values otherwise. Input may overlap itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftSetPlanInStride(
    plan: clfftPlanHandle,
    dim: clfftDim,
    strides: *mut usize,
) -> clfftStatus {
    set("clfftSetPlanInStride", plan, |settings| {
        unsafe { axes::read(dim, strides) }.map(|strides| settings.input.strides = strides)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetPlanOutStride(
    plan: clfftPlanHandle,
    dim: clfftDim,
    strides: *mut usize,
) -> clfftStatus {
    get("clfftGetPlanOutStride", plan, |settings| unsafe { axes::write(dim, strides, &settings.output.strides) })
}

/// Sets the step along each axis of the output. Baking fails if two results would share an address.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftSetPlanOutStride(
    plan: clfftPlanHandle,
    dim: clfftDim,
    strides: *mut usize,
) -> clfftStatus {
    set("clfftSetPlanOutStride", plan, |settings| {
        unsafe { axes::read(dim, strides) }.map(|strides| settings.output.strides = strides)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetPlanDistance(
    plan: clfftPlanHandle,
    input: *mut usize,
    output: *mut usize,
) -> clfftStatus {
    get("clfftGetPlanDistance", plan, |settings| unsafe {
        write_both((input, output), (settings.input.distance, settings.output.distance))
    })
}

/// Sets the step from one transform of the batch to the next, on each side.
#[unsafe(no_mangle)]
pub extern "C" fn clfftSetPlanDistance(plan: clfftPlanHandle, input: usize, output: usize) -> clfftStatus {
    set("clfftSetPlanDistance", plan, |settings| {
        (settings.input.distance, settings.output.distance) = (input, output);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetLayout(
    plan: clfftPlanHandle,
    input: *mut clfftLayout,
    output: *mut clfftLayout,
) -> clfftStatus {
    get("clfftGetLayout", plan, |settings| unsafe {
        write_both((input, output), (settings.input.layout, settings.output.layout))
    })
}

/// Sets two complex layouts, or a real and a Hermitian one in either order.
/// Strides and distances stay as they are.
#[unsafe(no_mangle)]
pub extern "C" fn clfftSetLayout(plan: clfftPlanHandle, input: clfftLayout, output: clfftLayout) -> clfftStatus {
    set("clfftSetLayout", plan, |settings| {
        let pair = (checked("layout", input, 0..=CLFFT_REAL)?, checked("layout", output, 0..=CLFFT_REAL)?);
        (settings.input.layout, settings.output.layout) = match pair {
            (CLFFT_COMPLEX_INTERLEAVED | CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_INTERLEAVED | CLFFT_COMPLEX_PLANAR)
            | (CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED | CLFFT_HERMITIAN_PLANAR)
            | (CLFFT_HERMITIAN_INTERLEAVED | CLFFT_HERMITIAN_PLANAR, CLFFT_REAL) => pair,
            (CLFFT_REAL, CLFFT_REAL) if !settings.operation.is_fourier() => pair,
            _ => return refuse(NOTIMPLEMENTED, "layouts must be both complex, or one real and one Hermitian"),
        };
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetResultLocation(
    plan: clfftPlanHandle,
    location: *mut clfftResultLocation,
) -> clfftStatus {
    get("clfftGetResultLocation", plan, |settings| unsafe { write(location, settings.location) })
}

/// In place, a complex plan needs the same layout, strides and distance on both sides.
/// Out of place, the input is never changed.
#[unsafe(no_mangle)]
pub extern "C" fn clfftSetResultLocation(plan: clfftPlanHandle, location: clfftResultLocation) -> clfftStatus {
    set("clfftSetResultLocation", plan, |settings| {
        checked("result location", location, 0..=CLFFT_OUTOFPLACE).map(|location| settings.location = location)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetPlanTransposeResult(
    plan: clfftPlanHandle,
    transposed: *mut clfftResultTransposed,
) -> clfftStatus {
    get("clfftGetPlanTransposeResult", plan, |settings| unsafe { write(transposed, settings.transposed) })
}

/// Makes y the fastest axis of a 2D plan's result, in both directions. With the output strides
/// of a dense array, element (x, y) lands at x * Y + y. With any others, {s, p}, it lands at x * p + y * s.
#[unsafe(no_mangle)]
pub extern "C" fn clfftSetPlanTransposeResult(plan: clfftPlanHandle, transposed: clfftResultTransposed) -> clfftStatus {
    set("clfftSetPlanTransposeResult", plan, |settings| {
        checked("transposition", transposed, 0..=CLFFT_TRANSPOSED).map(|transposed| settings.transposed = transposed)
    })
}

/// Replaces the load or the store of each element by the OpenCL C function `name`, defined in
/// `source`. Both strings are copied. If `localBytes` is positive, the function gets that much
/// local memory as a last argument. `userData` is NULL or points to one buffer, which the function
/// receives and the caller must keep alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftSetPlanCallback(
    plan: clfftPlanHandle,
    name: *const c_char,
    source: *const c_char,
    localBytes: c_int,
    kind: clfftCallbackType,
    userData: *mut cl_mem,
    userDataCount: c_int,
) -> clfftStatus {
    set("clfftSetPlanCallback", plan, |settings| {
        let side = match checked("callback type", kind, PRECALLBACK..=POSTCALLBACK)? {
            PRECALLBACK => &mut settings.input,
            _ => &mut settings.output,
        };
        let callback = unsafe { read_callback(name, source) }?;
        if checked("number of buffers", userDataCount, 0..=c_int::MAX)? > 1 {
            return refuse(NOTIMPLEMENTED, "a callback's signature has room for one user buffer");
        }
        let local_bytes = checked("size of local memory", localBytes, 0..=c_int::MAX)? as u64;
        side.callback = Some(Callback { local_bytes, ..callback });
        side.callback_data = unsafe { userData.as_ref() }.map_or(Opaque::NULL, |&buffer| Opaque::new(buffer));
        side.callback_element = None;
        settings.host_data[kind as usize] = None;
        Ok(())
    })
}
