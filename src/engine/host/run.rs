//! One run on host memory: its tasks, and how each moves its bytes.

use super::call::{HostCall, overlap};
use super::chunks::Chunk;
use super::crew::Queued;
use super::lanes::Lane;
use super::packing::Packing;
use super::transform::{ENDS, HostTransform, Part, points};
use super::{Pace, Shared};
use crate::device::opencl::{Buffer, Device, Growing};
use crate::{Call, End, Result};
use opencl3::types::cl_mem;
use std::ops::Range;
use std::ptr::{null_mut, slice_from_raw_parts_mut};

/// While one chunk is transformed, the next goes up and the one before comes down.
const STAGES: usize = 3;

/// The buffers of each plane of each side.
type Buffers = [[cl_mem; 2]; 2];

/// Device memory for one chunk, or for the callbacks' data.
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
    pub fn callback_data(&mut self, device: &Device, index: usize, bytes: usize) -> Result<cl_mem> {
        at_least(&mut self.callback_data[index], device, bytes)
    }

    fn buffer(&mut self, device: &Device, stream: &Stream) -> Result<cl_mem> {
        at_least(&mut self.sides[stream.end as usize][stream.plane], device, stream.packing.bytes())
    }
}

/// One plane of one side of one chunk.
struct Stream {
    end: End,
    plane: usize,
    first: *mut u8,
    packing: Packing,
    /// Whether the driver can move it at full speed without staging.
    is_direct: bool,
    /// An output is uploaded too if its callback may leave some of it unwritten.
    goes_up: bool,
}

enum Task {
    Whole(usize),
    /// A chunk, the number of one of its streams, and a range of that.
    Upload(usize, usize, Range<usize>),
    Transform(usize),
    Download(usize, usize, Range<usize>),
}

pub struct Run<'a> {
    baked: &'a HostTransform,
    shared: &'a Shared,
    pace: Pace,
    device: &'a Device,
    call: &'a HostCall<'a>,
    arrays: [[*const [u8]; 2]; 2],
    callback_data: [cl_mem; 3],
    /// Chunks that move in pieces take turns in these.
    ring: Vec<Buffers>,
}

// SAFETY: tasks that run at once write different bytes of the arrays, and OpenCL handles may be used from any thread.
unsafe impl Sync for Run<'_> {}

impl<'a> Run<'a> {
    /// # Safety
    /// The arrays must have been checked, and stay as [`HostTransform::execute`] demands until the run is dropped.
    pub unsafe fn new(
        baked: &'a HostTransform,
        call: &'a HostCall,
        arrays: [[*const [u8]; 2]; 2],
        callback_data: [cl_mem; 3],
    ) -> Self {
        let shared = &*baked.host.0;
        Self {
            baked,
            shared,
            pace: shared.pace,
            device: shared.engine.device(),
            call,
            arrays,
            callback_data,
            ring: Vec::new(),
        }
    }

    pub fn complete(mut self) -> Result<()> {
        let (count, streams) = (self.baked.chunks.count(), self.streams(self.baked.chunks.get(0)));
        let side_bytes = |end| streams.iter().filter(|it| it.end == end).map(|it| it.packing.bytes()).sum::<usize>();
        let chunk_bytes = side_bytes(End::Input).max(side_bytes(End::Output)).max(1);
        let job_bytes = chunk_bytes * count;
        if self.pace.shares_memory {
            return (0..count).try_for_each(|chunk| self.work(0, &Task::Whole(chunk)));
        }
        if self.pace.moves_whole(chunk_bytes, job_bytes) {
            let tasks: Vec<_> = (0..count).map(|chunk| Queued { after: 0, task: Task::Whole(chunk) }).collect();
            return self.shared.crew.run(&tasks, |thread, task| self.work(thread, task));
        }
        let has_room = (4 * STAGES * chunk_bytes) as u64 <= self.baked.buffer_bytes;
        let mut slots: Vec<_> =
            (0..if has_room { STAGES.min(count) } else { 1 }).map(|_| self.baked.take_slot()).collect();
        for slot in &mut slots {
            let mut buffers = [[null_mut(); 2]; 2];
            for stream in &streams {
                buffers[stream.end as usize][stream.plane] = slot.buffer(self.device, stream)?;
            }
            self.ring.push(buffers);
        }
        let tasks = self.rounds(self.pace.piece(job_bytes), has_room);
        self.shared.crew.run(&tasks, |thread, task| self.work(thread, task))?;
        self.baked.slots.lock().extend(slots);
        Ok(())
    }

