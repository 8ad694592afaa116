//! Device memory for one chunk, or for the callbacks' data.

use crate::device::opencl::{Buffer, Device, Growing};
use crate::{End, Result};
use opencl3::types::cl_mem;

#[derive(Default)]
pub struct Slot {
    sides: [[Growing; 2]; 2],
    callback_data: [Growing; 3],
}

fn at_least(buffer: &mut Growing, device: &Device, bytes: usize) -> Result<cl_mem> {
    // A side that its callback never touches still needs a buffer.
    let bytes = bytes.max(1) as u64;
    buffer.at_least(bytes, || Buffer::uninitialised(device.context(), bytes))
}

impl Slot {
    pub fn side(&mut self, device: &Device, end: End, plane: usize, bytes: usize) -> Result<cl_mem> {
        at_least(&mut self.sides[end as usize][plane], device, bytes)
    }

    pub fn callback_data(&mut self, device: &Device, callback: usize, bytes: usize) -> Result<cl_mem> {
        at_least(&mut self.callback_data[callback], device, bytes)
    }
}
