//! The sizes in which data moves.

use crate::device::opencl::Device;

pub fn knob(name: &str, default: usize) -> usize {
    std::env::var(format!("KNOB_{name}")).map_or(default, |it| it.parse().unwrap())
}

/// Sizes are bytes of the larger side.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The caller's is one of them.
    pub threads: usize,
    /// A job up to this size is not worth waking a thread for.
    pub lone: usize,
    /// The bounds on a piece, which is what one thread stages at a time.
    pub least_piece: usize,
    pub most_piece: usize,
    /// The size of a chunk that is not moved as one piece, unless a single transform is larger.
    pub large_chunk: usize,
    /// Whether the device works in host memory, so that there is no bus to keep busy.
    pub shares_memory: bool,
    pub zero_copy: usize,
    pub zero_copy_most: usize,
    pub direct_below: usize,
    pub blocking: bool,
    pub rounds: usize,
}

/// With fewer chunks than this, threads that each move a whole one would leave the bus idle.
const FEWEST_APART: usize = 4;

impl Pace {
    pub fn of(device: &Device) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get());
        let shares_memory = device.host_alignment().is_some() && knob("SHARE", 1) == 1;
        Self {
            threads: cores.min(knob("THREADS", 8)),
            lone: knob("LONE", 512) << 10,
            least_piece: knob("LEAST", 256) << 10,
            most_piece: knob("MOST", 2048) << 10,
            large_chunk: if shares_memory { 64 << 20 } else { knob("CHUNK", 16) << 20 },
            shares_memory,
            zero_copy: knob("ZERO", 0),
            zero_copy_most: knob("ZEROMOST", 1 << 20) << 10,
            direct_below: knob("DIRECT", 0) << 10,
            blocking: knob("BLOCK", 1) == 1,
            rounds: knob("ROUNDS", 2),
        }
    }

    /// Each thread gets more than one piece, so that its copying overlaps the others' transfers.
    pub fn piece(&self, job: usize) -> usize {
        (job / (self.rounds * self.threads)).next_power_of_two().clamp(self.least_piece, self.most_piece)
    }

    /// The size to aim for, in a job of transforms of this size.
    pub fn chunk(&self, transform: usize, job: usize) -> usize {
        let smallest = self.piece(job).max(transform);
        if job > self.lone && !self.shares_memory && self.moves_whole(smallest, job) {
            smallest
        } else {
            self.large_chunk
        }
    }

    /// Whether one thread takes a chunk all the way, or all threads share its pieces.
    pub fn moves_whole(&self, chunk: usize, job: usize) -> bool {
        let suits_a_thread = chunk <= self.piece(job) || (chunk <= self.most_piece && job / chunk >= FEWEST_APART);
        self.shares_memory || job <= self.lone || suits_a_thread
    }
}
