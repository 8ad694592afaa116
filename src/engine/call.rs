//! The arguments of one run.

use crate::Direction;
use opencl3::types::{cl_command_queue, cl_event, cl_mem};

/// One run of a transform. A null handle means none.
pub struct Call<'a> {
    pub queue: cl_command_queue,
    /// Ignored by real transforms.
    pub direction: Direction,
    pub scale: f64,
    /// The second buffer of a side is used by planar layouts only.
    pub input: [cl_mem; 2],
    /// Ignored in place. Out of place it may still name the input's buffers.
    pub output: [cl_mem; 2],
    pub scratch: cl_mem,
    pub load_data: cl_mem,
    pub store_data: cl_mem,
    pub wait: &'a [cl_event],
    pub want_event: bool,
}
