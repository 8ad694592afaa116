// Spreads a tile over the local memory of CLUSTER work-groups, which is defined before it.

#undef KERNEL
#ifdef __CUDACC__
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
#else
// OpenCL has no clusters, so only tests plan with them. One work-group then stands for all the members.
#undef ITEM
#undef DECLARE_TILE
#define KERNEL(threads) __kernel __attribute__((reqd_work_group_size(CLUSTER * threads, 1, 1))) void
#define ITEM ((uint)(get_local_id(0) % (get_local_size(0) / CLUSTER)))
#define MEMBER ((uint)(get_local_id(0) / (get_local_size(0) / CLUSTER)))
#define DECLARE_TILE(kind, cells) __local kind tiles[CLUSTER][cells]; __local kind *tile = tiles[MEMBER]
#define AWAIT_MEMBERS
#define SYNC_MEMBERS SYNC_ALL
#define morpho_send(tile, member, cell, v) (tiles[member][cell] = (v))
#endif
