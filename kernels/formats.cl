// Reals that are stored in 16 bits. Stores round to the nearest, and ties go to the even one.

#ifdef MORPHO_PTX
HELPER float morpho_from_half(ushort bits) {
    float value;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

HELPER ushort morpho_to_half(float value) {
    ushort bits;
    __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}
#else
HELPER float morpho_from_half(ushort bits) { return vload_half(0, (const half *)&bits); }

HELPER ushort morpho_to_half(float value) {
    ushort bits;
    vstore_half_rte(value, 0, (half *)&bits);
    return bits;
}
#endif

HELPER float morpho_from_bfloat16(ushort bits) { return as_float((uint)bits << 16); }

// For scalars and vectors. Rounding could carry a NaN over into zero.
#define TO_BFLOAT16(value, bits) (value != value ? 0x7fffu : (bits + 0x7fff + (bits >> 16 & 1)) >> 16)

HELPER ushort morpho_to_bfloat16(float value) { return TO_BFLOAT16(value, as_uint(value)); }

#define DEFINE_PAIRS(format)                                                                                       \
    HELPER real2 morpho_from_##format##_pair(ushort2 bits) {                                                       \
        return PAIR(morpho_from_##format(bits.x), morpho_from_##format(bits.y));                                   \
    }                                                                                                              \
    HELPER ushort2 morpho_to_##format##_pair(real2 value) {                                                        \
        ushort2 bits;                                                                                              \
        bits.x = morpho_to_##format(value.x);                                                                      \
        bits.y = morpho_to_##format(value.y);                                                                      \
        return bits;                                                                                               \
    }
DEFINE_PAIRS(half)
DEFINE_PAIRS(bfloat16)
