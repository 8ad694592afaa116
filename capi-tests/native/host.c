/* Host memory at sizes that a GPU takes in many chunks and pieces. */
#include "../support/trial.h"
#include "sums.h"

#include <math.h>
#include <pthread.h>

typedef enum { ORDINARY, PINNED } Memory;

/* Runs a trial's data through host memory, and leaves the result where `verify` looks. */
static void check_on_host(clfftPlanHandle plan, Memory memory) {
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    Side *sides[] = {&trial.input, &trial.output};
    void *arrays[2][2] = {0};
    size_t bytes[2];
    for (int i = 0; i < 4; i++) {
        Side *side = sides[i / 2];
        void **array = &arrays[i / 2][i % 2];
        bytes[i / 2] = side->reals * sizeof(float);
        if (!side->buffers[i % 2] || (trial.in_place && i / 2)) continue;
        if (memory == PINNED) OK(morphofftAllocateHost(context, bytes[i / 2], array));
        if (memory == ORDINARY) *array = malloc(bytes[i / 2]);
        memcpy(*array, side->initial[i % 2], bytes[i / 2]);
    }
    void **in = arrays[0], **out = arrays[!trial.in_place];
    OK(morphofftExecutePlanar(plan, CLFFT_FORWARD, in[0], in[1], bytes[0], out[0], out[1], bytes[1]));
    for (int i = 0; i < 4; i++) {
        void *array = arrays[i / 2][i % 2];
        if (!array) continue;
        OK(clEnqueueWriteBuffer(queue, sides[i / 2]->buffers[i % 2], CL_TRUE, 0, bytes[i / 2], array, 0, NULL, NULL));
        if (memory == PINNED) OK(morphofftFreeHost(array));
        if (memory == ORDINARY) free(array);
    }
    verify(&trial);
}

static void batches_move_in_chunks(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(16), 20011);
    check_on_host(plan, ORDINARY);
    check_on_host(plan, PINNED);
    set_dense(plan, CLFFT_HERMITIAN_PLANAR, CLFFT_REAL);
    set_strides(plan, SIZES(20011), 1, SIZES(2), 35);
    check_on_host(plan, ORDINARY);
    OK(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
    OK(clfftSetResultLocation(plan, CLFFT_INPLACE));
    OK(morphofftSetDenseStrides(plan));
    check_on_host(plan, PINNED);
    destroy(plan);
}

static void one_transform_moves_in_pieces(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(1 << 17), 1);
    check_on_host(plan, ORDINARY);
    check_on_host(plan, PINNED);
    destroy(plan);
}

enum { LENGTH = 16, THREADS = 3 };

/* Transform t of the batch is an impulse of a height of its own, so its first bin is that height. */
static float height(size_t transform) { return transform % 9973 + 1; }

static void check_impulses(clfftPlanHandle plan, size_t batch) {
    size_t bytes = batch * LENGTH * 2 * sizeof(float);
    float *data = calloc(bytes, 1);
    for (size_t t = 0; t < batch; t++) data[2 * LENGTH * t] = height(t);
    OK(morphofftExecute(plan, CLFFT_FORWARD, data, bytes, data, bytes));
    for (size_t i = 0; i < batch * LENGTH; i++) REQUIRE(data[2 * i] == height(i / LENGTH) && data[2 * i + 1] == 0);
    free(data);
}

/* That exceeds the largest buffer of PoCL, whose memory `main` has limited. */
static void a_batch_of_300_mib_streams(void) {
    size_t batch = (300 << 20) / (LENGTH * 8);
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(LENGTH), batch);
    if (!find_devices(CL_DEVICE_TYPE_GPU, 1, &(cl_device_id){0})) {
        EXPECT(CLFFT_INVALID_BUFFER_SIZE, clfftBakePlan(plan, 1, &queue, NULL, NULL));
    }
    check_impulses(plan, batch);
    destroy(plan);
}

static void *repeat_impulses(void *plan) {
    for (int i = 0; i < 10; i++) check_impulses(*(clfftPlanHandle *)plan, 20011);
    return NULL;
}

static void threads_share_a_plan_with_no_context(void) {
    clfftPlanHandle plan;
    pthread_t threads[THREADS];
    OK(morphofftCreatePlan(&plan, NULL, LIST(size_t, LENGTH)));
    OK(clfftSetPlanBatchSize(plan, 20011));
    for (int i = 0; i < THREADS; i++) OK(pthread_create(&threads[i], NULL, repeat_impulses, &plan));
    for (int i = 0; i < THREADS; i++) OK(pthread_join(threads[i], NULL));
    destroy(plan);
}

