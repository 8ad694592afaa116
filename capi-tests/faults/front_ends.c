#include "front_ends.h"

const char *internal_error(void) {
    const char *found = strstr(morphofftGetLastError(), "internal error");
    return found ? found : strstr(morphofftCufftGetLastError(), "internal error");
}

void transform_an_impulse(void) {
    const float impulse[8] = {0, 0, 1}, spectrum[8] = {1, 0, 0, -1, -1, 0, 0, 1};
    cl_mem data[] = {new_buffer(context, 32, impulse), new_buffer(context, 32, impulse)};
    clfftPlanHandle plan;
    cufftHandle handle;
    OK(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, SIZES(4)));
    OK(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, data, NULL, NULL));
    OK(cufftPlan1d(&handle, 4, CUFFT_C2C, 1));
    OK(cufftExecC2C(handle, (void *)data[1], (void *)data[1], CUFFT_FORWARD));
    OK(clFinish(queue));
    for (int i = 0; i < 2; i++) {
        float *result = read_buffer(data[i], 32);
        for (int at = 0; at < 8; at++) REQUIRE(result[at] == spectrum[at]);
        free(result);
        OK(clReleaseMemObject(data[i]));
    }
    OK(cufftDestroy(handle));
    OK(clfftDestroyPlan(&plan));
}
