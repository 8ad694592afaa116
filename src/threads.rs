//! Short-lived threads. A pool would outlive the call, in a process that is not ours.

use parking_lot::Mutex;
use std::ops::Range;
use std::thread;

/// Runs both at once, or in turn if no thread can be started.
pub fn join<A, B: Send>(here: impl FnOnce() -> A, beside: impl FnOnce() -> B + Send) -> (A, B) {
    let waiting = Mutex::new(Some(beside));
    let claim = || waiting.lock().take();
    thread::scope(|scope| {
        // Drivers run their compilers on the calling thread, and expect the stack of a C thread.
        let builder = thread::Builder::new().name("morphofft bake".into()).stack_size(8 << 20);
        let helper = builder.spawn_scoped(scope, || claim().map(|job| job()));
        let first = here();
        let second = match helper {
            Ok(helper) => helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => claim().map(|job| job()),
        };
        (first, second.expect("exactly one thread claims the job"))
    })
}

/// Maps each item on a thread of its own.
pub fn map<T: Sync, R: Send>(items: &[T], job: &(impl Fn(&T) -> R + Sync)) -> Vec<R> {
    if items.len() < 2 {
        return items.iter().map(job).collect();
    }
    let (front, back) = items.split_at(items.len() / 2);
    let (mut results, rest) = join(|| map(front, job), || map(back, job));
    results.extend(rest);
    results
}

/// Maps consecutive shares of `0..count`, on as many cores as get at least `least_share` each.
pub fn map_shares<R: Send>(count: u64, least_share: u64, job: &(impl Fn(Range<u64>) -> R + Sync)) -> Vec<R> {
    let shares = match count / least_share.max(1) {
        0 | 1 => 1,
        wanted => wanted.min(thread::available_parallelism().map_or(1, |cores| cores.get() as u64)),
    };
    let ranges: Vec<_> = (0..shares).map(|at| at * count / shares..(at + 1) * count / shares).collect();
    map(&ranges, &|range| job(range.clone()))
}
