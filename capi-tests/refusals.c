/* Bad input gets a status and a reason, and nothing is written. */
#include "support/trial.h"

#include <morphofft.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/resource.h>

#define REFUSED(status, words, call)                                                                                   \
    do {                                                                                                               \
        EXPECT(status, call);                                                                                          \
        if (!strstr(morphofftGetLastError(), words)) FAIL("the reason is: %s", morphofftGetLastError());               \
    } while (0)
#define NULL_REFUSED(call) REFUSED(CLFFT_INVALID_HOST_PTR, "null", call)

static clfftStatus bake(clfftPlanHandle plan) { return clfftBakePlan(plan, 1, &queue, NULL, NULL); }

static clfftStatus run(clfftPlanHandle plan, cl_mem *inputs, cl_mem *outputs, cl_mem scratch) {
    return clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, inputs, outputs, scratch);
}

static void require_nothing_written(Trial *trial) {
    OK(clFinish(queue));
    destroy(trial->plan);
    verify_untouched(trial);
}

static void null_pointers(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(64), 4);
    cl_uint number = 77;
    size_t size = 77;
    OK(bake(plan));
    NULL_REFUSED(clfftInitSetupData(NULL));
    NULL_REFUSED(clfftGetVersion(&number, &number, NULL));
    NULL_REFUSED(clfftCreateDefaultPlan(NULL, context, CLFFT_1D, SIZES(8)));
    NULL_REFUSED(clfftCopyPlan(NULL, context, plan));
    NULL_REFUSED(clfftDestroyPlan(NULL));
    NULL_REFUSED(clfftGetPlanContext(plan, NULL));
    NULL_REFUSED(clfftLocalMemSize(plan, NULL));
    NULL_REFUSED(clfftGetPlanPrecision(plan, NULL));
    NULL_REFUSED(clfftGetPlanScale(plan, CLFFT_FORWARD, NULL));
    NULL_REFUSED(clfftGetPlanBatchSize(plan, NULL));
    NULL_REFUSED(clfftGetPlanDim(plan, NULL, &number));
    NULL_REFUSED(clfftGetPlanOutStride(plan, CLFFT_1D, NULL));
    NULL_REFUSED(clfftGetPlanDistance(plan, &size, NULL));
    NULL_REFUSED(clfftGetLayout(plan, NULL, NULL));
    NULL_REFUSED(clfftGetResultLocation(plan, NULL));
    NULL_REFUSED(clfftGetPlanTransposeResult(plan, NULL));
    NULL_REFUSED(clfftGetTmpBufSize(plan, NULL));
    REFUSED(CLFFT_INVALID_CONTEXT, "context", clfftCopyPlan(&size, NULL, plan));
    REFUSED(CLFFT_INVALID_ARG_VALUE, "zero", clfftCreateDefaultPlan(&size, context, CLFFT_1D, SIZES(0)));
    REFUSED(CLFFT_INVALID_ARG_VALUE, "name", clfftSetPlanCallback(plan, NULL, "", 0, PRECALLBACK, NULL, 0));
    REFUSED(CLFFT_INVALID_ARG_VALUE, "local", clfftSetPlanCallback(plan, "f", "", -1, PRECALLBACK, NULL, 0));
    REFUSED(CLFFT_INVALID_ARG_VALUE, "type", clfftSetPlanCallback(plan, "f", "", 0, 2, NULL, 0));
    REQUIRE(number == 77 && size == 77);
    destroy(plan);
}

