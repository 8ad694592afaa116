//! A plan's automatic work areas on CUDA. Each belongs to one stream, so runs in flight never share one.

use morphofft::{CudaBuffer, CudaEngine, Result};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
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
    /// A stream may end with its work in flight, and leave its identity to a new one.
    owner_id: OnceLock<u64>,
    buffer: Mutex<Option<CudaBuffer>>,
}

impl Area {
    /// The first stream to ask becomes the owner. During a capture a stream has no number.
    fn belongs_to(&self, identity: usize, id: Option<u64>) -> bool {
        *self.owner.get_or_init(|| identity) == identity && id.is_none_or(|id| *self.owner_id.get_or_init(|| id) == id)
    }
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
    /// Holding the result keeps other threads from queuing their launches between those of a run.
    ///
    /// # Safety
    /// The stream must be live.
    pub unsafe fn of(&self, stream: *mut c_void) -> Option<MappedMutexGuard<'_, CudaBuffer>> {
        // The null stream lasts as long as its context.
        let id = if stream.is_null() { None } else { unsafe { self.engine.stream_id(stream) }.ok()? };
        let mut buffer = self.areas.iter().find(|area| area.belongs_to(identity(stream), id))?.buffer.lock();
        if buffer.is_none() {
            *buffer = self.engine.allocate(self.bytes).ok();
        }
        MutexGuard::try_map(buffer, Option::as_mut).ok()
    }
}
