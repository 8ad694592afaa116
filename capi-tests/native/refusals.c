/* Bad input to morphofft.h gets a status and a message, and changes nothing. */
#include "../support/trial.h"
#include "sums.h"

#include <math.h>

#define REFUSED(status, words, call)                                                                                   \
    do {                                                                                                               \
        EXPECT(status, call);                                                                                          \
        if (!strstr(morphofftGetLastError(), words)) FAIL("the message is: %s", morphofftGetLastError());              \
    } while (0)
#define BAD_VALUE(words, call) REFUSED(CLFFT_INVALID_ARG_VALUE, words, call)
#define BAD_PLAN(words, plan) REFUSED(CLFFT_INVALID_PLAN, words, morphofftBakeHost(plan))
#define NO_POINTER(call) REFUSED(CLFFT_INVALID_HOST_PTR, "null", call)

static float data[48], result[48];

static clfftPlanHandle usual_plan(void) { return new_native_plan(LIST(size_t, 12), 1, CLFFT_SINGLE); }

static void setters_leave_the_plan_baked(void) {
    clfftPlanHandle plan = usual_plan(), other = 77;
    size_t count = 0, *eight = SIZES(8);
    morphofftAxis axis;
    OK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
    BAD_VALUE("an axis", morphofftCreatePlan(&other, context, 0, eight));
    BAD_VALUE("zero", morphofftCreatePlan(&other, context, LIST(size_t, 4, 0)));
    BAD_VALUE("number of axes", morphofftCreatePlan(&other, context, -1, eight));
    NO_POINTER(morphofftCreatePlan(&other, context, 1, NULL));
    NO_POINTER(morphofftCreatePlan(NULL, context, 1, eight));
    EXPECT(77, other);
    REFUSED(CLFFT_INVALID_PLAN, "handle", morphofftSetOffsets(0, 1, 1));
    BAD_VALUE("zero", morphofftSetAxes(plan, LIST(morphofftAxis, {4, 1, 1}, {0, 4, 4})));
    BAD_VALUE("an axis", morphofftSetBatchAxes(plan, 0, NULL));
    NO_POINTER(morphofftSetBatchAxes(plan, 1, NULL));
    REFUSED(CLFFT_INVALID_ARG_SIZE, "room", morphofftGetAxes(plan, &count, &axis));
    NO_POINTER(morphofftGetBatchAxes(plan, NULL, &axis));
    NO_POINTER(morphofftGetBytes(plan, &count, NULL));
    REFUSED(CLFFT_INVALID_BUFFER_SIZE, "2^48", morphofftGetFastLength(-1, &count));
    EXPECT(0, count);
    BAD_VALUE("format", morphofftSetFormats(plan, MORPHOFFT_HALF, 4));
    BAD_VALUE("scale", morphofftSetScale(plan, CLFFT_FORWARD, NAN));
    BAD_VALUE("direction", morphofftSetScale(plan, 2, 1));
    BAD_VALUE("side", morphofftSetWindows(plan, 0, LIST(morphofftWindow, {0, 4})));
    BAD_VALUE("window", morphofftSetWindows(plan, MORPHOFFT_INPUT, LIST(morphofftWindow, {0, 0})));
    BAD_VALUE("window", morphofftSetWindows(plan, MORPHOFFT_INPUT, LIST(morphofftWindow, {0, 4}, {0, 4})));
    BAD_VALUE("kind", morphofftSetTrigonometric(plan, LIST(morphofftKind, 9)));
    BAD_VALUE("kind", morphofftSetTrigonometric(plan, LIST(morphofftKind, MORPHOFFT_DCT2, MORPHOFFT_DCT2)));
    BAD_VALUE("step", morphofftSetConvolution(plan, CLFFT_REAL, 0));
    BAD_VALUE("layout", morphofftSetConvolution(plan, CLFFT_HERMITIAN_PLANAR, MORPHOFFT_SQUARE));
    BAD_VALUE("a name", morphofftSetConvolutionCallback(plan, CLFFT_REAL, NULL, "", NULL));
    BAD_VALUE("extent", morphofftSetLinearConvolution(plan, CLFFT_REAL, MORPHOFFT_PRODUCT, 4, 1, eight, eight));
    NO_POINTER(morphofftSetLinearConvolution(plan, CLFFT_REAL, MORPHOFFT_PRODUCT, MORPHOFFT_FULL, 1, eight, NULL));
    REFUSED(CLFFT_INVALID_PLAN, "longer",
            morphofftSetLinearConvolution(plan, CLFFT_REAL, MORPHOFFT_PRODUCT, MORPHOFFT_VALID, 1, eight, SIZES(9)));
    REFUSED(CLFFT_INVALID_BUFFER_SIZE, "2^48",
            morphofftSetLinearConvolution(plan, CLFFT_REAL, MORPHOFFT_PRODUCT, MORPHOFFT_FULL, 1, eight, SIZES(-1)));
    REFUSED(CLFFT_INVALID_OPERATION, "product", morphofftSetHostFilter(plan, MORPHOFFT_TAPS, NULL, data, sizeof data));
    REFUSED(CLFFT_INVALID_OPERATION, "callback", morphofftSetCallbackElement(plan, MORPHOFFT_LOAD, 4));
    BAD_VALUE("load or store", morphofftSetCallbackElement(plan, MORPHOFFT_POINTWISE, 4));
    REFUSED(CLFFT_INVALID_OPERATION, "callback",
            morphofftSetHostCallbackData(plan, MORPHOFFT_POINTWISE, MORPHOFFT_READ_ONLY, data, 4));
    REFUSED(CLFFT_NOTIMPLEMENTED, "layouts", clfftSetLayout(plan, CLFFT_REAL, CLFFT_REAL));
    OK(clfftGetTmpBufSize(plan, &count));
    check_sum(plan, (Sum){0});
    destroy(plan);
}

