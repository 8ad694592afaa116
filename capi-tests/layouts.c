/* The layouts that clFFT refuses or gets wrong, as its settings express them. */
#include "support/trial.h"

static void lengths_with_large_factors(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(149), 2);
    OK(clfftSetPlanPrecision(plan, CLFFT_SINGLE_FAST));
    check_plan(plan, CLFFT_FORWARD);
    destroy(plan);
}

static void sliding_windows(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8192), 5);
    OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    OK(clfftSetPlanDistance(plan, 2048, 8192));
    check_plan(plan, CLFFT_FORWARD);
    destroy(plan);
}

static void axes_of_length_one_take_their_strides_with_them(void) {
    clfftPlanHandle plan = new_plan(CLFFT_3D, SIZES(1, 8, 1), 2);
    set_strides(plan, SIZES(0, 2, 999), 1, SIZES(0, 2, 999), 1);
    check_plan(plan, CLFFT_FORWARD);
    check_plan(plan, CLFFT_BACKWARD);
    destroy(plan);
}

static void imaginary_parts_of_real_bins_are_ignored(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(12), 4);
    set_dense(plan, CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL);
    Trial trial = new_trial(plan, CLFFT_BACKWARD);
    float(*rows)[7][2] = trial.input.initial[0];
    for (int row = 0; row < 4; row++) rows[row][0][1] = rows[row][6][1] = 5 + row;
    OK(clEnqueueWriteBuffer(queue, trial.input.buffers[0], CL_TRUE, 0, 4 * sizeof *rows, rows, 0, NULL, NULL));
    complete(&trial);
    destroy(plan);
}

static void check_transposed(clfftPlanHandle plan, size_t *strides, size_t x_stride, size_t y_stride) {
    OK(clfftSetPlanTransposeResult(plan, CLFFT_TRANSPOSED));
    OK(clfftSetPlanOutStride(plan, CLFFT_2D, strides));
    Trial trial = new_transposed_trial(plan, CLFFT_FORWARD, x_stride, y_stride);
    complete(&trial);
}

static void transposed_results(void) {
    clfftPlanHandle plan = new_plan(CLFFT_2D, SIZES(10, 3), 2);
    check_transposed(plan, SIZES(1, 10), 3, 1);
    check_transposed(plan, SIZES(1, 3), 3, 1);
    OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    OK(clfftSetPlanDistance(plan, 30, 70));
    check_transposed(plan, SIZES(2, 7), 7, 2);
    set_dense(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED);
    check_transposed(plan, SIZES(1, 6), 3, 1);
    destroy(plan);
}

int main(void) {
    open_device();
    RUN(lengths_with_large_factors);
    RUN(sliding_windows);
    RUN(axes_of_length_one_take_their_strides_with_them);
    RUN(imaginary_parts_of_real_bins_are_ignored);
    RUN(transposed_results);
}