    fn rounds(&self, piece: usize, overlapping: bool) -> Vec<Queued<Task>> {
        let (count, pitch) = (self.baked.chunks.count(), if overlapping { 1 } else { STAGES });
        let mut tasks = Vec::new();
        for round in 0..(count - 1) * pitch + STAGES {
            let chunk_in = |stage| {
                round
                    .checked_sub(stage)
                    .filter(|start| start % pitch == 0 && start / pitch < count)
                    .map(|start| start / pitch)
            };
            let pieces = |stage, moves: fn(&Stream) -> bool, task: fn(usize, usize, Range<usize>) -> Task| {
                let mut pieces = Vec::new();
                if let Some(chunk) = chunk_in(stage) {
                    let streams = self.streams(self.baked.chunks.get(chunk));
                    for (index, stream) in streams.iter().enumerate().filter(|(_, stream)| moves(stream)) {
                        pieces.extend(cut(0..stream.packing.bytes(), piece).map(|range| task(chunk, index, range)));
                    }
                }
                pieces.into_iter().enumerate()
            };
            let uploads = pieces(0, |stream| stream.goes_up, Task::Upload);
            let mut moves: Vec<_> =
                uploads.chain(pieces(2, |stream| stream.end == End::Output, Task::Download)).collect();
            // Alternating keeps the bus busy in both directions.
            moves.sort_by_key(|&(index, _)| index);
            let (after, moves) = (tasks.len(), moves.into_iter().map(|(_, task)| task));
            tasks.extend(chunk_in(1).map(Task::Transform).into_iter().chain(moves).map(|task| Queued { after, task }));
        }
        tasks
    }

    fn part(&self, chunk: Chunk) -> &Part {
        &self.baked.parts[usize::from(chunk.is_short)]
    }

    /// The input's come first.
    fn streams(&self, chunk: Chunk) -> Vec<Stream> {
        let mut streams = Vec::with_capacity(4);
        for end in ENDS {
            let (packing, element_bytes) =
                (&self.part(chunk).packings[end as usize], self.baked.elements[end as usize]);
            let skipped = chunk.offsets[end as usize] * element_bytes.unwrap_or(0);
            for plane in 0..self.baked.problem().side(end).layout.buffers() {
                let array = self.arrays[end as usize][plane];
                let goes_up = end == End::Input || packing.is_none();
                let packing = packing.clone().unwrap_or_else(|| Packing::contiguous(array.len()));
                let is_direct = packing.is_contiguous()
                    && (self.pace.shares_memory
                        || self.shared.pinned.contain(array)
                        || array.len() <= self.pace.direct_below);
                let first = array.cast::<u8>().cast_mut().wrapping_add(skipped as usize);
                streams.push(Stream { end, plane, first, packing, is_direct, goes_up });
            }
        }
        streams
    }

