//! Queues of our own, each with pinned staging that is kept from run to run.

use crate::device::opencl::{Device, Mapped, OwnedQueue, Queue};
use crate::{End, Result};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

pub struct Lanes(Vec<Mutex<Option<Lane>>>);

pub struct Lane {
    /// For each plane of each side.
    staging: [[Option<Mapped>; 2]; 2],
    queue: OwnedQueue,
}

impl Lanes {
    pub fn new(count: usize) -> Self {
        Self((0..count).map(|_| Mutex::default()).collect())
    }

    /// A thread's own lane, whose staging is in its cache, unless another run has that one.
    pub fn take(&self, device: &Device, thread: usize) -> Result<MappedMutexGuard<'_, Lane>> {
        let free = self.0.iter().cycle().skip(thread).take(self.0.len()).find_map(Mutex::try_lock);
        let mut lane = free.unwrap_or_else(|| self.0[thread].lock());
        if lane.is_none() {
            *lane = Some(Lane { staging: Default::default(), queue: device.queue()? });
        }
        Ok(MutexGuard::map(lane, |lane| lane.as_mut().expect("the lane has been made")))
    }
}

impl Lane {
    pub fn queue(&self) -> Queue {
        // SAFETY: the lane is not dropped during a run.
        unsafe { Queue::borrow(self.queue.get()) }
    }

    pub fn staging(&mut self, device: &Device, end: End, plane: usize, bytes: usize) -> Result<&Mapped> {
        let (queue, staging) = (self.queue(), &mut self.staging[end as usize][plane]);
        staging.take_if(|staging| staging.bytes().len() < bytes);
        match staging {
            Some(staging) => Ok(staging),
            None if super::pace::knob("ZERO", 0) > 0 => {
                Ok(staging.insert(Mapped::reachable(device, queue, bytes.next_power_of_two(), end == End::Output)?))
            }
            None => Ok(staging.insert(Mapped::new(device.context(), queue, bytes.next_power_of_two())?)),
        }
    }
}
