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
    butterfly_overhead: 54.1,
    odd_butterfly_overhead: 76.1,
    transfer_overhead: 44.4,
    mirror_overhead: [77.6, 30.5],
    mirrored_axis_overhead: 14.9,
    part_overhead: 14.6,
    fold_overhead: 11.6,
    scattered_accesses: 14.2,
    double_arithmetic: 1.61,
    prime_arithmetic: 0.843,
    instruction: 0.204,
    local_access: 0.0613,
    table_load: 1.47,
    line_access: [0.11, 0.875],
    uneven_issue: 1.72,
    uneven_local: 0.978,
    tile_latency: 142.0,
    phase_latency: 85.7,
    instruction_latency: 1.39,
    table_latency: 74.9,
    load_latency: 507.0,
    staged_loads: [1.03, 2.94],
    landing: 787.0,
    ragged_landing: 1.37,
    ticket_latency: 200.0,
    footprint_shares: [0.037, 1.72],
    handoff_shares: [0.434, 0.924],
    running_share: 1.37,
    written_back: 0.762,
    long_table_misses: 0.491,
    filter_traffic: 0.557,
    table_misses: 0.0125,
    handoff_traffic: 1.21,
    cache_store: 0.0538,
    cache_ragged: [[2.83, 2.25, 9.11], [27.1, 6.47, 6.5]],
    memory_ragged: [[7.45, 3.58, 6.61], [60.4, 5.48, 6.83]],
    memory_run: [2.74, 13.9],
    memory_stretch: [23.4, 101.0],
    page: 15.4,
    data_registers: [1.83, 1.96],
    other_registers: 63.4,
    convolving_registers: 6.11,
    spill_issue: 0.362,
    spill_local: 0.857,
    own_work: 0.925,
    own_cache_byte: 0.0112,
    own_memory_byte: 0.00761,
    cache_byte: 0.0681,
    memory_byte: 0.0692,
    rounding: [1.15, 0.899],
    interference: 0.788,
    drain: 0.373,
    group_start: [67.3, 656.0],
    code_fetch: 0.171,
    launch: [2620.0, 1040.0],
    prefetched: [0.48, 1.17],
    sent_byte: [0.0365, 0.0373],
    own_sent_byte: 0.00845,
    cluster_latency: 3360.0,
    cluster_idle: 0.0124,
    friction: [0.156, 0.00471, 0.0393, 0.138, 0.0675, 0.396, 0.0903, 0.00797],
    cramped_from: 1.05,
    cramped_code: 5.81,
    long_table_room: 0.934,
    twice: [30.8, 2.71, 10.2],
};
