// Writes a chirp, or the spectrum of Bluestein's filter, one entry per work-item. src/codegen/chirp.rs has the formula.
// Angles are fractions of a turn in 64 or 128 bits, and signed integers are in two's complement.

typedef struct {
    ulong high, low;
} Rate;

// One end of the filter. `bin` is nearest to the chirp's frequency there.
typedef struct {
    Rate rate;
    ulong phase, bin;
} Edge;

// The start of the buffer. The entries follow at START.
typedef struct {
    real2 roots[1 << ROOT_BITS], weights[NODES], poles[NODES], series[TERMS];
    real bin_fractions[2], pi, slope, reach, scale;
    Rate rate;
    Edge edges[2];
    // A chirp has no digits. Each is a length and a weight, with the fastest first.
    ulong count, digit_count, digits[2 * MOST_DIGITS];
} Constants;

HELPER real signed_value(ulong n) { return n >> 63 ? -(real)(0 - n) : (real)n; }
HELPER real2 product(real2 a, real2 b) { return PAIR(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
HELPER real2 plus_scaled(real2 sum, real2 a, real factor) { return PAIR(sum.x + a.x * factor, sum.y + a.y * factor); }

HELPER real2 reciprocal(real x, real y) {
    real scale = 1 / (x * x + y * y);
    return PAIR(x * scale, -y * scale);
}

HELPER Rate times(Rate rate, ulong n) {
    Rate result = {n * rate.high + mul_hi(n, rate.low), n * rate.low};
    return result;
}

// The nearest root of the table plus a small correction, which costs one more rounding.
HELPER real2 phasor(GLOBAL const Constants *it, ulong turns) {
    ulong nearest = (turns + ((ulong)1 << (63 - ROOT_BITS))) >> (64 - ROOT_BITS);
    real angle = signed_value(turns - (nearest << (64 - ROOT_BITS))) * (it->pi * 0x1p-63f), square = angle * angle;
    real cosine_less_one = square * (square * ((real)1 / 24) - 0.5f);
    real sine = angle + angle * square * (square * ((real)1 / 120) - (real)1 / 6);
    return plus_scaled(it->roots[nearest], product(it->roots[nearest], PAIR(cosine_less_one, sine)), 1);
}

// Falls from one to zero as a frequency passes an edge. Beyond 12, it is there to within a rounding.
HELPER real2 fade(GLOBAL const Constants *it, real bins) {
    real at = bins * it->slope;
    if (fabs(at) > 12) return PAIR((real)(at < 0), 0);
    real size = exp(it->pi * at);
    return reciprocal(1 + size * cospi(at), -size * sinpi(at));
}

// What an edge adds to a bin, where x is a multiple of the sine of their distance.
HELPER real2 ripple(GLOBAL const Constants *it, real x) {
    real2 sum = PAIR(0, 0), zero = sum;
    if (x * x > FAR_SQUARE) {
        real inverse = 1 / x;
        for (int term = TERMS - 1; term >= 0; term--) sum = plus_scaled(it->series[term], sum, inverse * inverse);
        return plus_scaled(zero, sum, inverse);
    }
#pragma unroll 1
    for (int node = NODES - 1; node >= 0; node--) {
        real2 pole = it->poles[node];
        sum = plus_scaled(sum, product(it->weights[node], reciprocal(x * x - pole.x, -pole.y)), x);
    }
    return sum;
}

HELPER real2 spectrum(GLOBAL const Constants *it, ulong bin) {
    real2 sum = PAIR(0, 0), zero = sum;
    real whole = (real)it->count, nearest[2] = {whole, whole};
    // The chirp sweeps from -1 to 1 cycle per point, and so passes these aliases of the bin at most.
#pragma unroll 1
    for (int cycles = -2; cycles <= 1; cycles++) {
        ulong alias = bin + (ulong)cycles * it->count;
        real2 share = zero;
        for (int end = 0; end < 2; end++) {
            real bins = signed_value(it->edges[end].bin - alias) + it->bin_fractions[end];
            share = plus_scaled(share, fade(it, bins), 1 - 2 * end);
            if (fabs(bins) < fabs(nearest[end])) nearest[end] = cycles % 2 ? -bins : bins;
        }
        if (share.x == 0 && share.y == 0) continue;
        ulong size = cycles < 0 ? 0 - alias : alias, eighth = (ulong)1 << 61;
        sum = plus_scaled(sum, product(share, phasor(it, times(times(it->rate, size), size).high + eighth)), 1);
    }
    for (int end = 0; end < 2; end++) {
        real2 term = phasor(it, times(it->edges[end].rate, bin).high + it->edges[end].phase);
        sum = plus_scaled(sum, product(term, ripple(it, it->reach * sinpi(nearest[end] / whole))), 1 - 2 * end);
    }
    return plus_scaled(zero, sum, it->scale);
}

__kernel void chirp(GLOBAL real2 *table) {
    GLOBAL const Constants *it = (GLOBAL const Constants *)table;
    ulong at = get_global_id(0), rest = at, bin = 0;
    if (at >= it->count) return;
#pragma unroll 1
    for (ulong digit = 0; digit < it->digit_count; digit++) {
        ulong len = it->digits[2 * digit], higher = rest / len;
        bin += (rest - higher * len) * it->digits[2 * digit + 1];
        rest = higher;
    }
    table[START + at] = it->digit_count ? spectrum(it, bin) : phasor(it, times(times(it->rate, at), at).high);
}
