/* The classic cuFFT benchmark: 1D complex transforms per second, with the copies to and from the device.
 * Nothing in it knows of Morpho FFT, so it measures NVIDIA's library too. It loads the few functions
 * that it needs from NVIDIA's driver, and so builds without the CUDA toolkit.
 *
 *     cc -O2 cufft_benchmark.c -I$PREFIX/include/morphofft/cufft -L$PREFIX/lib/morphofft/cufft -lcufft -ldl -lm
 */
#define _POSIX_C_SOURCE 199309L
#include <cufft.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SHORTEST = 1024, LONGEST = 262144, LARGEST_BATCH = 64, ROUNDS = 32, TONE = 5 };

static int (*copy)(void *to, const void *from, size_t bytes);
/* The host's buffers are page-locked. */
static cufftComplex *signal_on_host, *spectrum_on_host, *signal_on_device, *spectrum_on_device;

static void check(int status, const char *what) {
    if (status != 0) {
        fprintf(stderr, "%s failed with status %d\n", what, status);
        exit(EXIT_FAILURE);
    }
}
#define CHECK(call) check(call, #call)

static void *from_driver(const char *name) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *function = driver ? dlsym(driver, name) : NULL;
    if (!function) {
        fprintf(stderr, "This needs NVIDIA's driver: %s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return function;
}

static void open_device(void) {
    int (*initialise)(unsigned flags) = from_driver("cuInit");
    int (*get_device)(int *device, int ordinal) = from_driver("cuDeviceGet");
    int (*retain_context)(void **context, int device) = from_driver("cuDevicePrimaryCtxRetain");
    int (*set_context)(void *context) = from_driver("cuCtxSetCurrent");
    int (*allocate)(cufftComplex **buffer, size_t bytes) = from_driver("cuMemAlloc_v2");
    int (*allocate_on_host)(cufftComplex **buffer, size_t bytes) = from_driver("cuMemAllocHost_v2");
    copy = from_driver("cuMemcpy");

    int device;
    void *context;
    size_t bytes = sizeof(cufftComplex) * LONGEST * LARGEST_BATCH;
    CHECK(initialise(0));
    CHECK(get_device(&device, 0));
    CHECK(retain_context(&context, device));
    CHECK(set_context(context));
    CHECK(allocate(&signal_on_device, bytes));
    CHECK(allocate(&spectrum_on_device, bytes));
    CHECK(allocate_on_host(&signal_on_host, bytes));
    CHECK(allocate_on_host(&spectrum_on_host, bytes));
}

static void write_tones(int length) {
    for (int point = 0; point < length; point++) {
        double angle = 8 * atan(1) * TONE * point / length;
        signal_on_host[point].x = cos(angle);
        signal_on_host[point].y = sin(angle);
    }
    for (int point = length; point < length * LARGEST_BATCH; point++) {
        signal_on_host[point] = signal_on_host[point - length];
    }
}

static void check_spectra(int length, int batch) {
    for (int point = 0; point < length * batch; point++) {
        cufftComplex bin = spectrum_on_host[point];
        if (!(fabsf(bin.x - (point % length == TONE ? length : 0)) + fabsf(bin.y) < 1e-5 * length)) {
            fprintf(stderr, "Length %d, batch %d: point %d is wrong\n", length, batch, point);
            exit(EXIT_FAILURE);
        }
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

/* The copy back waits for the transform, since both are in the default stream. */
static double best_seconds(cufftHandle plan, size_t bytes, cufftComplex *output) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        CHECK(copy(signal_on_device, signal_on_host, bytes));
        CHECK(cufftExecC2C(plan, signal_on_device, output, CUFFT_FORWARD));
        CHECK(copy(spectrum_on_host, output, bytes));
        best = fmin(best, now() - start);
    }
    return best;
}

int main(void) {
    open_device();
    printf("Transforms per second, with the copies to and from the device, best of %d\n\n", ROUNDS);
    printf("%8s %6s %14s %14s\n", "length", "batch", "in place", "out of place");
    for (int length = SHORTEST; length <= LONGEST; length *= 2) {
        write_tones(length);
        for (int batch = 1; batch <= LARGEST_BATCH; batch *= 4) {
            cufftHandle plan;
            CHECK(cufftPlan1d(&plan, length, CUFFT_C2C, batch));
            printf("%8d %6d", length, batch);
            for (int apart = 0; apart < 2; apart++) {
                cufftComplex *output = apart ? spectrum_on_device : signal_on_device;
                printf(" %14.0f", batch / best_seconds(plan, sizeof(cufftComplex) * length * batch, output));
                check_spectra(length, batch);
            }
            printf("\n");
            CHECK(cufftDestroy(plan));
        }
    }
}
