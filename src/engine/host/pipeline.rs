//! Moves a run's chunks through the device, in pieces.
//!
//! In each step the copier gathers one piece and scatters another. Meanwhile the calling thread uploads the piece
//! that was gathered before, launches its chunk if that is complete, and awaits an earlier download.
//! Each chunk in flight has a queue of its own, whose order is all that its commands need.

use super::lanes::{DEPTH, Lane};
use super::packing::cut;
use super::run::{Run, Stream};
use super::slot::Slot;
use super::transform::ENDS;
use crate::device::opencl::{Buffer, Event, Queue};
use crate::{End, Result};
use std::collections::VecDeque;
use std::ops::Range;
use std::ptr::slice_from_raw_parts_mut;
use std::rc::Rc;

/// The steps that a download is given before it is waited for.
const LAG: usize = 2;

/// A chunk that has its queue and its buffers.
struct Flight {
    chunk: usize,
    queue: Queue,
    streams: Vec<Stream>,
    _wrappers: Vec<Buffer>,
}

struct Piece {
    flight: Rc<Flight>,
    stream: usize,
    range: Range<usize>,
    /// Of its chunk, in its direction.
    is_last: bool,
    /// The host's end of the transfer, once that is chosen.
    host: *mut u8,
}

/// A piece whose download is queued.
struct Download {
    piece: Piece,
    step: usize,
    /// The last of a chunk needs none, since it ends its queue.
    event: Option<Event>,
}

impl Piece {
    fn stream(&self) -> &Stream {
        &self.flight.streams[self.stream]
    }

    fn host_bytes(&self) -> *mut [u8] {
        slice_from_raw_parts_mut(self.host, self.range.len())
    }
}

struct Pipeline<'a> {
    run: &'a Run<'a>,
    lane: &'a mut Lane,
    /// Chunks take turns in these, and on as many queues.
    slots: Vec<Slot>,
    piece_bytes: usize,
    /// Whether staging may come round again before its chunk has finished.
    tracks_uploads: bool,
    is_one_piece: bool,
    step: usize,
    opened: usize,
    finished: usize,
    to_gather: VecDeque<Piece>,
    to_download: VecDeque<Piece>,
    downloads: VecDeque<Download>,
    /// The pieces so far in each direction, which take turns in its staging.
    staged: [usize; 2],
    sent: usize,
    /// The last upload from each staging.
    uploads: [Option<Event>; DEPTH],
}

/// Returns when the output is complete. After a failure, commands may still be running.
pub fn complete(run: &Run, lane: &mut Lane) -> Result<()> {
    let (count, streams) = (run.baked.chunks.count(), run.streams(0));
    if run.suits_reach(&streams) {
        return run.in_reach(lane, streams);
    }
    let side_bytes = |end| streams.iter().filter(|it| it.end == end).map(|it| it.packing.bytes()).sum::<usize>();
    let chunk_bytes = ENDS.map(side_bytes).into_iter().fold(1, usize::max);
    let piece_bytes = run.pace().piece(chunk_bytes * count);
    // A chunk that is barely more than a piece is not worth a second one.
    let piece_bytes =
        if chunk_bytes < piece_bytes + piece_bytes / 2 { chunk_bytes.min(run.pace().most_piece) } else { piece_bytes };
    let wanted = if run.pace().shared_chunk.is_some() {
        1
    } else if chunk_bytes > piece_bytes {
        DEPTH - 1
    } else {
        DEPTH
    };
    // Each slot holds both sides, and may need as much again for scratch.
    let room = (run.baked.buffer_bytes / (4 * chunk_bytes as u64)).max(1) as usize;
    let pieces_of = |stream: &Stream| stream.packing.bytes().div_ceil(piece_bytes).max(1);
    let uploads: usize = streams.iter().filter(|stream| stream.goes_up).map(pieces_of).sum();
    let mut pipeline = Pipeline {
        run,
        lane,
        slots: (0..wanted.min(room).min(count)).map(|_| run.baked.take_slot()).collect(),
        piece_bytes,
        tracks_uploads: uploads > 1 && uploads * count > DEPTH,
        is_one_piece: uploads * count == 1,
        step: 0,
        opened: 0,
        finished: 0,
        to_gather: VecDeque::new(),
        to_download: VecDeque::new(),
        downloads: VecDeque::new(),
        staged: [0; 2],
        sent: 0,
        uploads: Default::default(),
    };
    pipeline.steps()?;
    run.baked.slots.lock().append(&mut pipeline.slots);
    Ok(())
}

