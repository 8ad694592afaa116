//! Plans by data type, on one device.

use crate::kind::Kind;
use crate::plan;
use crate::shape::Shape;
use crate::status::{export, required};
use crate::types::*;
use std::ffi::{c_int, c_longlong, c_void};

/// As cufftMakePlanMany64, and also for half and bfloat16, which are computed in single precision.
/// The three types must have one precision.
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

/// Runs a plan of any type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftXtExec(
    plan: cufftHandle,
    input: *mut c_void,
    output: *mut c_void,
    direction: c_int,
) -> cufftResult {
    export("cufftXtExec", || unsafe { plan::execute(plan, None, input, output, direction) })
}

/// As cufftSetWorkArea with the first area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftXtSetWorkArea(plan: cufftHandle, workAreas: *mut *mut c_void) -> cufftResult {
    export("cufftXtSetWorkArea", || {
        plan::change(plan, |plan| plan.set_work_area(unsafe { required(workAreas)?.read() }))
    })
}
