// Fills WORDS of local memory, and adds up what other work-items wrote there, each word weighted by its place.
kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void trial(global uint *sums) {
    local uint words[WORDS];
    uint item = get_local_id(0), group = get_group_id(0), sum = 0;
    for (uint at = item; at < WORDS; at += THREADS) words[at] = at * at + group;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint at = item; at < WORDS; at += THREADS) sum += words[WORDS - 1 - at] * (2 * at + 1);
    atomic_add(&sums[group], sum);
}
