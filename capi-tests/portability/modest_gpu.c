/* A GPU without double precision, whose kernels allow fewer work-items than it does. It runs behind as_gpu.c. */
#include "../support/trial.h"

#include <clAmdFft.h>
#include <dlfcn.h>
#include <morphofft.h>
#include <morphofft_cufft.h>

static void double_precision_is_refused(void) {
    double host[2 * 8] = {0};
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8), 1);
    OK(clfftSetPlanPrecision(plan, CLFFT_DOUBLE));
    EXPECT(CLFFT_DEVICE_NO_DOUBLE, clfftBakePlan(plan, 1, &queue, NULL, NULL));
    EXPECT(CLFFT_DEVICE_NO_DOUBLE, clAmdFftBakePlan(plan, 1, &queue, NULL, NULL));
    EXPECT(CLFFT_DEVICE_NO_DOUBLE, morphofftExecute(plan, CLFFT_FORWARD, host, sizeof host, host, sizeof host));
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    EXPECT(CLFFT_DEVICE_NO_DOUBLE, enqueue_on(&trial, queue));
    verify_untouched(&trial);
    OK(clfftSetPlanPrecision(plan, CLFFT_SINGLE));
    check_plan(plan, CLFFT_FORWARD);
    destroy(plan);
}

static void cufft_refuses_double_precision(void) {
    cufftHandle plan;
    OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, queue));
    EXPECT(CUFFT_NOT_SUPPORTED, cufftPlan1d(&plan, 8, CUFFT_Z2Z, 1));
}

static void a_kernel_that_allows_too_few_work_items_is_planned_again(void) {
    _Atomic int *unlaunched = dlsym(dlopen(getenv("OPENCL_DYLIB_PATH"), RTLD_NOW), "unlaunched_kernels");
    REQUIRE(unlaunched);
    *unlaunched = 0;
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(512), 64);
    check_plan(plan, CLFFT_FORWARD);
    REQUIRE(*unlaunched > 0);
    destroy(plan);
}

int main(void) {
    open_device();
    RUN(double_precision_is_refused);
    RUN(cufft_refuses_double_precision);
    RUN(a_kernel_that_allows_too_few_work_items_is_planned_again);
}
