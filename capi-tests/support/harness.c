#include "harness.h"

#include <stdarg.h>

cl_device_id device;
cl_context context;
cl_command_queue queue;

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    /* Other threads may be inside the driver, so its exit handlers must not run. */
    _Exit(EXIT_FAILURE);
}

bool find_devices(cl_device_type type, cl_uint count, cl_device_id *devices) {
    cl_platform_id platforms[16];
    cl_uint platform_count, found;
    OK(clGetPlatformIDs(COUNT(platforms), platforms, &platform_count));
    for (cl_uint i = 0; i < platform_count && i < COUNT(platforms); i++) {
        if (clGetDeviceIDs(platforms[i], type, count, devices, &found) == CL_SUCCESS && found >= count) return true;
    }
    return false;
}

void open_device(void) {
    REQUIRE(find_devices(CL_DEVICE_TYPE_GPU, 1, &device) || find_devices(CL_DEVICE_TYPE_ALL, 1, &device));
    context = new_context(1, &device);
    queue = new_queue(context, device, 0);
}

cl_context new_context(cl_uint count, const cl_device_id *devices) {
    cl_context made = clCreateContext(NULL, count, devices, NULL, NULL, NULL);
    REQUIRE(made);
    return made;
}

cl_command_queue new_queue(cl_context owner, cl_device_id target, cl_command_queue_properties properties) {
    cl_command_queue made = clCreateCommandQueue(owner, target, properties, NULL);
    REQUIRE(made);
    return made;
}

cl_mem new_buffer(cl_context owner, size_t bytes, const void *contents) {
    void *zeros = calloc(bytes, 1);
    cl_mem made = clCreateBuffer(owner, CL_MEM_COPY_HOST_PTR, bytes, contents ? (void *)contents : zeros, NULL);
    REQUIRE(made);
    free(zeros);
    return made;
}

/* Reads on a queue of its own, so that only the test's own waiting orders it after a transform. */
void *read_buffer(cl_mem buffer, size_t bytes) {
    cl_context owner;
    cl_device_id devices[16];
    OK(clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof owner, &owner, NULL));
    OK(clGetContextInfo(owner, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL));
    cl_command_queue reader = new_queue(owner, devices[0], 0);
    void *contents = malloc(bytes);
    OK(clEnqueueReadBuffer(reader, buffer, CL_TRUE, 0, bytes, contents, 0, NULL, NULL));
    OK(clReleaseCommandQueue(reader));
    return contents;
}

cl_event new_gate(void) {
    cl_event gate = clCreateUserEvent(context, NULL);
    REQUIRE(gate);
    return gate;
}

void open_gate(cl_event gate) {
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clReleaseEvent(gate));
}

bool is_complete(cl_event event) {
    cl_int state;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    return state == CL_COMPLETE;
}

cl_uint references(cl_context counted) {
    cl_uint count;
    OK(clGetContextInfo(counted, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}