static void callbacks_see_the_whole_batch(void) {
    enum { BATCH = 60000, SKIPPED = 3, TOTAL = SKIPPED + BATCH * LENGTH };
    static short samples[TOTAL];
    static float weights[TOTAL], sums[BATCH], powers[TOTAL];
    const char *load = "float2 load(__global void *in, uint at, __global void *data) {"
                       "    return (float2)(((__global short *)in)[at] * ((__global float *)data)[at], 0); }";
    const char *store = "void store(__global void *out, uint at, __global void *data, float2 bin) {"
                        "    ((__global float *)out)[at] = dot(bin, bin);"
                        "    if (at % 16 == 3) ((__global float *)data)[at / 16] += bin.x; }";
    for (size_t i = 0; i < TOTAL; i++) weights[i] = i % 5 + 1;
    for (size_t t = 0; t < BATCH; t++) samples[SKIPPED + t * LENGTH] = height(t);
    clfftPlanHandle plan = new_native_plan(LIST(size_t, LENGTH), BATCH, CLFFT_SINGLE);
    OK(morphofftSetOffsets(plan, SKIPPED, SKIPPED));
    OK(clfftSetPlanCallback(plan, "load", load, 0, PRECALLBACK, NULL, 0));
    OK(clfftSetPlanCallback(plan, "store", store, 0, POSTCALLBACK, NULL, 0));
    OK(morphofftSetHostCallbackData(plan, MORPHOFFT_LOAD, MORPHOFFT_READ_ONLY, weights, sizeof weights));
    OK(morphofftSetHostCallbackData(plan, MORPHOFFT_STORE, MORPHOFFT_READ_WRITE, sums, sizeof sums));
    /* First the arrays go whole, and then in chunks. */
    for (int run = 1; run <= 2; run++) {
        for (size_t i = 0; i < TOTAL; i++) powers[i] = -1;
        OK(morphofftExecute(plan, CLFFT_FORWARD, samples, sizeof samples, powers, sizeof powers));
        for (size_t i = 0; i < SKIPPED; i++) REQUIRE(powers[i] == -1);
        for (size_t i = 0; i < BATCH * LENGTH; i++) {
            float bin = height(i / LENGTH) * weights[SKIPPED + i / LENGTH * LENGTH];
            REQUIRE(fabsf(powers[SKIPPED + i] / (bin * bin) - 1) < 1e-6 && sums[i / LENGTH] == run * bin);
        }
        OK(morphofftSetCallbackElement(plan, MORPHOFFT_LOAD, sizeof *samples));
        OK(morphofftSetCallbackElement(plan, MORPHOFFT_STORE, sizeof *powers));
    }

    const char *count = "void count(__global void *out, uint at, __global void *data, float2 bin) {"
                        "    if (bin.x > 40000) atomic_inc((volatile __global uint *)data); }";
    cl_uint found = 0, expected = 0;
    for (size_t t = 0; t < BATCH; t++) expected += sums[t] / 2 > 40000 ? LENGTH : 0;
    OK(clfftSetPlanCallback(plan, "count", count, 0, POSTCALLBACK, NULL, 0));
    OK(morphofftSetCallbackElement(plan, MORPHOFFT_STORE, 0));
    OK(morphofftSetHostCallbackData(plan, MORPHOFFT_STORE, MORPHOFFT_READ_WRITE, &found, sizeof found));
    OK(morphofftExecute(plan, CLFFT_FORWARD, samples, sizeof samples, NULL, 0));
    REQUIRE(found == expected && expected > 0);
    destroy(plan);
}

static void pinned_memory_outlives_the_teardown(void) {
    float *data;
    clfftPlanHandle plan;
    OK(morphofftAllocateHost(NULL, LENGTH * 8, (void **)&data));
    OK(clfftTeardown());
    memset(data, 0, LENGTH * 8);
    data[0] = 2;
    OK(morphofftCreatePlan(&plan, NULL, LIST(size_t, LENGTH)));
    OK(morphofftExecute(plan, CLFFT_FORWARD, data, LENGTH * 8, data, LENGTH * 8));
    REQUIRE(data[2 * LENGTH - 2] == 2);
    OK(morphofftFreeHost(data));
}

int main(void) {
    OK(setenv("POCL_MEMORY_LIMIT", "1", 1));
    open_device();
    OK(clfftSetup(NULL));
    RUN(batches_move_in_chunks);
    RUN(one_transform_moves_in_pieces);
    RUN(a_batch_of_300_mib_streams);
    RUN(threads_share_a_plan_with_no_context);
    RUN(callbacks_see_the_whole_batch);
    RUN(pinned_memory_outlives_the_teardown);
    return clfftTeardown();
}
