//! Failures as OpenCL's status codes, the only ones that this interface has.

use crate::Error;
use crate::capi::cl_calls::status_of;
use crate::capi::guard::{Panic, guard};
use crate::capi::handles::UnknownHandle;
use opencl3::error_codes::{CL_INVALID_VALUE, CL_OUT_OF_RESOURCES, CL_SUCCESS};
use opencl3::types::cl_int;

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Failure {
    pub status: cl_int,
    pub cause: String,
}

pub type Result<T> = std::result::Result<T, Failure>;

pub fn invalid<T>(cause: impl Into<String>) -> Result<T> {
    Err(Failure { status: CL_INVALID_VALUE, cause: cause.into() })
}

/// Runs the body of an export.
pub fn export(function: &str, body: impl FnOnce() -> Result<()>) -> cl_int {
    guard(function, body).map_or_else(|failure| failure.status, |()| CL_SUCCESS)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { status: status_of(&error), cause: error.to_string() }
    }
}

impl From<UnknownHandle> for Failure {
    fn from(UnknownHandle(handle): UnknownHandle) -> Self {
        Self { status: CL_INVALID_VALUE, cause: format!("{handle:#x} is not a live plan") }
    }
}

impl From<Panic> for Failure {
    fn from(Panic(cause): Panic) -> Self {
        Self { status: CL_OUT_OF_RESOURCES, cause }
    }
}
