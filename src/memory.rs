//! Host memory whose size follows a caller's request. Rust's usual allocation ends the process when it fails.

use crate::{Error, Result};

/// An empty vector with room for `count` values.
pub fn reserved<T>(count: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(count).map_err(|_| Error::NoHostMemory(count.saturating_mul(size_of::<T>())))?;
    Ok(values)
}

pub fn zeros<T: Clone + Default>(count: usize) -> Result<Vec<T>> {
    let mut values = reserved(count)?;
    values.resize(count, T::default());
    Ok(values)
}

pub fn collected<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut values = reserved(items.len())?;
    values.extend(items);
    Ok(values)
}

pub fn copy_of(bytes: &[u8]) -> Result<Vec<u8>> {
    collected(bytes.iter().copied())
}
