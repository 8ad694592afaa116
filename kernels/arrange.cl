// Copies bins of `words` words each into the order of some digits, given as lengths and weights with the fastest first.
kernel void arrange(global const uint2 *natural, global uint2 *arranged, global const ulong2 *digits, ulong digit_count,
                    ulong count, ulong last_bin, ulong words) {
    ulong at = get_global_id(0), rest = at, bin = 0;
    if (at >= count) return;
    for (ulong digit = 0; digit < digit_count; digit++) {
        bin += rest % digits[digit].x * digits[digit].y;
        rest /= digits[digit].x;
    }
    // An order may have places that no kernel reads.
    bin = min(bin, last_bin);
    for (ulong word = 0; word < words; word++) arranged[at * words + word] = natural[bin * words + word];
}
