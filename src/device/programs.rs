//! The programs that a device has built recently.

use crate::Result;
use blake3::Hash;
use lru::LruCache;
use parking_lot::Mutex;
use std::num::NonZeroUsize;
use std::sync::Arc;

const KEPT: NonZeroUsize = NonZeroUsize::new(128).unwrap();

/// Locked while its program compiles, so that threads which want the same source compile it once.
type Slot<Program> = Arc<Mutex<Option<Arc<Program>>>>;

pub struct Programs<Program>(Mutex<LruCache<Hash, Slot<Program>>>);

impl<Program> Programs<Program> {
    pub fn new() -> Self {
        Self(Mutex::new(LruCache::new(KEPT)))
    }

    pub fn get_or_build(&self, key: Hash, build: impl FnOnce() -> Result<Program>) -> Result<Arc<Program>> {
        let mut slots = self.0.lock();
        let evicted = (slots.len() == KEPT.get() && !slots.contains(&key)).then(|| slots.pop_lru());
        let slot = slots.get_or_insert(key, Slot::default).clone();
        // Unloading waits for the device on CUDA, which must not hold up other threads.
        drop(slots);
        drop(evicted);
        match &mut *slot.lock() {
            Some(program) => Ok(program.clone()),
            empty => Ok(empty.insert(Arc::new(build()?)).clone()),
        }
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.0.lock().len()
    }
}
