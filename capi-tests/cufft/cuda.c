/* The trials' device through CUDA's runtime, with trials of streams, graphs and pointers. */
#include "trials.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

void device_open(void) {
    cudaError_t error = cudaFree(NULL);
    if (error != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorString(error)), exit(EXIT_FAILURE);
}

bool device_finish(void) { return cudaDeviceSynchronize() == cudaSuccess; }

void *device_allocate(size_t bytes) {
    void *buffer = NULL;
    if (cudaMalloc(&buffer, bytes) != cudaSuccess) say("no-memory");
    return buffer;
}

void device_free(void *buffer) { cudaFree(buffer); }

void *device_address(void *buffer, size_t offset) { return (char *)buffer + offset; }

void device_write(void *buffer, const void *contents, size_t bytes) {
    cudaMemcpy(buffer, contents, bytes, cudaMemcpyHostToDevice);
    device_finish();
}

void device_read(void *contents, void *buffer, size_t bytes) {
    cudaMemcpy(contents, buffer, bytes, cudaMemcpyDeviceToHost);
}

static cudaStream_t new_stream(void) {
    cudaStream_t stream = NULL;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

static void streams(Shape shape) {
    const char *const names[] = {"own", "legacy", "per-thread"};
    for (size_t i = 0; i < COUNT(names); i++) {
        TRIAL("stream %s, %s", names[i], describe(shape)) {
            cufftHandle plan = new_handle();
            note(cufftSetStream(plan, i == 0 ? new_stream() : i == 1 ? cudaStreamLegacy : cudaStreamPerThread));
            note(make_plan(MANY, plan, shape, &(size_t){0}));
            run(plan, shape, IN_PLACE, CUFFT_FORWARD);
        }
    }
}

static void shared_plan(Shape shape) {
    TRIAL("streams that share a plan, %s", describe(shape)) {
        cufftHandle plan = new_plan(shape);
        Data data[3];
        cudaStream_t own[COUNT(data)];
        for (size_t i = 0; i < COUNT(data); i++) {
            data[i] = new_data(shape, IN_PLACE, CUFFT_FORWARD);
            own[i] = new_stream();
        }
        for (size_t i = 0; i < COUNT(data); i++) {
            cufftSetStream(plan, own[i]);
            note(execute(shape.kind.type, plan, data[i].input, data[i].output, data[i].direction));
        }
        for (size_t i = 0; i < COUNT(data); i++) judge(data[i]);
    }
}

/* "untouched" at first proves that the work went to the plan's stream, and into the graph. */
static void graphs(Shape shape, Placement placement) {
    for (int launches = 0; launches < 2; launches++) {
        TRIAL("graph launched %d times, %s, placement %d", launches, describe(shape), placement) {
            cudaStream_t stream = new_stream();
            cufftHandle plan = new_plan(shape);
            Data data = new_data(shape, placement, CUFFT_FORWARD);
            cudaGraph_t graph;
            cudaGraphExec_t runnable;
            cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
            note(cufftSetStream(plan, stream));
            note(execute(shape.kind.type, plan, data.input, data.output, data.direction));
            bool captured = cudaStreamEndCapture(stream, &graph) == cudaSuccess &&
                            cudaGraphInstantiateWithFlags(&runnable, graph, 0) == cudaSuccess;
            say(captured ? "captured" : "not-captured");
            for (int i = 0; captured && i < launches * (placement == APART ? 3 : 1); i++) {
                cudaGraphLaunch(runnable, stream);
            }
            judge(data);
        }
    }
}

static void alignment(Shape shape, size_t step) {
    const size_t shifts[][2] = {{step, 0}, {0, step}, {2 * step, 2 * step}, {1, 0}};
    for (size_t i = 0; i < COUNT(shifts); i++) {
        TRIAL("pointers moved by %zu and %zu, %s", shifts[i][0], shifts[i][1], describe(shape)) {
            Data data = new_shifted_data(shape, APART, CUFFT_FORWARD, shifts[i]);
            note(execute(shape.kind.type, new_plan(shape), data.input, data.output, data.direction));
            judge(data);
        }
    }
}

typedef struct {
    cufftHandle plan;
    Data data;
} Job;

static void *run_job(void *argument) {
    Job *job = argument;
    note(cufftExecC2C(job->plan, job->data.input, job->data.output, job->data.direction));
    return NULL;
}

void device_trials(void) {
    const Shape shapes[] = {SMALL, LARGE, PLAIN(R2C, 2, 65536), PLAIN(Z2Z, 16, 256, 256)};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        if (i < 2) streams(shapes[i]);
        graphs(shapes[i], APART);
        graphs(shapes[i], IN_PLACE);
    }
    shared_plan(PLAIN(C2C, 8, 65536));
    const Kind kinds[] = {C2C, R2C, C2R, Z2Z, D2Z, Z2D, HALF_C2C, HALF_R2C, HALF_C2R};
    for (size_t i = 0; i < COUNT(kinds); i++) alignment(PLAIN(kinds[i], 3, 64), i < 3 ? 4 : i < 6 ? 8 : 2);
    alignment(PLAIN(R2C, 3, 15), 4);
    alignment(PLAIN(C2R, 3, 15), 4);
    alignment(SHAPE(R2C, 3, EMBED(2, 40, 16), EMBED(1, 9, 9), 16), 4);
    for (size_t shift = 1; shift <= 16; shift *= 4) {
        TRIAL("pointer to the work area moved by %zu", shift) {
            cufftHandle plan = new_plan(LARGE);
            note(cufftSetWorkArea(plan, device_address(device_allocate(1 << 24), shift)));
            run(plan, LARGE, IN_PLACE, CUFFT_FORWARD);
        }
    }
    TRIAL("thread that has made no CUDA call") {
        Job job = {new_plan(SMALL), new_data(SMALL, APART, CUFFT_FORWARD)};
        pthread_t thread;
        pthread_create(&thread, NULL, run_job, &job);
        pthread_join(thread, NULL);
        judge(job.data);
    }
    TRIAL("stream still busy when the plan is destroyed") {
        cufftHandle plan = new_plan(LARGE);
        Data data = new_data(LARGE, APART, CUFFT_FORWARD);
        note(cufftSetStream(plan, new_stream()));
        for (int i = 0; i < 200; i++) cufftExecC2C(plan, data.input, data.output, data.direction);
        note(cufftDestroy(plan));
        judge(data);
    }
}
