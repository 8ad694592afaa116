//! One run on host memory: where each chunk's bytes lie, on the host and on the device.

use super::call::HostCall;
use super::copier::Move;
use super::lanes::Lane;
use super::pace::Pace;
use super::packing::Packing;
use super::slot::Slot;
use super::transform::{ENDS, HostTransform, Part, points};
use crate::device::opencl::{Buffer, Device, Queue};
use crate::engine::overlap::arrays_overlap;
use crate::{Call, End, Result};
use opencl3::types::cl_mem;
use std::ops::Range;
use std::ptr::{null_mut, slice_from_raw_parts_mut};

/// One plane of one side of one chunk.
#[derive(Clone)]
pub struct Stream {
    pub end: End,
    plane: usize,
    pub first: *mut u8,
    pub packing: Packing,
    /// Whether the driver can move it at full speed without staging.
    pub is_direct: bool,
    /// An output is uploaded too if its callback may leave some of it unwritten.
    pub goes_up: bool,
    /// Null until it has been placed.
    pub buffer: cl_mem,
}

impl Stream {
    pub fn staged(&self, towards: End, range: Range<usize>, staging: *mut u8) -> Move {
        Move { towards, packing: self.packing.clone(), array: self.first, range, staging }
    }

    /// The caller's memory, if the stream is direct.
    fn array(&self) -> *mut [u8] {
        slice_from_raw_parts_mut(self.first, self.packing.bytes())
    }
}

/// Whoever makes one vouches for the call as [`HostTransform::execute`] demands, and has checked the arrays.
pub struct Run<'a> {
    pub baked: &'a HostTransform,
    pub call: &'a HostCall<'a>,
    pub arrays: [[*const [u8]; 2]; 2],
    pub callback_data: [cl_mem; 3],
}

