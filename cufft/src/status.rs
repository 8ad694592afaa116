//! Failures as cuFFT's result codes.

use crate::types::cufftResult;
use morphofft::Error;
use morphofft::capi::failure::{Failure, Result};
use morphofft::capi::guard::guard;

pub const INVALID_PLAN: cufftResult = 1;
pub const ALLOC_FAILED: cufftResult = 2;
pub const INVALID_TYPE: cufftResult = 3;
pub const INVALID_VALUE: cufftResult = 4;
const INTERNAL_ERROR: cufftResult = 5;
pub const EXEC_FAILED: cufftResult = 6;
pub const INVALID_SIZE: cufftResult = 8;
pub const NOT_SUPPORTED: cufftResult = 16;
const MISSING_DEPENDENCY: cufftResult = 17;
const NVRTC_FAILURE: cufftResult = 18;

const CUDA_ERROR_OUT_OF_MEMORY: i32 = 2;
/// OpenCL's statuses for a lack of device memory, of other resources and of host memory.
const OPENCL_SHORTAGES: std::ops::RangeInclusive<i32> = -6..=-4;

/// Runs the body of an export.
pub fn export(function: &str, body: impl FnOnce() -> Result<()>) -> cufftResult {
    guard(function, status_of, body)
}

/// A driver's failure has another code while a transform is being queued.
pub fn in_execution(error: Error) -> Failure {
    let in_driver = matches!(error, Error::Cuda { .. } | Error::Driver { .. } | Error::NoCuda(_));
    let failure = Failure::Engine(error);
    match in_driver && status_of(&failure) == INTERNAL_ERROR {
        true => Failure::Refused { status: EXEC_FAILED, cause: failure.to_string() },
        false => failure,
    }
}

fn status_of(failure: &Failure) -> cufftResult {
    match failure {
        Failure::Refused { status, .. } => *status,
        Failure::NullPointer => INVALID_VALUE,
        Failure::UnknownHandle(_) => INVALID_PLAN,
        Failure::Panic(_) => INTERNAL_ERROR,
        Failure::Engine(error) => match error {
            Error::InvalidProblem(_) | Error::InvalidBuffer(_) => INVALID_VALUE,
            Error::TooLarge(_) | Error::NoPlan(_) => INVALID_SIZE,
            Error::NoDouble => NOT_SUPPORTED,
            Error::NoNvrtc(_) => MISSING_DEPENDENCY,
            Error::Compile(_) => NVRTC_FAILURE,
            Error::NoHostMemory(_) | Error::Cuda { status: CUDA_ERROR_OUT_OF_MEMORY, .. } => ALLOC_FAILED,
            Error::Driver { status, .. } if OPENCL_SHORTAGES.contains(status) => ALLOC_FAILED,
            Error::NoCuda(_) | Error::NoOpenCl | Error::NoDevice(_) | Error::Cuda { .. } | Error::Driver { .. } => {
                INTERNAL_ERROR
            }
        },
    }
}
