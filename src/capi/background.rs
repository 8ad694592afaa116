//! Compiling on a thread of the library's own, which is waited out before the process exits.

use parking_lot::{Condvar, Mutex, Once};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The starter of each unfinished job, by its address.
static JOBS: Mutex<Vec<usize>> = Mutex::new(Vec::new());
static JOB_ENDED: Condvar = Condvar::new();
/// The process that has the jobs' threads. A forked child inherits only the list.
static PROCESS: AtomicU32 = AtomicU32::new(0);

thread_local!(static STARTER: Starter = const { Starter { _place: 0 } });

/// Makes a thread's end wait for its jobs. If that thread exits the process, this precedes all static destructors.
struct Starter {
    _place: u8,
}

impl Starter {
    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

impl Drop for Starter {
    fn drop(&mut self) {
        wait_for(|starter| starter == self.address());
    }
}

struct Job {
    starter: usize,
}

impl Job {
    fn start() -> Self {
        let mut starter = 0;
        // A driver's compiler crashes if the process destroys its static objects under it. Those that it makes
        // later go before our handler runs. Windows ends all other threads first, so a wait there would not end.
        if cfg!(unix) {
            static WAIT_AT_EXIT: Once = Once::new();
            // SAFETY: the library is never unloaded, so the handler stays valid.
            WAIT_AT_EXIT.call_once(|| _ = unsafe { libc::atexit(wait) });
            starter = STARTER.try_with(Starter::address).unwrap_or(0);
        }
        let mut jobs = JOBS.lock();
        if PROCESS.swap(std::process::id(), Relaxed) != std::process::id() {
            jobs.clear();
        }
        jobs.push(starter);
        Self { starter }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let mut jobs = JOBS.lock();
        if let Some(index) = jobs.iter().position(|&starter| starter == self.starter) {
            jobs.swap_remove(index);
        }
        JOB_ENDED.notify_all();
    }
}

/// Runs `work` and then `notify` on a new thread. Only `work` is waited for by [`wait`],
/// so `notify` is free to call anything or to take its program's locks.
pub fn spawn(work: impl FnOnce() + Send + 'static, notify: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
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
    wait_for(|_| true);
}

fn wait_for(is_awaited: impl Fn(usize) -> bool) {
    #[cfg(windows)]
    if super::windows::other_threads_are_dead() {
        return;
    }
    if PROCESS.load(Relaxed) == std::process::id() {
        JOB_ENDED.wait_while(&mut JOBS.lock(), |jobs| jobs.iter().any(|&starter| is_awaited(starter)));
    }
}
