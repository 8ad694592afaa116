//! Bakes problems into transforms for one device of one context, and runs them.
#![allow(unsafe_code)]

mod baker;
mod buffers;
mod call;
mod compiled;
mod threads;
mod transform;
mod workspace;

pub use call::Call;
pub use transform::Transform;

use crate::device::Device;
use crate::plan::{Plan, Recipe, Route};
use crate::{Limits, Problem, Result, codegen};
use baker::{Baker, Request};
use opencl3::types::{cl_context, cl_device_id};
use std::path::PathBuf;
use std::sync::Arc;

/// Choices that change how a problem is solved, never its result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Plan for these limits, not the device's own.
    pub limits: Option<Limits>,
    /// Prefer a slower plan that needs no scratch.
    pub avoid_scratch: bool,
    /// Follow this recipe, not the planner's choice. The bake fails if it does not fit.
    pub recipe: Option<Recipe>,
}

/// The folder for compiled kernels unless a caller names another.
pub fn default_cache_folder() -> Option<PathBuf> {
    dirs::cache_dir().map(|folder| folder.join("morphofft"))
}

/// One device of one context, with the kernels recently compiled for it. Clones share them.
/// It retains the context until the last clone and the last transform are dropped.
#[derive(Clone)]
pub struct Engine(Arc<Baker>);

impl Engine {
    /// # Safety
    /// Both handles must be live, and the device must belong to the context.
    pub unsafe fn new(context: cl_context, device: cl_device_id, cache_folder: Option<PathBuf>) -> Result<Self> {
        Ok(Self(Arc::new(Baker::new(unsafe { Device::new(context, device, cache_folder) }?))))
    }

    pub fn limits(&self) -> Limits {
        self.0.device.limits()
    }

    /// Validates, plans and compiles. Threads may bake at once, and no caller's queue is touched.
    pub fn bake(&self, problem: &Problem, options: &Options) -> Result<Transform> {
        let request = Request {
            problem: problem.clone(),
            limits: options.limits.unwrap_or_else(|| self.limits()),
            route: if options.avoid_scratch { Route::AvoidScratch } else { Route::Direct },
            recipe: options.recipe.clone(),
        };
        Transform::new(self.0.clone(), request)
    }
}

/// The OpenCL C of each launch of a plan.
pub fn kernel_sources(plan: &Plan) -> Vec<String> {
    plan.launches().iter().map(|launch| codegen::kernel(plan.problem(), launch).source).collect()
}
