//! The constants of the GPU's cost model. They were fitted together to the logs of `morphofft tune` on an H100,
//! so none is a measurement on its own.

pub struct Model {
    /// Instructions of a job beyond its arithmetic and accesses.
    pub butterfly_overhead: f64,
    pub odd_butterfly_overhead: f64,
    pub transfer_overhead: f64,
    pub mirror_overhead: f64,
    pub wide_mirror_overhead: f64,
    pub fold_overhead: f64,
    /// What Rader's permutation makes of one access to local memory.
    pub scattered_accesses: f64,
    /// Cycles for each instruction or access, and factors on them.
    pub double_arithmetic: f64,
    pub instruction: f64,
    pub local_access: f64,
    pub table_load: f64,
    pub line_access: [f64; 2],
    pub uneven_issue: f64,
    pub uneven_local: f64,
    /// Cycles that a tile waits.
    pub tile_latency: f64,
    pub phase_latency: f64,
    pub instruction_latency: f64,
    pub table_latency: f64,
    pub load_latency: f64,
    pub ticket_latency: f64,
    /// The shares of the cache at which misses begin, and at which everything misses.
    pub footprint_shares: [f64; 2],
    pub handoff_shares: [f64; 2],
    /// The share of scratch that reaches memory although nothing reads it there.
    pub written_back: f64,
    /// Factors on the bytes that the cache moves.
    pub filter_traffic: f64,
    pub handoff_traffic: f64,
    pub cache_store: f64,
    /// Extra bytes for loads and for stores. A ragged run partly fills a sector, a burst or a line.
    pub cache_ragged: [[f64; 3]; 2],
    pub memory_ragged: [[f64; 3]; 2],
    pub memory_run: [f64; 2],
    pub page: f64,
    /// The extra work with half the registers that a pass wants.
    pub spill_issue: f64,
    pub spill_local: f64,
    /// What a tile's own demands add to its latency.
    pub own_work: f64,
    pub own_cache_byte: f64,
    pub own_memory_byte: f64,
    /// A compute unit's cycles for each byte.
    pub cache_byte: f64,
    pub memory_byte: f64,
    /// How much an uneven last round of tiles counts.
    pub rounding: f64,
    /// The exponent of the norm that joins memory's time to the chip's.
    pub overlap: f64,
    /// Tile latencies at the end of a launch, and for each further pass.
    pub drain: f64,
    pub fused_drain: f64,
    /// Cycles before the first tiles end. `launch` is for a plain and for a fused one.
    pub group_start: f64,
    pub code_fetch: f64,
    pub launch: [f64; 2],
    /// The cycles that the host needs to queue a launch.
    pub host_launch: f64,
}

pub const MODEL: Model = Model {
    butterfly_overhead: 33.6,
    odd_butterfly_overhead: 18.8,
    transfer_overhead: 9.16,
    mirror_overhead: 18.5,
    wide_mirror_overhead: 51.6,
    fold_overhead: 4.0,
    scattered_accesses: 5.76,
    double_arithmetic: 2.62,
    instruction: 1.9,
    local_access: 0.674,
    table_load: 0.657,
    line_access: [0.563, 0.671],
    uneven_issue: 0.807,
    uneven_local: 0.841,
    tile_latency: 346.0,
    phase_latency: 93.5,
    instruction_latency: 0.926,
    table_latency: 206.0,
    load_latency: 1110.0,
    ticket_latency: 1500.0,
    footprint_shares: [0.389, 1.64],
    handoff_shares: [0.2, 0.7],
    written_back: 0.5,
    filter_traffic: 0.451,
    handoff_traffic: 1.0,
    cache_store: 1.08,
    cache_ragged: [[7.81, 8.08, 15.2], [29.5, 19.7, 29.4]],
    memory_ragged: [[4.01, 8.7, 30.9], [11.5, 11.4, 10.9]],
    memory_run: [3.28, 2.4],
    page: 10.0,
    spill_issue: 0.972,
    spill_local: 0.994,
    own_work: 0.299,
    own_cache_byte: 0.00801,
    own_memory_byte: 0.016,
    cache_byte: 0.033,
    memory_byte: 0.0797,
    rounding: 0.518,
    overlap: 6.66,
    drain: 0.504,
    fused_drain: 0.8,
    group_start: 9.51,
    code_fetch: 0.968,
    launch: [1450.0, 6000.0],
    host_launch: 8050.0,
};
