//! A problem baked for host memory: its chunks, and the problems that the device sees of them.

use super::call::{CallbackData, HostCall, overlap};
use super::chunks::Chunks;
use super::packing::Packing;
use super::run::Run;
use super::{HostEngine, callbacks, pipeline};
use crate::device::opencl::{Buffer, Device, Growing, Queue};
use crate::memory::copy_of;
use crate::{Axis, End, Error, Options, Problem, Result, Transform};
use opencl3::types::cl_mem;
use parking_lot::Mutex;
use std::ptr::{null_mut, slice_from_raw_parts};

pub(super) const ENDS: [End; 2] = [End::Input, End::Output];

/// How to bake for host memory.
#[derive(Clone, Debug, Default)]
pub struct HostOptions {
    /// As for the buffers of a queue.
    pub planning: Options,
    /// For the load and the store callback, a promise that it touches its array only at its offset, in an element of
    /// this many bytes, and that a store always writes it. Otherwise its whole array must be on the device at once.
    pub callback_elements: [Option<u64>; 2],
}

/// A compiled plan for host memory. Any number of threads may run it at once.
pub struct HostTransform {
    pub(super) chunks: Chunks,
    /// For a full chunk, and for a short one.
    pub(super) parts: Vec<Part>,
    /// The bytes of each side's elements. None where a callback may touch any part of its array.
    pub(super) elements: [Option<u64>; 2],
    /// Whether input and output may be the same array without a copy of the input.
    may_overwrite: bool,
    /// The device's largest buffer.
    pub(super) buffer_bytes: u64,
    /// Device memory that no run is using.
    pub(super) slots: Mutex<Vec<Slot>>,
    pub(super) host: HostEngine,
}

/// Device memory for one chunk, or for the callbacks' data.
#[derive(Default)]
pub(super) struct Slot {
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
}

/// What the device does with one chunk.
pub(super) struct Part {
    pub transform: Transform,
    pub packings: [Option<Packing>; 2],
}

/// The elements of one transform on one side.
pub(super) fn points(problem: &Problem, end: End) -> u64 {
    problem.extents(end).take(problem.axes.len()).map(|(len, _)| len).product()
}

/// A side's axes and loops, by number, in the order of the packed array. That follows the caller's, to keep runs
/// long. A callback's elements are numbered through the whole batch, so there the loops come last.
fn packed_order(problem: &Problem, end: End) -> Vec<(usize, (u64, u64))> {
    let mut order: Vec<_> = problem.extents(end).enumerate().collect();
    let sorted = if problem.side(end).callback.is_some() { problem.axes.len() } else { order.len() };
    order[..sorted].sort_by_key(|&(_, (len, stride))| (len == 1 || stride == 0, stride));
    order
}

fn packing(problem: &Problem, end: End, element_bytes: u64) -> Packing {
    Packing::new(packed_order(problem, end).into_iter().map(|(_, extent)| extent), element_bytes)
}

fn element_bytes(problem: &Problem, end: End, promise: Option<u64>) -> Result<Option<u64>> {
    let side = problem.side(end);
    if side.callback.is_none() {
        return Ok(Some(side.element_bytes(problem.precision)));
    }
    let Some(bytes) = promise else { return Ok(None) };
    if problem.extents(end).map(|(len, _)| len).product::<u64>() > 1 << 32 || bytes > 1 << 10 {
        return Err(Error::TooLarge("a callback has more than 2^32 elements, or more than 1024 bytes in each".into()));
    }
    if end == End::Output && bytes > 0 {
        // The promise makes it an ordinary store, whose results must not collide.
        let mut plain = problem.clone();
        plain.output.callback = None;
        plain.validate()?;
    }
    Ok(Some(bytes))
}

