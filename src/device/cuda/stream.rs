//! A caller's stream, and what is queued on it besides kernels.

use super::api::{Driver, Handle, output};
use crate::Result;

/// Borrowed for one call, within its context.
#[derive(Clone, Copy)]
pub struct Stream {
    pub(super) driver: &'static Driver,
    pub(super) handle: Handle,
}

impl Stream {
    /// A number that no other stream ever has. There is none during a capture, since a graph may run on any stream.
    pub fn id(self) -> Result<Option<u64>> {
        // SAFETY: the stream is live.
        unsafe {
            let is_capturing = output(|status| self.driver.cuStreamIsCapturing(self.handle, status))? != 0;
            (!is_capturing).then(|| output(|id| self.driver.cuStreamGetId(self.handle, id))).transpose()
        }
    }

    /// # Safety
    /// The memory must be the device's, and ours to overwrite.
    pub unsafe fn clear(self, pointer: u64, bytes: u64) -> Result<()> {
        unsafe { self.driver.cuMemsetD32Async(pointer, 0, bytes as usize / 4, self.handle) }
    }

    /// Lends memory to whatever `work` queues on this stream.
    pub fn with_memory(self, bytes: u64, work: impl FnOnce(u64) -> Result<()>) -> Result<()> {
        // SAFETY: the stream is live, and frees the memory only after that work.
        unsafe {
            let pointer = output(|pointer| self.driver.cuMemAllocAsync(pointer, bytes as usize, self.handle))?;
            work(pointer).and(self.driver.cuMemFreeAsync(pointer, self.handle))
        }
    }
}
