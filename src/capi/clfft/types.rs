//! clFFT's types as C passes them. C may put any integer in an enum, so here they are integers.
//! Their C declarations are in `types.h`.

use opencl3::types::{cl_uint, cl_ulong};
use std::ffi::{c_int, c_void};

pub type clfftPlanHandle = usize;
pub type clfftStatus = c_int;
pub type clfftBakeNotify = Option<unsafe extern "system" fn(clfftPlanHandle, *mut c_void)>;

pub type clfftDim = c_int;

pub type clfftLayout = c_int;
pub const CLFFT_COMPLEX_INTERLEAVED: clfftLayout = 1;
pub const CLFFT_COMPLEX_PLANAR: clfftLayout = 2;
pub const CLFFT_HERMITIAN_INTERLEAVED: clfftLayout = 3;
pub const CLFFT_HERMITIAN_PLANAR: clfftLayout = 4;
pub const CLFFT_REAL: clfftLayout = 5;

pub type clfftPrecision = c_int;
pub const CLFFT_SINGLE: clfftPrecision = 1;
pub const CLFFT_DOUBLE: clfftPrecision = 2;
pub const CLFFT_DOUBLE_FAST: clfftPrecision = 4;

pub type clfftDirection = c_int;
pub const CLFFT_FORWARD: clfftDirection = -1;
pub const CLFFT_BACKWARD: clfftDirection = 1;

pub type clfftResultLocation = c_int;
pub const CLFFT_INPLACE: clfftResultLocation = 1;
pub const CLFFT_OUTOFPLACE: clfftResultLocation = 2;

pub type clfftResultTransposed = c_int;
pub const CLFFT_NOTRANSPOSE: clfftResultTransposed = 1;
pub const CLFFT_TRANSPOSED: clfftResultTransposed = 2;

pub type clfftCallbackType = c_int;
pub const PRECALLBACK: clfftCallbackType = 0;
pub const POSTCALLBACK: clfftCallbackType = 1;

pub const CLFFT_DUMP_PROGRAMS: cl_ulong = 1;

#[repr(C)]
pub struct clfftSetupData {
    pub major: cl_uint,
    pub minor: cl_uint,
    pub patch: cl_uint,
    pub debugFlags: cl_ulong,
}
