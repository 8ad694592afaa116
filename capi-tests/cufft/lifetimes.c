/* Usage: lifetimes [TEST]
 * cuFFT on CUDA, among threads, streams, contexts, resets, graphs and the end of the process.
 * Each test needs a process of its own. Without an argument, this lists them. */
#include "../concurrency/sample.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EXPECT(expected, call) expect(expected, call, #call, __LINE__)
#define OK(call) EXPECT(0, call)
#define REQUIRE(condition) EXPECT(true, condition)

static void expect(long long expected, long long actual, const char *call, int line) {
    if (actual == expected) return;
    fprintf(stderr, "line %d: %s gave %lld, not %lld\n", line, call, actual, expected);
    _Exit(EXIT_FAILURE);
}

enum { THREADS = 16 };

/* One launch, a fused launch, and several launches that need a work area in both placements. */
enum { SMALL, FUSED, PRIME, SAMPLES };
static Sample samples[SAMPLES];

typedef struct {
    Question question;
    cufftComplex *input, *output;
} Job;

static cufftHandle new_plan(const Sample *sample) {
    cufftHandle plan;
    int rank = sample->rows > 1 ? 2 : 1, lengths[] = {sample->rows, sample->length};
    OK(cufftPlanMany(&plan, rank, lengths + 2 - rank, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, sample->batch));
    return plan;
}

