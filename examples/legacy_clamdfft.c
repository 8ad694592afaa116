/* A program as it would have been written for clAmdFft in 2011: 16 transforms of 32768 points, in a loop.
 * Nothing in it knows of Morpho FFT.
 *
 *     cc -O2 legacy_clamdfft.c -I$PREFIX/include -L$PREFIX/lib -lclAmdFft.Runtime -lOpenCL -lm
 */
#define _POSIX_C_SOURCE 199309L
#define CL_TARGET_OPENCL_VERSION 120
#include <clAmdFft.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define LENGTH 32768
#define BATCH 16
#define ROUNDS 100

static float signal[BATCH][LENGTH][2];

static void check(int status, const char *what) {
    if (status != 0) {
        fprintf(stderr, "%s failed with status %d\n", what, status);
        exit(EXIT_FAILURE);
    }
}
#define CHECK(call) check(call, #call)

static cl_device_id gpu_or_any_device(void) {
    cl_platform_id platforms[16];
    cl_device_id device = NULL;
    cl_uint count, i;
    CHECK(clGetPlatformIDs(16, platforms, &count));
    for (i = 0; i < count && i < 16; i++) {
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS) return device;
    }
    CHECK(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    return device;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

/* Each row is a pure tone, so its spectrum is one line. */
static int tone(int row) { return 1000 * row + 7; }

static void make_tones(void) {
    int row, i;
    for (row = 0; row < BATCH; row++) {
        for (i = 0; i < LENGTH; i++) {
            double angle = 8 * atan(1.0) * ((long)tone(row) * i % LENGTH) / LENGTH;
            signal[row][i][0] = (float)cos(angle);
            signal[row][i][1] = (float)sin(angle);
        }
    }
}

static double error_of_lines(void) {
    double sum = 0;
    int row, i;
    for (row = 0; row < BATCH; row++) {
        for (i = 0; i < LENGTH; i++) {
            sum += pow(signal[row][i][0] - (i == tone(row) ? LENGTH : 0), 2) + pow(signal[row][i][1], 2);
        }
    }
    return sqrt(sum / BATCH) / LENGTH;
}

int main(void) {
    cl_device_id device = gpu_or_any_device();
    cl_context context;
    cl_command_queue queue;
    cl_mem input, output;
    cl_int status;
    clAmdFftSetupData setup;
    clAmdFftPlanHandle plan;
    size_t length = LENGTH;
    double start = 0, elapsed, error;
    int round;

    make_tones();
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
    input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof signal, signal, &status);
    check(status, "clCreateBuffer");
    output = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof signal, NULL, &status);
    check(status, "clCreateBuffer");

    CHECK(clAmdFftInitSetupData(&setup));
    CHECK(clAmdFftSetup(&setup));
    CHECK(clAmdFftCreateDefaultPlan(&plan, context, CLFFT_1D, &length));
    CHECK(clAmdFftSetPlanBatchSize(plan, BATCH));
    CHECK(clAmdFftSetPlanPrecision(plan, CLFFT_SINGLE));
    CHECK(clAmdFftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    CHECK(clAmdFftBakePlan(plan, 1, &queue, NULL, NULL));

    for (round = 0; round <= ROUNDS; round++) {
        CHECK(clAmdFftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &input, &output, NULL));
        /* The first run is not timed: some drivers finish compiling in it. */
        if (round == 0) {
            CHECK(clFinish(queue));
            start = seconds();
        }
    }
    CHECK(clFinish(queue));
    elapsed = seconds() - start;

    CHECK(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof signal, signal, 0, NULL, NULL));
    error = error_of_lines();
    printf("%d x %d: %.1f microseconds a run, relative error %.1e\n", LENGTH, BATCH, elapsed / ROUNDS * 1e6, error);

    CHECK(clAmdFftDestroyPlan(&plan));
    CHECK(clAmdFftTeardown());
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return error < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}
