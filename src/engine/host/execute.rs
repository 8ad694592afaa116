//! Checks the arrays of a run, and sees to overlaps and to the callbacks' data around its pipeline.

use super::call::{CallbackData, HostCall};
use super::pipeline;
use super::run::Run;
use super::transform::HostTransform;
use crate::device::opencl::Queue;
use crate::engine::overlap::arrays_overlap;
use crate::memory::copy_of;
use crate::{End, Error, Result};
use opencl3::types::cl_mem;
use std::ptr::{null_mut, slice_from_raw_parts};

impl HostTransform {
    /// Checks the arrays, runs the transform, and returns when the output is complete.
    ///
    /// # Safety
    /// Nothing else may write the arrays of `call` meanwhile, or read those that are written. Its buffers must be
    /// null or live, and callbacks must keep to their arrays, their data and their promises.
    pub unsafe fn execute(&self, call: &HostCall) -> Result<()> {
        let mut input = self.checked(End::Input, call.input)?;
        let output = self.checked(End::Output, call.output.map(<*mut [u8]>::cast_const))?;
        if output[0].len() > 0 && output[0].addr() == output[1].addr() && self.elements[1].is_some() {
            return Err(Error::InvalidBuffer("the output has one array for both of its planes".into()));
        }
        if self.problem().operation.needs_filter() {
            let filter = call.filter.ok_or_else(|| Error::InvalidBuffer("the filter is missing".into()))?;
            self.device_transforms().try_for_each(|transform| transform.adopt(filter))?;
        }
        let is_at_risk = |plane: usize| {
            let is_safe =
                |other: usize| self.may_overwrite && other == plane && input[plane].addr() == output[other].addr();
            self.chunks.count() > 1
                && (0..2).any(|other| arrays_overlap(input[plane], output[other]) && !is_safe(other))
        };
        let copies = [0, 1].map(|plane| is_at_risk(plane).then(|| copy_of(unsafe { &*input[plane] })).transpose());
        let copies = copies.into_iter().collect::<Result<Vec<_>>>()?;
        for (array, copy) in input.iter_mut().zip(&copies) {
            *array = copy.as_deref().map_or(*array, std::ptr::from_ref);
        }
        let mut lane = self.host.0.lanes.take();
        let queue = lane.queue(self.host.engine().device(), 0)?;
        let run = |callback_data| {
            pipeline::complete(&Run { baked: self, call, arrays: [input, output], callback_data }, &mut lane)
        };
        unsafe { self.with_callback_data(call, queue, run) }.inspect_err(|_| lane.drain())
    }

    /// The part of each array that is used, which is empty for a plane that the layout lacks.
    fn checked(&self, end: End, mut arrays: [*const [u8]; 2]) -> Result<[*const [u8]; 2]> {
        let role = if end == End::Input { "input" } else { "output" };
        for (plane, array) in arrays.iter_mut().enumerate() {
            let is_used = plane < self.problem().side(end).layout.buffers();
            let needed = if is_used { self.bytes(end).map_or(array.len(), |bytes| bytes as usize) } else { 0 };
            if needed > 0 && array.is_null() {
                return Err(Error::InvalidBuffer(format!("an {role} array is missing")));
            }
            if array.len() < needed {
                return Err(Error::InvalidBuffer(format!("the {role} has {} bytes and needs {needed}", array.len())));
            }
            if needed as u64 > self.buffer_bytes && self.bytes(end).is_none() {
                return Err(Error::TooLarge(format!(
                    "a callback may touch all of the {role}, which exceeds the device"
                )));
            }
            *array = slice_from_raw_parts(array.cast(), needed);
        }
        Ok(arrays)
    }

    /// Has the callbacks' data on the device while `run` runs. Callbacks with the same array share one copy.
    ///
    /// # Safety
    /// As for [`Self::execute`].
    unsafe fn with_callback_data(
        &self,
        call: &HostCall,
        queue: Queue,
        run: impl FnOnce([cl_mem; 3]) -> Result<()>,
    ) -> Result<()> {
        let (mut buffers, mut arrays) = ([null_mut(); 3], Vec::new());
        for (index, data) in call.callback_data.into_iter().enumerate() {
            match data {
                CallbackData::Buffer(buffer) => buffers[index] = buffer,
                CallbackData::Host { array, is_written } => arrays.push((index, array, is_written)),
            }
        }
        if arrays.is_empty() {
            return run(buffers);
        }
        let (device, mut slot) = (self.host.engine().device(), self.take_slot());
        for (at, &(index, array, is_written)) in arrays.iter().enumerate() {
            let clashes = |&&(_, other, also_written): &&(_, *mut [u8], bool)| {
                (is_written || also_written) && arrays_overlap(array, other)
            };
            buffers[index] = match arrays[..at].iter().find(clashes) {
                Some(&(earlier, other, _)) if std::ptr::eq(array, other) => buffers[earlier],
                Some(_) => return Err(Error::InvalidBuffer("two callbacks' data overlap in part".into())),
                None if array.is_null() || array.is_empty() => {
                    return Err(Error::InvalidBuffer("a callback's data is missing".into()));
                }
                None => {
                    let buffer = slot.callback_data(device, index, array.len())?;
                    unsafe { queue.write(buffer, 0, array, false) }.map(|_| buffer)?
                }
            };
        }
        queue.finish()?;
        run(buffers)?;
        for &(index, array, _) in arrays.iter().filter(|&&(_, _, is_written)| is_written) {
            unsafe { queue.read(buffers[index], 0, array, false) }?;
        }
        queue.finish()?;
        self.slots.lock().push(slot);
        Ok(())
    }
}
