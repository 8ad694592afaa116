// OpenCL C's spelling of all that generated code needs beyond plain C. `real` and `real2` are defined
// before it. Under NVIDIA's driver, so is MORPHO_PTX, as ten times the compute capability.

#define HELPER static inline
#define GLOBAL __global
#define LOCAL __local
#define DECLARE_LOCAL __local
#define DECLARE_TILE(kind, cells) __local kind tile[cells]
#define ITEM ((uint)get_local_id(0))
#define GROUP ((index_t)get_group_id(0))
#define PAIR(x, y) ((real2)(x, y))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define SYNC_ALL barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#ifdef MORPHO_PTX
// With a required work-group size, NVIDIA's compiler would ignore the cap on registers.
#define KERNEL(threads) __kernel void
#else
#define KERNEL(threads) __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void
#endif
