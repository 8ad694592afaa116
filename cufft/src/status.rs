//! Failures as cuFFT's result codes.

use crate::types::cufftResult;
use morphofft::Error;
use morphofft::capi::guard::{Panic, guard};
use morphofft::capi::handles::UnknownHandle;
use std::ptr::NonNull;

const SUCCESS: cufftResult = 0;
pub const INVALID_PLAN: cufftResult = 1;
pub const ALLOC_FAILED: cufftResult = 2;
pub const INVALID_TYPE: cufftResult = 3;
pub const INVALID_VALUE: cufftResult = 4;
pub const INTERNAL_ERROR: cufftResult = 5;
pub const EXEC_FAILED: cufftResult = 6;
pub const INVALID_SIZE: cufftResult = 8;
pub const NOT_SUPPORTED: cufftResult = 16;
pub const MISSING_DEPENDENCY: cufftResult = 17;
pub const NVRTC_FAILURE: cufftResult = 18;

const CUDA_ERROR_OUT_OF_MEMORY: i32 = 2;
/// OpenCL's statuses for a lack of device memory, of other resources and of host memory.
const OPENCL_SHORTAGES: std::ops::RangeInclusive<i32> = -6..=-4;

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Failure {
    result: cufftResult,
    cause: String,
}

pub type Result<T> = std::result::Result<T, Failure>;

pub fn refuse<T>(result: cufftResult, cause: impl Into<String>) -> Result<T> {
    Err(Failure { result, cause: cause.into() })
}

/// Runs the body of an export.
pub fn export(function: &str, body: impl FnOnce() -> Result<()>) -> cufftResult {
    guard(function, body).map_or_else(|failure| failure.result, |()| SUCCESS)
}

pub fn required<T>(pointer: *mut T) -> Result<NonNull<T>> {
    NonNull::new(pointer).map_or_else(|| refuse(INVALID_VALUE, "a pointer argument is null"), Ok)
}

impl Failure {
    /// A driver's failure has another code while a transform is being queued.
    pub fn in_execution(error: Error) -> Self {
        let in_driver = matches!(error, Error::Cuda { .. } | Error::Driver { .. } | Error::NoCuda(_));
        let failure = Self::from(error);
        if in_driver && failure.result == INTERNAL_ERROR { Self { result: EXEC_FAILED, ..failure } } else { failure }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let result = match error {
            Error::InvalidProblem(_) | Error::InvalidBuffer(_) => INVALID_VALUE,
            Error::TooLarge(_) | Error::NoPlan(_) => INVALID_SIZE,
            Error::NoDouble => NOT_SUPPORTED,
            Error::NoNvrtc(_) => MISSING_DEPENDENCY,
            Error::Compile(_) => NVRTC_FAILURE,
            Error::NoHostMemory(_) | Error::Cuda { status: CUDA_ERROR_OUT_OF_MEMORY, .. } => ALLOC_FAILED,
            Error::Driver { status, .. } if OPENCL_SHORTAGES.contains(&status) => ALLOC_FAILED,
            Error::NoCuda(_) | Error::NoOpenCl | Error::NoDevice(_) | Error::Cuda { .. } | Error::Driver { .. } => {
                INTERNAL_ERROR
            }
        };
        Self { result, cause: error.to_string() }
    }
}

impl From<UnknownHandle> for Failure {
    fn from(UnknownHandle(handle): UnknownHandle) -> Self {
        Self { result: INVALID_PLAN, cause: format!("{} is not the handle of a live plan", handle as isize) }
    }
}

impl From<Panic> for Failure {
    fn from(Panic(cause): Panic) -> Self {
        Self { result: INTERNAL_ERROR, cause }
    }
}
