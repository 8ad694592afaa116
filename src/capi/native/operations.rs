//! The exports that make a plan a cosine transform, a sine transform or a convolution.

use super::arguments::{choice, list, read_lengths, set};
use super::types::*;
use crate::capi::cl_calls::{borrow_queue, require_context};
use crate::capi::clfft::editing::{change, read_callback};
use crate::capi::clfft::filter::StoredFilter;
use crate::capi::clfft::plan::PLANS;
use crate::capi::clfft::settings::Settings;
use crate::capi::clfft::status::export;
use crate::capi::clfft::*;
use crate::capi::failure::{Result, refuse};
use crate::capi::opencl::Opaque;
use crate::capi::pointers::{array, required};
use crate::device::opencl::{BufferInfo, Context};
use crate::{Extent, Operation, Pointwise, Trigonometric, memory};
use opencl3::error_codes::{CL_INVALID_ARG_VALUE, CL_INVALID_MEM_OBJECT, CL_INVALID_OPERATION};
use opencl3::types::{cl_command_queue, cl_context, cl_mem};
use std::ffi::{c_char, c_void};

fn step_of(step: morphofftStep) -> Result<Pointwise> {
    choice("step", step, &[Pointwise::Product, Pointwise::Correlation, Pointwise::Square])
}

fn operate(settings: &mut Settings, operation: Operation, layout: clfftLayout) -> Result<()> {
    if ![CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_PLANAR, CLFFT_REAL].contains(&layout) {
        return refuse(CL_INVALID_ARG_VALUE, format!("{layout} is neither a complex nor the real layout"));
    }
    (settings.input.layout, settings.output.layout) = (layout, layout);
    (settings.operation, settings.linear_taps, settings.pointwise_data) = (operation, None, Opaque::NULL);
    settings.host_data[2] = None;
    Ok(())
}

/// Makes both sides real, and the forward direction a cosine or sine transform with a kind for each axis.
/// The backward direction runs the inverse kinds, and its default scale makes a round trip the identity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftSetTrigonometric(
    plan: clfftPlanHandle,
    count: usize,
    kinds: *const morphofftKind,
) -> clfftStatus {
    use Trigonometric::*;
    set("morphofftSetTrigonometric", plan, |settings| {
        let kinds = unsafe { list(kinds, count) }?;
        if count != settings.lengths.len() {
            return refuse(CL_INVALID_ARG_VALUE, "there must be a kind for each axis");
        }
        let kinds = kinds.iter().map(|&kind| choice("kind", kind, &[Dct1, Dct2, Dct3, Dct4, Dst1, Dst2, Dst3, Dst4]));
        operate(settings, Operation::Trigonometric(kinds.collect::<Result<_>>()?), CLFFT_REAL)
    })
}

/// Makes each run a forward transform, a step on each bin and a backward transform, whatever its direction.
/// Both sides get `layout`, which is real or complex. The result is multiplied by the scales of both
/// directions, and with their defaults it is the cyclic convolution.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftSetConvolution(
    plan: clfftPlanHandle,
    layout: clfftLayout,
    step: morphofftStep,
) -> clfftStatus {
    set("morphofftSetConvolution", plan, |settings| operate(settings, Operation::Convolution(step_of(step)?), layout))
}

/// As morphofftSetConvolution, where the step replaces each unscaled bin by the result of the OpenCL C function
///   float2 name(float2 value, uint bin, uint transform, __global void *data)
/// or the same with double2. `bin` and `transform` count without gaps, first axis fastest. Real data has
/// X / 2 + 1 bins along the first axis. The function may be called more than once for a bin.
/// Both strings are copied. `data` is NULL or a buffer that the caller keeps alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftSetConvolutionCallback(
    plan: clfftPlanHandle,
    layout: clfftLayout,
    name: *const c_char,
    source: *const c_char,
    data: cl_mem,
) -> clfftStatus {
    set("morphofftSetConvolutionCallback", plan, |settings| {
        let step = Pointwise::Callback(unsafe { read_callback(name, source) }?);
        operate(settings, Operation::Convolution(step), layout)?;
        settings.pointwise_data = Opaque::new(data);
        Ok(())
    })
}

