// Hints to the compiler and to the caches. Only NVIDIA's assembly has a way to give them.

#ifdef MORPHO_PTX
#define ROLLED _Pragma("unroll 1")
#define DEFINE_LOAD(name, hint)                                                                                    \
    HELPER real2 name(GLOBAL const real2 *p) {                                                                     \
        real x, y;                                                                                                 \
        __asm__ volatile("ld.global" hint ".v2." PTX_TYPE " {%0, %1}, [%2];"                                       \
                         : "=" PTX_REGISTER(x), "=" PTX_REGISTER(y)                                                \
                         : "l"(p));                                                                                \
        return PAIR(x, y);                                                                                         \
    }
#if MORPHO_PTX >= 80
// The rest of a line will be wanted by a neighbouring tile.
DEFINE_LOAD(morpho_load_once, ".cs.L2::128B")
#else
DEFINE_LOAD(morpho_load_once, ".cs")
#endif
DEFINE_LOAD(morpho_load_handoff, ".cg")
HELPER void morpho_prefetch(GLOBAL real2 *p) { __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(p)); }
HELPER void morpho_store_once(GLOBAL real2 *p, real2 v) {
    __asm__ volatile("st.global.cs.v2." PTX_TYPE " [%0], {%1, %2};" ::"l"(p), PTX_REGISTER(v.x), PTX_REGISTER(v.y));
}
#if MORPHO_PTX >= 80
// A caller's scratch may start anywhere in a line.
HELPER void morpho_discard(GLOBAL real2 *p) {
    if ((ulong)p % 128 == 0) __asm__ volatile("discard.global.L2 [%0], 128;" ::"l"(p) : "memory");
}
#else
#define morpho_discard(p) (void)(p)
#endif
#else
#define ROLLED
#define morpho_discard(p) (void)(p)
#define morpho_prefetch(p) (void)(p)
#define morpho_load_once(p) (*(p))
#define morpho_load_handoff(p) (*(p))
#define morpho_store_once(p, v) (*(p) = (v))
#endif
