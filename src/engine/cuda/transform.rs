//! A baked problem, and its runs on a stream.

use super::counters::StreamCounters;
use crate::device::Memory;
use crate::device::cuda::{Device, Stream};
use crate::engine::compiled::{Compiled, Operands};
use crate::engine::overlap::overlap;
use crate::engine::variants::{Variant, Variants};
use crate::{Direction, End, Error, Layout, Plan, Result};
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;

/// One run of a transform, on device pointers.
pub struct CudaCall {
    pub stream: *mut c_void,
    /// Ignored by real transforms.
    pub direction: Direction,
    pub input: u64,
    /// Ignored in place. Out of place it may still equal the input, or overlap it.
    pub output: u64,
    /// With less than [`Plan::work_bytes`], the run borrows memory from the stream's pool.
    pub work: u64,
    pub work_bytes: u64,
}

/// A compiled plan. Any number of threads and streams of its context may run it at once, each in its own work area.
pub struct CudaTransform {
    variants: Variants<Device>,
    counters: Arc<StreamCounters>,
    /// What the input and the output span.
    bytes: [u64; 2],
}

impl CudaTransform {
    pub(super) fn new(variants: Variants<Device>, counters: Arc<StreamCounters>) -> Self {
        let bytes = [End::Input, End::Output].map(|end| variants.usual.plan.problem().bytes(end));
        Self { variants, counters, bytes }
    }

    pub fn plan(&self) -> &Plan {
        &self.variants.usual.plan
    }

    /// Queues the transform without waiting. The stream may be in capture.
    ///
    /// # Safety
    /// The stream must be live, and the device must reach all that the problem and `call` say lies behind the pointers.
    pub unsafe fn enqueue(&self, call: &CudaCall) -> Result<()> {
        let problem = self.plan().problem();
        let output = if problem.in_place { call.input } else { call.output };
        for (side, pointer) in [(&problem.input, call.input), (&problem.output, output)] {
            // Reals are moved in pairs where their strides allow.
            let alignment = 2 * side.format.real_bytes(problem.precision);
            if pointer == 0 || !pointer.is_multiple_of(alignment) || side.layout == Layout::Planar {
                return Err(Error::InvalidBuffer("each side needs one pointer, aligned for a complex value".into()));
            }
        }
        let from = |start: u64, bytes: u64| start..start.saturating_add(bytes);
        let (read, written) = (from(call.input, self.bytes[0]), from(output, self.bytes[1]));
        let compiled = match problem.in_place || !overlap(&read, &written) {
            true => &self.variants.usual,
            false => self.variants.get(if call.input == output { Variant::InPlace } else { Variant::Isolated })?,
        };
        let needed = compiled.plan.work_bytes();
        let work = from(call.work, needed);
        let is_usable = call.work != 0 && call.work.is_multiple_of(16) && call.work_bytes >= needed;
        let is_apart = !overlap(&work, &read) && !overlap(&work, &written);
        unsafe {
            self.variants.baker.device.on_stream(call.stream, |stream| {
                let run = |work| self.launch(compiled, stream, &CudaCall { output, work, ..*call });
                if needed == 0 || is_usable && is_apart { run(call.work) } else { stream.with_memory(needed, run) }
            })
        }
    }

    /// The work area holds the scratch, and ends with room for counters.
    ///
    /// # Safety
    /// The pointers must suit the plan.
    unsafe fn launch(&self, compiled: &Compiled<Device>, stream: Stream, call: &CudaCall) -> Result<()> {
        let (bytes, mut counters) = (compiled.plan.counter_bytes(), 0);
        if bytes > 0 {
            counters = call.work + compiled.plan.work_bytes() - bytes;
            match self.counters.of(stream, bytes)? {
                Some(clean) => counters = clean,
                None => unsafe { stream.clear(counters, bytes) }?,
            }
        }
        let operands = Operands {
            direction: call.direction,
            scale: 1.0,
            sides: [call.input, call.output].map(|pointer| [pointer as Memory, null_mut()]),
            scratch: call.work as Memory,
            counters: counters as Memory,
            callback_data: [null_mut(); 2],
            pointwise: null_mut(),
            callback_origins: [0; 3],
        };
        unsafe { compiled.prepare(&operands)?.iter().try_for_each(|step| step.kernel.launch(stream, step.grid)) }
    }
}
