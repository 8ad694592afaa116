//! The C interfaces. Each front end translates its own types and statuses, over the shared modules below.
//!
//! # Safety
//! Every export trusts its C caller in the same way: a pointer that is not null points to as many
//! values as the header says, and an OpenCL handle that is not null is live.
#![allow(unsafe_code, non_camel_case_types, non_snake_case, non_upper_case_globals, clippy::missing_safety_doc)]

pub mod apple;
pub mod clamdfft;
pub mod clfft;
pub mod native;

mod background;
mod cl_calls;
mod queues;
#[cfg(windows)]
mod windows;

// Public for the front end in cufft/, which is a library file of its own.
pub mod contexts;
pub mod failure;
pub mod guard;
pub mod handles;
pub mod opencl;
pub mod pointers;
pub mod report;
pub use crate::engine::Files;
pub use crate::threads::join;
