// Shares the tiles of several passes among the work-groups of one launch. Defined before it: PASSES, TILES(pass)
// in each unit, RING (the units that scratch holds) and COUNTER_LINE.
//
// Each pass hands out tickets for its tiles in order. A work-group holds at most one ticket for each pass, and runs
// the latest pass whose input is ready, so that data leaves the cache as soon as it can. The first unfinished unit
// always has a ready tile, and no work-group waits for one ticket alone, so none can block the others.
// Every counter ends the launch at zero, as it began.

#ifdef MORPHO_PTX
#define REGROUP

// Counts up to `last` and then starts again. Returns the old count.
HELPER uint morpho_count(GLOBAL uint *counter, uint last) {
    uint old;
    __asm__ volatile("atom.relaxed.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(old) : "l"(counter), "r"(last) : "memory");
    return old;
}

// Counts once all that the work-group did before its last barrier is visible to the device.
HELPER void morpho_publish(GLOBAL uint *counter, uint last) {
    __asm__ volatile("red.release.gpu.global.inc.u32 [%0], %1;" ::"l"(counter), "r"(last) : "memory");
}

HELPER uint morpho_peek(GLOBAL uint *counter) {
    uint seen;
    __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
    return seen;
}
#else
// PoCL miscompiles a branch around a barrier unless barriers fence it in.
#define REGROUP SYNC

// OpenCL 1.2 does not promise that these order anything, so only tests plan with them.
HELPER uint morpho_count(GLOBAL uint *counter, uint last) {
    uint old = atomic_inc(counter);
    if (old == last) atomic_xchg(counter, 0);
    return old;
}

HELPER void morpho_publish(GLOBAL uint *counter, uint last) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    morpho_count(counter, last);
}

HELPER uint morpho_peek(GLOBAL uint *counter) {
    uint seen = atomic_or(counter, 0);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return seen;
}
#endif

#define LAST_PASS (PASSES - 1)
#define NO_TICKET 0xffffffffu
// A job is `ticket * 4 + pass`, or one of these.
#define NOTHING_READY 3u
#define ALL_DONE 7u

typedef struct {
    GLOBAL uint *counters;
    uint units, groups;
    LOCAL uint *held;
} morpho_board;

// Each work-group draws one ticket too many.
HELPER uint morpho_draw(morpho_board board, uint pass) {
    return morpho_count(board.counters + pass * COUNTER_LINE, board.units * TILES(pass) + board.groups - 1);
}

// Counts a unit's finished tiles of a pass, and then the tiles that waited for them.
HELPER GLOBAL uint *morpho_progress(morpho_board board, uint unit, uint pass) {
    return board.counters + PASSES * COUNTER_LINE + unit * PASSES + pass;
}
#define LAST_PROGRESS(pass) (TILES(pass) + TILES(((pass) + 1) % PASSES) - 1)

// The progress that the last pass's ticket waits for.
HELPER uint morpho_look_ahead(morpho_board board) {
    uint unit = board.held[LAST_PASS] / TILES(LAST_PASS);
    return unit < board.units ? morpho_peek(morpho_progress(board, unit, LAST_PASS - 1)) : 0;
}

// `seen` is what morpho_look_ahead gave since the last choice, or NO_TICKET.
HELPER uint morpho_choose(morpho_board board, uint seen) {
    uint job = ALL_DONE;
#pragma unroll
    for (uint skipped = 0; skipped < PASSES; skipped++) {
        uint pass = LAST_PASS - skipped, before = (pass + LAST_PASS) % PASSES;
        if (board.held[pass] == NO_TICKET) board.held[pass] = morpho_draw(board, pass);
        uint ticket = board.held[pass], unit = ticket / TILES(pass);
        if (unit >= board.units) continue;
        job = NOTHING_READY;
        // In a ring, the first pass follows the last pass of the unit whose place it takes.
        if (pass > 0 || unit >= RING) {
            GLOBAL uint *progress = morpho_progress(board, pass > 0 ? unit : unit - RING, before);
            if ((skipped == 0 && seen != NO_TICKET ? seen : morpho_peek(progress)) < TILES(before)) continue;
            morpho_count(progress, LAST_PROGRESS(before));
        }
        board.held[pass] = NO_TICKET;
        return ticket * 4 + pass;
    }
    return job;
}

// The first tickets are drawn together. That of the first pass can usually run at once.
HELPER uint morpho_begin(morpho_board board) {
    uint tickets[PASSES];
#pragma unroll
    for (uint pass = 0; pass < PASSES; pass++) tickets[pass] = morpho_draw(board, pass);
#pragma unroll
    for (uint pass = 0; pass < PASSES; pass++) board.held[pass] = tickets[pass];
    if (tickets[0] / TILES(0) >= min(board.units, RING)) return NOTHING_READY;
    board.held[0] = NO_TICKET;
    return tickets[0] * 4;
}

HELPER void morpho_finish(morpho_board board, uint job) {
#pragma unroll
    for (uint pass = 0; pass < PASSES; pass++) {
        uint unit = job / 4 / TILES(pass);
        if (job % 4 == pass && (pass < LAST_PASS || unit + RING < board.units))
            morpho_publish(morpho_progress(board, unit, pass), LAST_PROGRESS(pass));
    }
}
