/* The trials' device through Morpho FFT's OpenCL binding. */
#include "../support/harness.h"
#include "device.h"

#include <morphofft_cufft.h>

void device_open(void) {
    open_device();
    OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, queue));
}

bool device_finish(void) { return clFinish(queue) == CL_SUCCESS; }

void *device_allocate(size_t bytes) { return new_buffer(context, bytes, NULL); }

void device_free(void *buffer) { OK(clReleaseMemObject(buffer)); }

void *device_address(void *buffer, size_t offset) {
    size_t bytes;
    OK(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL));
    cl_buffer_region rest = {offset, bytes - offset};
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &rest, NULL);
    REQUIRE(part);
    return part;
}

void device_write(void *buffer, const void *contents, size_t bytes) {
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, contents, 0, NULL, NULL));
}

void device_read(void *contents, void *buffer, size_t bytes) {
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, contents, 0, NULL, NULL));
}

/* The binding has no counterpart in NVIDIA's library, so binding.c tests it. */
void device_trials(void) {}
