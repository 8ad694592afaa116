//! Plans by data type, on one device.

use crate::kind::Kind;
use crate::plan;
use crate::shape::Shape;
use crate::status::{INVALID_PLAN, export};
use crate::types::*;
use morphofft::capi::failure::refuse;
use morphofft::capi::pointers::required;
use std::ffi::{c_int, c_longlong, c_void};

/// As cufftMakePlanMany64, and also for half and bfloat16, which are computed in single precision.
/// The three types must have one precision, and in 16 bits each length must be a power of two.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftXtMakePlanMany(
    plan: cufftHandle,
    rank: c_int,
    n: *mut c_longlong,
    inembed: *mut c_longlong,
    istride: c_longlong,
    idist: c_longlong,
    inputType: cudaDataType,
    onembed: *mut c_longlong,
    ostride: c_longlong,
    odist: c_longlong,
    outputType: cudaDataType,
    batch: c_longlong,
    workSize: *mut usize,
    executionType: cudaDataType,
) -> cufftResult {
    export("cufftXtMakePlanMany", || unsafe {
        let kind = Kind::of_data_types(inputType, outputType, executionType);
        let shape = Shape::many(rank, n, (inembed, istride, idist), (onembed, ostride, odist), kind, batch);
        plan::make(plan, shape, workSize)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftXtGetSizeMany(
    plan: cufftHandle,
    rank: c_int,
    n: *mut c_longlong,
    inembed: *mut c_longlong,
    istride: c_longlong,
    idist: c_longlong,
    inputType: cudaDataType,
    onembed: *mut c_longlong,
    ostride: c_longlong,
    odist: c_longlong,
    outputType: cudaDataType,
    batch: c_longlong,
    workSize: *mut usize,
    executionType: cudaDataType,
) -> cufftResult {
    export("cufftXtGetSizeMany", || unsafe {
        let kind = Kind::of_data_types(inputType, outputType, executionType);
        let shape = Shape::many(rank, n, (inembed, istride, idist), (onembed, ostride, odist), kind, batch);
        plan::get_size(plan, shape, workSize)
    })
}

/// Runs a plan of any type. A real plan must be given its own direction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftXtExec(
    plan: cufftHandle,
    input: *mut c_void,
    output: *mut c_void,
    direction: c_int,
) -> cufftResult {
    export("cufftXtExec", || unsafe { plan::execute(plan, input, output, direction) })
}

/// As cufftSetWorkArea with the first area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftXtSetWorkArea(plan: cufftHandle, workAreas: *mut *mut c_void) -> cufftResult {
    export("cufftXtSetWorkArea", || {
        let area = unsafe { required(workAreas)?.read() };
        plan::change(plan, |plan| plan.set_work_area(area))
    })
}

/// After CUFFT_WORKAREA_MINIMAL a made plan has no work area, and an execution borrows what it needs.
/// As in cuFFT, the other two policies get CUFFT_INVALID_PLAN, and `workSize` is not used.
#[unsafe(no_mangle)]
#[expect(unused_variables, reason = "the name goes into the header")]
pub extern "C" fn cufftXtSetWorkAreaPolicy(
    plan: cufftHandle,
    policy: cufftXtWorkAreaPolicy,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftXtSetWorkAreaPolicy", || {
        plan::change(plan, |plan| {
            plan.work_bytes()?;
            match policy {
                CUFFT_WORKAREA_MINIMAL => plan.do_without_work_area(),
                CUFFT_WORKAREA_USER | CUFFT_WORKAREA_PERFORMANCE => {
                    return refuse(INVALID_PLAN, "only the minimal policy can be set");
                }
                _ => {}
            }
            Ok(())
        })
    })
}