static void settings_must_agree_at_the_bake(void) {
    clfftPlanHandle plan = usual_plan();
    OK(morphofftSetWindows(plan, MORPHOFFT_OUTPUT, LIST(morphofftWindow, {9, 4})));
    BAD_PLAN("window", plan);
    OK(morphofftSetAxes(plan, LIST(morphofftAxis, {16, 1, 1}, {1, 0, 0})));
    BAD_PLAN("window", plan);
    REFUSED(CLFFT_INVALID_PLAN, "window", morphofftSetDenseStrides(plan));
    OK(morphofftSetWindows(plan, MORPHOFFT_OUTPUT, 0, NULL));
    OK(morphofftSetTrigonometric(plan, LIST(morphofftKind, MORPHOFFT_DCT1, MORPHOFFT_DCT1)));
    BAD_PLAN("two points", plan);
    OK(morphofftSetConvolution(plan, CLFFT_REAL, MORPHOFFT_SQUARE));
    OK(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_PLANAR));
    BAD_PLAN("both real", plan);
    OK(clfftSetLayout(plan, CLFFT_REAL, CLFFT_REAL));
    OK(morphofftSetBatchAxes(plan, LIST(morphofftAxis, {2, 16, 16}, {2, 32, 16})));
    BAD_PLAN("one address", plan);
    OK(clfftSetPlanBatchSize(plan, 1));
    OK(morphofftSetOffsets(plan, -1, 0));
    REFUSED(CLFFT_INVALID_BUFFER_SIZE, "2^48", morphofftBakeHost(plan));
    OK(morphofftSetFormats(plan, MORPHOFFT_HALF, MORPHOFFT_HALF));
    OK(clfftSetPlanPrecision(plan, CLFFT_DOUBLE));
    BAD_PLAN("16 bits", plan);
    destroy(plan);
}

static void filters_must_suit_their_plan(void) {
    clfftPlanHandle plan = usual_plan();
    cl_context foreign = new_context(1, &device);
    cl_mem small = new_buffer(context, 8, NULL), whole = new_buffer(context, 96, NULL);
    OK(morphofftSetConvolution(plan, CLFFT_COMPLEX_INTERLEAVED, MORPHOFFT_PRODUCT));
    BAD_VALUE("form", morphofftSetFilter(plan, 3, NULL, queue, whole));
    BAD_VALUE("room", morphofftSetFilter(plan, MORPHOFFT_TAPS, SIZES(13), queue, whole));
    BAD_VALUE("zero", morphofftSetFilter(plan, MORPHOFFT_TAPS, SIZES(0), queue, whole));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "needs 96", morphofftSetFilter(plan, MORPHOFFT_SPECTRUM, NULL, queue, small));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "missing", morphofftSetFilter(plan, MORPHOFFT_TAPS, NULL, queue, NULL));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "context",
            morphofftSetFilter(plan, MORPHOFFT_TAPS, NULL, queue, new_buffer(foreign, 96, NULL)));
    REFUSED(CLFFT_INVALID_CONTEXT, "context",
            morphofftSetFilter(plan, MORPHOFFT_TAPS, NULL, new_queue(foreign, device, 0), whole));
    REFUSED(CLFFT_INVALID_COMMAND_QUEUE, "queue", morphofftSetFilter(plan, MORPHOFFT_TAPS, NULL, NULL, whole));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "needs 96", morphofftSetHostFilter(plan, MORPHOFFT_TAPS, NULL, data, 95));
    NO_POINTER(morphofftSetHostFilter(plan, MORPHOFFT_TAPS, NULL, NULL, 96));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "filter is missing", morphofftExecute(plan, CLFFT_FORWARD, data, 96, result, 96));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "filter is missing",
            morphofftEnqueue(plan, CLFFT_FORWARD, queue, 0, NULL, NULL, NULL, &whole, &whole, NULL));

    OK(morphofftSetFilter(plan, MORPHOFFT_TAPS, NULL, queue, whole));
    OK(clfftSetPlanLength(plan, CLFFT_1D, SIZES(8)));
    BAD_PLAN("tap", plan);
    OK(morphofftSetFilter(plan, MORPHOFFT_SPECTRUM, NULL, queue, whole));
    OK(clfftSetPlanLength(plan, CLFFT_1D, SIZES(4)));
    BAD_PLAN("set it again", plan);
    OK(morphofftSetLinearConvolution(plan, CLFFT_REAL, MORPHOFFT_PRODUCT, MORPHOFFT_FULL, 1, SIZES(8), SIZES(3)));
    BAD_VALUE("room", morphofftSetFilter(plan, MORPHOFFT_TAPS, SIZES(4), queue, whole));
    OK(morphofftSetFilter(plan, MORPHOFFT_TAPS, NULL, queue, whole));
    OK(morphofftSetLinearConvolution(plan, CLFFT_REAL, MORPHOFFT_PRODUCT, MORPHOFFT_FULL, 1, SIZES(7), SIZES(2)));
    BAD_PLAN("more taps", plan);
    OK(morphofftSetFilter(plan, MORPHOFFT_TAPS, NULL, queue, whole));
    OK(clfftSetPlanPrecision(plan, CLFFT_DOUBLE));
    BAD_PLAN("another precision", plan);
    destroy(plan);
}