impl Part {
    fn new(
        host: &HostEngine,
        chunks: &Chunks,
        shape: &Problem,
        elements: [Option<u64>; 2],
        options: &Options,
    ) -> Result<Self> {
        let mut packed = shape.clone();
        for (end, element_bytes) in ENDS.into_iter().zip(elements) {
            let Some(element_bytes) = element_bytes else { continue };
            let mut stride = 1;
            for (index, (len, _)) in packed_order(shape, end) {
                let mut all = packed.axes.iter_mut().chain(&mut packed.loops);
                *all.nth(index).expect("the order lists the problem's axes").stride_mut(end) = stride;
                stride *= len;
            }
            let (whole, side) = (&chunks.whole, packed.side_mut(end));
            side.offset = 0;
            side.callback = side.callback.as_ref().map(|callback| {
                let periods = chunks.periods().map(|transforms| transforms * points(whole, end));
                callbacks::wrap(whole, end, callback, element_bytes, &packing(whole, end, 1), periods)
            });
        }
        packed.loops.retain(|batch| batch.len > 1);
        // Only in host memory does a second array cost a copy.
        let same_sides = packed.input == packed.output && packed.extents(End::Input).eq(packed.extents(End::Output));
        packed.in_place &= host.0.pace.shared_chunk.is_some() && same_sides && packed.input.callback.is_none();
        Ok(Self {
            transform: host.engine().bake(&packed, options)?,
            packings: ENDS.map(|end| elements[end as usize].map(|bytes| packing(shape, end, bytes))),
        })
    }
}

impl HostTransform {
    pub(super) fn new(host: HostEngine, problem: &Problem, options: &HostOptions) -> Result<Self> {
        problem.validate()?;
        let [input, output] = ENDS.map(|end| element_bytes(problem, end, options.callback_elements[end as usize]));
        let elements = [input?, output?];
        let mut whole = problem.clone();
        whole.loops.retain(|batch| batch.len > 1);
        if whole.loops.is_empty() {
            whole.loops.push(Axis { len: 1, input_stride: 0, output_stride: 0 });
        }
        let buffer_bytes = options.planning.limits.unwrap_or_else(|| host.engine().limits()).buffer_bytes;
        let transforms: u64 = whole.loops.iter().map(|batch| batch.len).product();
        let chunks = if let [Some(_), Some(_)] = elements {
            let side_bytes = |end: End| {
                let planes = whole.side(end).layout.buffers() as u64;
                points(&whole, end) * planes * elements[end as usize].unwrap_or(0)
            };
            let each = side_bytes(End::Input).max(side_bytes(End::Output)).max(1);
            let wanted = host.0.pace.chunk((each * transforms) as usize) as u64 / each;
            // Several chunks are in flight, and their scratch holds the points that windows and callbacks leave out.
            let unpadded = whole.axes.iter().map(|axis| axis.len).product::<u64>() * whole.precision.complex_bytes();
            Chunks::new(whole, wanted.max(1), (buffer_bytes / 16 / each.max(unpadded)).max(1))
        } else {
            Chunks::new(whole, transforms, transforms)
        };
        let parts = chunks.shapes().map(|shape| Part::new(&host, &chunks, &shape, elements, &options.planning));
        let parts = parts.collect::<Result<_>>()?;
        let is_plain = |end: End| elements[end as usize] == Some(problem.side(end).element_bytes(problem.precision));
        let may_overwrite = ENDS.into_iter().all(is_plain) && chunks.keep_apart();
        Ok(Self { chunks, parts, elements, may_overwrite, buffer_bytes, slots: Mutex::default(), host })
    }

    /// The problem as it was baked, but for loops of one turn.
    pub fn problem(&self) -> &Problem {
        &self.chunks.whole
    }

    /// What the device runs for a full chunk, and for a short one if there is any.
    #[doc(hidden)]
    pub fn device_transforms(&self) -> impl Iterator<Item = &Transform> {
        self.parts.iter().map(|part| &part.transform)
    }

    /// The bytes that each array of a side must have. None where only a callback knows.
    pub fn bytes(&self, end: End) -> Option<u64> {
        self.elements[end as usize].map(|bytes| self.problem().span(end) * bytes)
    }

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
            self.chunks.count() > 1 && (0..2).any(|other| overlap(input[plane], output[other]) && !is_safe(other))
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
                (is_written || also_written) && overlap(array, other)
            };
            buffers[index] = match arrays[..at].iter().find(clashes) {
                Some(&(earlier, other, _)) if std::ptr::eq(array, other) => buffers[earlier],
                Some(_) => return Err(Error::InvalidBuffer("two callbacks' data overlap in part".into())),
                None if array.is_null() || array.is_empty() => {
                    return Err(Error::InvalidBuffer("a callback's data is missing".into()));
                }
                None => {
                    let buffer = at_least(&mut slot.callback_data[index], device, array.len())?;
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

    pub(super) fn take_slot(&self) -> Slot {
        self.slots.lock().pop().unwrap_or_default()
    }
}
