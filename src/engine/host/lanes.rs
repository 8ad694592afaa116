//! The queues and the pinned staging that one run needs, kept for the next.

use crate::device::opencl::{Device, Mapped, OwnedQueue, Queue};
use crate::{End, Result};
use parking_lot::{Mutex, MutexGuard};

/// The most chunks in flight, and the most pieces in each direction.
pub const DEPTH: usize = 4;

/// More runs than this take turns, which bounds the pinned memory.
#[derive(Default)]
pub struct Lanes([Mutex<Lane>; 4]);

/// Each part is made at its first use.
#[derive(Default)]
pub struct Lane {
    staging: [[Option<Mapped>; DEPTH]; 2],
    /// For each plane of each side.
    in_reach: [[Option<Mapped>; 2]; 2],
    queues: [Option<OwnedQueue>; DEPTH],
}

impl Lanes {
    pub fn take(&self) -> MutexGuard<'_, Lane> {
        self.0.iter().find_map(Mutex::try_lock).unwrap_or_else(|| self.0[fastrand::usize(..self.0.len())].lock())
    }
}

fn at_least(
    memory: &mut Option<Mapped>,
    bytes: usize,
    allocate: impl FnOnce(usize) -> Result<Mapped>,
) -> Result<&Mapped> {
    memory.take_if(|memory| memory.bytes().len() < bytes);
    match memory {
        Some(memory) => Ok(memory),
        None => Ok(memory.insert(allocate(bytes.next_power_of_two())?)),
    }
}

impl Lane {
    pub fn queue(&mut self, device: &Device, index: usize) -> Result<Queue> {
        let queue = match &mut self.queues[index] {
            Some(queue) => queue,
            missing => missing.insert(device.queue()?),
        };
        // SAFETY: a lane keeps its queues for as long as its engine lives.
        Ok(unsafe { Queue::borrow(queue.get()) })
    }

    /// No command may be using it.
    pub fn staging(&mut self, device: &Device, end: End, index: usize, bytes: usize) -> Result<*mut u8> {
        let queue = self.queue(device, 0)?;
        let allocate = |bytes| Mapped::new(device.context(), queue, bytes);
        Ok(at_least(&mut self.staging[end as usize][index], bytes, allocate)?.bytes().cast())
    }

    /// Staging that kernels read and write themselves.
    pub fn in_reach(&mut self, device: &Device, end: End, plane: usize, bytes: usize) -> Result<&Mapped> {
        let queue = self.queue(device, 0)?;
        at_least(&mut self.in_reach[end as usize][plane], bytes, |bytes| Mapped::in_reach(device, queue, bytes))
    }

    /// After a failure, waits until no command uses the staging or the caller's memory.
    pub fn drain(&self) {
        self.queues.iter().flatten().for_each(|queue| _ = queue.finish());
    }
}
