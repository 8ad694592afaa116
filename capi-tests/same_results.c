/* Built against Debian's clFFT and run on both libraries: each must give the reference's results. */
#include "support/trial.h"

static void defaults_in_both_directions(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(60), 3);
    OK(clfftSetPlanPrecision(plan, CLFFT_DOUBLE));
    check_plan(plan, CLFFT_FORWARD);
    check_plan(plan, CLFFT_BACKWARD);
    destroy(plan);
}

static void batch_zero_runs_as_one_whatever_its_distances(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8), 0);
    OK(clfftSetPlanDistance(plan, 0, 0));
    check_plan(plan, CLFFT_FORWARD);
    destroy(plan);
}

static void one_buffer_on_both_sides(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8), 1);
    OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    share_buffers(&trial);
    complete(&trial);
    destroy(plan);
}

static void planar_input_with_gaps_and_a_scale(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(14), 3);
    set_dense(plan, CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_INTERLEAVED);
    set_strides(plan, SIZES(3), 1, SIZES(2), 31);
    OK(clfftSetPlanScale(plan, CLFFT_FORWARD, 0.25f));
    check_plan(plan, CLFFT_FORWARD);
    destroy(plan);
}

static void real_rows_keep_the_default_pitch(void) {
    clfftPlanHandle plan = new_plan(CLFFT_2D, SIZES(8, 4), 1);
    OK(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
    OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    check_plan(plan, CLFFT_BACKWARD);
    destroy(plan);
}

static void padded_real_result_ignores_the_direction(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(12), 4);
    OK(clfftSetLayout(plan, CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL));
    OK(clfftSetPlanDistance(plan, 7, 14));
    check_plan(plan, CLFFT_FORWARD);
    destroy(plan);
}

static void transposed_result(void) {
    clfftPlanHandle plan = new_plan(CLFFT_2D, SIZES(64, 32), 1);
    OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    OK(clfftSetPlanTransposeResult(plan, CLFFT_TRANSPOSED));
    Trial trial = new_transposed_trial(plan, CLFFT_BACKWARD, 32, 1);
    complete(&trial);
    destroy(plan);
}

int main(void) {
    /* clFFT refuses transposed results on some GPUs. */
    REQUIRE(find_devices(CL_DEVICE_TYPE_CPU, 1, &device));
    context = new_context(1, &device);
    queue = new_queue(context, device, 0);
    OK(clfftSetup(NULL));
    RUN(defaults_in_both_directions);
    RUN(batch_zero_runs_as_one_whatever_its_distances);
    RUN(one_buffer_on_both_sides);
    RUN(planar_input_with_gaps_and_a_scale);
    RUN(real_rows_keep_the_default_pitch);
    RUN(padded_real_result_ignores_the_direction);
    RUN(transposed_result);
    OK(clfftTeardown());
}
