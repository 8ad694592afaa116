//! The C types. Enums arrive as integers, since C may pass any value.

use std::ffi::{c_int, c_void};

pub type cufftHandle = c_int;
pub type cufftResult = c_int;
pub type cufftType = c_int;
pub type cufftProperty = c_int;
pub type cufftXtCallbackType = c_int;
pub type cufftXtCopyType = c_int;
pub type cufftXtQueryType = c_int;
pub type cufftXtSubFormat = c_int;
pub type cufftXtWorkAreaPolicy = c_int;
pub type cudaDataType = c_int;
pub type libraryPropertyType = c_int;

pub type cufftReal = f32;
pub type cufftDoubleReal = f64;
pub type cufftComplex = [f32; 2];
pub type cufftDoubleComplex = [f64; 2];

pub type cudaStream_t = *mut c_void;
pub type cudaLibXtDesc = c_void;
pub type cl_command_queue = *mut c_void;

pub const CUFFT_R2C: cufftType = 0x2a;
pub const CUFFT_C2R: cufftType = 0x2c;
pub const CUFFT_C2C: cufftType = 0x29;
pub const CUFFT_D2Z: cufftType = 0x6a;
pub const CUFFT_Z2D: cufftType = 0x6c;
pub const CUFFT_Z2Z: cufftType = 0x69;

pub const CUFFT_FORWARD: c_int = -1;
pub const CUFFT_INVERSE: c_int = 1;

pub const CUFFT_WORKAREA_MINIMAL: cufftXtWorkAreaPolicy = 0;
pub const CUFFT_WORKAREA_USER: cufftXtWorkAreaPolicy = 1;
pub const CUFFT_WORKAREA_PERFORMANCE: cufftXtWorkAreaPolicy = 2;

pub const PATIENT_JIT: cufftProperty = 1;
pub const MAX_NUM_HOST_THREADS: cufftProperty = 2;

pub const CUFFT_PLAN_NULL: cufftHandle = -1;
pub const MORPHOFFT_CUFFT_LATER_PLANS: cufftHandle = -2;
