//! The arguments of one run on host memory.

use crate::{Direction, Filter};
use opencl3::types::cl_mem;
use std::ptr::{null_mut, slice_from_raw_parts_mut};

/// One run of a host transform. The sides may overlap in any way, whether or not the problem is in place.
pub struct HostCall<'a> {
    /// Used only by complex Fourier transforms.
    pub direction: Direction,
    /// The factor on each result.
    pub scale: f64,
    /// The second array of a side is used by planar layouts only.
    pub input: [*const [u8]; 2],
    /// Gaps between results are not written.
    pub output: [*mut [u8]; 2],
    /// Needed by a product or a correlation.
    pub filter: Option<&'a Filter>,
    /// For the load, the store and the pointwise callback.
    pub callback_data: [CallbackData; 3],
}

/// Forward and unscaled, with no arrays.
impl Default for HostCall<'_> {
    fn default() -> Self {
        let none = slice_from_raw_parts_mut(null_mut(), 0);
        let callback_data = [CallbackData::Buffer(null_mut()); 3];
        Self {
            direction: Direction::Forward,
            scale: 1.0,
            input: [none; 2],
            output: [none; 2],
            filter: None,
            callback_data,
        }
    }
}

/// What a callback receives as its data.
#[derive(Clone, Copy)]
pub enum CallbackData {
    /// Null, or a buffer of the engine's context that no queued command uses.
    Buffer(cl_mem),
    /// Copied to the device before the run, and back after it if the callback writes it.
    #[allow(missing_docs)]
    Host { array: *mut [u8], is_written: bool },
}
