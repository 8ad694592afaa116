/* Runs each story once for every OpenCL call, large allocation and new thread in it, and makes that one fail.
 * The library must report it or get by, the same call must then succeed, and no reference may be left.
 * With the argument `all` there are more stories, and each is told again with a failure that lasts.
 * A second argument names the only story to tell. */
#include "../support/reference.h"
#include "front_ends.h"
#include "injection.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

static struct {
    /* Counts only the functions whose names start with one of these two. */
    const char *only[2];
    bool lasts;
    atomic_bool is_armed;
    atomic_int calls_left;
    const char *_Atomic struck;
} fault;

static bool starts_with(const char *text, const char *start) { return start && !strncmp(text, start, strlen(start)); }

bool fault_strikes(const char *function) {
    if (!fault.is_armed || !(starts_with(function, fault.only[0]) || starts_with(function, fault.only[1])))
        return false;
    int left = fault.calls_left--;
    if (left == 0) fault.struck = function;
    return left == 0 || (left < 0 && fault.lasts);
}

/* The batch of a story, with what it must become. */
static struct {
    size_t length, batch, bytes;
    float complex *input, *expected, *host;
    cl_mem in, out;
} data;
static cl_command_queue queues[3], unordered;

static void finish(void) {
    for (size_t i = 0; i < COUNT(queues); i++) OK(clFinish(queues[i]));
    OK(clFinish(unordered));
}

static void restore_data(void) {
    finish();
    memcpy(data.host, data.input, data.bytes);
    OK(clEnqueueWriteBuffer(queue, data.in, CL_TRUE, 0, data.bytes, data.input, 0, NULL, NULL));
    OK(clEnqueueWriteBuffer(queue, data.out, CL_TRUE, 0, data.bytes, data.input, 0, NULL, NULL));
}

static bool must_repeat(int status, const char *call) {
    if (status == 0) return false;
    if (!fault.is_armed || !fault.struck || internal_error()) {
        FAIL("%s gave %d after a fault in %s: %s; %s", call, status, fault.struck, morphofftGetLastError(),
             morphofftCufftGetLastError());
    }
    fault.is_armed = false;
    restore_data();
    return true;
}
#define TRY(call) while (must_repeat((call), #call))

static void require_result(const float complex *result) {
    double error = 0, size = 0;
    for (size_t i = 0; i < data.length * data.batch; i++) {
        float complex wanted = data.expected[i], difference = result[i] - wanted;
        error += crealf(difference * conjf(difference)), size += crealf(wanted * conjf(wanted));
    }
    if (!(error <= 1e-11 * size)) FAIL("a wrong result after a fault in %s", fault.struck);
    restore_data();
}

static void require_result_in(cl_mem buffer) {
    finish();
    float complex *result = read_buffer(buffer, data.bytes);
    require_result(result);
    free(result);
}

static clfftPlanHandle plan_in(cl_context owner, clfftResultLocation location) {
    clfftPlanHandle plan;
    TRY(morphofftCreatePlan(&plan, owner, 1, &data.length));
    TRY(clfftSetPlanBatchSize(plan, data.batch));
    TRY(clfftSetResultLocation(plan, location));
    return plan;
}

static clfftStatus run_on(clfftPlanHandle plan, cl_uint count, cl_command_queue *on, cl_event *events) {
    return clfftEnqueueTransform(plan, CLFFT_FORWARD, count, on, 0, NULL, events, &data.in, &data.out, NULL);
}

static void clfft(void) {
    clfftPlanHandle plan, copy;
    cl_event event = NULL;
    TRY(clfftSetup(NULL));
    TRY(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &data.length));
    TRY(clfftSetPlanBatchSize(plan, data.batch));
    TRY(clfftLocalMemSize(plan, &(cl_ulong){0}));
    TRY(clfftCopyPlan(&copy, context, plan));
    TRY(clfftBakePlan(plan, 0, NULL, NULL, NULL));
    TRY(clfftGetTmpBufSize(plan, &(size_t){0}));
    TRY(run_on(copy, 1, &queue, &event));
    release_given_event(&event);
    require_result_in(data.in);
    TRY(clfftDestroyPlan(&plan));
}

/* The first bake compiles, and the second fetches the binary. */
static void empty_cache(void) {
    OK(system("rm -rf cache"));
    for (int round = 0; round < 2; round++) {
        TRY(clfftTeardown());
        clfft();
    }
}

static void announce(clfftPlanHandle plan, void *baked) {
    (void)plan;
    OK(sem_post(baked));
}

static void clamdfft_in_the_background(void) {
    clAmdFftPlanHandle plan;
    sem_t baked;
    OK(sem_init(&baked, 0, 0));
    TRY(clAmdFftCreateDefaultPlan(&plan, context, CLFFT_1D, &data.length));
    TRY(clAmdFftSetPlanBatchSize(plan, data.batch));
    TRY(clAmdFftBakePlan(plan, 1, &queue, announce, &baked));
    OK(sem_wait(&baked));
    TRY(clAmdFftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &data.in, NULL, NULL));
    require_result_in(data.in);
}

