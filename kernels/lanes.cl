// A CPU's vectors in memory: `count` reals from the element `start` on, in each stored format.
// `lanes` and `REALS(count)`, the type of such a vector, are defined before it.

#define DEFINE_UNALIGNED(count) typedef REALS(count) morpho_reals##count __attribute__((aligned(sizeof(real))));
DEFINE_UNALIGNED(2)
DEFINE_UNALIGNED(4)
DEFINE_UNALIGNED(8)
DEFINE_UNALIGNED(16)
#define morpho_load_real_vector(count, start) (*(GLOBAL morpho_reals##count *)&(start))
#define morpho_store_real_vector(count, start, values) morpho_load_real_vector(count, start) = (values)

#define morpho_load_half_vector(count, start) vload_half##count(0, (GLOBAL half *)&(start))
#define morpho_store_half_vector(count, start, values) vstore_half##count##_rte(values, 0, (GLOBAL half *)&(start))

#define morpho_load_bfloat16_vector(count, start) \
    as_float##count(convert_uint##count(vload##count(0, (GLOBAL ushort *)&(start))) << 16)
#define morpho_store_bfloat16_vector(count, start, values) \
    vstore##count(convert_ushort##count(TO_BFLOAT16(values, as_uint##count(values))), 0, (GLOBAL ushort *)&(start))

// OpenCL's own `prefetch` does nothing on PoCL. The address may lie outside the buffer, so it is made from an integer.
#if defined(__x86_64__) || defined(__aarch64__)
#define morpho_fetch_ahead(element, distance, is_written) \
    __builtin_prefetch((const void *)((ulong)&(element) + (distance) * sizeof(element)), is_written, 2)
#else
#define morpho_fetch_ahead(element, distance, is_written)
#endif
