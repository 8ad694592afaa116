/* A plan that is changed, copied or refused a change behaves as a fresh one with its settings. */
#include "support/trial.h"

#include <math.h>

static void set_length(clfftPlanHandle plan, size_t length) {
    OK(clfftSetPlanLength(plan, CLFFT_1D, &length));
    OK(clfftSetPlanDistance(plan, length, length));
}

static void every_change_to_a_baked_plan_takes_effect(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8192), 1);
    check_plan(plan, CLFFT_FORWARD);
    OK(clfftSetPlanBatchSize(plan, 4));
    check_plan(plan, CLFFT_FORWARD);
    set_length(plan, 16384);
    check_plan(plan, CLFFT_BACKWARD);
    set_length(plan, 64);
    check_plan(plan, CLFFT_FORWARD);
    OK(clfftSetPlanScale(plan, CLFFT_FORWARD, -3));
    check_plan(plan, CLFFT_FORWARD);
    OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    check_plan(plan, CLFFT_FORWARD);
    set_strides(plan, SIZES(4), 1, SIZES(2), 130);
    check_plan(plan, CLFFT_FORWARD);
    OK(clfftSetPlanPrecision(plan, CLFFT_DOUBLE));
    check_plan(plan, CLFFT_FORWARD);
    OK(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_PLANAR));
    check_plan(plan, CLFFT_FORWARD);
    OK(clfftSetPlanDim(plan, CLFFT_2D));
    OK(clfftSetPlanLength(plan, CLFFT_2D, SIZES(8, 4)));
    set_dense(plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED);
    check_plan(plan, CLFFT_FORWARD);
    destroy(plan);
}

static void queued_runs_outlive_a_change_and_the_plan(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(16384), 4);
    cl_event gate = new_gate();
    OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    Trial before = new_trial(plan, CLFFT_FORWARD);
    OK(enqueue_on(&before, queue));
    set_length(plan, 64);
    Trial after = new_trial(plan, CLFFT_BACKWARD);
    OK(enqueue_on(&after, queue));
    destroy(plan);
    open_gate(gate);
    OK(clFinish(queue));
    verify(&before);
    verify(&after);
}

static void refused_setters_leave_the_plan_baked(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(64), 4);
    size_t lengths[3], scratch;
    OK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
    EXPECT(CLFFT_INVALID_ARG_VALUE, clfftSetPlanLength(plan, CLFFT_1D, SIZES(0)));
    EXPECT(CLFFT_INVALID_ARG_VALUE, clfftSetPlanLength(plan, CLFFT_3D, SIZES(4, 4, 0)));
    EXPECT(CLFFT_NOTIMPLEMENTED, clfftSetPlanInStride(plan, 7, SIZES(2)));
    EXPECT(CLFFT_NOTIMPLEMENTED, clfftSetLayout(plan, CLFFT_REAL, CLFFT_REAL));
    EXPECT(CLFFT_INVALID_ARG_VALUE, clfftSetPlanPrecision(plan, -1));
    EXPECT(CLFFT_INVALID_ARG_VALUE, clfftSetPlanScale(plan, -2, 5));
    EXPECT(CLFFT_INVALID_ARG_VALUE, clfftSetPlanCallback(plan, "f", NULL, 0, PRECALLBACK, NULL, 0));
    OK(clfftGetTmpBufSize(plan, &scratch));
    OK(clfftGetPlanLength(plan, CLFFT_1D, lengths));
    EXPECT(64, lengths[0]);
    check_plan(plan, CLFFT_FORWARD);
    destroy(plan);
}

static void a_copy_goes_its_own_way_in_its_own_context(void) {
    cl_context other = new_context(1, &device);
    cl_command_queue other_queue = new_queue(other, device, 0);
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(64), 4), copy;
    check_plan(plan, CLFFT_FORWARD);
    OK(clfftCopyPlan(&copy, other, plan));
    set_length(plan, 8192);
    destroy(plan);
    Trial trial = new_trial(copy, CLFFT_BACKWARD);
    EXPECT(64, trial.lengths[0]);
    OK(enqueue_on(&trial, other_queue));
    OK(clFinish(other_queue));
    verify(&trial);
    destroy(copy);
}

static void double_plans_keep_exact_scales(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(60), 3), copy;
    OK(clfftSetPlanPrecision(plan, CLFFT_DOUBLE_FAST));
    OK(clfftCopyPlan(&copy, context, plan));
    check_plan(copy, CLFFT_BACKWARD);
    float scales[] = {1.0f / 60, (float)(1 / sqrt(60)), 1.0f / 3};
    for (size_t i = 0; i < COUNT(scales); i++) {
        OK(clfftSetPlanScale(plan, CLFFT_FORWARD, scales[i]));
        check_plan(plan, CLFFT_FORWARD);
    }
    destroy(plan);
    destroy(copy);
}

int main(void) {
    open_device();
    RUN(every_change_to_a_baked_plan_takes_effect);
    RUN(queued_runs_outlive_a_change_and_the_plan);
    RUN(refused_setters_leave_the_plan_baked);
    RUN(a_copy_goes_its_own_way_in_its_own_context);
    RUN(double_plans_keep_exact_scales);
}