static void several_queues(void) {
    clfftPlanHandle plan = plan_in(context, CLFFT_OUTOFPLACE);
    cl_event events[COUNT(queues)] = {0};
    TRY(run_on(plan, COUNT(queues), queues, events));
    for (size_t i = 0; i < COUNT(events); i++) release_given_event(&events[i]);
    require_result_in(data.out);
}

static void scratch_on_every_kind_of_queue(void) {
    clfftPlanHandle plan = plan_in(context, CLFFT_INPLACE);
    cl_command_queue turns[] = {unordered, queues[0], queues[1], unordered};
    for (size_t i = 0; i < COUNT(turns); i++) {
        cl_event first = NULL, last = NULL;
        TRY(morphofftEnqueue(plan, CLFFT_FORWARD, turns[i], 0, NULL, &first, &last, &data.in, NULL, NULL));
        release_given_event(&first), release_given_event(&last);
        require_result_in(data.in);
    }
}

/* Each filter doubles the data. */
static void convolution(void) {
    clfftPlanHandle plan = plan_in(context, CLFFT_OUTOFPLACE);
    size_t bytes = data.length * sizeof(float complex);
    float complex *bins = malloc(bytes);
    for (size_t i = 0; i < data.length; i++) bins[i] = 2;
    cl_mem filter = new_buffer(context, bytes, bins);
    TRY(morphofftSetConvolution(plan, CLFFT_COMPLEX_INTERLEAVED, MORPHOFFT_PRODUCT));
    TRY(morphofftSetFilter(plan, MORPHOFFT_SPECTRUM, NULL, queue, filter));
    TRY(run_on(plan, 1, &queue, NULL));
    require_result_in(data.out);
    TRY(morphofftSetHostFilter(plan, MORPHOFFT_SPECTRUM, NULL, bins, bytes));
    if (data.length < 1000) TRY(morphofftSetHostFilter(plan, MORPHOFFT_TAPS, SIZES(1), bins, bytes));
    TRY(run_on(plan, 1, &queue, NULL));
    require_result_in(data.out);
    OK(clReleaseMemObject(filter));
    free(bins);
}

static void host_memory(void) {
    clfftPlanHandle plan = plan_in(NULL, CLFFT_INPLACE);
    float complex *pinned;
    TRY(morphofftAllocateHost(NULL, data.bytes + 8, (void **)&pinned));
    TRY(morphofftExecute(plan, CLFFT_FORWARD, data.host, data.bytes, data.host, data.bytes));
    require_result(data.host);
    /* A shifted result makes the library copy the input. */
    TRY(morphofftExecute(plan, CLFFT_FORWARD, memcpy(pinned, data.input, data.bytes), data.bytes, pinned + 1,
                         data.bytes));
    require_result(pinned + 1);
    TRY(morphofftFreeHost(pinned));
}

static void host_staging(void) {
    poses_as_gpu = true;
    host_memory();
    poses_as_gpu = false;
}

static void host_callback(void) {
    clfftPlanHandle plan = plan_in(context, CLFFT_OUTOFPLACE);
    const char *source = "float2 load(__global void *in, uint at, __global void *data) {"
                         " return ((__global float2 *)data)[at]; }";
    TRY(clfftSetPlanCallback(plan, "load", source, 0, PRECALLBACK, NULL, 0));
    TRY(morphofftSetHostCallbackData(plan, MORPHOFFT_LOAD, MORPHOFFT_READ_WRITE, data.input, data.bytes));
    TRY(morphofftExecute(plan, CLFFT_FORWARD, &(float){0}, sizeof(float), data.host, data.bytes));
    require_result(data.host);
}

static void apple(void) {
    clFFT_Plan plan;
    cl_int status;
    cl_event event = NULL;
    clFFT_Dim3 lengths = {data.length, 1, 1};
    TRY((plan = clFFT_CreatePlan(context, lengths, clFFT_1D, clFFT_InterleavedComplexFormat, &status), status));
    TRY(clFFT_1DTwistInterleaved(plan, queue, data.out, 2, 2, 0, 2, clFFT_Forward));
    TRY(clFFT_ExecuteInterleaved(queue, plan, data.batch, clFFT_Forward, data.in, data.in, 0, NULL, &event));
    release_given_event(&event);
    require_result_in(data.in);
    clFFT_DestroyPlan(plan);
}

static void cufft(void) {
    cufftHandle plan;
    TRY(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, queue));
    TRY(cufftPlan1d(&plan, data.length, CUFFT_C2C, data.batch));
    TRY(cufftExecC2C(plan, (void *)data.in, (void *)data.out, CUFFT_FORWARD));
    require_result_in(data.out);
    TRY(morphofftCufftSetQueue(plan, queues[1]));
    TRY(cufftExecC2C(plan, (void *)data.in, (void *)data.in, CUFFT_FORWARD));
    require_result_in(data.in);
    TRY(cufftDestroy(plan));
    TRY(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, NULL));
}