impl Run<'_> {
    pub fn device(&self) -> &Device {
        self.baked.host.engine().device()
    }

    pub fn pace(&self) -> &Pace {
        &self.baked.host.0.pace
    }

    fn part(&self, chunk: usize) -> &Part {
        &self.baked.parts[usize::from(self.baked.chunks.get(chunk).is_short)]
    }

    /// The input's come first.
    pub fn streams(&self, chunk: usize) -> Vec<Stream> {
        let (part, offsets, mut streams) = (self.part(chunk), self.baked.chunks.get(chunk).offsets, Vec::new());
        for end in ENDS {
            let packing = &part.packings[end as usize];
            let skipped = offsets[end as usize] * self.baked.elements[end as usize].unwrap_or(0);
            for plane in 0..self.baked.problem().side(end).layout.buffers() {
                let (array, goes_up) = (self.arrays[end as usize][plane], end == End::Input || packing.is_none());
                let packing = packing.clone().unwrap_or_else(|| Packing::contiguous(array.len()));
                let is_fast = self.pace().shared_chunk.is_some() || self.baked.host.is_pinned(array);
                let is_direct = packing.bytes() == 0 || (is_fast && packing.is_contiguous());
                let first = array.cast::<u8>().cast_mut().wrapping_add(skipped as usize);
                streams.push(Stream { end, plane, first, packing, is_direct, goes_up, buffer: null_mut() });
            }
        }
        streams
    }

    /// Gives each stream its buffer. That is the slot's, unless kernels can work in the caller's own memory:
    /// then it is one of those returned, and nothing goes up.
    pub fn place(&self, chunk: usize, streams: &mut [Stream], slot: &mut Slot) -> Result<Vec<Buffer>> {
        let in_place = self.part(chunk).transform.plan().problem().in_place;
        let (inputs, outputs) = streams.split_at_mut(self.baked.problem().input.layout.buffers());
        let is_same = |input: &Stream, output: &Stream| {
            input.is_direct && (input.plane, input.first) == (output.plane, output.first)
        };
        let meets =
            |input: &Stream, output: &Stream| arrays_overlap(self.arrays[0][input.plane], self.arrays[1][output.plane]);
        let mut wrappers: Vec<(*mut [u8], Buffer)> = Vec::new();
        let mut place = |stream: &mut Stream, may_wrap: bool| {
            let is_free = wrappers.iter().all(|&(array, _)| !arrays_overlap(array, stream.array()));
            if !(may_wrap && is_free && self.can_wrap(stream)) {
                return slot
                    .side(self.device(), stream.end, stream.plane, stream.packing.bytes())
                    .map(|it| (it, false));
            }
            // SAFETY: the array outlives the buffer's commands, and no other buffer covers it.
            let wrapper = unsafe { Buffer::over(self.device().context(), stream.array(), stream.end == End::Output) }?;
            let buffer = wrapper.get();
            wrappers.push((stream.array(), wrapper));
            stream.goes_up = false;
            Ok((buffer, true))
        };
        // Outputs choose first, since an input that they overlap must be copied.
        for output in outputs {
            // In place that copy goes into the output's buffer, which it must not overlap.
            let is_shifted = in_place && inputs.iter().any(|input| meets(input, output) && !is_same(input, output));
            let (buffer, is_wrapped) = place(output, !is_shifted)?;
            output.buffer = buffer;
            if let Some(input) = inputs.get_mut(output.plane).filter(|_| in_place) {
                (input.buffer, input.goes_up) = (buffer, !(is_wrapped && is_same(input, output)));
            }
        }
        for input in inputs.iter_mut().filter(|_| !in_place) {
            input.buffer = place(input, true)?.0;
        }
        Ok(wrappers.into_iter().map(|(_, wrapper)| wrapper).collect())
    }

    fn can_wrap(&self, stream: &Stream) -> bool {
        // Our kernels need no more than a complex value's alignment, but a callback may count on a buffer's.
        let problem = self.baked.problem();
        let alignment = match problem.side(stream.end).callback {
            Some(_) => self.device().host_alignment(),
            None => Some(problem.precision.complex_bytes() as usize),
        };
        let is_aligned = alignment.is_some_and(|bytes| stream.first.addr().is_multiple_of(bytes));
        self.pace().shared_chunk.is_some() && stream.is_direct && stream.packing.bytes() > 0 && is_aligned
    }

    /// Whether the job is small, and its one pass touches each element once.
    pub fn suits_reach(&self, streams: &[Stream]) -> bool {
        let plan = self.part(0).transform.plan();
        let is_one_pass = matches!(plan.launches(), [launch] if launch.passes.len() == 1);
        // Pinned memory would pay for a copy that its transfers do without.
        let most = |stream: &Stream| self.pace().most_in_reach / if stream.is_direct { 8 } else { 1 };
        let is_small = |stream: &Stream| (1..=most(stream)).contains(&stream.packing.bytes());
        let is_plain = plan.problem().callbacks().next().is_none();
        self.baked.chunks.count() == 1 && is_one_pass && is_plain && streams.iter().all(is_small)
    }

    /// Runs the only chunk on staging, with one launch and one wait.
    pub fn in_reach(&self, lane: &mut Lane, mut streams: Vec<Stream>) -> Result<()> {
        let mut moves = [Vec::new(), Vec::new()];
        for stream in &mut streams {
            let staging = lane.in_reach(self.device(), stream.end, stream.plane, stream.packing.bytes())?;
            stream.buffer = staging.buffer();
            moves[stream.end as usize].push(stream.staged(
                stream.end,
                0..stream.packing.bytes(),
                staging.bytes().cast(),
            ));
        }
        let (queue, copier, [inputs, outputs]) = (lane.queue(self.device(), 0)?, &self.baked.host.0.copier, moves);
        // SAFETY: the arrays have been checked, and the staging is as large as the streams.
        unsafe { copier.copy_during(inputs, || ()) };
        self.launch(0, &streams, queue)?;
        queue.finish()?;
        // SAFETY: as above.
        unsafe { copier.copy_during(outputs, || Ok(())) }
    }

    pub fn launch(&self, chunk: usize, streams: &[Stream], queue: Queue) -> Result<()> {
        let mut buffers = [[null_mut(); 2]; 2];
        streams.iter().for_each(|stream| buffers[stream.end as usize][stream.plane] = stream.buffer);
        let (&HostCall { direction, scale, filter, .. }, [input, output]) = (self.call, buffers);
        let [load_data, store_data, pointwise_data] = self.callback_data;
        let first = self.baked.chunks.get(chunk).first_transform;
        let [loaded, stored] = ENDS.map(|end| first * points(self.baked.problem(), end));
        let call = Call {
            queue: queue.get(),
            direction,
            scale,
            input,
            output,
            load_data,
            store_data,
            pointwise_data,
            filter,
            callback_origins: [loaded, stored, first],
            ..Call::default()
        };
        // SAFETY: the handles are our own, or the caller's live ones.
        unsafe { self.part(chunk).transform.enqueue(&call) }.map(drop)
    }
}
