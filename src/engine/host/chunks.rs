//! Cuts a batch into chunks of consecutive transforms.

use super::packing::position;
use crate::{End, Problem};

/// One loop is cut. A chunk has all of the loops inside it, and one turn of those outside.
pub struct Chunks {
    /// It has at least one loop.
    pub whole: Problem,
    cut: usize,
    /// The turns of the cut loop in each chunk but the last of a row, which may have fewer.
    turns: u64,
}

/// One chunk.
#[derive(Clone, Copy)]
pub struct Chunk {
    pub is_short: bool,
    pub first_transform: u64,
    /// The first element of the input and of the output, in the caller's arrays.
    pub offsets: [u64; 2],
}

/// Where the transforms of a batch are interleaved, a chunk keeps this many neighbours together if it can.
const NEIGHBOURS: u64 = 32;

impl Chunks {
    /// Chunks of about `wanted` transforms, and at most `most`. Both must be positive.
    pub fn new(whole: Problem, wanted: u64, most: u64) -> Self {
        let is_interleaved = |index: usize| {
            let stride_of = |end, at| whole.extents(end).nth(at).map_or(0, |(_, stride)| stride);
            [End::Input, End::Output].into_iter().any(|end| {
                let own = stride_of(end, whole.axes.len() + index);
                (1..NEIGHBOURS).contains(&own) && whole.extents(end).any(|(len, stride)| len > 1 && stride > own)
            })
        };
        let (mut cut, mut inner) = (0, 1);
        let room = |cut, inner: u64| {
            let least = if is_interleaved(cut) { NEIGHBOURS } else { 1 };
            (wanted / inner).max(least).min(most / inner).max(1)
        };
        while cut + 1 < whole.loops.len() && whole.loops[cut].len <= room(cut, inner) {
            (cut, inner) = (cut + 1, inner * whole.loops[cut].len);
        }
        let len = whole.loops[cut].len;
        let room = room(cut, inner).min(len);
        // Equal chunks need one plan only.
        let fewest = len.div_ceil(room);
        let count = (fewest..2 * fewest).take(1 << 12).find(|count| len.is_multiple_of(*count)).unwrap_or(fewest);
        Self { cut, turns: len.div_ceil(count), whole }
    }

    fn row_len(&self) -> u64 {
        self.whole.loops[self.cut].len
    }

    fn inner_transforms(&self) -> u64 {
        self.whole.loops[..self.cut].iter().map(|batch| batch.len).product()
    }

    /// The transforms in all turns of the cut loop, and in a full chunk.
    pub fn periods(&self) -> [u64; 2] {
        [self.row_len(), self.turns].map(|turns| turns * self.inner_transforms())
    }

    pub fn count(&self) -> usize {
        let rows: u64 = self.whole.loops[self.cut + 1..].iter().map(|batch| batch.len).product();
        (rows * self.row_len().div_ceil(self.turns)) as usize
    }

    pub fn get(&self, index: usize) -> Chunk {
        let per_row = self.row_len().div_ceil(self.turns);
        let (row, first) = (index as u64 / per_row, index as u64 % per_row * self.turns);
        let turn = row * self.row_len() + first;
        let offsets = [End::Input, End::Output].map(|end| {
            let outer = self.whole.extents(end).skip(self.whole.axes.len() + self.cut);
            let outer: Vec<_> = outer.map(|(len, stride)| (len as usize, stride as usize)).collect();
            self.whole.side(end).offset + position(turn as usize, &outer) as u64
        });
        Chunk {
            is_short: first + self.turns > self.row_len(),
            first_transform: turn * self.inner_transforms(),
            offsets,
        }
    }

    /// A full chunk, and then a short one if there is any, with the caller's strides.
    pub fn shapes(&self) -> impl Iterator<Item = Problem> {
        [self.turns, self.row_len() % self.turns].into_iter().filter(|&turns| turns > 0).map(|turns| {
            let mut problem = self.up_to(self.cut);
            problem.loops[self.cut].len = turns;
            problem
        })
    }

    /// Whether, in one array, no chunk writes where another one reads.
    pub fn keep_apart(&self) -> bool {
        (self.cut..self.whole.loops.len()).all(|last| self.up_to(last).transforms_keep_apart())
    }

    fn up_to(&self, last_loop: usize) -> Problem {
        Problem { loops: self.whole.loops[..=last_loop].to_vec(), ..self.whole.clone() }
    }
}