/// As morphofftSetConvolution, for a linear convolution of signals with `rank` lengths. It chooses fast padded lengths,
/// and sets windows and strides so that the plan runs out of place between arrays with no gaps and no padding.
/// The batch keeps its size. A correlation's full result starts at lag 1 - m. A square ignores `tapLengths`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftSetLinearConvolution(
    plan: clfftPlanHandle,
    layout: clfftLayout,
    step: morphofftStep,
    extent: morphofftExtent,
    rank: usize,
    signalLengths: *const usize,
    tapLengths: *const usize,
) -> clfftStatus {
    set("morphofftSetLinearConvolution", plan, |settings| {
        let (step, extent) = (step_of(step)?, choice("extent", extent, &[Extent::Full, Extent::Same, Extent::Valid])?);
        let signal = unsafe { read_lengths(signalLengths, rank) }?;
        let taps = if step == Pointwise::Square { signal.clone() } else { unsafe { read_lengths(tapLengths, rank) }? };
        operate(settings, Operation::Convolution(step.clone()), layout)?;
        let problem = settings.unchecked().linear(step, &signal, &taps, extent)?;
        settings.set_axes(&problem.axes);
        settings.set_batch_axes(problem.loops[0], &problem.loops[1..]);
        (settings.input.windows, settings.output.windows) = (problem.input.windows, problem.output.windows);
        (settings.location, settings.transposed) = (CLFFT_OUTOFPLACE, CLFFT_NOTRANSPOSE);
        settings.linear_taps = Some(taps);
        Ok(())
    })
}

/// The taps' lengths, or none for a spectrum.
unsafe fn taps_of(settings: &Settings, form: morphofftFilterForm, lengths: *const usize) -> Result<Option<Vec<u64>>> {
    if choice("form of filter", form, &[false, true])? {
        return Ok(None);
    }
    let most = settings.linear_taps.clone().unwrap_or_else(|| settings.lengths.iter().map(|&len| len as u64).collect());
    let taps = if lengths.is_null() { most.clone() } else { unsafe { read_lengths(lengths, settings.lengths.len()) }? };
    if taps.iter().zip(&most).any(|(taps, most)| taps > most) {
        return refuse(CL_INVALID_ARG_VALUE, format!("the filter has {taps:?} taps, and the plan room for {most:?}"));
    }
    Ok(Some(taps))
}

/// `read` may wait for a queue, so it runs while no table is locked.
unsafe fn set_filter(
    plan: clfftPlanHandle,
    form: morphofftFilterForm,
    lengths: *const usize,
    read: impl FnOnce(cl_context, u64) -> Result<Vec<u8>>,
) -> Result<()> {
    let current = PLANS.get(plan)?;
    if !current.settings.operation.needs_filter() {
        return refuse(CL_INVALID_OPERATION, "only a product or a correlation has a filter: make the plan one first");
    }
    let taps = unsafe { taps_of(&current.settings, form, lengths) }?;
    let context = current.context.opencl.get();
    let filter = StoredFilter::new(&current.settings.unchecked(), taps, |bytes| read(context, bytes))?;
    change(plan, |settings| {
        settings.filter = Some(filter);
        Ok(())
    })
}

fn require_size(given: u64, needed: u64) -> Result<usize> {
    match given < needed {
        true => refuse(CL_INVALID_MEM_OBJECT, format!("the filter has {given} bytes and needs {needed}")),
        false => Ok(needed as usize),
    }
}

/// Gives a product or a correlation its filter, after its precision. The call waits for `queue` and copies the
/// values, which are prepared once for each device. Taps have `tapLengths`, or if that is NULL those of the linear
/// convolution, or else the plan's lengths. A spectrum ignores `tapLengths`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftSetFilter(
    plan: clfftPlanHandle,
    form: morphofftFilterForm,
    tapLengths: *const usize,
    queue: cl_command_queue,
    values: cl_mem,
) -> clfftStatus {
    let read = |context, bytes| unsafe {
        let queue = borrow_queue(queue)?;
        require_context(queue, context)?;
        let info = (!values.is_null()).then(|| BufferInfo::of(values)).transpose()?;
        let Some(info) = info.filter(|info| info.context == context) else {
            return refuse(CL_INVALID_MEM_OBJECT, "the filter's buffer is missing, or belongs to another context");
        };
        Ok(queue.opencl.snapshot(&Context::retain(context)?, values, require_size(info.bytes, bytes)?)?)
    };
    export("morphofftSetFilter", || unsafe { set_filter(plan, form, tapLengths, read) })
}

/// As morphofftSetFilter, from `bytes` of host memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morphofftSetHostFilter(
    plan: clfftPlanHandle,
    form: morphofftFilterForm,
    tapLengths: *const usize,
    values: *const c_void,
    bytes: usize,
) -> clfftStatus {
    let read = |_, needed| {
        let first = required(values.cast::<u8>())?.as_ptr();
        Ok(memory::copy_of(unsafe { array(first, require_size(bytes as u64, needed)?) })?)
    };
    export("morphofftSetHostFilter", || unsafe { set_filter(plan, form, tapLengths, read) })
}
