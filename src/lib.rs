//! Fast Fourier transforms from kernels that are generated at run time, for OpenCL and CUDA.
//!
//! Describe a [`Problem`], bake it, and run it. A [`HostEngine`] transforms slices and needs no OpenCL code:
//!
//! ```
//! use morphofft::{Complex, HostEngine, Layout, Precision, Problem, Run};
//!
//! let problem = Problem::dense(Precision::Single, Layout::Real, Layout::Interleaved, &[8], 1);
//! let transform = HostEngine::on_best_device()?.bake(&problem, &Default::default())?;
//! let mut bins = [Complex::<f32>::ZERO; 5];
//! transform.run(Run::FORWARD, &[1.0f32, 0.0, -1.0, 0.0, 1.0, 0.0, -1.0, 0.0], &mut bins)?;
//! assert_eq!(bins.map(|bin| bin.norm().round()), [0.0, 0.0, 4.0, 0.0, 0.0]);
//! # Ok::<(), morphofft::Error>(())
//! ```
//!
//! An [`Engine`] transforms the buffers of an OpenCL queue: see [`Transform::run`].
#![warn(missing_docs)]
#![doc(test(attr(deny(warnings))))]

#[doc(hidden)]
pub mod capi;
mod codegen;
#[doc(hidden)]
mod device;
mod engine;
mod error;
#[cfg(test)]
mod fuzz;
#[doc(hidden)]
mod limits;
mod linear;
mod math;
mod memory;
mod pass;
#[doc(hidden)]
mod plan;
mod problem;
mod safe;
mod threads;
#[doc(hidden)]
mod tuning;

pub use device::opencl::{DeviceKind, Listed, best_device, find_device, list_devices};
pub use engine::{
    Call, CallbackData, Engine, Filter, FilterSource, HostCall, HostEngine, HostOptions, HostTransform, Options,
    Transform,
};
pub use error::{Error, Result};
pub use linear::{Extent, fast_length};
pub use problem::{
    Axis, Callback, Direction, End, Format, Layout, Operation, Pointwise, Precision, Problem, Side, Trigonometric,
    Window,
};
pub use safe::{Element, PinnedSlice, Run};

pub use num_complex::Complex;
pub use {half, opencl3};

// For the tool and for cufft/ alone. They may change in any release.
#[doc(hidden)]
pub use {
    engine::{CudaBuffer, CudaCall, CudaEngine, CudaTransform, default_cache_folder, kernel_sources},
    limits::Limits,
    plan::{Plan, Recipe, Route},
    tuning::{Tuning, default_tuning_file},
};

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
