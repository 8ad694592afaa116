//! The constants of the GPU's cost model. They were fitted together to the logs of `morphofft tune` on an H100
//! and an H200, so none is a measurement on its own.

pub struct Model {
    /// Instructions of a job beyond its arithmetic and accesses.
    pub butterfly_overhead: f64,
    pub odd_butterfly_overhead: f64,
    pub transfer_overhead: f64,
    pub mirror_overhead: [f64; 2],
    pub mirrored_axis_overhead: f64,
    pub part_overhead: f64,
    pub fold_overhead: f64,
    /// What Rader's permutation makes of one access to local memory.
    pub scattered_accesses: f64,
    /// Cycles for each instruction or access, and factors on them.
    pub double_arithmetic: f64,
    pub prime_arithmetic: f64,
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
    pub staged_loads: [f64; 2],
    /// The wait for as many bytes as the first cache holds, and how much a ragged run adds to them.
    pub landing: f64,
    pub ragged_landing: f64,
    pub ticket_latency: f64,
    /// The shares of the cache at which misses begin, and at which everything misses.
    pub footprint_shares: [f64; 2],
    pub handoff_shares: [f64; 2],
    pub running_share: f64,
    /// The share of scratch that reaches memory although nothing reads it there.
    pub written_back: f64,
    pub long_table_misses: f64,
    /// Factors on the bytes that the cache moves.
    pub filter_traffic: f64,
    pub table_misses: f64,
    pub handoff_traffic: f64,
    pub cache_store: f64,
    /// Extra bytes for loads and for stores. A ragged run partly fills a sector, a burst or a line.
    pub cache_ragged: [[f64; 3]; 2],
    pub memory_ragged: [[f64; 3]; 2],
    pub memory_run: [f64; 2],
    pub memory_stretch: [f64; 2],
    pub page: f64,
    /// The registers that a butterfly wants: for each of its data's, in a power of two and otherwise, and beyond those.
    pub data_registers: [f64; 2],
    pub other_registers: f64,
    pub convolving_registers: f64,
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
    /// How much an uneven last round of tiles counts, in a plain launch and in a fused one.
    pub rounding: [f64; 2],
    /// How much memory's time adds to a busy chip's.
    pub interference: f64,
    /// The share of a tile's latency that nothing overlaps at the end of a pass.
    pub drain: f64,
    /// Cycles at the start: for each work-group of a plain or a fused launch, each instruction, the first pass and each further one.
    pub group_start: [f64; 2],
    pub code_fetch: f64,
    pub launch: [f64; 2],
    /// What fetching ahead leaves of a tile's own time for memory, and of its waits for loads.
    pub prefetched: [f64; 2],
    /// Cycles for each byte that a cluster exchanges, in a power of two and otherwise, and what the exchange adds to a tile's latency.
    pub sent_byte: [f64; 2],
    pub own_sent_byte: f64,
    pub cluster_latency: f64,
    /// The share of a compute unit that each further member of a cluster leaves empty.
    pub cluster_idle: f64,
    /// For fused passes: larger tiles first, larger ones last, a filter, a third pass, whole rows last, many work-items,
    /// a handoff in scratch, and one in the input's place.
    pub friction: [f64; 8],
    /// The share of its registers from which a pass is short of them, and how much that lengthens its code.
    pub cramped_from: f64,
    pub cramped_code: f64,
    /// The cache that a chirp takes beside the data between fused passes, as a share of that.
    pub long_table_room: f64,
    /// What loading two bins for each point takes: instructions, a factor on the waits, and registers.
    pub twice: [f64; 3],
}

pub const MODEL: Model = Model {
    butterfly_overhead: 44.0,
    odd_butterfly_overhead: 73.1,
    transfer_overhead: 44.5,
    mirror_overhead: [93.6, 25.1],
    mirrored_axis_overhead: 12.0,
    part_overhead: 15.4,
    fold_overhead: 16.0,
    scattered_accesses: 12.1,
    double_arithmetic: 1.67,
    prime_arithmetic: 0.795,
    instruction: 0.187,
    local_access: 0.0641,
    table_load: 1.37,
    line_access: [0.0986, 0.808],
    uneven_issue: 1.84,
    uneven_local: 0.994,
    tile_latency: 140.0,
    phase_latency: 74.8,
    instruction_latency: 1.36,
    table_latency: 67.7,
    load_latency: 489.0,
    staged_loads: [0.909, 3.13],
    landing: 793.0,
    ragged_landing: 1.29,
    ticket_latency: 226.0,
    footprint_shares: [0.0354, 1.71],
    handoff_shares: [0.4, 0.884],
    running_share: 1.25,
    written_back: 1.04,
    long_table_misses: 0.617,
    filter_traffic: 0.632,
    table_misses: 0.0158,
    handoff_traffic: 1.35,
    cache_store: 0.0611,
    cache_ragged: [[3.35, 2.5, 9.8], [30.1, 6.15, 5.98]],
    memory_ragged: [[7.69, 3.59, 6.21], [61.3, 5.56, 6.6]],
    memory_run: [2.72, 13.8],
    memory_stretch: [18.6, 113.0],
    page: 15.5,
    data_registers: [1.74, 1.87],
    other_registers: 64.5,
    convolving_registers: 6.36,
    spill_issue: 0.323,
    spill_local: 0.856,
    own_work: 0.987,
    own_cache_byte: 0.0112,
    own_memory_byte: 0.00587,
    cache_byte: 0.0611,
    memory_byte: 0.069,
    rounding: [1.16, 0.813],
    interference: 1.1,
    drain: 0.36,
    group_start: [62.8, 653.0],
    code_fetch: 0.176,
    launch: [3090.0, 1090.0],
    prefetched: [0.731, 0.952],
    sent_byte: [0.0355, 0.0322],
    own_sent_byte: 0.00822,
    cluster_latency: 3070.0,
    cluster_idle: 0.0126,
    friction: [0.156, 0.00507, 0.0583, 0.126, 0.0664, 0.407, 0.08, 0.06],
    cramped_from: 1.04,
    cramped_code: 6.06,
    long_table_room: 1.21,
    twice: [15.0, 1.8, 8.0],
};
