/* A program for clFFT that checks one transform, then prints the file that holds the library's code. */
#define _GNU_SOURCE
#include "harness.h"

#include <dlfcn.h>

int main(void) {
    /* Two turns of a cosine. */
    const float signal[8][2] = {{1}, {0}, {-1}, {0}, {1}, {0}, {-1}, {0}};
    clfftSetupData setup = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
    clfftPlanHandle plan;
    open_device();
    cl_mem buffer = new_buffer(context, sizeof signal, signal);
    OK(clfftSetup(&setup));
    OK(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, SIZES(COUNT(signal))));
    OK(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &buffer, NULL, NULL));
    OK(clFinish(queue));

    float (*bins)[2] = read_buffer(buffer, sizeof signal);
    for (size_t k = 0; k < COUNT(signal); k++) {
        float real = bins[k][0] - (k % 4 == 2 ? 4 : 0), imaginary = bins[k][1];
        REQUIRE(real * real + imaginary * imaginary < 1e-10f);
    }
    free(bins);
    OK(clfftDestroyPlan(&plan));
    OK(clfftTeardown());

    Dl_info origin;
    REQUIRE(dladdr((void *)clfftSetup, &origin));
    puts(origin.dli_fname);
    return EXIT_SUCCESS;
}
