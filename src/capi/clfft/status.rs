//! Failures as clFFT's status codes, which extend OpenCL's.

use super::types::clfftStatus;
use crate::Error;
use crate::capi::cl_calls::status_of;
use crate::capi::guard::{Panic, guard};
use crate::capi::handles::UnknownHandle;
use opencl3::error_codes::CL_SUCCESS;

pub const BUGCHECK: clfftStatus = 4096;
pub const NOTIMPLEMENTED: clfftStatus = 4097;
pub const TRANSPOSED_NOTIMPLEMENTED: clfftStatus = 4098;
pub const INVALID_PLAN: clfftStatus = 4102;
pub const DEVICE_NO_DOUBLE: clfftStatus = 4103;
pub const DEVICE_MISMATCH: clfftStatus = 4104;

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Failure {
    status: clfftStatus,
    cause: String,
}

pub type Result<T> = std::result::Result<T, Failure>;

pub fn refuse<T>(status: clfftStatus, cause: impl Into<String>) -> Result<T> {
    Err(Failure { status, cause: cause.into() })
}

/// Runs the body of an export.
pub fn export(function: &str, body: impl FnOnce() -> Result<()>) -> clfftStatus {
    guard(function, body).map_or_else(|failure| failure.status, |()| CL_SUCCESS)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::InvalidProblem(_) => INVALID_PLAN,
            Error::NoDouble => DEVICE_NO_DOUBLE,
            _ => status_of(&error),
        };
        Self { status, cause: error.to_string() }
    }
}

impl From<UnknownHandle> for Failure {
    fn from(UnknownHandle(handle): UnknownHandle) -> Self {
        Self { status: INVALID_PLAN, cause: format!("{handle} is not the handle of a live plan") }
    }
}

impl From<Panic> for Failure {
    fn from(Panic(cause): Panic) -> Self {
        Self { status: BUGCHECK, cause }
    }
}
