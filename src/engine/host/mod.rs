//! Transforms of host memory. Uploads, kernels and downloads overlap, and the device never holds more than some chunks.
//!
//! [`chunks`] cuts the batch, and each side of a chunk goes to the device without its gaps ([`packing`]).
//! A [`run`] is a list of tasks, which a [`crew`] of threads does on [`lanes`]: queues with pinned staging.

mod call;
mod callbacks;
mod chunks;
mod crew;
mod lanes;
mod pace;
mod packing;
mod pinned;
mod run;
#[cfg(test)]
mod tests;
mod transform;

pub use call::{CallbackData, HostCall};
pub use pinned::Pinned;
pub use transform::{HostOptions, HostTransform};

use crate::{Engine, Problem, Result};
use crew::Crew;
use lanes::Lanes;
use pace::Pace;
use pinned::PinnedRanges;
use std::sync::Arc;

/// An engine with the staging and the threads that its host transforms share. Both are made when first needed,
/// and last until the last clone, transform and pinned allocation are dropped.
#[derive(Clone)]
pub struct HostEngine(Arc<Shared>);

struct Shared {
    pace: Pace,
    crew: Crew,
    lanes: Lanes,
    pinned: PinnedRanges,
    engine: Engine,
}

impl HostEngine {
    pub fn new(engine: Engine) -> Self {
        let pace = Pace::of(engine.device());
        Self::with_pace(engine, pace)
    }

    fn with_pace(engine: Engine, pace: Pace) -> Self {
        let (crew, lanes) = (Crew::new(pace.threads), Lanes::new(pace.threads));
        Self(Arc::new(Shared { pace, crew, lanes, pinned: PinnedRanges::default(), engine }))
    }

    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    /// Validates, plans and compiles.
    pub fn bake(&self, problem: &Problem, options: &HostOptions) -> Result<HostTransform> {
        HostTransform::new(self.clone(), problem, options)
    }
}
