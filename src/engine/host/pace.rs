//! The sizes in which data moves, as measured on an H100 with 16 cores.

use crate::device::opencl::Device;

/// Sizes are in bytes. That of a job is its larger side's.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The threads that copy beside the caller's.
    pub helpers: usize,
    /// What one thread copies at a time.
    pub block: usize,
    /// The bounds on a piece, which is what one command transfers.
    pub least_piece: usize,
    pub most_piece: usize,
    /// Up to this size, a kernel that works on staging over the bus ends sooner than two transfers.
    pub most_in_reach: usize,
    /// If the device works in host memory there is no bus to keep busy, and chunks have this size.
    pub shared_chunk: Option<usize>,
}

impl Pace {
    pub fn of(device: &Device) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get());
        Self {
            helpers: (cores * 3 / 4).min(12),
            block: 32 << 10,
            least_piece: 1 << 20,
            most_piece: 4 << 20,
            most_in_reach: if device.reaches_host() { 1 << 20 } else { 0 },
            shared_chunk: device.host_alignment().map(|_| 64 << 20),
        }
    }

    /// Larger pieces need fewer commands, but nothing overlaps the first and the last.
    pub fn piece(&self, job: usize) -> usize {
        (job / 4).clamp(self.least_piece, self.most_piece)
    }

    /// The size to aim for, unless one transform is larger.
    pub fn chunk(&self, job: usize) -> usize {
        self.shared_chunk.unwrap_or_else(|| self.piece(job))
    }
}
