//! The exports that give the size of a work area.

use crate::kind::Kind;
use crate::plan::{self, Plan};
use crate::shape::Shape;
use crate::status::export;
use crate::types::*;
use std::ffi::{c_int, c_longlong};

/// Gives the bytes of work area that a made plan needs, which is often 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftGetSize(plan: cufftHandle, workSize: *mut usize) -> cufftResult {
    export("cufftGetSize", || unsafe { plan::report_size(workSize, || plan::read(plan, Plan::work_bytes)) })
}

/// These give the size that the MakePlan function of the same name would, and leave the handle as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftGetSize1d(
    plan: cufftHandle,
    nx: c_int,
    kind: cufftType,
    batch: c_int,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftGetSize1d", || unsafe { plan::get_size(plan, Shape::packed(&[nx], kind, batch), workSize) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftGetSize2d(
    plan: cufftHandle,
    nx: c_int,
    ny: c_int,
    kind: cufftType,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftGetSize2d", || unsafe { plan::get_size(plan, Shape::packed(&[nx, ny], kind, 1), workSize) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftGetSize3d(
    plan: cufftHandle,
    nx: c_int,
    ny: c_int,
    nz: c_int,
    kind: cufftType,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftGetSize3d", || unsafe { plan::get_size(plan, Shape::packed(&[nx, ny, nz], kind, 1), workSize) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftGetSizeMany(
    plan: cufftHandle,
    rank: c_int,
    n: *mut c_int,
    inembed: *mut c_int,
    istride: c_int,
    idist: c_int,
    onembed: *mut c_int,
    ostride: c_int,
    odist: c_int,
    kind: cufftType,
    batch: c_int,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftGetSizeMany", || unsafe {
        let shape = Shape::many(rank, n, (inembed, istride, idist), (onembed, ostride, odist), Kind::of(kind), batch);
        plan::get_size(plan, shape, workSize)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftGetSizeMany64(
    plan: cufftHandle,
    rank: c_int,
    n: *mut c_longlong,
    inembed: *mut c_longlong,
    istride: c_longlong,
    idist: c_longlong,
    onembed: *mut c_longlong,
    ostride: c_longlong,
    odist: c_longlong,
    kind: cufftType,
    batch: c_longlong,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftGetSizeMany64", || unsafe {
        let shape = Shape::many(rank, n, (inembed, istride, idist), (onembed, ostride, odist), Kind::of(kind), batch);
        plan::get_size(plan, shape, workSize)
    })
}

/// These give the size that a new handle would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftEstimate1d(
    nx: c_int,
    kind: cufftType,
    batch: c_int,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftEstimate1d", || unsafe { plan::estimate(Shape::packed(&[nx], kind, batch), workSize) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftEstimate2d(nx: c_int, ny: c_int, kind: cufftType, workSize: *mut usize) -> cufftResult {
    export("cufftEstimate2d", || unsafe { plan::estimate(Shape::packed(&[nx, ny], kind, 1), workSize) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftEstimate3d(
    nx: c_int,
    ny: c_int,
    nz: c_int,
    kind: cufftType,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftEstimate3d", || unsafe { plan::estimate(Shape::packed(&[nx, ny, nz], kind, 1), workSize) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftEstimateMany(
    rank: c_int,
    n: *mut c_int,
    inembed: *mut c_int,
    istride: c_int,
    idist: c_int,
    onembed: *mut c_int,
    ostride: c_int,
    odist: c_int,
    kind: cufftType,
    batch: c_int,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftEstimateMany", || unsafe {
        let shape = Shape::many(rank, n, (inembed, istride, idist), (onembed, ostride, odist), Kind::of(kind), batch);
        plan::estimate(shape, workSize)
    })
}
