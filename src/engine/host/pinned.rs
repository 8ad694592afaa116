//! Host memory for callers, which the device reads and writes without staging.

use super::engine::HostEngine;
use crate::device::Backend;
use crate::device::opencl::Mapped;
use crate::{Error, Result};

/// Pinned bytes, aligned for any element.
pub struct Pinned {
    memory: Mapped,
    host: HostEngine,
}

impl Pinned {
    /// Their contents are undefined.
    pub fn new(host: &HostEngine, bytes: usize) -> Result<Self> {
        let device = host.engine().device();
        let most = device.limits().buffer_bytes;
        if bytes as u64 > most {
            return Err(Error::TooLarge(format!("the device can pin {most} bytes at a time, not {bytes}")));
        }
        let memory = Mapped::new(device.context(), host.0.lanes.take().queue(device, 0)?, bytes.max(1))?;
        let start = memory.bytes().addr();
        host.0.pinned.write().insert(start, start + bytes);
        Ok(Self { memory, host: host.clone() })
    }

    pub fn as_ptr(&self) -> *mut u8 {
        self.memory.bytes().cast()
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        self.host.0.pinned.write().remove(&self.as_ptr().addr());
    }
}
