//! Remembers the buffers that have passed a transform's checks, which take a twentieth of a brief call.

use crate::device::opencl::{ended_buffers, watch};
use opencl3::types::cl_mem;
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The transform, the count of ended buffers at the time, the input and the output.
type Approval = [u64; 4];

thread_local! {
    /// The newest is first. A loop may go there and back, or take turns between buffers.
    static RECENT: [Cell<Approval>; 4] = const { [const { Cell::new([0; 4]) }; 4] };
}

/// Those of one transform.
pub struct Approvals(u64);

impl Approvals {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Relaxed))
    }

    fn of(&self, [input, output]: [cl_mem; 2]) -> Approval {
        [self.0, ended_buffers(), input.addr() as u64, output.addr() as u64]
    }

    pub fn has(&self, buffers: [cl_mem; 2]) -> bool {
        let wanted = self.of(buffers);
        RECENT.with(|recent| recent.iter().any(|known| known.get().into_iter().eq(wanted)))
    }

    /// # Safety
    /// As for [`watch`].
    pub unsafe fn add(&self, buffers: [cl_mem; 2]) {
        if buffers.iter().all(|&buffer| unsafe { watch(buffer) }) {
            RECENT.with(|recent| recent.iter().fold(self.of(buffers), |newer, place| place.replace(newer)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::opencl::{Buffer, test_device};

    #[test]
    fn an_approval_is_for_one_transform_and_ends_with_its_buffer() {
        let device = test_device(None);
        let context = device.context();
        let (own, other, input) = (Approvals::new(), Approvals::new(), Buffer::uninitialised(context, 64).unwrap());
        // Drivers soon give a new buffer the handle of an old one.
        for _ in 0..20 {
            let output = Buffer::uninitialised(context, 64).unwrap();
            let buffers = [input.get(), output.get()];
            assert!(!own.has(buffers));
            // SAFETY: both buffers are live.
            unsafe { own.add(buffers) };
            assert!(own.has(buffers) && !other.has(buffers) && !own.has([buffers[1], buffers[0]]));
            drop(output);
            assert!(!own.has(buffers));
        }
    }
}
