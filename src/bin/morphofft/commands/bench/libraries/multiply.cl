// Each work-item multiplies 16 bytes of bins, which are LANES of them, by FACTOR and by SCALE.
kernel void multiply(global item *spectra, global const real2 *filter) {
    uint index = get_global_id(0);
    if (index >= ITEMS) return;
    union {
        item whole;
        real2 bins[LANES];
    } data = {spectra[index]};
    for (uint lane = 0; lane < LANES; lane++) {
        uint bin = (index * LANES + lane) % BINS;
        real2 x = data.bins[lane], y = FACTOR;
        data.bins[lane] = (real2)(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x) * SCALE;
    }
    spectra[index] = data.whole;
}
