//! Transforms of host memory. Uploads, kernels and downloads overlap, and the device never holds more than some chunks.
//!
//! [`chunks`] cuts the batch, and each side of a chunk goes to the device without its gaps ([`packing`]).
//! The [`pipeline`] of a [`run`] queues all commands, while the [`copier`] fills and empties the staging of [`lanes`].

mod call;
mod callbacks;
mod chunks;
mod copier;
mod lanes;
mod pace;
mod packing;
mod pinned;
mod pipeline;
mod run;
#[cfg(test)]
mod tests;
mod transform;

pub use call::{CallbackData, HostCall};
pub use pinned::Pinned;
pub use transform::{HostOptions, HostTransform};

use crate::{Engine, Problem, Result};
use copier::Copier;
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
    copier: Copier,
    lanes: Lanes,
    pinned: PinnedRanges,
    engine: Engine,
}

impl HostEngine {
    /// For the device of `engine`, whose kernels it shares.
    pub fn new(engine: Engine) -> Self {
        let pace = Pace::of(engine.device());
        Self::with_pace(engine, pace)
    }

    fn with_pace(engine: Engine, pace: Pace) -> Self {
        let (copier, lanes) = (Copier::new(pace.helpers, pace.block), Lanes::default());
        Self(Arc::new(Shared { pace, copier, lanes, pinned: PinnedRanges::default(), engine }))
    }

    /// The engine that runs the kernels, and prepares filters.
    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    /// Validates, plans and compiles.
    pub fn bake(&self, problem: &Problem, options: &HostOptions) -> Result<HostTransform> {
        HostTransform::new(self.clone(), problem, options)
    }
}
