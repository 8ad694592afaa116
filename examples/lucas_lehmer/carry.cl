/* All of an iteration but the squaring, in one trip through memory: it takes the weights off, rounds, subtracts 2,
 * carries, and puts the weights back. AS_TEXT makes this file a C string.
 *
 * Each work-item carries through its CHUNK words as if nothing came from below, and then takes in its neighbour's
 * carry. The little that is left of that stays in the last word, so no item waits for more than one other. The first
 * item of a group only repeats the last chunk of the group before, so no group waits at all.
 *
 * A weight is the product of one for the group's first word and one for the place in the group, halved if it reaches 2.
 * Weights and bases come with their inverses. `long_words` of the words have one bit more than the others.
 */
AS_TEXT(
/* Adds the carry to a whole number, and splits the sum into a digit around zero and the next carry. */
double balance(double value, double2 short_base, bool is_long, double *carry) {
    double2 base = is_long ? short_base * (double2)(2, 0.5) : short_base;
    value += *carry;
    *carry = rint(value * base.y);
    return fma(-*carry, base.x, value);
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void carry(
    global const double2 *squared, global double2 *words, global const double2 *group_weights,
    global const double2 *place_weights, global uint *worst_round_off, double2 short_base, uint long_words) {
    local double carries[ITEMS];
    uint item = get_local_id(0), group = get_group_id(0), chunks = LENGTH / CHUNK, step = LENGTH - long_words;
    uint first_chunk = (group * (ITEMS - 1) + chunks - 1) % chunks, chunk = (first_chunk + item) % chunks;
    uint group_excess = (ulong)first_chunk * CHUNK * step % LENGTH;
    uint excess = (ulong)chunk * CHUNK * step % LENGTH;
    double2 group_weight = group_weights[group];
    double digits[CHUNK], weights[CHUNK], carry = chunk == 0 ? -2 : 0, round_off = 0;
    bool is_long[CHUNK];

    for (int word = 0; word < CHUNK; word += 2) {
        double2 both = squared[(chunk * CHUNK + word) / 2];
        digits[word] = both.x;
        digits[word + 1] = both.y;
    }
    for (int word = 0; word < CHUNK; word++) {
        double2 weight = group_weight * place_weights[word * ITEMS + item];
        if (excess < group_excess) weight *= (double2)(0.5, 2);
        double value = digits[word] * weight.y, whole = rint(value);
        /* A number too large to have a fraction must not pass for exact. */
        round_off = fmax(round_off, fmax(fabs(value - whole), fabs(value) * 0x1p-51));
        weights[word] = weight.x;
        is_long[word] = excess < long_words;
        excess = is_long[word] ? excess + step : excess - long_words;
        digits[word] = balance(whole, short_base, is_long[word], &carry);
    }
    carries[item] = carry;
    /* Positive floats are ordered as their bits are. Reading a stale maximum only costs an atomic. */
    uint mark = as_uint((float)round_off);
    if (mark > *worst_round_off) atomic_max(worst_round_off, mark);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item == 0 || group * (ITEMS - 1) + item > chunks) return;
    carry = carries[item - 1];
    for (int word = 0; word < CHUNK - 1; word++) {
        digits[word] = balance(digits[word], short_base, is_long[word], &carry);
    }
    digits[CHUNK - 1] += carry;
    for (int word = 0; word < CHUNK; word += 2) {
        double2 both = (double2)(digits[word] * weights[word], digits[word + 1] * weights[word + 1]);
        words[(chunk * CHUNK + word) / 2] = both;
    }
}
)
