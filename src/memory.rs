//! Host memory whose size follows a caller's request. Rust's usual allocation ends the process when it fails.

use crate::{Error, Result};

/// An empty vector with room for `count` bytes.
fn reserved(count: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(count).map_err(|_| Error::NoHostMemory(count))?;
    Ok(bytes)
}

pub fn zeros(count: usize) -> Result<Vec<u8>> {
    let mut bytes = reserved(count)?;
    bytes.resize(count, 0);
    Ok(bytes)
}

pub fn copy_of(original: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = reserved(original.len())?;
    bytes.extend_from_slice(original);
    Ok(bytes)
}