static void refused_runs_write_nothing(void) {
    clfftPlanHandle plan = usual_plan();
    float before[COUNT(result)];
    memcpy(before, memset(result, 0x5a, sizeof result), sizeof result);
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "needs 96", morphofftExecute(plan, CLFFT_FORWARD, data, 95, result, 96));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "needs 96", morphofftExecute(plan, CLFFT_FORWARD, data, 96, result, 95));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "missing", morphofftExecute(plan, CLFFT_FORWARD, NULL, 96, result, 96));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "missing", morphofftExecute(plan, CLFFT_FORWARD, result, 96, NULL, 96));
    BAD_VALUE("direction", morphofftExecute(plan, 0, data, 96, result, 96));

    Trial trial = new_trial(plan, CLFFT_FORWARD);
    cl_mem *inputs = trial.input.buffers, *outputs = trial.output.buffers;
    cl_event first = NULL, last = NULL;
    REFUSED(CLFFT_INVALID_COMMAND_QUEUE, "queue",
            morphofftEnqueue(plan, CLFFT_FORWARD, NULL, 0, NULL, &first, &last, inputs, outputs, NULL));
    OK(morphofftSetOffsets(plan, 0, 1));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "needs 104",
            morphofftEnqueue(plan, CLFFT_FORWARD, queue, 0, NULL, &first, &last, inputs, outputs, NULL));
    OK(morphofftSetOffsets(plan, 0, 0));
    OK(clfftSetPlanCallback(plan, "load", "", 0, PRECALLBACK, NULL, 0));
    BAD_VALUE("size", morphofftSetHostCallbackData(plan, MORPHOFFT_LOAD, MORPHOFFT_READ_ONLY, data, 0));
    BAD_VALUE("access", morphofftSetHostCallbackData(plan, MORPHOFFT_LOAD, 0, data, 4));
    OK(morphofftSetHostCallbackData(plan, MORPHOFFT_LOAD, MORPHOFFT_READ_ONLY, data, 4));
    REFUSED(CLFFT_INVALID_OPERATION, "host memory", enqueue_on(&trial, queue));
    OK(morphofftSetCallbackElement(plan, MORPHOFFT_LOAD, -1));
    REFUSED(CLFFT_INVALID_BUFFER_SIZE, "1024 bytes", morphofftExecute(plan, CLFFT_FORWARD, data, 96, result, 96));
    OK(clFinish(queue));
    REQUIRE(!first && !last);
    verify_untouched(&trial);
    destroy(plan);

    plan = usual_plan();
    OK(clfftSetLayout(plan, CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_PLANAR));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "missing", morphofftExecute(plan, CLFFT_FORWARD, data, 48, result, 48));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "both of its planes",
            morphofftExecutePlanar(plan, CLFFT_FORWARD, data, data, 48, result, result, 48));
    OK(memcmp(before, result, sizeof result));
    destroy(plan);
}

static void allocations_are_checked(void) {
    void *memory = data;
    NO_POINTER(morphofftAllocateHost(context, 8, NULL));
    REFUSED(CLFFT_INVALID_BUFFER_SIZE, "pin", morphofftAllocateHost(context, -1, &memory));
    REFUSED(CLFFT_INVALID_HOST_PTR, "not from", morphofftFreeHost(memory));
    OK(setenv("MORPHOFFT_DEVICE", "no such device", 1));
    REFUSED(CLFFT_DEVICE_NOT_FOUND, "no such device", morphofftAllocateHost(NULL, 8, &memory));
    REQUIRE(memory == data);
    OK(morphofftAllocateHost(context, 8, &memory));
    OK(morphofftFreeHost(memory));
    REFUSED(CLFFT_INVALID_HOST_PTR, "already free", morphofftFreeHost(memory));
    OK(morphofftFreeHost(NULL));
}

int main(void) {
    open_device();
    RUN(setters_leave_the_plan_baked);
    RUN(settings_must_agree_at_the_bake);
    RUN(filters_must_suit_their_plan);
    RUN(refused_runs_write_nothing);
    RUN(allocations_are_checked);
    return clfftTeardown();
}
