//! What the host transforms of one engine share.

use super::copier::Copier;
use super::lanes::Lanes;
use super::pace::Pace;
use crate::Engine;
use parking_lot::RwLock;
use std::collections::BTreeMap;
use std::sync::Arc;

/// An engine with the staging and the threads that its host transforms share. Both are made when first needed,
/// and last until the last clone, transform and pinned allocation are dropped.
#[derive(Clone)]
pub struct HostEngine(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub pace: Pace,
    pub copier: Copier,
    pub lanes: Lanes,
    /// The end of each live pinned allocation, by its start.
    pub pinned: RwLock<BTreeMap<usize, usize>>,
    engine: Engine,
}

impl HostEngine {
    /// For the device of `engine`, whose kernels it shares.
    pub fn new(engine: Engine) -> Self {
        let pace = Pace::of(engine.device());
        Self::with_pace(engine, pace)
    }

    pub(super) fn with_pace(engine: Engine, pace: Pace) -> Self {
        let (copier, lanes) = (Copier::new(pace.helpers, pace.block), Lanes::default());
        Self(Arc::new(Shared { pace, copier, lanes, pinned: RwLock::default(), engine }))
    }

    /// The engine that runs the kernels, and prepares filters.
    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub(super) fn is_pinned(&self, array: *const [u8]) -> bool {
        let ends = self.0.pinned.read();
        ends.range(..=array.addr()).next_back().is_some_and(|(_, &end)| array.addr() + array.len() <= end)
    }
}
