//! What the planner and the generator know of a device.

/// The language that a device compiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    OpenCl,
    /// OpenCL C that may hold NVIDIA's assembly.
    NvidiaOpenCl,
    Cuda,
}

/// A device's limits and abilities. Tests narrow or swap them to reach every form of kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Limits {
    /// Work-items per work-group.
    pub group_size: u32,
    /// Usable local memory per work-group, which a trial may have found larger than reported.
    pub local_bytes: u64,
    pub compute_units: u32,
    /// The last-level cache.
    pub cache_bytes: u64,
    /// The largest buffer.
    pub buffer_bytes: u64,
    pub double: bool,
    /// Whether a work-group may wait for earlier ones of its launch.
    pub groups_can_wait: bool,
    /// The most work-groups that can write each other's local memory.
    pub cluster_size: u32,
    /// The width of a CPU's vectors, for kernels of one work-item per group. Zero on a GPU.
    pub vector_bytes: u32,
}

impl Limits {
    /// An NVIDIA H100.
    pub const LARGE_GPU: Self = Self {
        group_size: 1024,
        local_bytes: 227 << 10,
        compute_units: 132,
        cache_bytes: 50 << 20,
        buffer_bytes: 78 << 30,
        double: true,
        groups_can_wait: true,
        cluster_size: 1,
        vector_bytes: 0,
    };

    /// A GPU that offers little more than OpenCL 1.2 promises.
    pub const SMALL_GPU: Self = Self {
        group_size: 128,
        local_bytes: 16 << 10,
        compute_units: 8,
        cache_bytes: 512 << 10,
        buffer_bytes: 1 << 30,
        double: true,
        groups_can_wait: false,
        cluster_size: 1,
        vector_bytes: 0,
    };
}
