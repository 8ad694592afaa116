//! Bakes problems into transforms for one device of one context.
#![allow(unsafe_code)]

use crate::{Direction, Error, Limits, Problem, Result};
use opencl3::types::{cl_command_queue, cl_context, cl_device_id, cl_event, cl_mem};
use std::path::PathBuf;

/// Choices that change how a problem is solved, never its result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Plan for these limits, not the device's own.
    pub limits: Option<Limits>,
    /// Prefer a slower plan that needs no scratch.
    pub avoid_scratch: bool,
}

/// The folder for compiled kernels unless a caller names another.
pub fn default_cache_folder() -> Option<PathBuf> {
    None
}

/// One device of one context, with the kernels recently compiled for it. Clones share them.
/// It retains the context until the last clone and the last transform are dropped.
#[derive(Clone)]
pub struct Engine;

impl Engine {
    /// # Safety
    /// Both handles must be live, and the device must belong to the context.
    pub unsafe fn new(_context: cl_context, _device: cl_device_id, _cache_folder: Option<PathBuf>) -> Result<Self> {
        Err(Error::NoOpenCl)
    }

    pub fn limits(&self) -> Limits {
        Limits::SMALL_GPU
    }

    /// Validates, plans and compiles. Threads may bake at once, and no caller's queue is touched.
    pub fn bake(&self, _problem: &Problem, _options: &Options) -> Result<Transform> {
        Err(Error::NoOpenCl)
    }
}

/// A problem's passes and scratch, printable with `{}`.
pub struct Plan;

impl Plan {
    /// Plans without a device.
    pub fn new(_problem: &Problem, _limits: &Limits, _avoid_scratch: bool) -> Result<Self> {
        Err(Error::NoOpenCl)
    }

    pub fn scratch_bytes(&self) -> u64 {
        0
    }

    /// Whether Rader's or Bluestein's algorithm is used, which doubles the error bound.
    pub fn convolves(&self) -> bool {
        false
    }
}

impl std::fmt::Display for Plan {
    fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result {
        Ok(())
    }
}

/// The OpenCL C of each launch of a plan.
pub fn kernel_sources(_plan: &Plan) -> Vec<String> {
    Vec::new()
}

/// One run of a transform. A null handle means none.
pub struct Call<'a> {
    pub queue: cl_command_queue,
    /// Ignored by real transforms.
    pub direction: Direction,
    pub scale: f64,
    /// The second buffer of a side is used by planar layouts only.
    pub input: [cl_mem; 2],
    /// Ignored in place. Out of place it may still name the input's buffers.
    pub output: [cl_mem; 2],
    pub scratch: cl_mem,
    pub load_data: cl_mem,
    pub store_data: cl_mem,
    pub wait: &'a [cl_event],
    pub want_event: bool,
}

/// A compiled plan. Any number of threads and queues of its device may run it at once.
pub struct Transform(Plan);

impl Transform {
    pub fn plan(&self) -> &Plan {
        &self.0
    }

    /// Makes the checks of [`Self::enqueue`] and queues nothing.
    ///
    /// # Safety
    /// As for [`Self::enqueue`].
    pub unsafe fn check(&self, _call: &Call) -> Result<()> {
        Err(Error::NoOpenCl)
    }

    /// Checks the buffers and queues the transform, without waiting or flushing.
    /// Returns the last kernel's event, which the caller owns, or null if none was wanted.
    ///
    /// # Safety
    /// Every handle in `call` that is not null must be live.
    pub unsafe fn enqueue(&self, _call: &Call) -> Result<cl_event> {
        Err(Error::NoOpenCl)
    }
}