impl Pipeline<'_> {
    fn steps(&mut self) -> Result<()> {
        let (mut gathered, mut arrived): (Option<Piece>, Option<Piece>) = (None, None);
        let (count, copier) = (self.run.baked.chunks.count(), &self.run.baked.host.0.copier);
        while self.finished < count || arrived.is_some() {
            let gathering = self.next_to_gather()?;
            let moves = ENDS.into_iter().zip([&gathering, &arrived]).filter_map(|(towards, piece)| {
                let piece = piece.as_ref().filter(|piece| !piece.stream().is_direct)?;
                Some(piece.stream().staged(towards, piece.range.clone(), piece.host))
            });
            let (moves, held) = (moves.collect(), usize::from(arrived.is_some()));
            let commands = || {
                gathered.take().map_or(Ok(()), |piece| self.upload(piece))?;
                self.download(DEPTH - held)?;
                self.await_download(gathering.is_some())
            };
            // SAFETY: the arrays have been checked, and no command uses these two pieces' staging.
            arrived = unsafe { copier.copy_during(moves, commands) }?;
            (gathered, self.step) = (gathering, self.step + 1);
        }
        Ok(())
    }

    /// There is always one, so that something marks the chunk's end. It may be empty.
    fn pieces(&self, flight: &Rc<Flight>, moves: fn(&Stream) -> bool) -> Vec<Piece> {
        let piece =
            |stream, range| Piece { flight: flight.clone(), stream, range, is_last: false, host: std::ptr::null_mut() };
        let mut pieces = Vec::new();
        for (index, stream) in flight.streams.iter().enumerate().filter(|(_, stream)| moves(stream)) {
            let size = if stream.is_direct { usize::MAX } else { self.piece_bytes };
            pieces.extend(cut(0..stream.packing.bytes(), size).map(|range| piece(index, range)));
        }
        let last = pieces.pop().unwrap_or_else(|| piece(0, 0..0));
        pieces.push(Piece { is_last: true, ..last });
        pieces
    }

    /// Chooses the host's end of a piece's transfer.
    fn stage(&mut self, mut piece: Piece, direction: End) -> Result<Piece> {
        let index = self.staged[direction as usize] % DEPTH;
        self.staged[direction as usize] += 1;
        piece.host = match piece.stream().is_direct {
            true => piece.stream().first.wrapping_add(piece.range.start),
            false => self.lane.staging(self.run.device(), direction, index, self.piece_bytes)?,
        };
        Ok(piece)
    }

    /// None if all have been, or if the next chunk has no slot yet.
    fn next_to_gather(&mut self) -> Result<Option<Piece>> {
        if self.to_gather.is_empty()
            && self.opened < self.run.baked.chunks.count().min(self.finished + self.slots.len())
        {
            let (chunk, turn) = (self.opened, self.opened % self.slots.len());
            let (queue, mut streams) = (self.lane.queue(self.run.device(), turn)?, self.run.streams(chunk));
            let _wrappers = self.run.place(chunk, &mut streams, &mut self.slots[turn])?;
            let flight = Rc::new(Flight { chunk, queue, streams, _wrappers });
            (self.to_gather, self.opened) = (self.pieces(&flight, |stream| stream.goes_up).into(), chunk + 1);
        }
        let Some(piece) = self.to_gather.pop_front() else { return Ok(None) };
        self.uploads[self.staged[End::Input as usize] % DEPTH].take().map_or(Ok(()), |upload| upload.wait())?;
        self.stage(piece, End::Input).map(Some)
    }

    fn upload(&mut self, piece: Piece) -> Result<()> {
        let Flight { chunk, queue, ref streams, .. } = *piece.flight;
        if !piece.range.is_empty() {
            let want_event = self.tracks_uploads && !piece.stream().is_direct;
            // SAFETY: the piece lies within its buffer, and its host memory is kept until the command has ended.
            self.uploads[self.sent % DEPTH] =
                unsafe { queue.write(piece.stream().buffer, piece.range.start, piece.host_bytes(), want_event) }?;
        }
        self.sent += 1;
        if piece.is_last {
            self.run.launch(chunk, streams, queue)?;
            self.to_download.extend(self.pieces(&piece.flight, |stream| stream.end == End::Output));
        }
        self.flush(queue)
    }

    /// Queues downloads until `room` are in flight. One into the memory that a buffer wraps copies nothing,
    /// but makes the results visible there.
    fn download(&mut self, room: usize) -> Result<()> {
        while self.downloads.len() < room
            && let Some(piece) = self.to_download.pop_front()
        {
            let (queue, piece, mut event) = (piece.flight.queue, self.stage(piece, End::Output)?, None);
            if !piece.range.is_empty() {
                // SAFETY: as for an upload.
                event = unsafe {
                    queue.read(piece.stream().buffer, piece.range.start, piece.host_bytes(), !piece.is_last)
                }?;
            }
            self.flush(queue)?;
            self.downloads.push_back(Download { piece, step: self.step, event });
        }
        Ok(())
    }

    fn flush(&self, queue: Queue) -> Result<()> {
        if self.is_one_piece { Ok(()) } else { queue.flush() }
    }

    /// Waits for the oldest download, unless that is recent and there is more to upload.
    fn await_download(&mut self, has_more: bool) -> Result<Option<Piece>> {
        if has_more && self.downloads.front().is_some_and(|oldest| self.step < oldest.step + LAG) {
            return Ok(None);
        }
        let Some(Download { piece, event, .. }) = self.downloads.pop_front() else { return Ok(None) };
        event.map_or_else(|| piece.flight.queue.finish(), |event| event.wait())?;
        self.finished += usize::from(piece.is_last);
        Ok(Some(piece))
    }
}