static cudaStream_t new_stream(void) {
    cudaStream_t stream;
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

static Job new_job(const Sample *sample, bool in_place) {
    static _Thread_local unsigned seed;
    if (!seed) seed = (uintptr_t)&seed / 4096;
    Job job = {.question = new_question(sample, &seed)};
    float complex *input = malloc(sample->bytes);
    write_input(job.question, input);
    OK(cudaMalloc((void **)&job.input, sample->bytes * 2));
    OK(cudaMemcpy(job.input, input, sample->bytes, cudaMemcpyHostToDevice));
    OK(cudaStreamSynchronize(NULL));
    free(input);
    job.output = in_place ? job.input : job.input + sample->count;
    return job;
}

static cufftResult execute(cufftHandle plan, Job job) {
    return cufftExecC2C(plan, job.input, job.output, job.question.is_forward ? CUFFT_FORWARD : CUFFT_INVERSE);
}

static void judge(Job job) {
    float complex *output = malloc(job.question.sample->bytes);
    OK(cudaDeviceSynchronize());
    OK(cudaMemcpy(output, job.output, job.question.sample->bytes, cudaMemcpyDeviceToHost));
    REQUIRE(is_answer(job.question, 1, output));
    OK(cudaFree(job.input));
    free(output);
}

static void check(cufftHandle plan, const Sample *sample) {
    for (int in_place = 0; in_place < 2; in_place++) {
        Job job = new_job(sample, in_place);
        OK(execute(plan, job));
        judge(job);
    }
}

static void check_new_plans(void) {
    for (int i = 0; i < SAMPLES; i++) {
        cufftHandle plan = new_plan(&samples[i]);
        check(plan, &samples[i]);
        OK(cufftDestroy(plan));
    }
}

/* Queues `count` runs whose results nobody reads. */
static void keep_busy(cufftHandle plan, Job spare, int count) {
    for (int i = 0; i < count; i++) OK(execute(plan, spare));
}

static void on_threads(int count, void *(*body)(void *), void *argument) {
    pthread_t threads[THREADS];
    for (int i = 0; i < count; i++) OK(pthread_create(&threads[i], NULL, body, argument));
    for (int i = 0; i < count; i++) OK(pthread_join(threads[i], NULL));
}

static void *make_some_plans(void *next_stride) {
    for (int stride, length = 4; (stride = (*(atomic_int *)next_stride)++) < 140;) {
        cufftHandle plan;
        OK(cufftPlanMany(&plan, 1, &length, &length, stride, 4 * stride, &length, stride, 4 * stride, CUFFT_C2C, 2));
        OK(cufftDestroy(plan));
    }
    return NULL;
}

/* More plans and more kernels than the library keeps. */
static void flood_the_cache(void) { on_threads(THREADS, make_some_plans, &(atomic_int){1}); }

static cufftHandle shared_plans[SAMPLES];
static pthread_barrier_t together;

/* The threads plan before any of them has a context. */
static void *use_own_plans(void *unused) {
    for (int round = 0; round < 9; round++) {
        const Sample *sample = &samples[round % SAMPLES];
        cufftHandle plan = new_plan(sample);
        cudaStream_t stream = new_stream();
        Job job = new_job(sample, round % 2);
        OK(cufftSetStream(plan, stream));
        OK(execute(plan, job));
        OK(cufftDestroy(plan));
        OK(cudaStreamDestroy(stream));
        judge(job);
    }
    return unused;
}

static void threads_with_own_plans(void) { on_threads(THREADS, use_own_plans, NULL); }

static void *use_shared_plans(void *unused) {
    for (int i = 0; i < SAMPLES; i++) {
        Job jobs[6];
        for (size_t j = 0; j < COUNT(jobs); j++) jobs[j] = new_job(&samples[i], j % 2);
        pthread_barrier_wait(&together);
        for (size_t j = 0; j < COUNT(jobs); j++) OK(execute(shared_plans[i], jobs[j]));
        pthread_barrier_wait(&together);
        for (size_t j = 0; j < COUNT(jobs); j++) judge(jobs[j]);
    }
    return unused;
}

static void threads_share_plans_on(cudaStream_t stream) {
    OK(pthread_barrier_init(&together, NULL, THREADS));
    for (int i = 0; i < SAMPLES; i++) OK(cufftSetStream(shared_plans[i] = new_plan(&samples[i]), stream));
    on_threads(THREADS, use_shared_plans, NULL);
}

static void threads_share_plans_and_a_stream(void) { threads_share_plans_on(new_stream()); }

static void threads_share_plans_on_their_default_streams(void) { threads_share_plans_on(cudaStreamPerThread); }

/* Holds every stream that waits for it until `open_gate`. */
static cudaEvent_t gate;
static sem_t gate_is_open;

/* It gives up in the end, since the driver is free to wait for the device in any call. */
static void CUDART_CB wait_at_gate(void *unused) {
    (void)unused, sem_timedwait(&gate_is_open, &(struct timespec){.tv_sec = time(NULL) + 2});
}

static void close_gate(void) {
    cudaStream_t stream = new_stream();
    OK(sem_init(&gate_is_open, 0, 0));
    OK(cudaEventCreate(&gate));
    OK(cudaLaunchHostFunc(stream, wait_at_gate, NULL));
    OK(cudaEventRecord(gate, stream));
}

static void open_gate(void) { OK(sem_post(&gate_is_open)); }

static void run_behind_gate(cudaStream_t stream, Job job) {
    OK(cudaStreamWaitEvent(stream, gate, 0));
    OK(cufftSetStream(shared_plans[PRIME], stream));
    OK(execute(shared_plans[PRIME], job));
}

static void *run_on_default_stream(void *job) { return run_behind_gate(cudaStreamPerThread, *(Job *)job), NULL; }

/* A later stream may get the handle of one that still has work, and a later thread the storage of an earlier. */
static void streams_end_before_their_work(bool are_threads) {
    Job jobs[12];
    check(shared_plans[PRIME] = new_plan(&samples[PRIME]), &samples[PRIME]);
    for (size_t i = 0; i < COUNT(jobs); i++) jobs[i] = new_job(&samples[PRIME], i % 2);
    close_gate();
    for (size_t i = 0; i < COUNT(jobs); i++) {
        if (are_threads) {
            on_threads(1, run_on_default_stream, &jobs[i]);
        } else {
            cudaStream_t stream = new_stream();
            run_behind_gate(stream, jobs[i]);
            OK(cudaStreamDestroy(stream));
        }
    }
    open_gate();
    for (size_t i = 0; i < COUNT(jobs); i++) judge(jobs[i]);
}

static void streams_are_destroyed_with_work_in_flight(void) { streams_end_before_their_work(false); }

static void threads_end_with_work_in_flight(void) { streams_end_before_their_work(true); }

/* More streams than have work areas or counters of their own. */
static void many_streams_share_a_plan(void) {
    for (int i = FUSED; i < SAMPLES; i++) {
        Job jobs[80];
        cufftHandle plan = new_plan(&samples[i]);
        for (size_t j = 0; j < COUNT(jobs); j++) jobs[j] = new_job(&samples[i], j % 2);
        for (size_t j = 0; j < COUNT(jobs); j++) OK(cufftSetStream(plan, new_stream()) || execute(plan, jobs[j]));
        for (size_t j = 0; j < COUNT(jobs); j++) judge(jobs[j]);
    }
}

static void plans_are_destroyed_and_evicted_with_work_in_flight(void) {
    for (int i = 0; i < SAMPLES; i++) {
        cufftHandle plan = new_plan(&samples[i]);
        Job spare = new_job(&samples[i], false), job = new_job(&samples[i], true);
        /* The plan now holds the only reference to its tables and kernels. */
        flood_the_cache();
        OK(cufftSetStream(plan, new_stream()));
        keep_busy(plan, spare, 400);
        OK(execute(plan, job));
        OK(cufftDestroy(plan));
        for (size_t bytes = 512; bytes <= 16 << 20; bytes *= 2) {
            void *successor;
            OK(cudaMalloc(&successor, bytes) || cudaMemsetAsync(successor, 0xff, bytes, NULL));
        }
        judge(job);
    }
}

/* The caller's new memory takes the addresses that the old plans had, and must survive their end. */
static void the_device_is_reset_under_live_plans(void) {
    for (int round = 0; round < 2; round++) {
        cufftHandle old[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) check(old[i] = new_plan(&samples[i]), &samples[i]);
        OK(cudaDeviceReset());
        /* First the library starts the next context, and then the runtime does. */
        if (round == 0) check_new_plans();
        Job jobs[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) jobs[i] = new_job(&samples[i], true);
        for (int i = 0; i < SAMPLES; i++) {
            cufftHandle plan = new_plan(&samples[i]);
            EXPECT(CUFFT_EXEC_FAILED, execute(old[i], jobs[i]));
            OK(cufftDestroy(old[i]));
            OK(execute(plan, jobs[i]));
            judge(jobs[i]);
        }
    }
}

static CUcontext new_context(void) {
    CUcontext context;
#if CUDA_VERSION >= 13000
    OK(cuCtxCreate(&context, NULL, 0, 0));
#else
    OK(cuCtxCreate(&context, 0, 0));
#endif
    return context;
}

static CUcontext current_context(void) {
    CUcontext context;
    OK(cuCtxGetCurrent(&context));
    return context;
}

static void plans_keep_to_their_contexts(void) {
    const Sample *sample = &samples[FUSED];
    OK(cuInit(0));
    CUcontext first = new_context();
    cufftHandle in_first = new_plan(sample);
    Job job = new_job(sample, true);
    CUcontext second = new_context();
    cufftHandle in_second = new_plan(sample);
    OK(execute(in_first, job));
    REQUIRE(current_context() == second);
    check(in_second, sample);
    OK(cuCtxDestroy(second));
    OK(cuCtxSetCurrent(first));
    judge(job);

    /* It may have the handle of the second. */
    CUcontext third = new_context();
    job = new_job(sample, true);
    EXPECT(CUFFT_EXEC_FAILED, execute(in_second, job));
    OK(cufftDestroy(in_second) || cufftDestroy(in_first));
    REQUIRE(current_context() == third);
    OK(execute(new_plan(sample), job));
    judge(job);
}

static cudaGraphExec_t end_capture(cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    return runnable;
}

static void graphs_outlive_the_cache(void) {
    for (int i = 0; i < SAMPLES; i++) {
        cudaStream_t stream = new_stream();
        cufftHandle plan = new_plan(&samples[i]);
        Job job = new_job(&samples[i], false), beside = new_job(&samples[i], false);
        OK(cufftSetStream(plan, stream));
        OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        OK(execute(plan, job));
        cudaGraphExec_t graph = end_capture(stream);
        flood_the_cache();
        for (int launch = 0; launch < 20; launch++) OK(cudaGraphLaunch(graph, stream) || execute(plan, beside));
        judge(job);
        judge(beside);
    }
}

static void plans_are_made_and_destroyed_during_a_capture(void) {
    cudaStream_t stream = new_stream();
    cufftHandle doomed = new_plan(&samples[PRIME]);
    Job jobs[] = {new_job(&samples[FUSED], true), new_job(&samples[FUSED], true)};
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    cufftHandle plan = new_plan(&samples[FUSED]);
    OK(cufftSetStream(plan, stream) || execute(plan, jobs[0]));
    OK(cufftDestroy(doomed));
    flood_the_cache();
    OK(execute(plan, jobs[1]));
    OK(cudaGraphLaunch(end_capture(stream), stream));
    for (size_t i = 0; i < COUNT(jobs); i++) judge(jobs[i]);
}

static void live_and_die(int rounds, const Job jobs[SAMPLES]) {
    for (int round = 0; round < rounds; round++) {
        Job job = jobs[round % 50 < SAMPLES ? round % 50 : SMALL];
        cufftHandle plan = new_plan(job.question.sample);
        OK(execute(plan, job) || cufftDestroy(plan));
        if (round % (rounds / 2) == 0) flood_the_cache();
    }
    OK(cudaDeviceSynchronize());
}

static long long heap_bytes(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

/* Other processes on the device disturb this. */
static long long free_device_bytes(void) {
    size_t bytes;
    OK(cudaMemGetInfo(&bytes, &(size_t){0}));
    return bytes;
}

static void memory_stays_flat(void) {
    enum { ROUNDS = 100000 };
    Job jobs[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) jobs[i] = new_job(&samples[i], false);
    live_and_die(ROUNDS / 10, jobs);
    long long heap = heap_bytes(), device = free_device_bytes();
    live_and_die(ROUNDS, jobs);
    heap = heap_bytes() - heap, device -= free_device_bytes();
    printf("%d plans added %lld bytes on the host and %lld on the device\n", ROUNDS, heap, device), fflush(stdout);
    REQUIRE(heap < ROUNDS * 16 && device <= 4 << 20);
    for (int i = 0; i < SAMPLES; i++) judge(jobs[i]);
}

static Job last_job;

/* The driver may be gone, so a call may fail. */
static void use_after_the_driver(void) {
    cufftHandle plan;
    if (cufftPlan1d(&plan, samples[SMALL].length, CUFFT_C2C, samples[SMALL].batch) == 0) OK(cufftDestroy(plan));
    execute(shared_plans[PRIME], last_job);
    OK(cufftDestroy(shared_plans[PRIME]));
}

/* Handlers run in reverse, so this one follows those of CUDA. */
static void a_static_destructor_outlives_the_driver(void) {
    OK(atexit(use_after_the_driver));
    last_job = new_job(&samples[PRIME], false);
    keep_busy(shared_plans[PRIME] = new_plan(&samples[PRIME]), last_job, 200);
}

static void a_static_destructor_transforms(void) {
    check_new_plans();
    OK(atexit(check_new_plans));
}

static void a_forked_child_destroys_a_plan(void) {
    cufftHandle plan = new_plan(&samples[FUSED]);
    int status;
    if (fork() == 0) exit(cufftDestroy(plan));
    REQUIRE(wait(&status) > 0);
    OK(status);
    check(plan, &samples[FUSED]);
}

#define TEST(name) {#name, name}
static const struct {
    const char *name;
    void (*run)(void);
} tests[] = {
    TEST(threads_with_own_plans),
    TEST(threads_share_plans_and_a_stream),
    TEST(threads_share_plans_on_their_default_streams),
    TEST(streams_are_destroyed_with_work_in_flight),
    TEST(threads_end_with_work_in_flight),
    TEST(many_streams_share_a_plan),
    TEST(plans_are_destroyed_and_evicted_with_work_in_flight),
    TEST(the_device_is_reset_under_live_plans),
    TEST(plans_keep_to_their_contexts),
    TEST(graphs_outlive_the_cache),
    TEST(plans_are_made_and_destroyed_during_a_capture),
    TEST(a_static_destructor_outlives_the_driver),
    TEST(a_static_destructor_transforms),
    TEST(a_forked_child_destroys_a_plan),
    TEST(memory_stays_flat),
};

int main(int count, char **arguments) {
    for (size_t i = 0; i < COUNT(tests); i++) {
        if (count == 1) puts(tests[i].name);
        if (count == 1 || strcmp(arguments[1], tests[i].name)) continue;
        samples[SMALL] = new_sample(1024, 1, 16);
        samples[FUSED] = new_sample(32768, 1, 16);
        samples[PRIME] = new_sample(20011, 4, 1);
        tests[i].run();
        return EXIT_SUCCESS;
    }
    return count > 1;
}
