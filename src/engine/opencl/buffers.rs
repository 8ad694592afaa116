//! Checks a call's buffers against a problem, and finds how they lie to one another.
//!
//! The checks are inlined, since copying their results around took a third of all that a call costs us.

use super::call::Call;
use crate::device::opencl::{BufferInfo, Context};
use crate::engine::overlap::overlap;
use crate::{End, Error, Problem, Result};
use opencl3::types::cl_mem;

/// The bytes of a root buffer that a transform may touch.
#[derive(Clone, Copy)]
struct Region {
    root: cl_mem,
    start: u64,
    end: u64,
}

impl Region {
    fn overlaps(self, other: Self) -> bool {
        self.root == other.root && overlap(&(self.start..self.end), &(other.start..other.end))
    }
}

/// What a problem asks of a call's buffers, worked out once.
pub struct Demands {
    input: SideDemands,
    output: SideDemands,
    in_place: bool,
    has_pointwise_callback: bool,
    scratch_bytes: u64,
}

struct SideDemands {
    end: End,
    planes: usize,
    first_byte: u64,
    bytes: u64,
    /// A callback does its own addressing, so nothing is known of how it uses the buffers.
    has_callback: bool,
}

/// How the output lies to the input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aliasing {
    /// They are apart, or the problem is in place already.
    AsPlanned,
    SameBuffers,
    Overlapping,
}

/// What the checks found.
pub struct Findings {
    pub aliasing: Aliasing,
    /// Whether the output can hold intermediate results.
    pub output_is_readable: bool,
    /// How much of the caller's scratch may be used.
    pub scratch_bytes: u64,
}

impl Demands {
    pub fn new(problem: &Problem, scratch_bytes: u64) -> Self {
        let [input, output] = [End::Input, End::Output].map(|end| {
            let side = problem.side(end);
            SideDemands {
                end,
                planes: side.layout.buffers(),
                first_byte: side.offset * side.element_bytes(problem.precision),
                bytes: problem.bytes(end),
                has_callback: side.callback.is_some(),
            }
        });
        Self {
            input,
            output,
            in_place: problem.in_place,
            has_pointwise_callback: problem.operation.callback().is_some(),
            scratch_bytes,
        }
    }

    /// # Safety
    /// Every buffer of `call` must be null or live.
    #[inline(always)]
    pub unsafe fn check(&self, context: &Context, call: &Call) -> Result<Findings> {
        let (mut read, mut written, mut output_is_readable) = ([None; 2], [None; 2], true);
        for plane in 0..self.input.planes {
            let info = unsafe { describe(context, call.input[plane], "input") }?;
            read[plane] = Some(self.input.region(&info)?);
            if self.in_place {
                written[plane] = Some(self.output.region(&info)?);
            }
        }
        if !self.in_place {
            for (region, &buffer) in written.iter_mut().zip(&call.output[..self.output.planes]) {
                let info = unsafe { describe(context, buffer, "output") }?;
                *region = Some(self.output.region(&info)?);
                output_is_readable &= info.readable && info.bytes >= self.output.bytes;
            }
        }
        if let [Some(real), Some(imaginary)] = written
            && (real.root, real.start) == (imaginary.root, imaginary.start)
            && !self.output.has_callback
        {
            return Err(Error::InvalidBuffer("the output has one buffer for both of its planes".into()));
        }
        let has_callbacks = [self.input.has_callback, self.output.has_callback, self.has_pointwise_callback];
        for (has_callback, data) in
            has_callbacks.into_iter().zip([call.load_data, call.store_data, call.pointwise_data])
        {
            if has_callback && !data.is_null() {
                unsafe { describe(context, data, "callback's") }?;
            }
        }

        let touches = |regions: [Option<Region>; 2], other| regions.iter().flatten().any(|own| own.overlaps(other));
        let aliasing = if self.in_place || !written.iter().flatten().any(|&region| touches(read, region)) {
            Aliasing::AsPlanned
        } else if call.input[..self.input.planes] == call.output[..self.output.planes] {
            Aliasing::SameBuffers
        } else {
            Aliasing::Overlapping
        };
        let scratch = unsafe { self.scratch(context, call.scratch) }?;
        let apart = scratch.filter(|&scratch| !touches(read, scratch) && !touches(written, scratch));
        Ok(Findings {
            aliasing,
            output_is_readable,
            scratch_bytes: apart.map_or(0, |region| region.end - region.start),
        })
    }

    /// A plan that reports no scratch does not look at the handle, which programs may have left dangling.
    #[inline(always)]
    unsafe fn scratch(&self, context: &Context, buffer: cl_mem) -> Result<Option<Region>> {
        if buffer.is_null() || self.scratch_bytes == 0 {
            return Ok(None);
        }
        let info = unsafe { describe(context, buffer, "scratch") }?;
        require_size(&info, self.scratch_bytes, "scratch")?;
        if !(info.readable && info.writable) {
            return Err(Error::InvalidBuffer("the scratch buffer must be open to reading and writing".into()));
        }
        Ok(Some(whole(&info)))
    }
}

impl SideDemands {
    #[inline(always)]
    fn region(&self, info: &BufferInfo) -> Result<Region> {
        if self.has_callback {
            return Ok(whole(info));
        }
        let (role, is_open, closed) = match self.end {
            End::Input => ("input", info.readable, "write-only"),
            End::Output => ("output", info.writable, "read-only"),
        };
        require_size(info, self.bytes, role)?;
        if !is_open {
            return Err(Error::InvalidBuffer(format!("the {role} buffer is {closed}")));
        }
        Ok(Region { root: info.root, start: info.origin + self.first_byte, end: info.origin + self.bytes })
    }
}

fn whole(info: &BufferInfo) -> Region {
    Region { root: info.root, start: info.origin, end: info.origin + info.bytes }
}

#[inline(always)]
unsafe fn describe(context: &Context, buffer: cl_mem, role: &str) -> Result<BufferInfo> {
    if buffer.is_null() {
        return Err(Error::InvalidBuffer(format!("the {role} buffer is missing")));
    }
    let info = unsafe { BufferInfo::of(buffer) }?;
    if info.context != context.get() {
        return Err(Error::InvalidBuffer(format!("the {role} buffer belongs to another context")));
    }
    Ok(info)
}

#[inline(always)]
fn require_size(info: &BufferInfo, bytes: u64, role: &str) -> Result<()> {
    if info.bytes < bytes {
        return Err(Error::InvalidBuffer(format!("the {role} buffer has {} bytes and needs {bytes}", info.bytes)));
    }
    Ok(())
}
