//! Device memory of our own.

use super::api::output;
use super::context::Context;
use super::stream::Stream;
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

    /// Writes the start of the buffer, and then waits for that and for whatever `next` queues behind it.
    ///
    /// # Safety
    /// The bytes must fit the buffer.
    pub(super) unsafe fn fill(&self, first: &[u8], next: impl FnOnce(Stream) -> Result<()>) -> Result<()> {
        // SAFETY: the copy has ended before the slice is given back.
        self.context.manage(|driver| unsafe {
            let handle = output(|stream| driver.cuStreamCreate(stream, NON_BLOCKING))?;
            let copied = driver.cuMemcpyHtoDAsync_v2(self.pointer, first.as_ptr(), first.len(), handle);
            let queued = copied.and_then(|()| next(Stream { driver: self.context.driver, handle }));
            queued.and(driver.cuStreamSynchronize(handle)).and(driver.cuStreamDestroy_v2(handle))
        })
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
