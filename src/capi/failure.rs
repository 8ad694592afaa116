//! Why an export failed. Each front end has its own status for each kind.

use crate::Error;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The front end has chosen the status.
    #[error("{cause}")]
    Refused { status: i32, cause: String },
    #[error("a pointer argument is null")]
    NullPointer,
    /// The handle is zero, was never given out, or was destroyed.
    #[error("{} is not the handle of a live plan", .0.cast_signed())]
    UnknownHandle(usize),
    #[error(transparent)]
    Engine(#[from] Error),
    #[error("internal error: {0}")]
    Panic(String),
}

pub type Result<T> = std::result::Result<T, Failure>;

pub fn refuse<T>(status: i32, cause: impl Into<String>) -> Result<T> {
    Err(Failure::Refused { status, cause: cause.into() })
}