static void bad_arguments_of_a_run(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(64), 4);
    OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    cl_mem *in = trial.input.buffers, *out = trial.output.buffers;
    cl_event event = NULL;
    cl_command_queue foreign = new_queue(new_context(1, &device), device, 0);
    REFUSED(CLFFT_INVALID_CONTEXT, "context", enqueue_on(&trial, foreign));
    OK(bake(plan));
    REFUSED(CLFFT_INVALID_CONTEXT, "", enqueue_on(&trial, foreign));
    REFUSED(CLFFT_INVALID_COMMAND_QUEUE, "queue", enqueue_on(&trial, NULL));
    REFUSED(CLFFT_INVALID_COMMAND_QUEUE, "queue", clfftBakePlan(plan, 1, NULL, NULL, NULL));
    REFUSED(CLFFT_INVALID_COMMAND_QUEUE, "queue",
            clfftEnqueueTransform(plan, 1, 1, NULL, 0, NULL, &event, in, out, NULL));
    REFUSED(CLFFT_INVALID_ARG_VALUE, "direction",
            clfftEnqueueTransform(plan, 0, 1, &queue, 0, NULL, &event, in, out, NULL));
    REFUSED(CLFFT_INVALID_EVENT_WAIT_LIST, "event",
            clfftEnqueueTransform(plan, 1, 1, &queue, 1, NULL, NULL, in, out, NULL));
    REFUSED(CLFFT_INVALID_EVENT_WAIT_LIST, "event",
            clfftEnqueueTransform(plan, 1, 1, &queue, 1, &event, NULL, in, out, NULL));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "missing", run(plan, NULL, out, NULL));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "missing", run(plan, in, NULL, NULL));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "missing", run(plan, in, (cl_mem[]){NULL}, NULL));
    REQUIRE(event == NULL);
    require_nothing_written(&trial);
}

static void short_and_unusable_buffers(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8), 4);
    set_dense(plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_PLANAR);
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    cl_mem *in = trial.input.buffers, *out = trial.output.buffers;
    size_t plane = 8 * 4 * sizeof(float);
    cl_mem bad_planes[] = {
        NULL,
        new_buffer(context, plane / 2, NULL),
        new_buffer(context, plane - 1, NULL),
        clCreateSubBuffer(out[1], 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, plane - 4}, NULL),
        clCreateBuffer(context, CL_MEM_READ_ONLY, plane, NULL, NULL),
        new_buffer(new_context(1, &device), plane, NULL),
    };
    for (size_t i = 0; i < COUNT(bad_planes); i++) {
        REQUIRE(i == 0 || bad_planes[i]);
        REFUSED(CLFFT_INVALID_MEM_OBJECT, "buffer", run(plan, in, (cl_mem[]){out[0], bad_planes[i]}, NULL));
        REFUSED(CLFFT_INVALID_MEM_OBJECT, "buffer", run(plan, in, (cl_mem[]){bad_planes[i], out[1]}, NULL));
    }
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "buffer",
            run(plan, (cl_mem[]){new_buffer(context, 2 * plane - 1, NULL)}, out, NULL));
    require_nothing_written(&trial);
}

static void a_replaced_buffer_is_checked_again(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8), 4);
    set_dense(plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED);
    size_t bytes = 8 * 4 * sizeof(cl_float2);
    cl_mem in = new_buffer(context, bytes, NULL);
    for (int round = 0; round < 1000; round++) {
        cl_mem good = new_buffer(context, bytes, NULL);
        OK(run(plan, &in, &good, NULL));
        if (round % 2) OK(clFinish(queue));
        OK(clReleaseMemObject(good));
        cl_mem too_short = new_buffer(context, bytes - 1, NULL);
        REFUSED(CLFFT_INVALID_MEM_OBJECT, "buffer", run(plan, &in, &too_short, NULL));
        OK(clReleaseMemObject(too_short));
    }
}

static void scratch_must_have_the_reported_size(void) {
    size_t bytes;
    clfftPlanHandle plan = new_plan_with_scratch(1, &bytes);
    Trial exact = new_trial(plan, CLFFT_FORWARD), refused = new_trial(plan, CLFFT_FORWARD);
    OK(run(plan, exact.input.buffers, NULL, new_buffer(context, bytes, NULL)));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "scratch", run(plan, refused.input.buffers, NULL, new_buffer(context, 64, NULL)));
    REFUSED(CLFFT_INVALID_MEM_OBJECT, "scratch",
            run(plan, refused.input.buffers, NULL, new_buffer(context, bytes - 1, NULL)));
    require_nothing_written(&refused);
    verify(&exact);
}

