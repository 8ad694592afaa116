//! Short-lived threads. A pool would outlive the call, in a process that is not ours.

use parking_lot::Mutex;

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

/// Maps consecutive shares of the items, on as many cores as get at least `least_share` each.
pub fn map_shares<'a, T: Sync, R: Send>(
    items: &'a [T],
    least_share: usize,
    job: &(impl Fn(&'a T) -> R + Sync),
) -> Vec<R> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let shares: Vec<_> = items.chunks(items.len().div_ceil(cores).max(least_share)).collect();
    map(&shares, &|share| Vec::from_iter(share.iter().map(job))).into_iter().flatten().collect()
}
