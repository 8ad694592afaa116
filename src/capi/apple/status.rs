//! Failures as OpenCL's status codes, the only ones that this interface has.

use crate::capi::cl_calls;
use crate::capi::failure::{Failure, Result, refuse};
use crate::capi::guard::guard;
use opencl3::error_codes::{CL_INVALID_VALUE, CL_OUT_OF_RESOURCES};
use opencl3::types::cl_int;

pub fn invalid<T>(cause: impl Into<String>) -> Result<T> {
    refuse(CL_INVALID_VALUE, cause)
}

/// Runs the body of an export.
pub fn export(function: &str, body: impl FnOnce() -> Result<()>) -> cl_int {
    guard(function, status_of, body)
}

fn status_of(failure: &Failure) -> cl_int {
    match failure {
        Failure::Refused { status, .. } => *status,
        Failure::NullPointer | Failure::UnknownHandle(_) => CL_INVALID_VALUE,
        Failure::Engine(error) => cl_calls::status_of(error),
        Failure::Panic(_) => CL_OUT_OF_RESOURCES,
    }
}
