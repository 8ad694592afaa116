//! Integer handles for C. No number is used twice, so a stale handle is always recognised.

use super::failure::Failure::UnknownHandle;
use super::failure::Result;
use parking_lot::RwLock;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Values leave the table before they are dropped, since dropping one may call the driver.
pub struct Handles<T> {
    next: AtomicUsize,
    values: RwLock<BTreeMap<usize, Arc<T>>>,
}

impl<T> Handles<T> {
    #[expect(clippy::new_without_default, reason = "every table is a static")]
    pub const fn new() -> Self {
        Self { next: AtomicUsize::new(1), values: RwLock::new(BTreeMap::new()) }
    }

    pub fn insert(&self, make: impl FnOnce(usize) -> T) -> usize {
        let handle = self.next.fetch_add(1, Relaxed);
        let value = Arc::new(make(handle));
        self.values.write().insert(handle, value);
        handle
    }

    pub fn get(&self, handle: usize) -> Result<Arc<T>> {
        self.values.read().get(&handle).cloned().ok_or(UnknownHandle(handle))
    }

    /// Swaps a value for its successor in one step. Calls that hold the old value finish with it.
    pub fn replace(&self, handle: usize, successor: impl FnOnce(&T) -> Result<T>) -> Result<Arc<T>> {
        let mut values = self.values.write();
        let slot = values.get_mut(&handle).ok_or(UnknownHandle(handle))?;
        let value = Arc::new(successor(slot)?);
        Ok(std::mem::replace(slot, value))
    }

    pub fn remove(&self, handle: usize) -> Result<Arc<T>> {
        self.values.write().remove(&handle).ok_or(UnknownHandle(handle))
    }

    pub fn remove_all(&self) -> Vec<Arc<T>> {
        std::mem::take(&mut *self.values.write()).into_values().collect()
    }
}
