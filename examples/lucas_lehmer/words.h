/* A number modulo 2^p - 1 as the weighted words of a transform (Crandall and Fagin, 1994).
 *
 * Word j of n starts at bit ceil(j p / n), and its weight is 2 to the power of what that ceiling adds.
 * The cyclic square of the weighted words is then the weighted square modulo 2^p - 1, with no zero padding.
 */
#ifndef WORDS_H
#define WORDS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* Lengths are multiples of this many words, which one work-item carries through. */
#define CHUNK 4
/* With fewer bits a carry could outlive a chunk, and with more a weighted word would not be exact. */
#define FEWEST_BITS 8
#define MOST_BITS 32

typedef struct {
    uint64_t exponent, length;
} Layout;

static uint64_t first_bit(Layout layout, uint64_t word) {
    return (word * layout.exponent + layout.length - 1) / layout.length;
}

/* The logarithm of a word's weight, times the length. */
static uint32_t excess(Layout layout, uint64_t word) {
    return (uint32_t)(first_bit(layout, word) * layout.length - word * layout.exponent);
}

static long double weight(Layout layout, uint64_t word) {
    return exp2l((long double)excess(layout, word) / layout.length);
}

static int is_usable(Layout layout) {
    return layout.length > 0 && layout.length % CHUNK == 0 && layout.exponent <= MOST_BITS * layout.length &&
           (layout.length == CHUNK || layout.exponent >= FEWEST_BITS * layout.length);
}

/* The bits that an average word can have. The squares of n random words of b bits add up to about 4^b sqrt(n), and
 * the transform's relative error grows slowly with n. The constants are fitted to a largest round-off of 0.3. */
static double safe_bits(uint64_t length) { return 24.4 - 0.275 * log2((double)length); }

/* The shortest safe length above `too_short`, among 8, 9, 10, 12, 14 and 15 times the powers of two. */
static uint64_t choose_length(uint64_t exponent, uint64_t too_short) {
    static const int eighths[] = {8, 9, 10, 12, 14, 15};
    for (uint64_t power = CHUNK;; power *= 2) {
        for (size_t i = 0; i < sizeof eighths / sizeof *eighths; i++) {
            uint64_t length = power * eighths[i] / 8;
            if (length % CHUNK == 0 && length > too_short && exponent <= length * safe_bits(length)) return length;
        }
    }
}

/* A residue is a string of bits, the lowest first, in this many bytes. The spare ones let it be read eight at a time.
 */
static size_t residue_bytes(uint64_t exponent) { return exponent / 8 + 16; }

static uint64_t get_bits(const uint8_t *residue, uint64_t start, int count) {
    uint64_t value = 0;
    for (int byte = 0; byte < 8; byte++) value |= (uint64_t)residue[start / 8 + byte] << 8 * byte;
    return value >> start % 8 & ((UINT64_C(1) << count) - 1);
}

static void set_bits(uint8_t *residue, uint64_t start, int count, uint64_t value) {
    uint64_t change = (get_bits(residue, start, count) ^ value) << start % 8;
    for (int byte = 0; byte < 8; byte++) residue[start / 8 + byte] ^= (uint8_t)(change >> 8 * byte);
}

static int bits_of(Layout layout, uint64_t word) {
    return (int)(first_bit(layout, word + 1) - first_bit(layout, word));
}

/* The digits are balanced around zero, so that their products mostly cancel. */
static void to_words(Layout layout, const uint8_t *residue, double *words) {
    int64_t carry = 0;
    for (uint64_t word = 0; word < layout.length; word++) {
        int bits = bits_of(layout, word);
        int64_t base = INT64_C(1) << bits, digit = (int64_t)get_bits(residue, first_bit(layout, word), bits) + carry;
        carry = 2 * digit > base;
        words[word] = (double)((digit - carry * base) * weight(layout, word));
    }
    /* 2^p is 1, and so is the first weight. */
    words[0] += (double)carry;
}

/* Gives the least residue, and returns whether it is zero. */
static int to_residue(Layout layout, const double *words, uint8_t *residue) {
    int64_t carry = 0;
    int is_first_lap = 1, all_zeros, all_ones;
    do {
        all_zeros = all_ones = 1;
        for (uint64_t word = 0; word < layout.length; word++) {
            int bits = bits_of(layout, word);
            uint64_t start = first_bit(layout, word);
            int64_t base = INT64_C(1) << bits;
            carry +=
                is_first_lap ? llroundl(words[word] / weight(layout, word)) : (int64_t)get_bits(residue, start, bits);
            int64_t digit = carry & (base - 1);
            set_bits(residue, start, bits, (uint64_t)digit);
            carry = (carry - digit) / base;
            all_zeros &= digit == 0;
            all_ones &= digit == base - 1;
        }
        is_first_lap = 0;
    } while (carry != 0);
    if (all_ones) memset(residue, 0, residue_bytes(layout.exponent));
    return all_zeros || all_ones;
}

#endif
