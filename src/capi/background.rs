//! Compiling on a thread of the library's own, which is waited out before the process exits.

use parking_lot::{Condvar, Mutex, Once};

static JOBS: Mutex<usize> = Mutex::new(0);
static JOB_ENDED: Condvar = Condvar::new();

struct Job;

impl Job {
    fn start() -> Self {
        *JOBS.lock() += 1;
        Self
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        *JOBS.lock() -= 1;
        JOB_ENDED.notify_all();
    }
}

/// Runs `work` and then `notify` on a new thread. Only `work` is waited for by [`wait`],
/// so `notify` is free to call anything or to take its program's locks.
pub fn spawn(work: impl FnOnce() + Send + 'static, notify: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    // A driver's compiler crashes if the process destroys its static objects under it.
    static WAIT_AT_EXIT: Once = Once::new();
    // SAFETY: the library is never unloaded, so the handler stays valid.
    WAIT_AT_EXIT.call_once(|| _ = unsafe { libc::atexit(wait) });
    let job = Job::start();
    // Drivers run their compilers on the calling thread, and expect the stack of a C thread.
    let thread = std::thread::Builder::new().name("morphofft bake".into()).stack_size(8 << 20);
    thread.spawn(move || {
        work();
        drop(job);
        notify();
    })?;
    Ok(())
}

pub extern "C" fn wait() {
    JOB_ENDED.wait_while(&mut JOBS.lock(), |jobs| *jobs > 0);
}