static void settings_that_describe_no_transform(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(4), 4);
    OK(clfftSetLayout(plan, CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_INTERLEAVED));
    REFUSED(CLFFT_INVALID_ARG_VALUE, "in place", bake(plan));
    set_dense(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED);
    set_strides(plan, SIZES(4), 1, SIZES(3), 1);
    REFUSED(CLFFT_INVALID_PLAN, "one address", bake(plan));
    REFUSED(CLFFT_INVALID_PLAN, "one address", clfftBakePlan(plan, 0, NULL, NULL, NULL));
    OK(clfftSetPlanLength(plan, CLFFT_2D, SIZES(4, 4)));
    REFUSED(CLFFT_INVALID_PLAN, "strides", bake(plan));
    OK(clfftSetPlanDim(plan, CLFFT_3D));
    REFUSED(CLFFT_INVALID_PLAN, "zero", bake(plan));
    destroy(plan);
}

static long peak_kibibytes(void) {
    struct rusage usage;
    OK(getrusage(RUSAGE_SELF, &usage));
    return usage.ru_maxrss;
}

static void absurd_sizes(void) {
    const size_t huge = (size_t)1 << 40, side = 1 << 22;
    clfftPlanHandle plans[] = {
        new_plan(CLFFT_1D, SIZES(huge), 1),
        new_plan(CLFFT_1D, SIZES(huge + 15), 1),
        new_plan(CLFFT_3D, SIZES(side, side, side), 1),
        new_plan(CLFFT_3D, SIZES(SIZE_MAX, SIZE_MAX, SIZE_MAX), SIZE_MAX),
        new_plan(CLFFT_1D, SIZES(512), ((size_t)1 << 32) + 1),
        new_plan(CLFFT_1D, SIZES(2), SIZE_MAX),
        new_plan(CLFFT_1D, SIZES(2), 2),
    };
    set_strides(plans[COUNT(plans) - 1], SIZES(SIZE_MAX), SIZE_MAX / 2, SIZES(SIZE_MAX), SIZE_MAX / 2);
    cl_mem small = new_buffer(context, 4096, NULL);
    /* A context's first bake starts its engine, for which NVIDIA's driver loads a compiler. */
    clfftPlanHandle first = new_plan(CLFFT_1D, SIZES(64), huge);
    REFUSED(CLFFT_INVALID_BUFFER_SIZE, "too large", bake(first));
    destroy(first);
    long before = peak_kibibytes();
    for (size_t i = 0; i < COUNT(plans); i++) {
        REFUSED(CLFFT_INVALID_BUFFER_SIZE, "too large", bake(plans[i]));
        REFUSED(CLFFT_INVALID_BUFFER_SIZE, "too large", run(plans[i], &small, NULL, NULL));
        destroy(plans[i]);
    }
    long growth = peak_kibibytes() - before;
    if (growth >= 16 << 10) FAIL("refusing took %ld KiB", growth);
}

static void *fail_on_another_thread(void *unused) {
    REQUIRE(strcmp(morphofftGetLastError(), "") == 0);
    NULL_REFUSED(clfftDestroyPlan(NULL));
    return unused;
}

static void each_thread_has_its_own_reason(void) {
    pthread_t thread;
    EXPECT(CLFFT_INVALID_PLAN, bake(0));
    OK(pthread_create(&thread, NULL, fail_on_another_thread, NULL));
    OK(pthread_join(thread, NULL));
    REQUIRE(strstr(morphofftGetLastError(), "clfftBakePlan: 0 is not the handle"));
}

int main(void) {
    open_device();
    RUN(absurd_sizes);
    RUN(null_pointers);
    RUN(bad_arguments_of_a_run);
    RUN(short_and_unusable_buffers);
    RUN(a_replaced_buffer_is_checked_again);
    RUN(scratch_must_have_the_reported_size);
    RUN(settings_that_describe_no_transform);
    RUN(each_thread_has_its_own_reason);
}
