//! Scratch and counters of our own, which two transforms in flight never share.

use super::call::{Call, Events};
use crate::Result;
use crate::device::Backend;
use crate::device::opencl::{Buffer, Context, Device, Event, Growing, OwnedQueue, Progress, Queue};
use crate::engine::compiled::Compiled;

/// Beyond this many tracked workspaces, the transforms of one queue take turns.
const MOST_TRACKED: usize = 8;

#[derive(Default)]
struct Workspace {
    scratch: Growing,
    counters: Growing,
}

impl Workspace {
    /// A null scratch in `call` is replaced by this workspace's.
    ///
    /// # Safety
    /// As for [`Workspaces::launch`], and no other run may use this one meanwhile.
    unsafe fn launch(
        &mut self,
        context: &Context,
        compiled: &Compiled<Device>,
        call: &Call,
        in_order: bool,
    ) -> Result<Events> {
        let (scratch_bytes, counter_bytes) = (compiled.plan.scratch_bytes(), compiled.plan.counter_bytes());
        let scratch = match call.scratch.is_null() {
            true => self.scratch.at_least(scratch_bytes, || Buffer::uninitialised(context, scratch_bytes))?,
            false => call.scratch,
        };
        let counters = self.counters.at_least(counter_bytes, || Buffer::zeroed(context, counter_bytes))?;
        unsafe { Call { scratch, ..*call }.launch(compiled, counters, in_order) }
    }
}

/// A workspace with its last use.
struct Tracked {
    workspace: Workspace,
    queue: OwnedQueue,
    event: Event,
}

/// The workspaces of one transform. The caller's lock on this must cover all launches of a run,
/// or two threads on one queue could interleave theirs.
#[derive(Default)]
pub struct Workspaces {
    /// Belongs to the first in-order queue, whose order protects it without any event.
    dedicated: Option<(OwnedQueue, Workspace)>,
    /// Least recently used first.
    tracked: Vec<Tracked>,
}

impl Workspaces {
    /// Runs a plan in a workspace that is free by the time it starts.
    ///
    /// # Safety
    /// As for [`Call::launch`], but the scratch of `call` may be null.
    pub unsafe fn launch(
        &mut self,
        device: &Device,
        compiled: &Compiled<Device>,
        call: &Call,
        in_order: bool,
    ) -> Result<Events> {
        let queue = unsafe { Queue::borrow(call.queue) };
        if in_order && self.dedicated.is_none() {
            self.dedicated = Some((queue.retain()?, Workspace::default()));
        }
        if let Some((_, workspace)) = self.dedicated.as_mut().filter(|(owner, _)| owner.get() == call.queue) {
            return unsafe { workspace.launch(device.context(), compiled, call, in_order) };
        }

        let room = device.limits().buffer_bytes / 2 / compiled.plan.scratch_bytes().max(1);
        let (last, busy) = self.take_tracked(queue, in_order, (room as usize).max(1));
        let mut longer_wait = Vec::new();
        if let Some(last) = last.as_ref().filter(|_| busy) {
            // OpenCL lets one queue wait for another's event only once that queue is flushed.
            if last.queue.get() != call.queue {
                last.queue.flush()?;
            }
            longer_wait = [call.wait, &[last.event.get()]].concat();
        }
        let (mut workspace, owner, _awaited) = match last {
            Some(last) if last.queue.get() == call.queue => (last.workspace, last.queue, Some(last.event)),
            Some(last) => (last.workspace, queue.retain()?, Some(last.event)),
            None => (Workspace::default(), queue.retain()?, None),
        };
        let tracking = Call { wait: if busy { &longer_wait } else { call.wait }, want_event: true, ..*call };
        // A failure drops the workspace, since no event would tell when the launches before it end.
        let Events { first, last } = unsafe { workspace.launch(device.context(), compiled, &tracking, in_order) }?;
        let Some(event) = last else { return Ok(Events::default()) };
        let wanted = call.want_event.then(|| event.share()).transpose();
        self.tracked.push(Tracked { workspace, queue: owner, event });
        Ok(Events { first, last: wanted? })
    }

    /// The workspace to use again, if any, and whether its last use must be waited for.
    fn take_tracked(&mut self, queue: Queue, in_order: bool, room: usize) -> (Option<Tracked>, bool) {
        // A run that was cut short may have left its counters anywhere.
        self.tracked.retain(|last| last.event.progress() != Progress::Failed);
        let own = self.tracked.iter().position(|last| last.queue.get() == queue.get());
        let is_idle = |last: &Tracked| last.event.progress() == Progress::Complete;
        if let Some(index) = own.filter(|_| in_order).or_else(|| self.tracked.iter().position(is_idle)) {
            return (Some(self.tracked.remove(index)), false);
        }
        // Another queue may be held until this run has ended, so only a lack of memory makes us wait for one.
        let count = self.tracked.len();
        let awaited = if count >= room { own.or(Some(0)) } else { own.filter(|_| count >= MOST_TRACKED) };
        (awaited.map(|index| self.tracked.remove(index)), awaited.is_some())
    }
}
