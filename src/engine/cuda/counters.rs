//! Counters for fused launches that need no clearing, which would take as long as a small transform.
//!
//! A launch leaves its counters at zero, and a stream's order keeps its launches apart. So each stream can keep a set.

use crate::Result;
use crate::device::Backend;
use crate::device::cuda::{Buffer, Device, Stream};
use parking_lot::Mutex;

const STREAMS: usize = 64;
const BYTES_EACH: u64 = 16 << 10;

pub struct StreamCounters {
    memory: Buffer,
    owners: Mutex<Vec<u64>>,
}

impl StreamCounters {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self { memory: device.constant(&vec![0; STREAMS * BYTES_EACH as usize])?, owners: Mutex::default() })
    }

    /// Gives nothing for a graph, for many counters, or once all sets are taken.
    pub fn of(&self, stream: Stream, bytes: u64) -> Result<Option<u64>> {
        let Some(id) = stream.id()?.filter(|_| bytes <= BYTES_EACH) else { return Ok(None) };
        let mut owners = self.owners.lock();
        if owners.len() < STREAMS && !owners.contains(&id) {
            owners.push(id);
        }
        Ok(owners.iter().position(|&owner| owner == id).map(|set| self.memory.get() + set as u64 * BYTES_EACH))
    }
}
