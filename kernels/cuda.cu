// CUDA's spelling of what opencl.cl defines, and of the few built-ins of OpenCL C that generated code uses.

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long long ulong;

#define restrict __restrict__
#define __asm__ asm
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define mul_hi __umul64hi
#define get_global_id(dimension) ((ulong)blockIdx.x * blockDim.x + threadIdx.x)
#define __kernel extern "C" __global__

#define HELPER static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define DECLARE_LOCAL __shared__
// Only the launch can ask for more than 48 KiB.
#define DECLARE_TILE(kind, cells) extern __shared__ kind tile[]
#define ITEM threadIdx.x
#define GROUP ((index_t)blockIdx.x)
#define SYNC __syncthreads()
#define SYNC_ALL __syncthreads()
#define KERNEL(threads) __kernel void

HELPER real2 PAIR(real x, real y) { return real2{x, y}; }
