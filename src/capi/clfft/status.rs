//! Failures as clFFT's status codes, which extend OpenCL's.

use super::types::clfftStatus;
use crate::Error;
use crate::capi::cl_calls;
use crate::capi::failure::{Failure, Result};
use crate::capi::guard::guard;
use opencl3::error_codes::CL_INVALID_HOST_PTR;

const BUGCHECK: clfftStatus = 4096;
pub const NOTIMPLEMENTED: clfftStatus = 4097;
pub const TRANSPOSED_NOTIMPLEMENTED: clfftStatus = 4098;
pub const INVALID_PLAN: clfftStatus = 4102;
const DEVICE_NO_DOUBLE: clfftStatus = 4103;
pub const DEVICE_MISMATCH: clfftStatus = 4104;

/// Runs the body of an export.
pub fn export(function: &str, body: impl FnOnce() -> Result<()>) -> clfftStatus {
    guard(function, status_of, body)
}

fn status_of(failure: &Failure) -> clfftStatus {
    match failure {
        Failure::Refused { status, .. } => *status,
        Failure::NullPointer => CL_INVALID_HOST_PTR,
        Failure::UnknownHandle(_) | Failure::Engine(Error::InvalidProblem(_)) => INVALID_PLAN,
        Failure::Engine(Error::NoDouble) => DEVICE_NO_DOUBLE,
        Failure::Engine(error) => cl_calls::status_of(error),
        Failure::Panic(_) => BUGCHECK,
    }
}
