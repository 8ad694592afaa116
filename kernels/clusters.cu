// Spreads a tile over the local memory of CLUSTER work-groups, which is defined before it.

#undef KERNEL
#undef GROUP
#define KERNEL(threads) extern "C" __global__ void __cluster_dims__(CLUSTER, 1, 1)
#define GROUP ((index_t)(blockIdx.x / CLUSTER))
#define MEMBER (blockIdx.x % CLUSTER)

// A work-group's local memory exists only once it has started.
#define AWAIT_MEMBERS asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;")
#define SYNC_MEMBERS asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory")

// Writes a cell of a member's tile.
HELPER void morpho_send(real2 *tile, uint member, uint cell, real2 v) {
    uint start;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(start) : "r"((uint)__cvta_generic_to_shared(tile)), "r"(member));
    asm volatile("st.shared::cluster.v2." PTX_TYPE " [%0], {%1, %2};" ::"r"(start + cell * (uint)sizeof(real2)),
                 PTX_REGISTER(v.x), PTX_REGISTER(v.y));
}
