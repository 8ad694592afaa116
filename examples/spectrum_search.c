/* Finds a faint tone in noisy 16-bit samples. The data stays in ordinary memory, and there is no OpenCL host code:
 *     cc spectrum_search.c -lmorphofft -lm
 * A load callback converts and windows the samples, and a store callback keeps only each bin's power. */
#define MORPHOFFT_HOST_ONLY
#include <morphofft.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 4096, BINS = LENGTH / 2 + 1, SEGMENTS = 1024, TONE = 1234 };

static const char *const LOAD = "float windowed(__global void *samples, uint at, __global void *window) {"
                                "    return ((__global short *)samples)[at] * ((__global float *)window)[at % 4096]; }";
static const char *const STORE = "void power(__global void *powers, uint at, __global void *unused, float2 bin) {"
                                 "    ((__global float *)powers)[at] = bin.x * bin.x + bin.y * bin.y; }";

static short samples[SEGMENTS][LENGTH];
static float window[LENGTH], powers[SEGMENTS][BINS];

static void check(clfftStatus status) {
    if (status == CLFFT_SUCCESS) return;
    fprintf(stderr, "%s\n", morphofftGetLastError());
    exit(EXIT_FAILURE);
}

int main(void) {
    const double turn = 8 * atan(1);
    for (int i = 0; i < LENGTH; i++) window[i] = 0.5 - 0.5 * cos(turn * i / LENGTH);
    for (int i = 0; i < LENGTH; i++) {
        double tone = 30 * sin(turn * TONE * i / LENGTH);
        for (int segment = 0; segment < SEGMENTS; segment++) samples[segment][i] = tone + rand() % 4001 - 2000;
    }

    clfftPlanHandle plan;
    check(morphofftCreatePlan(&plan, NULL, 1, &(size_t){LENGTH}));
    check(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
    check(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    check(clfftSetPlanBatchSize(plan, SEGMENTS));
    check(morphofftSetDenseStrides(plan));
    check(clfftSetPlanCallback(plan, "windowed", LOAD, 0, PRECALLBACK, NULL, 0));
    check(clfftSetPlanCallback(plan, "power", STORE, 0, POSTCALLBACK, NULL, 0));
    check(morphofftSetHostCallbackData(plan, MORPHOFFT_LOAD, MORPHOFFT_READ_ONLY, window, sizeof window));
    /* Each callback keeps to its own element, so the batch can stream, at half the bytes of plain floats. */
    check(morphofftSetCallbackElement(plan, MORPHOFFT_LOAD, sizeof(short)));
    check(morphofftSetCallbackElement(plan, MORPHOFFT_STORE, sizeof(float)));
    check(morphofftExecute(plan, CLFFT_FORWARD, samples, sizeof samples, powers, sizeof powers));
    check(clfftTeardown());

    double sums[BINS] = {0}, total = 0;
    int best = 0;
    for (int bin = 0; bin < BINS; total += sums[bin++]) {
        for (int segment = 0; segment < SEGMENTS; segment++) sums[bin] += powers[segment][bin];
        if (sums[bin] > sums[best]) best = bin;
    }
    printf("Bin %d is the strongest, with %.2f times the mean power.\n", best, sums[best] * BINS / total);
    return best == TONE ? EXIT_SUCCESS : EXIT_FAILURE;
}
