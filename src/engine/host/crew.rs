//! The threads that do a run's tasks. Starting threads for each run would cost as much as a job of some MiB.

use crate::{Error, Result};
use opencl3::error_codes::CL_OUT_OF_HOST_MEMORY;
use parking_lot::{Condvar, Mutex};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// Most waits end sooner than a sleeping thread would wake.
const PATIENCE: Duration = Duration::from_micros(500);

pub struct Crew {
    threads: usize,
    helpers: OnceLock<Option<ThreadPool>>,
}

/// A task that may start once the first `after` tasks of its list are done.
pub struct Queued<T> {
    pub after: usize,
    pub task: T,
}

#[derive(Default)]
struct Progress {
    taken: AtomicUsize,
    done: AtomicUsize,
    stopped: AtomicBool,
    failure: Mutex<Option<Error>>,
    changed: Condvar,
}

impl Crew {
    pub fn new(threads: usize) -> Self {
        Self { threads, helpers: OnceLock::new() }
    }

    /// Does the tasks on this thread and on helpers, each of which passes its number to `work`.
    /// The list must consist of rounds, whose tasks all wait for all earlier rounds. A failure ends it early.
    pub fn run<T: Sync>(&self, tasks: &[Queued<T>], work: impl Fn(usize, &T) -> Result<()> + Sync) -> Result<()> {
        let threads = self.threads.min(tasks.len());
        if threads < 2 {
            return tasks.iter().try_for_each(|queued| work(0, &queued.task));
        }
        let builder =
            || ThreadPoolBuilder::new().num_threads(self.threads - 1).thread_name(|_| "morphofft host".into());
        // A driver may compile at a first launch, and expects the stack of a C thread.
        let helpers = self.helpers.get_or_init(|| builder().stack_size(8 << 20).build().ok());
        let helpers =
            helpers.as_ref().ok_or(Error::Driver { call: "starting threads", status: CL_OUT_OF_HOST_MEMORY })?;
        let progress = Progress::default();
        let take_part = &|thread| progress.take_part(tasks, |task| work(thread, task));
        helpers.in_place_scope(|scope| {
            (1..threads).for_each(|thread| scope.spawn(move |_| take_part(thread)));
            take_part(0);
        });
        progress.failure.into_inner().map_or(Ok(()), Err)
    }
}

/// Releases the threads that wait, if its own leaves by a panic.
struct Member<'a>(&'a Progress);

impl Drop for Member<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop(None);
        }
    }
}

impl Progress {
    /// A thread waits only for tasks that running threads have taken, so this cannot deadlock.
    fn take_part<T>(&self, tasks: &[Queued<T>], work: impl Fn(&T) -> Result<()>) {
        let _member = Member(self);
        while let Some(queued) = tasks.get(self.taken.fetch_add(1, SeqCst)) {
            self.wait_for(queued.after);
            if self.stopped.load(SeqCst) {
                return;
            }
            if let Err(error) = work(&queued.task) {
                return self.stop(Some(error));
            }
            self.done.fetch_add(1, SeqCst);
            drop(self.failure.lock());
            self.changed.notify_all();
        }
    }

    fn wait_for(&self, count: usize) {
        let (is_waiting, started) = (|| self.done.load(SeqCst) < count && !self.stopped.load(SeqCst), Instant::now());
        while is_waiting() && started.elapsed() < PATIENCE {
            std::hint::spin_loop();
        }
        if is_waiting() {
            self.changed.wait_while(&mut self.failure.lock(), |_| is_waiting());
        }
    }

    fn stop(&self, error: Option<Error>) {
        let mut failure = self.failure.lock();
        *failure = failure.take().or(error);
        self.stopped.store(true, SeqCst);
        self.changed.notify_all();
    }
}
