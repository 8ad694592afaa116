//! Device memory of our own.

use super::api::output;
use super::context::Context;
use crate::Result;
use std::sync::Arc;

/// A stream with this flag neither waits for the default stream nor holds it up.
const NON_BLOCKING: u32 = 1;

/// Device memory. Dropping it waits for the work that is queued on the device.
pub struct Buffer {
    pointer: u64,
    context: Arc<Context>,
}

impl Buffer {
    pub(super) fn uninitialised(context: &Arc<Context>, bytes: u64) -> Result<Self> {
        // SAFETY: the result has a place to go.
        let pointer =
            context.manage(|driver| output(|it| unsafe { driver.cuMemAlloc_v2(it, bytes.max(1) as usize) }))?;
        Ok(Self { pointer, context: context.clone() })
    }

    pub(super) fn copied(context: &Arc<Context>, contents: &[u8]) -> Result<Self> {
        let buffer = Self::uninitialised(context, contents.len() as u64)?;
        // SAFETY: the copy fits the buffer, and has ended before the slice is given back.
        context.manage(|driver| unsafe {
            let stream = output(|stream| driver.cuStreamCreate(stream, NON_BLOCKING))?;
            let copied = driver.cuMemcpyHtoDAsync_v2(buffer.pointer, contents.as_ptr(), contents.len(), stream);
            copied.and(driver.cuStreamSynchronize(stream)).and(driver.cuStreamDestroy_v2(stream))
        })?;
        Ok(buffer)
    }

    /// The device pointer.
    pub fn get(&self) -> u64 {
        self.pointer
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the allocation is ours.
        let _ = self.context.manage(|driver| unsafe { driver.cuMemFree_v2(self.pointer) });
    }
}
