// Orders the work-groups of a launch that holds several passes. Every counter ends the launch at zero, as it began.

#ifdef MORPHO_PTX
#define REGROUP

// Counts up to `last` and then starts again. Returns the old count.
HELPER uint morpho_draw(GLOBAL uint *counter, uint last) {
    uint old;
    __asm__ volatile("atom.relaxed.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(old) : "l"(counter), "r"(last));
    return old;
}

HELPER void morpho_count(GLOBAL uint *counter, uint last) {
    __asm__ volatile("red.relaxed.gpu.global.inc.u32 [%0], %1;" ::"l"(counter), "r"(last) : "memory");
}

// Counts once all that the work-group did before its last barrier is visible to the device.
HELPER void morpho_publish(GLOBAL uint *counter, uint last) {
    __asm__ volatile("red.release.gpu.global.inc.u32 [%0], %1;" ::"l"(counter), "r"(last) : "memory");
}

HELPER uint morpho_peek(GLOBAL uint *counter) {
    uint seen;
#if KNOBS & 8
    __asm__ volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
#else
    __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
#endif
    return seen;
}
#else
// PoCL miscompiles a branch around a barrier unless barriers fence it in.
#define REGROUP SYNC

// OpenCL 1.2 does not promise that these order anything, so only tests plan with them.
HELPER uint morpho_draw(GLOBAL uint *counter, uint last) {
    uint old = atomic_inc(counter);
    if (old == last) atomic_xchg(counter, 0);
    return old;
}

HELPER void morpho_count(GLOBAL uint *counter, uint last) { morpho_draw(counter, last); }

HELPER void morpho_publish(GLOBAL uint *counter, uint last) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    morpho_draw(counter, last);
}

HELPER uint morpho_peek(GLOBAL uint *counter) {
    uint seen = atomic_or(counter, 0);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return seen;
}
#endif

HELPER void morpho_await(GLOBAL uint *counter, uint least) {
    while (morpho_peek(counter) < least) {}
}

// Each pass takes `steps` steps and starts `lag` steps after the previous one. At each step, the passes that are
// under way get a ticket each. Returns `passes` times the pass's own step, plus the pass.
HELPER uint morpho_job(uint ticket, uint passes, uint steps, uint lag) {
    // Most of the time, all passes are under way.
    uint even = ticket + lag * (passes * (passes - 1) / 2);
    if (even / passes >= (passes - 1) * lag && even / passes < steps) return even - even % passes * lag * passes;
    uint first = 0, last = 0, now = 0;
    for (;;) {
        uint joins = last + 1 < passes ? (last + 1) * lag : ~0u, leaves = steps + first * lag;
        uint until = min(joins, leaves), active = last - first + 1;
        if (ticket < (until - now) * active) {
            uint pass = first + ticket % active;
            return (now + ticket / active - pass * lag) * passes + pass;
        }
        ticket -= (until - now) * active;
        now = until;
        if (joins <= leaves) last++;
        else first++;
    }
}
