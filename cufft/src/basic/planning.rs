//! The exports that create, make and destroy plans.

use crate::kind::Kind;
use crate::plan;
use crate::shape::Shape;
use crate::status::export;
use crate::types::*;
use morphofft::capi::pointers::required;
use std::ffi::{c_int, c_longlong};

/// Gives a handle that has no plan yet. It needs no device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftCreate(plan: *mut cufftHandle) -> cufftResult {
    export("cufftCreate", || {
        unsafe { required(plan)?.write(plan::create()?) };
        Ok(())
    })
}

/// Frees a plan. Transforms that are already queued still complete.
#[unsafe(no_mangle)]
pub extern "C" fn cufftDestroy(plan: cufftHandle) -> cufftResult {
    export("cufftDestroy", || if plan == CUFFT_PLAN_NULL { Ok(()) } else { plan::destroy(plan) })
}

/// The MakePlan functions compile a plan for the current CUDA context, or for the queue that it is bound to,
/// and give the bytes of its work area. Lengths have the slowest axis first, and a real transform halves the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftMakePlan1d(
    plan: cufftHandle,
    nx: c_int,
    kind: cufftType,
    batch: c_int,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftMakePlan1d", || unsafe { plan::make(plan, Shape::packed(&[nx], kind, batch), workSize) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftMakePlan2d(
    plan: cufftHandle,
    nx: c_int,
    ny: c_int,
    kind: cufftType,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftMakePlan2d", || unsafe { plan::make(plan, Shape::packed(&[nx, ny], kind, 1), workSize) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftMakePlan3d(
    plan: cufftHandle,
    nx: c_int,
    ny: c_int,
    nz: c_int,
    kind: cufftType,
    workSize: *mut usize,
) -> cufftResult {
    export("cufftMakePlan3d", || unsafe { plan::make(plan, Shape::packed(&[nx, ny, nz], kind, 1), workSize) })
}

/// Element [x][y][z] of transform b is at b * dist + ((x * embed[1] + y) * embed[2] + z) * stride.
/// If the embeds are NULL, both sides are packed, and in place each row of reals has the room of its spectrum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftMakePlanMany(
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
    export("cufftMakePlanMany", || unsafe {
        let shape = Shape::many(rank, n, (inembed, istride, idist), (onembed, ostride, odist), Kind::of(kind), batch);
        plan::make(plan, shape, workSize)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftMakePlanMany64(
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
    export("cufftMakePlanMany64", || unsafe {
        let shape = Shape::many(rank, n, (inembed, istride, idist), (onembed, ostride, odist), Kind::of(kind), batch);
        plan::make(plan, shape, workSize)
    })
}

/// Each Plan function is cufftCreate followed by the MakePlan function of the same name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftPlan1d(plan: *mut cufftHandle, nx: c_int, kind: cufftType, batch: c_int) -> cufftResult {
    export("cufftPlan1d", || unsafe { plan::create_made(plan, Shape::packed(&[nx], kind, batch)) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftPlan2d(plan: *mut cufftHandle, nx: c_int, ny: c_int, kind: cufftType) -> cufftResult {
    export("cufftPlan2d", || unsafe { plan::create_made(plan, Shape::packed(&[nx, ny], kind, 1)) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftPlan3d(
    plan: *mut cufftHandle,
    nx: c_int,
    ny: c_int,
    nz: c_int,
    kind: cufftType,
) -> cufftResult {
    export("cufftPlan3d", || unsafe { plan::create_made(plan, Shape::packed(&[nx, ny, nz], kind, 1)) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cufftPlanMany(
    plan: *mut cufftHandle,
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
) -> cufftResult {
    export("cufftPlanMany", || unsafe {
        let shape = Shape::many(rank, n, (inembed, istride, idist), (onembed, ostride, odist), Kind::of(kind), batch);
        plan::create_made(plan, shape)
    })
}
