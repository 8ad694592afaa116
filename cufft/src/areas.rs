//! A plan's automatic work areas on CUDA. Each belongs to one stream, so runs in flight never share one.

use morphofft::{CudaBuffer, CudaEngine, Result};
use std::ffi::c_void;
use std::sync::OnceLock;

/// How many streams get an area, as far as `EXTRA_BYTES` lasts for all but the first.
const STREAMS: u64 = 8;
const EXTRA_BYTES: u64 = 256 << 20;
/// `cudaStreamPerThread`, which names another stream on each thread.
const PER_THREAD: usize = 2;

#[derive(Default)]
struct Area {
    owner: OnceLock<usize>,
    buffer: OnceLock<Option<CudaBuffer>>,
}

pub struct Areas {
    areas: Vec<Area>,
    bytes: u64,
    engine: CudaEngine,
}

fn identity(stream: *mut c_void) -> usize {
    thread_local!(static THREAD: u8 = const { 0 });
    if stream.addr() == PER_THREAD { THREAD.with(|own| std::ptr::from_ref(own).addr()) } else { stream.addr() }
}

impl Areas {
    /// Allocates the first area, which must not be empty.
    pub fn new(engine: CudaEngine, bytes: u64) -> Result<Self> {
        let first = Area { buffer: Some(engine.allocate(bytes)?).into(), ..Area::default() };
        let extra = (0..(EXTRA_BYTES / bytes).min(STREAMS - 1)).map(|_| Area::default());
        Ok(Self { areas: [first].into_iter().chain(extra).collect(), bytes, engine })
    }

    /// Only a further stream's first call allocates. With none to give, the engine borrows memory.
    pub fn of(&self, stream: *mut c_void) -> Option<u64> {
        let stream = identity(stream);
        let area = self.areas.iter().find(|area| *area.owner.get_or_init(|| stream) == stream)?;
        area.buffer.get_or_init(|| self.engine.allocate(self.bytes).ok()).as_ref().map(CudaBuffer::get)
    }
}
