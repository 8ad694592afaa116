//! A problem baked for host memory: its chunks, and the problems that the device sees of them.

use super::callbacks;
use super::chunks::Chunks;
use super::engine::HostEngine;
use super::packing::Packing;
use super::slot::Slot;
use crate::{Axis, End, Error, Options, Problem, Result, Transform};
use parking_lot::Mutex;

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
    pub(super) may_overwrite: bool,
    /// The device's largest buffer.
    pub(super) buffer_bytes: u64,
    /// Device memory that no run is using.
    pub(super) slots: Mutex<Vec<Slot>>,
    pub(super) host: HostEngine,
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

impl HostEngine {
    /// Validates, plans and compiles.
    pub fn bake(&self, problem: &Problem, options: &HostOptions) -> Result<HostTransform> {
        HostTransform::new(self.clone(), problem, options)
    }
}

impl HostTransform {
    fn new(host: HostEngine, problem: &Problem, options: &HostOptions) -> Result<Self> {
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

    pub(super) fn take_slot(&self) -> Slot {
        self.slots.lock().pop().unwrap_or_default()
    }
}
