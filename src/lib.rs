//! Fast Fourier transforms from kernels that are generated at run time, for OpenCL and CUDA.

pub mod capi;
mod codegen;
mod device;
mod engine;
mod error;
mod limits;
mod linear;
mod math;
mod pass;
mod plan;
mod problem;
mod threads;
mod tuning;

pub use device::opencl::{DeviceKind, Listed, best_device, find_device, list_devices};
pub use engine::{
    Call, CallbackData, CudaBuffer, CudaCall, CudaEngine, CudaTransform, Engine, Filter, FilterSource, HostCall,
    HostEngine, HostOptions, HostTransform, Options, Transform, default_cache_folder, kernel_sources,
};
pub use error::{Error, Result};
pub use limits::Limits;
pub use linear::{Extent, fast_length};
pub use plan::{Plan, Recipe, Route};
pub use problem::{
    Axis, Callback, Direction, End, Format, Layout, Operation, Pointwise, Precision, Problem, Side, Trigonometric,
    Window,
};
pub use tuning::{Tuning, default_tuning_file};
