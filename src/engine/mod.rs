//! Bakes problems into transforms for one device of one context, and runs them.
#![allow(unsafe_code)]

mod baker;
mod compiled;
#[doc(hidden)]
mod cuda;
mod files;
mod generated;
mod host;
mod long_tables;
mod opencl;
mod overlap;
mod recipes;
mod variants;

pub use baker::Options;
pub use cuda::{CudaBuffer, CudaCall, CudaEngine, CudaTransform};
pub use files::{Files, default_cache_folder};
pub use host::{CallbackData, HostCall, HostEngine, HostOptions, HostTransform, Pinned};
pub use opencl::{Block, Call, Engine, Filter, FilterSource, Transform, Twist};

use crate::limits::Dialect;
use crate::{Plan, codegen};

/// The OpenCL C of each launch of a plan.
pub fn kernel_sources(plan: &Plan) -> Vec<String> {
    plan.launches().iter().map(|launch| codegen::kernel(plan.problem(), launch, Dialect::OpenCl).source).collect()
}
