//! Fast Fourier transforms from OpenCL kernels generated at run time.

pub mod capi;
mod codegen;
mod device;
mod engine;
mod error;
mod limits;
mod math;
mod pass;
mod plan;
mod problem;
mod threads;
mod tuning;

pub use engine::{Call, Engine, Options, Transform, default_cache_folder, kernel_sources};
pub use error::{Error, Result};
pub use limits::Limits;
pub use plan::{Plan, Recipe, Route};
pub use problem::{Axis, Callback, Direction, End, Layout, Precision, Problem, Side};
pub use tuning::{Tuning, default_tuning_file};
