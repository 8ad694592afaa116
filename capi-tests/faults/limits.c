/* Absurd sizes, short buffers and overlapping results are refused by every interface, under a cap on memory. */
#include "front_ends.h"

#include <limits.h>
#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

enum { BYTES = 4096, HEADROOM = 64 << 20 };
static const size_t HUGE_LENGTH = 1UL << 40, HUGE_PRIME = (1UL << 48) - 59, SIDE = 1 << 22;

static cl_mem whole, half;
static char input[BYTES], output[BYTES];

static void cap_memory(void) {
    unsigned long pages;
    FILE *sizes = fopen("/proc/self/statm", "r");
    REQUIRE(sizes && fscanf(sizes, "%lu", &pages) == 1);
    rlim_t cap = pages * getpagesize() + HEADROOM;
    OK(setrlimit(RLIMIT_AS, &(struct rlimit){cap, cap}));
}

static clfftPlanHandle plan_of(size_t rank, const size_t *lengths, size_t batch) {
    clfftPlanHandle plan;
    OK(morphofftCreatePlan(&plan, context, rank, lengths));
    OK(clfftSetPlanBatchSize(plan, batch));
    OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    return plan;
}

static void refuse_runs(clfftPlanHandle plan, clfftStatus on_device, clfftStatus on_host) {
    EXPECT(on_device, clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &whole, &half, NULL));
    EXPECT(on_device, clAmdFftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &whole, &half, NULL));
    EXPECT(on_device, morphofftEnqueue(plan, CLFFT_FORWARD, queue, 0, NULL, NULL, NULL, &whole, &half, NULL));
    EXPECT(on_host, morphofftExecute(plan, CLFFT_FORWARD, input, BYTES, output, BYTES / 2));
    OK(clfftDestroyPlan(&plan));
}

static void refuse_as_too_large(clfftPlanHandle plan) {
    refuse_runs(plan, CLFFT_INVALID_BUFFER_SIZE, CLFFT_INVALID_BUFFER_SIZE);
}

static cl_int run_apple(clFFT_Dim3 lengths, cl_int batch) {
    cl_int status;
    clFFT_Plan plan = clFFT_CreatePlan(context, lengths, clFFT_3D, clFFT_InterleavedComplexFormat, &status);
    if (plan) status = clFFT_ExecuteInterleaved(queue, plan, batch, clFFT_Forward, whole, half, 0, NULL, NULL);
    clFFT_DestroyPlan(plan);
    return status;
}

static cufftResult run_cufft(int rank, const size_t *lengths, long long batch) {
    cufftHandle plan;
    OK(cufftCreate(&plan));
    cufftResult result =
        cufftMakePlanMany64(plan, rank, (long long *)lengths, NULL, 1, 1, NULL, 1, 1, CUFFT_C2C, batch, &(size_t){0});
    if (result == CUFFT_SUCCESS) result = cufftExecC2C(plan, (void *)whole, (void *)half, CUFFT_FORWARD);
    OK(cufftDestroy(plan));
    return result;
}

static void short_buffers(void) {
    refuse_runs(plan_of(1, SIZES(4), BYTES / 32), CLFFT_INVALID_MEM_OBJECT, CLFFT_INVALID_MEM_OBJECT);
    EXPECT(CL_INVALID_MEM_OBJECT, run_apple((clFFT_Dim3){4, 1, 1}, BYTES / 32));
    EXPECT(CUFFT_INVALID_VALUE, run_cufft(1, SIZES(4), BYTES / 32));
}

/* Host memory may exceed the device, so such a batch is baked, and only its arrays are too short. */
static void absurd_batches(void) {
    refuse_runs(plan_of(1, SIZES(4), (1UL << 40) + 1), CLFFT_INVALID_BUFFER_SIZE, CLFFT_INVALID_MEM_OBJECT);
    EXPECT(CL_INVALID_BUFFER_SIZE, run_apple((clFFT_Dim3){512, 1, 1}, INT_MAX));
    EXPECT(CUFFT_INVALID_SIZE, run_cufft(1, SIZES(512), (1LL << 32) + 1));
}

