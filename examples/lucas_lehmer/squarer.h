/* The step s -> s^2 - 2 on a device, at one transform length. An iteration is two calls, and never waits. */
#ifndef SQUARER_H
#define SQUARER_H

#include "device.h"
#include "words.h"

#define AS_TEXT(...) #__VA_ARGS__
static const char *carry_source =
#include "carry.cl"
    ;

#define MOST_ITEMS 256

typedef struct {
    Device device;
    Layout layout;
    clfftPlanHandle plan;
    cl_kernel carry;
    size_t items, groups;
    cl_mem words, squared, checkpoint, group_weights, place_weights, worst_round_off;
} Squarer;

static size_t word_bytes(const Squarer *squarer) { return squarer->layout.length * sizeof(double); }

static void plan_square(Squarer *squarer) {
    size_t length = squarer->layout.length;
    CHECK_FFT(morphofftCreatePlan(&squarer->plan, squarer->device.context, 1, &length));
    CHECK_FFT(clfftSetPlanPrecision(squarer->plan, CLFFT_DOUBLE));
    CHECK_FFT(clfftSetResultLocation(squarer->plan, CLFFT_OUTOFPLACE));
    CHECK_FFT(morphofftSetConvolution(squarer->plan, CLFFT_REAL, MORPHOFFT_SQUARE));
    CHECK_FFT(clfftBakePlan(squarer->plan, 1, &squarer->device.queue, NULL, NULL));
}

static cl_double2 with_inverse(long double weight) { return (cl_double2){{(double)weight, (double)(1 / weight)}}; }

/* carry.cl says how the words are dealt out to groups and items. */
static void prepare_carry(Squarer *squarer) {
    Layout layout = squarer->layout;
    size_t chunks = layout.length / CHUNK, items = squarer->device.most_items;
    if (items > MOST_ITEMS) items = MOST_ITEMS;
    if (items > chunks + 1) items = chunks + 1;
    if (items < 2) fail("the device's work-groups are too small");
    squarer->items = items;
    squarer->groups = (chunks + items - 2) / (items - 1);

    cl_double2 places[CHUNK * MOST_ITEMS], *groups = allocate(squarer->groups * sizeof *groups);
    for (size_t word = 0; word < CHUNK * items; word++) {
        places[word % CHUNK * items + word / CHUNK] = with_inverse(weight(layout, word));
    }
    for (size_t group = 0; group < squarer->groups; group++) {
        groups[group] = with_inverse(weight(layout, (group * (items - 1) + chunks - 1) % chunks * CHUNK));
    }
    squarer->place_weights = make_buffer(squarer->device, CHUNK * items * sizeof *places, places);
    squarer->group_weights = make_buffer(squarer->device, squarer->groups * sizeof *groups, groups);
    free(groups);

    char options[80];
    snprintf(options, sizeof options, "-DCHUNK=%d -DITEMS=%zu -DLENGTH=%" PRIu64 "u", CHUNK, items, layout.length);
    squarer->carry = make_kernel(squarer->device, carry_source, options, "carry");
    cl_mem buffers[] = {squarer->squared, squarer->words, squarer->group_weights, squarer->place_weights,
                        squarer->worst_round_off};
    cl_double2 short_base = with_inverse(ldexpl(1, (int)(layout.exponent / layout.length)));
    cl_uint long_words = (cl_uint)(layout.exponent % layout.length), count = sizeof buffers / sizeof *buffers;
    for (cl_uint i = 0; i < count; i++) CHECK(clSetKernelArg(squarer->carry, i, sizeof(cl_mem), &buffers[i]));
    CHECK(clSetKernelArg(squarer->carry, count, sizeof short_base, &short_base));
    CHECK(clSetKernelArg(squarer->carry, count + 1, sizeof long_words, &long_words));
}

static void iterate(const Squarer *squarer) {
    cl_command_queue queue = squarer->device.queue;
    size_t all_items = squarer->groups * squarer->items;
    CHECK_FFT(morphofftEnqueue(squarer->plan, CLFFT_FORWARD, queue, 0, NULL, NULL, NULL, &squarer->words,
                               &squarer->squared, NULL));
    CHECK(clEnqueueNDRangeKernel(queue, squarer->carry, 1, NULL, &all_items, &squarer->items, 0, NULL, NULL));
}

/* Waits for the iterations so far, and gives the largest distance of any of their words from a whole number. */
static float worst_round_off(const Squarer *squarer) {
    float worst;
    CHECK(clEnqueueReadBuffer(squarer->device.queue, squarer->worst_round_off, CL_TRUE, 0, sizeof worst, &worst, 0,
                              NULL, NULL));
    return worst;
}

static void save_checkpoint(const Squarer *squarer) {
    CHECK(clEnqueueCopyBuffer(squarer->device.queue, squarer->words, squarer->checkpoint, 0, 0, word_bytes(squarer), 0,
                              NULL, NULL));
}

/* The residue is also the first checkpoint. */
static Squarer open_squarer(Device device, Layout layout, const uint8_t *residue) {
    Squarer squarer = {.device = device, .layout = layout};
    size_t bytes = word_bytes(&squarer);
    float no_round_off = 0;
    plan_square(&squarer);
    double *words = allocate(bytes);
    squarer.words = make_buffer(device, bytes, words);
    squarer.squared = make_buffer(device, bytes, words);
    squarer.worst_round_off = make_buffer(device, sizeof no_round_off, &no_round_off);
    to_words(layout, residue, words);
    squarer.checkpoint = make_buffer(device, bytes, words);
    free(words);
    prepare_carry(&squarer);

    /* Some drivers compile at the first launch, which must not count as an iteration's time. Zeros have no round-off.
     */
    iterate(&squarer);
    CHECK(clEnqueueCopyBuffer(device.queue, squarer.checkpoint, squarer.words, 0, 0, bytes, 0, NULL, NULL));
    CHECK(clFinish(device.queue));
    return squarer;
}

/* Gives the residue of the last checkpoint, and returns whether it is zero. */
static int close_squarer(Squarer *squarer, uint8_t *residue) {
    double *words = allocate(word_bytes(squarer));
    CHECK(clEnqueueReadBuffer(squarer->device.queue, squarer->checkpoint, CL_TRUE, 0, word_bytes(squarer), words, 0,
                              NULL, NULL));
    int is_zero = to_residue(squarer->layout, words, residue);
    free(words);
    cl_mem buffers[] = {squarer->words,         squarer->squared,       squarer->checkpoint,
                        squarer->group_weights, squarer->place_weights, squarer->worst_round_off};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) CHECK(clReleaseMemObject(buffers[i]));
    CHECK(clReleaseKernel(squarer->carry));
    CHECK_FFT(clfftDestroyPlan(&squarer->plan));
    return is_zero;
}

#endif
