// Writes a chirp, or the spectrum of Bluestein's filter, one entry per work-item. src/codegen/chirp.rs has the formula.
// Angles are fractions of a turn in 64 or 128 bits. Loops stay rolled, which shortens the compile.

typedef struct {
    ulong high, low;
} Rate;

// One end of the filter. `bin` is nearest to the chirp's frequency there, counted from -2 cycles per point.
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

HELPER ulong distance_of(ulong a, ulong b) { return a < b ? b - a : a - b; }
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
    ulong step = (ulong)1 << (64 - ROOT_BITS), nearest = (turns + step / 2) / step;
    real beyond = (real)((turns + step / 2) % step) - (real)(step / 2);
    real angle = beyond * (it->pi * 0x1p-63f), square = angle * angle;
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

// The chirp sweeps from -1 to 1 cycle per point, so it passes at most four aliases of a bin, from -2 cycles on.
HELPER real2 spectrum(GLOBAL const Constants *it, ulong bin) {
    real2 zero = PAIR(0, 0), sum = zero, first_fade = zero, last_fade = zero;
    ulong count = it->count;
    uint first = 0, last = 0;
#pragma unroll 1
    for (int end = 0; end < 2; end++) {
        Edge edge = it->edges[end];
        ulong above = edge.bin + count / 2 - bin;
        uint nearest = (above >= count) + (above >= 2 * count) + (above >= 3 * count);
        ulong alias = bin + nearest * count;
        real bins = (real)distance_of(edge.bin, alias) * (edge.bin < alias ? -1 : 1) + it->bin_fractions[end];
        real2 share = ripple(it, it->reach * sinpi(bins / (real)count));
        sum = plus_scaled(sum, product(share, phasor(it, times(edge.rate, bin).high + edge.phase)),
                          (nearest + end) % 2 ? -1 : 1);
        first = last, first_fade = last_fade;
        last = nearest, last_fade = fade(it, bins);
    }
#pragma unroll 1
    for (uint alias = first; alias <= last; alias++) {
        real2 share = plus_scaled(alias == first ? first_fade : PAIR(1, 0), last_fade, alias == last ? -1 : 0);
        if (share.x == 0 && share.y == 0) continue;
        ulong size = distance_of(bin + alias * count, 2 * count), eighth = (ulong)1 << 61;
        sum = plus_scaled(sum, product(share, phasor(it, times(times(it->rate, size), size).high + eighth)), 1);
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
