//! What a work-group may use, and how many of them a compute unit holds.

use crate::limits::Limits;
use crate::pass::{LARGEST_RADIX, Pass};
use crate::problem::{Precision, Problem};

// OpenCL does not report these. They are those of NVIDIA's GPUs, and near enough for the others.
const UNIT_REGISTERS: u32 = 65536;
const UNIT_THREADS: u32 = 2048;
const UNIT_GROUPS: u32 = 32;
const LEAST_UNIT_LOCAL_BYTES: u64 = 64 << 10;
const RESERVED_LOCAL_BYTES: u64 = 1 << 10;
const MOST_THREADS: u32 = 1024;
const MOST_REGISTERS: u32 = 255;

/// For tickets, and for the alignment of callbacks' arrays.
const OTHER_LOCAL_BYTES: u64 = 256;
const MOST_TILE_BYTES: u64 = 320 << 10;

pub struct Budget {
    pub limits: Limits,
    pub precision: Precision,
    pub threads: u32,
    pub in_place: bool,
    /// A load callback is promised one call for each element.
    pub may_load_twice: bool,
    /// The local memory that is not the tile's.
    taken_bytes: u64,
}

impl Budget {
    pub fn new(problem: &Problem, limits: &Limits) -> Self {
        let callbacks =
            [&problem.input, &problem.output].map(|side| side.callback.as_ref().map_or(0, |it| it.local_bytes));
        // Callbacks index their local memory by work-item, and were sized for clFFT's small work-groups.
        let served = callbacks.iter().filter(|&&bytes| bytes > 0).map(|bytes| (bytes / 16).clamp(64, 256) as u32);
        let threads =
            if limits.vector_bytes > 0 { 1 } else { served.fold(limits.group_size.min(MOST_THREADS), u32::min) };
        let taken_bytes = callbacks.into_iter().fold(OTHER_LOCAL_BYTES, u64::saturating_add);
        // Callbacks are OpenCL C, and know nothing of clusters.
        let cluster_size = if problem.callbacks().next().is_some() { 1 } else { limits.cluster_size };
        Self {
            limits: Limits { cluster_size, ..*limits },
            precision: problem.precision,
            threads,
            in_place: problem.in_place,
            may_load_twice: problem.input.callback.is_none(),
            taken_bytes,
        }
    }

    pub fn is_cpu(&self) -> bool {
        self.limits.vector_bytes > 0
    }

    pub fn can_fuse(&self) -> bool {
        self.limits.groups_can_wait && !self.is_cpu()
    }

    pub fn holds_callbacks(&self) -> bool {
        self.taken_bytes <= self.limits.local_bytes
    }

    fn unit_local_bytes(&self) -> u64 {
        (self.limits.local_bytes + RESERVED_LOCAL_BYTES).max(LEAST_UNIT_LOCAL_BYTES)
    }

    /// The points of local memory that each of `resident` tiles can have.
    pub fn cells(&self, resident: u32) -> u64 {
        let share = (self.unit_local_bytes() / u64::from(resident) - RESERVED_LOCAL_BYTES).min(self.limits.local_bytes);
        share.saturating_sub(self.taken_bytes).min(MOST_TILE_BYTES) / self.precision.complex_bytes()
    }

    /// The first cache of a compute unit, which is what its work-groups' local memory leaves of their common store.
    pub fn first_cache_bytes(&self, resident: u32, cells: u64) -> u64 {
        const STEP: u64 = 32 << 10;
        let local = u64::from(resident) * (cells * self.precision.complex_bytes() + RESERVED_LOCAL_BYTES);
        STEP + self.unit_local_bytes().saturating_sub(local) / STEP * STEP
    }

    /// The registers of each work-item.
    pub fn registers(&self, threads: u32, resident: u32) -> u32 {
        (UNIT_REGISTERS / (threads.next_multiple_of(32) * resident).next_multiple_of(128) / 8 * 8).min(MOST_REGISTERS)
    }

    /// The most work-groups with these needs that a compute unit holds. It is zero if none fits.
    pub fn resident(&self, threads: u32, registers: u32, cells: u64) -> u32 {
        if self.is_cpu() {
            return u32::from(cells <= self.cells(1));
        }
        let bytes = cells * self.precision.complex_bytes() + self.taken_bytes + RESERVED_LOCAL_BYTES;
        let by_local = if cells <= self.cells(1) { (self.unit_local_bytes() / bytes) as u32 } else { 0 };
        let by_registers = UNIT_REGISTERS / registers.min(MOST_REGISTERS).next_multiple_of(8) / 128 * 128;
        by_local.min(by_registers.min(UNIT_THREADS) / threads.next_multiple_of(32)).min(UNIT_GROUPS)
    }

    /// The registers that a pass cannot do without, and those that it could use.
    pub fn register_needs(&self, pass: &Pass, is_fused: bool) -> [u32; 2] {
        let in_flight = if pass.loads_twice() { pass.stages[0].radix * 3 / 2 } else { 0 };
        let data = (pass.largest_radix().max(in_flight) * self.precision.complex_bytes() / 4) as u32;
        let other = 22 + 8 * u32::from(is_fused) + 12 * u32::from(pass.convolves());
        [(data + other).max(32), (data * 5 / 4 + other + 6).max(40)]
    }
}

/// The cells of a tile before any padding.
pub fn tight_cells(pass: &Pass) -> u64 {
    let is_exchanged = pass.stages.len() > 1 || pass.load.staged || pass.store.staged || pass.mirror.is_some();
    let lane_twiddles = if pass.lanes > 1 { LARGEST_RADIX * pass.lanes } else { 0 };
    if is_exchanged { pass.tile_points() + pass.width * pass.sides() + lane_twiddles } else { 0 }
}

/// With less padding than this, most tiles have bank conflicts.
pub fn least_cells(pass: &Pass) -> u64 {
    tight_cells(pass) * 33 / 32
}
