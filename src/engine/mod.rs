//! Bakes problems into transforms for one device of one context, and runs them.
#![allow(unsafe_code)]

mod baker;
mod buffers;
mod call;
mod compiled;
mod recipes;
mod transform;
mod workspace;

pub use call::Call;
pub use transform::Transform;

use crate::device::Device;
use crate::plan::{Plan, Recipe, Route};
use crate::{Limits, Problem, Result, Tuning, codegen};
use baker::{Baker, Request};
use opencl3::types::{cl_context, cl_device_id};
use std::path::{Path, PathBuf};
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
pub struct Engine {
    baker: Arc<Baker>,
    tuning: Arc<Tuning>,
}

impl Engine {
    /// # Safety
    /// Both handles must be live, and the device must belong to the context.
    pub unsafe fn new(context: cl_context, device: cl_device_id, cache_folder: Option<PathBuf>) -> Result<Self> {
        let device = unsafe { Device::new(context, device, cache_folder) }?;
        Ok(Self { baker: Arc::new(Baker::new(device)), tuning: Arc::default() })
    }

    /// Makes bakes follow the recipes that a tuning file has for this device.
    pub fn with_tuning(self, file: &Path) -> Self {
        Self { tuning: Arc::new(Tuning::load(file, self.baker.device.name())), ..self }
    }

    pub fn limits(&self) -> Limits {
        self.baker.device.limits()
    }

    /// Validates, plans and compiles. Threads may bake at once, and no caller's queue is touched.
    pub fn bake(&self, problem: &Problem, options: &Options) -> Result<Transform> {
        let request = Request {
            problem: problem.clone(),
            limits: options.limits.unwrap_or_else(|| self.limits()),
            route: if options.avoid_scratch { Route::AvoidScratch } else { Route::Direct },
            recipe: options.recipe.clone(),
        };
        // A stored recipe is only advice: another version or driver may no longer be able to follow it.
        if let Some(recipe) = self.tuning.recipe(problem).filter(|_| *options == Options::default())
            && let Ok(tuned) =
                Transform::new(self.baker.clone(), Request { recipe: Some(recipe.clone()), ..request.clone() })
        {
            return Ok(tuned);
        }
        Transform::new(self.baker.clone(), request)
    }
}

/// The OpenCL C of each launch of a plan.
pub fn kernel_sources(plan: &Plan) -> Vec<String> {
    plan.launches().iter().map(|launch| codegen::kernel(plan.problem(), launch).source).collect()
}
