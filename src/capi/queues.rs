//! One batch over several queues: how it is split, and how the shares are ordered.

use super::opencl::Queue;
use crate::device::opencl::Event;
use crate::{Call, Filter, Problem, Result, Transform};
use std::sync::Arc;

/// A transform, with its filter on the same device.
pub struct Baked {
    pub transform: Transform,
    pub filter: Option<Arc<Filter>>,
}

/// One of `count` nearly equal runs of a problem's last loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Share {
    pub index: u64,
    pub count: u64,
}

impl Share {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// A share for each of the first queues. `overwrites_input` is true in place,
    /// and also where one buffer is given for both sides.
    pub fn split(problem: &Problem, queues: usize, overwrites_input: bool) -> impl Iterator<Item = Self> {
        // A pointwise callback numbers the transforms of the whole batch.
        let divisible =
            problem.operation.callback().is_none() && (!overwrites_input || problem.transforms_keep_apart());
        let count = problem.loops.last().filter(|_| divisible).map_or(1, |batch| batch.len.min(queues as u64));
        (0..count).map(move |index| Self { index, count })
    }

    /// `whole` must be valid, which bounds the offsets.
    pub fn of(self, whole: &Problem) -> Problem {
        let mut problem = whole.clone();
        if let Some(batch) = problem.loops.last_mut() {
            let (each, left_over) = (batch.len / self.count, batch.len % self.count);
            let first = self.index * each + self.index.min(left_over);
            batch.len = each + u64::from(self.index < left_over);
            problem.input.offset += first * batch.input_stride;
            problem.output.offset += first * batch.output_stride;
        }
        problem
    }
}

/// Runs each share on its queue, and returns an event for every queue.
/// The queues beyond the shares get a marker that follows the last share.
///
/// # Safety
/// As for [`Transform::enqueue`]. The queue, the scratch and `want_event` of `call` are not used.
pub unsafe fn enqueue_shares(shares: &[Arc<Baked>], queues: &[Queue], call: &Call) -> Result<Vec<Event>> {
    // Shares that run at once cannot use one scratch buffer, so the engine provides them.
    let call_on =
        |queue: &Queue| Call { queue: queue.opencl.get(), scratch: std::ptr::null_mut(), want_event: true, ..*call };
    for (share, queue) in shares.iter().zip(queues) {
        unsafe { share.transform.check(&Call { filter: share.filter.as_deref(), ..call_on(queue) }) }?;
    }
    // OpenCL leaves writes to one buffer from two devices undefined unless they take turns.
    let take_turns = queues[..shares.len()].iter().any(|queue| queue.device != queues[0].device);
    let mut events: Vec<Event> = Vec::new();
    for (share, queue) in shares.iter().zip(queues) {
        let turn = events.last().filter(|_| take_turns).map(Event::get);
        let wait = if turn.is_some() { turn.as_slice() } else { call.wait };
        let call = Call { wait, filter: share.filter.as_deref(), ..call_on(queue) };
        events.push(unsafe { Event::adopt(share.transform.enqueue(&call)?) });
        // Another queue may wait for an event only once that event's queue is flushed.
        queue.opencl.flush()?;
    }
    for queue in &queues[shares.len()..] {
        events.push(queue.opencl.marker_after(&events[shares.len() - 1])?);
    }
    Ok(events)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Layout, Precision};

    fn real_rows(input_distance: u64) -> Problem {
        let mut problem = Problem::dense(Precision::Single, Layout::Real, Layout::Interleaved, &[16], 7);
        problem.loops[0].input_stride = input_distance;
        problem
    }

    #[test]
    fn shares_cover_the_batch_once() {
        let whole = real_rows(16);
        let shares = Share::split(&whole, 3, false).map(|share| share.of(&whole));
        let runs: Vec<_> = shares.map(|part| (part.input.offset, part.output.offset, part.loops[0].len)).collect();
        assert_eq!(runs, [(0, 0, 3), (48, 27, 2), (80, 45, 2)]);
        assert_eq!(Share::split(&whole, 9, false).count(), 7);
    }

    #[test]
    fn rows_that_overwrite_their_neighbours_stay_together() {
        assert_eq!(Share::split(&real_rows(18), 3, true).count(), 3);
        assert_eq!(Share::split(&real_rows(16), 3, true).count(), 1);
        let mut shifted = Problem::dense(Precision::Single, Layout::Interleaved, Layout::Interleaved, &[16], 7);
        assert_eq!(Share::split(&shifted, 3, true).count(), 3);
        shifted.output.offset = 1;
        assert_eq!(Share::split(&shifted, 3, true).count(), 1);
    }
}