static void overlapping_results(void) {
    clfftPlanHandle plan = plan_of(1, SIZES(4), 4);
    OK(clfftSetPlanPrecision(plan, CLFFT_DOUBLE));
    OK(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
    OK(morphofftSetAxes(plan, 1, &(morphofftAxis){4, 4, 3}));
    OK(clfftSetPlanDistance(plan, 1, 1));
    refuse_runs(plan, CLFFT_INVALID_PLAN, CLFFT_INVALID_PLAN);
    int *four = &(int){4};
    EXPECT(CUFFT_INVALID_VALUE, cufftPlanMany(&(cufftHandle){0}, 1, four, four, 4, 1, four, 3, 1, CUFFT_D2Z, 4));
}

static void absurd_lengths(void) {
    const size_t *all[] = {SIZES(HUGE_LENGTH, 1, 1), SIZES(HUGE_PRIME, 1, 1), SIZES(SIDE, SIDE, SIDE),
                           SIZES(INT64_MAX, 2, 3)};
    for (size_t i = 0; i < COUNT(all); i++) {
        refuse_as_too_large(plan_of(3, all[i], 1));
        EXPECT(CUFFT_INVALID_SIZE, run_cufft(3, all[i], 1));
    }
    EXPECT(CL_INVALID_BUFFER_SIZE, run_apple((clFFT_Dim3){SIDE, SIDE, SIDE}, 1));
    EXPECT(CL_INVALID_BUFFER_SIZE, run_apple((clFFT_Dim3){UINT_MAX, 4099, 1}, 1));
}

static void absurd_lengths_in_a_few_bytes(void) {
    size_t twos[64];
    morphofftWindow firsts[COUNT(twos)];
    for (size_t i = 0; i < COUNT(twos); i++) twos[i] = 2, firsts[i] = (morphofftWindow){0, 1};
    struct {
        size_t rank;
        const size_t *lengths;
    } all[] = {{1, &HUGE_LENGTH}, {1, &HUGE_PRIME}, {44, twos}, {64, twos}};
    for (size_t i = 0; i < COUNT(all); i++) {
        clfftPlanHandle plan = plan_of(all[i].rank, all[i].lengths, 1);
        OK(morphofftSetWindows(plan, MORPHOFFT_INPUT, all[i].rank, firsts));
        OK(morphofftSetWindows(plan, MORPHOFFT_OUTPUT, all[i].rank, firsts));
        refuse_as_too_large(plan);
    }
    clfftPlanHandle plan = plan_of(1, &HUGE_PRIME, 1);
    OK(morphofftSetAxes(plan, 1, &(morphofftAxis){HUGE_PRIME, 0, 0}));
    OK(clfftSetPlanCallback(plan, "store", "", 0, POSTCALLBACK, NULL, 0));
    refuse_as_too_large(plan);
}

static void refused_setters_change_nothing(void) {
    static char long_source[(1 << 20) + 2];
    size_t ones[65], length;
    for (size_t i = 0; i < COUNT(ones); i++) ones[i] = 1;
    clfftPlanHandle plan = plan_of(1, SIZES(4), BYTES / 32);
    EXPECT(CLFFT_INVALID_ARG_VALUE, clfftSetPlanLength(plan, CLFFT_1D, SIZES(0)));
    EXPECT(CLFFT_INVALID_ARG_VALUE, clAmdFftSetPlanLength(plan, CLFFT_1D, SIZES(0)));
    EXPECT(CLFFT_INVALID_ARG_VALUE, morphofftSetAxes(plan, 1, &(morphofftAxis){0, 1, 1}));
    EXPECT(CLFFT_INVALID_ARG_VALUE, morphofftCreatePlan(&plan, context, COUNT(ones), ones));
    memset(long_source, ' ', sizeof long_source - 1);
    EXPECT(CLFFT_INVALID_ARG_VALUE, clfftSetPlanCallback(plan, "f", long_source, 0, PRECALLBACK, NULL, 0));
    OK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
    OK(clfftGetPlanLength(plan, CLFFT_1D, &length));
    EXPECT(4, length);
}

static void nothing_was_written(void) {
    OK(clFinish(queue));
    REQUIRE(!memcmp(read_buffer(half, BYTES / 2), output, BYTES / 2));
    for (size_t i = 0; i < BYTES; i++) EXPECT(0, output[i]);
}

int main(void) {
    open_device();
    OK(clfftSetup(NULL));
    OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, queue));
    whole = new_buffer(context, BYTES, memset(input, 0x3c, BYTES)), half = new_buffer(context, BYTES / 2, NULL);
    /* These compile, and a driver's compiler does not survive a cap. */
    RUN(short_buffers);
    RUN(absurd_batches);
    RUN(refused_setters_change_nothing);
    cap_memory();
    RUN(overlapping_results);
    RUN(absurd_lengths);
    RUN(absurd_lengths_in_a_few_bytes);
    RUN(nothing_was_written);
}
