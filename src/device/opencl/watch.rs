//! Tells when a caller's buffer has ended, after which a new one may have its handle.

use super::api::call;
use opencl3::types::cl_mem;
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::ffi::c_void;
use std::sync::atomic::{AtomicU64, Ordering};

static WATCHED: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
static ENDED: AtomicU64 = AtomicU64::new(0);

/// While this stays the same, the handle of each watched buffer means the same buffer.
pub fn ended_buffers() -> u64 {
    ENDED.load(Ordering::Acquire)
}

/// The driver calls this before it deletes the buffer.
extern "C" fn note_end(buffer: cl_mem, _: *mut c_void) {
    WATCHED.lock().remove(&buffer.addr());
    ENDED.fetch_add(1, Ordering::Release);
}

/// Says whether the buffer is now watched.
///
/// # Safety
/// The buffer must be live, and this library must never be unloaded.
pub unsafe fn watch(buffer: cl_mem) -> bool {
    if WATCHED.lock().contains(&buffer.addr()) {
        return true;
    }
    // The driver may hold a lock of its own while it reports another buffer, so ours must be free here.
    let is_watched = call!(clSetMemObjectDestructorCallback(buffer, Some(note_end), std::ptr::null_mut())).is_ok();
    if is_watched {
        WATCHED.lock().insert(buffer.addr());
    }
    is_watched
}