    fn work(&self, thread: usize, task: &Task) -> Result<()> {
        let mut lane = self.shared.lanes.take(self.device, thread)?;
        let in_ring = |chunk: usize, stream: usize| {
            let stream = self.streams(self.baked.chunks.get(chunk)).swap_remove(stream);
            (self.ring[chunk % self.ring.len()][stream.end as usize][stream.plane], stream)
        };
        let outcome = match *task {
            Task::Whole(chunk) => self.whole(&mut lane, self.baked.chunks.get(chunk)),
            Task::Upload(chunk, stream, ref range) => {
                let (buffer, stream) = in_ring(chunk, stream);
                self.upload(&mut lane, &stream, range.clone(), buffer).and_then(|()| lane.queue().finish())
            }
            Task::Transform(chunk) => {
                let buffers = self.ring[chunk % self.ring.len()];
                self.transform(&lane, self.baked.chunks.get(chunk), buffers).and_then(|()| lane.queue().finish())
            }
            Task::Download(chunk, stream, ref range) => {
                let (buffer, stream) = in_ring(chunk, stream);
                self.download(&mut lane, &stream, range.clone(), buffer)
            }
        };
        // No command may still use the caller's memory when the call returns.
        outcome.inspect_err(|_| _ = lane.queue().finish())
    }

    /// Takes a chunk all the way, on one queue and with one wait.
    fn whole(&self, lane: &mut Lane, chunk: Chunk) -> Result<()> {
        let (streams, in_place) = (self.streams(chunk), self.part(chunk).transform.plan().problem().in_place);
        let (mut slot, mut buffers) = (self.baked.take_slot(), [[null_mut(); 2]; 2]);
        let mut wrapped: Vec<(*mut [u8], Buffer)> = Vec::new();
        let mut reached = [[false; 2]; 2];
        // In place, the input is copied into the output's buffer unless it is that already.
        let is_shifted = |output: &Stream| {
            let is_same =
                |input: &Stream| input.is_direct && (input.plane, input.first) == (output.plane, output.first);
            let mut inputs = streams.iter().filter(|stream| stream.end == End::Input);
            in_place
                && inputs
                    .any(|input| overlap(self.arrays[0][input.plane], self.arrays[1][output.plane]) && !is_same(input))
        };
        // Outputs choose first, since an input that they overlap must be copied.
        for stream in streams.iter().rev() {
            let array = slice_from_raw_parts_mut(stream.first, stream.packing.bytes());
            let is_free = wrapped.iter().all(|&(other, _)| !overlap(array, other));
            let buffer = if in_place && stream.end == End::Input {
                buffers[End::Output as usize][stream.plane]
            } else if is_free && self.can_wrap(stream) && !is_shifted(stream) {
                // SAFETY: the array outlives the buffer's commands, and no other buffer covers it.
                wrapped
                    .push((array, unsafe { Buffer::over(self.device.context(), array, stream.end == End::Output) }?));
                wrapped[wrapped.len() - 1].1.get()
            } else if self.pace.zero_copy >> stream.end as usize & 1 == 1
                && !stream.is_direct
                && array.len() <= self.pace.zero_copy_most
                && self.baked.problem().side(stream.end).callback.is_none()
            {
                reached[stream.end as usize][stream.plane] = true;
                lane.staging(self.device, stream.end, stream.plane, array.len())?.buffer()
            } else {
                slot.buffer(self.device, stream)?
            };
            buffers[stream.end as usize][stream.plane] = buffer;
        }
        let buffer_of = |stream: &Stream| buffers[stream.end as usize][stream.plane];
        for stream in streams.iter().filter(|stream| stream.goes_up) {
            let (buffer, all) = (buffer_of(stream), 0..stream.packing.bytes());
            if reached[stream.end as usize][stream.plane] {
                let staging = lane.staging(self.device, stream.end, stream.plane, all.len())?.bytes();
                unsafe { stream.packing.gather(stream.first, all, staging.cast()) };
                continue;
            }
            match wrapped.iter().find(|(_, wrapper)| wrapper.get() == buffer) {
                Some(&(array, _)) if stream.is_direct && array.cast() == stream.first => {}
                _ => self.upload(lane, stream, all, buffer)?,
            }
        }
        self.transform(lane, chunk, buffers)?;
        let mut outputs = streams.iter().filter(|it| it.end == End::Output && it.packing.bytes() > 0).peekable();
        if outputs.peek().is_none() || !wrapped.is_empty() || reached[1][0] {
            lane.queue().finish()?;
        }
        // A read into the memory that a buffer wraps copies nothing, but makes the results visible there.
        outputs.try_for_each(|stream| {
            if reached[1][stream.plane] {
                let staging = lane.staging(self.device, stream.end, stream.plane, stream.packing.bytes())?.bytes();
                unsafe { stream.packing.scatter(staging.cast(), 0..stream.packing.bytes(), stream.first) };
                return Ok(());
            }
            self.download(lane, stream, 0..stream.packing.bytes(), buffer_of(stream))
        })?;
        self.baked.slots.lock().push(slot);
        Ok(())
    }

