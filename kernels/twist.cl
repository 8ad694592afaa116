// Multiplies rows of a matrix by the twiddles exp(2 pi i sign row column / points).

// `root_high` and `root_low` hold sign / points turns as a fraction of 128 bits. Whole quarter turns are taken
// off in integers, so the angle is as accurate for 2^40 points as for 8.
static float2 twiddle(ulong power, ulong root_high, ulong root_low) {
    ulong turns = power * root_high + mul_hi(power, root_low);
    ulong quarters = (turns + (1UL << 61)) >> 62;
    float angle = (float)as_long(turns - (quarters << 62)) * (M_PI_F * 0x1p-63f);
    float2 w = (float2)(cos(angle), sin(angle));
    if (quarters & 1) w = (float2)(-w.y, w.x);
    return quarters & 2 ? -w : w;
}

// Interleaved data has a `step` of 2, and the same buffer for both parts.
__kernel void twist(__global float *real, __global float *imaginary, ulong step, ulong count, ulong columns,
                    ulong first_row, ulong root_high, ulong root_low) {
    ulong index = get_global_id(0);
    if (index >= count) return;
    ulong row = index / columns;
    float2 w = twiddle((first_row + row) * (index - row * columns), root_high, root_low);
    real += index * step;
    imaginary += index * step + step - 1;
    float2 value = (float2)(*real, *imaginary);
    *real = value.x * w.x - value.y * w.y;
    *imaginary = value.x * w.y + value.y * w.x;
}
