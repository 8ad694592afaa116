/* OpenCL's plumbing. Any failure ends the program. */
#ifndef DEVICE_H
#define DEVICE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <inttypes.h>
#include <morphofft.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Noreturn void fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("lucas_lehmer: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    exit(EXIT_FAILURE);
}

static void check(cl_int status, const char *what) {
    if (status != CL_SUCCESS) fail("%s failed with status %d", what, status);
}
#define CHECK(call) check(call, #call)
#define CHECK_FFT(call) ((call) == CLFFT_SUCCESS ? (void)0 : fail("%s", morphofftGetLastError()))

/* Zeroed. */
static void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory) fail("there is no memory for %zu bytes", bytes);
    return memory;
}

typedef struct {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    size_t most_items;
} Device;

static cl_device_id first_with_doubles(cl_device_type type) {
    enum { MOST = 16 };
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MOST, platforms, &platform_count) != CL_SUCCESS) return NULL;
    for (cl_uint platform = 0; platform < platform_count && platform < MOST; platform++) {
        cl_device_id devices[MOST];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[platform], type, MOST, devices, &count) != CL_SUCCESS) continue;
        for (cl_uint i = 0; i < count && i < MOST; i++) {
            cl_device_fp_config doubles = 0;
            clGetDeviceInfo(devices[i], CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
            if (doubles) return devices[i];
        }
    }
    return NULL;
}

/* The first GPU that has double precision, or else any device that has. */
static Device open_device(void) {
    Device device = {.id = first_with_doubles(CL_DEVICE_TYPE_GPU)};
    char name[1024];
    cl_int status;
    if (!device.id) device.id = first_with_doubles(CL_DEVICE_TYPE_ALL);
    if (!device.id) fail("no OpenCL device has double precision");
    CHECK(clGetDeviceInfo(device.id, CL_DEVICE_NAME, sizeof name, name, NULL));
    CHECK(clGetDeviceInfo(device.id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), &device.most_items, NULL));
    device.context = clCreateContext(NULL, 1, &device.id, NULL, NULL, &status);
    check(status, "clCreateContext");
    device.queue = clCreateCommandQueue(device.context, device.id, 0, &status);
    check(status, "clCreateCommandQueue");
    CHECK_FFT(clfftSetup(NULL));
    fprintf(stderr, "Device: %s\n", name);
    return device;
}

static void close_device(Device device) {
    CHECK_FFT(clfftTeardown());
    CHECK(clReleaseCommandQueue(device.queue));
    CHECK(clReleaseContext(device.context));
}

static cl_mem make_buffer(Device device, size_t bytes, void *contents) {
    cl_int status;
    cl_mem buffer = clCreateBuffer(device.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, contents, &status);
    check(status, "clCreateBuffer");
    return buffer;
}

static cl_kernel make_kernel(Device device, const char *source, const char *options, const char *name) {
    cl_int status;
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    if (clBuildProgram(program, 1, &device.id, options, NULL, NULL) != CL_SUCCESS) {
        size_t bytes;
        CHECK(clGetProgramBuildInfo(program, device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes));
        char *log = allocate(bytes + 1);
        CHECK(clGetProgramBuildInfo(program, device.id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL));
        fail("the kernel %s did not compile:\n%s", name, log);
    }
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, "clCreateKernel");
    CHECK(clReleaseProgram(program));
    return kernel;
}

#endif