    /// Whether kernels can work in the caller's own memory.
    fn can_wrap(&self, stream: &Stream) -> bool {
        let is_aligned = self.device.host_alignment().is_some_and(|bytes| stream.first.addr().is_multiple_of(bytes));
        self.pace.shares_memory && stream.is_direct && stream.packing.bytes() > 0 && is_aligned
    }

    /// Queues the transfer, and may return before it is done.
    fn upload(&self, lane: &mut Lane, stream: &Stream, range: Range<usize>, buffer: cl_mem) -> Result<()> {
        let (queue, last) = (lane.queue(), range.end);
        for piece in cut(range, if stream.is_direct { usize::MAX } else { self.pace.most_piece }) {
            let place = self.place(lane, stream, &piece)?;
            // SAFETY: the piece lies within the checked array, the staging and the buffer.
            unsafe {
                if !stream.is_direct {
                    stream.packing.gather(stream.first, piece.clone(), place.cast());
                }
                queue.write(buffer, piece.start, place, piece.end < last)?;
            }
        }
        Ok(())
    }

    /// Returns when the range is in the caller's array.
    fn download(&self, lane: &mut Lane, stream: &Stream, range: Range<usize>, buffer: cl_mem) -> Result<()> {
        for piece in cut(range, if stream.is_direct { usize::MAX } else { self.pace.most_piece }) {
            let place = self.place(lane, stream, &piece)?;
            // SAFETY: the piece lies within the checked array, the staging and the buffer.
            unsafe {
                lane.queue().read(buffer, piece.start, place, self.pace.blocking)?;
                if !self.pace.blocking {
                    lane.queue().finish()?;
                }
                if !stream.is_direct {
                    stream.packing.scatter(place.cast(), piece, stream.first);
                }
            }
        }
        Ok(())
    }

    /// The host's end of a transfer.
    fn place(&self, lane: &mut Lane, stream: &Stream, piece: &Range<usize>) -> Result<*mut [u8]> {
        let first = match stream.is_direct {
            true => stream.first.wrapping_add(piece.start),
            false => lane.staging(self.device, stream.end, stream.plane, piece.len())?.bytes().cast(),
        };
        Ok(slice_from_raw_parts_mut(first, piece.len()))
    }

    fn transform(&self, lane: &Lane, chunk: Chunk, [input, output]: Buffers) -> Result<()> {
        let HostCall { direction, scale, filter, .. } = *self.call;
        let [load_data, store_data, pointwise_data] = self.callback_data;
        let [loaded, stored] = ENDS.map(|end| chunk.first_transform * points(self.baked.problem(), end));
        let call = Call {
            queue: lane.queue().get(),
            direction,
            scale,
            input,
            output,
            load_data,
            store_data,
            pointwise_data,
            filter,
            callback_origins: [loaded, stored, chunk.first_transform],
            ..Call::default()
        };
        // SAFETY: the handles are our own, or the caller's live ones.
        unsafe { self.part(chunk).transform.enqueue(&call) }.map(drop)
    }
}

fn cut(range: Range<usize>, piece: usize) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    range.step_by(piece).map(move |start| start..start.saturating_add(piece).min(end))
}