typedef struct {
    const char *name;
    void (*tell)(void);
    size_t length, batch;
    bool is_quick;
    const char *only[2];
} Story;

/* The device computes its chirp and its filter. */
enum { LONG_PRIME = 16411 };

static void make_data(const Story *story) {
    size_t count = story->length * story->batch;
    data.length = story->length, data.batch = story->batch, data.bytes = count * sizeof(float complex);
    data.input = malloc(data.bytes), data.expected = malloc(data.bytes), data.host = malloc(data.bytes);
    data.in = new_buffer(context, data.bytes, NULL), data.out = new_buffer(context, data.bytes, NULL);
    Value *values = calloc(count, sizeof(Value));
    for (size_t i = 0; i < count; i++) values[i] = data.input[i] = CMPLXF(drand48(), drand48());
    if (story->tell == convolution) {
        for (size_t i = 0; i < count; i++) values[i] *= 2;
    } else if (story->length == LONG_PRIME) {
        /* The reference would take too long, so this is an impulse. */
        for (size_t i = 1; i < count; i++) data.input[i] = 0, values[i] = values[0];
    } else {
        reference_fft(values, SIZES(data.length, 1, 1), data.batch, -1);
    }
    for (size_t i = 0; i < count; i++) data.expected[i] = values[i];
    free(values);
}

static void free_data(void) {
    free(data.input), free(data.expected), free(data.host);
    OK(clReleaseMemObject(data.in));
    OK(clReleaseMemObject(data.out));
}

/* Returns whether the story got as far as that call. A negative one is never reached. */
static bool tell_with_fault(const Story *story, int call) {
    restore_data();
    fault.struck = NULL;
    fault.calls_left = call;
    fault.is_armed = call >= 0;
    story->tell();
    TRY(clfftTeardown());
    fault.is_armed = false;
    /* A thread of the library may still be letting go. */
    for (int waits = 0; held_references() && waits < 10000; waits++) usleep(1000);
    if (held_references())
        FAIL("%s leaks %d references after a fault in %s", story->name, held_references(), fault.struck);
    return fault.struck;
}

#define STORY(tell, ...) {#tell, tell, __VA_ARGS__}
static const Story stories[] = {
    STORY(clfft, 4, 2, true, {""}),
    STORY(cufft, 4, 2, true, {""}),
    STORY(host_memory, 4, 2, true, {""}),
    STORY(apple, 4, 2, true, {""}),
    STORY(clamdfft_in_the_background, 4, 2, true, {"pthread"}),
    STORY(clamdfft_in_the_background, 4, 2, false, {""}),
    STORY(several_queues, 4, 2, false, {""}),
    STORY(convolution, 256, 2, false, {""}),
    STORY(host_callback, 4, 2, false, {""}),
    STORY(scratch_on_every_kind_of_queue, 1 << 16, 1, false, {""}),
    STORY(empty_cache, 4, 2, false, {"clCreate", "clBuild"}),
    STORY(empty_cache, 4, 2, false, {"clGetProgram"}),
    STORY(host_memory, 4, 1 << 19, false, {"clEnqueue", "clFinish"}),
    STORY(host_staging, 4, 2, false, {""}),
    STORY(host_staging, 4, 1 << 19, false, {"clEnqueue", "clCreate"}),
    STORY(host_staging, 4, 1 << 19, false, {"clF", "clWait"}),
    STORY(host_staging, 4, 1 << 19, false, {"malloc", "pthread"}),
    STORY(convolution, 1 << 17, 1, false, {"malloc", "pthread"}),
    STORY(clfft, LONG_PRIME, 1, false, {"clCreate", "pthread"}),
    STORY(clfft, LONG_PRIME, 1, false, {"clEnqueue", "clWait"}),
};

int main(int count, char **arguments) {
    bool all = count > 1 && !strcmp(arguments[1], "all");
    open_device();
    for (size_t i = 0; i < COUNT(queues); i++) queues[i] = i ? new_queue(context, device, 0) : queue;
    unordered = new_queue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (const Story *story = stories; story < stories + COUNT(stories); story++) {
        if (count > 2 ? strcmp(story->name, arguments[2]) : !all && !story->is_quick) continue;
        make_data(story);
        memcpy(fault.only, story->only, sizeof fault.only);
        /* Once the cache is filled, each telling makes the same calls. */
        tell_with_fault(story, -1), tell_with_fault(story, -1);
        for (int lasts = 0; lasts <= all; lasts++) {
            int calls = 0;
            for (fault.lasts = lasts; tell_with_fault(story, calls);) calls++;
            REQUIRE(calls > 0);
            printf("ok %s of %zu: %d %s faults\n", story->name, story->length, calls, lasts ? "lasting" : "single");
            fflush(stdout);
        }
        free_data();
    }
}
