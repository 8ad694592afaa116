/* Each setting of morphofft.h, on buffers and on host memory. */
#include "../support/trial.h"
#include "sums.h"

#include <math.h>

static void offsets_reach_a_legacy_plan(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(12), 3);
    OK(morphofftSetOffsets(plan, 5, 5));
    check_sum(plan, (Sum){.offsets = {5, 5}});
    set_dense(plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED);
    OK(morphofftSetOffsets(plan, 1, 7));
    check_sum(plan, (Sum){.offsets = {1, 7}, .direction = CLFFT_BACKWARD, .scale = 1 / 12.0L});
    destroy(plan);
}

static void four_axes_and_three_batch_axes(void) {
    clfftPlanHandle plan = new_native_plan(LIST(size_t, 7), 1, CLFFT_SINGLE);
    OK(morphofftSetAxes(plan, LIST(morphofftAxis, {4, 1, 2}, {3, 4, 8}, {1, 0, 0}, {2, 12, 25})));
    OK(morphofftSetBatchAxes(plan, LIST(morphofftAxis, {2, 24, 1}, {3, 100, 50}, {2, 48, 150})));
    OK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
    check_sum(plan, (Sum){.direction = CLFFT_BACKWARD, .scale = 1 / 24.0L});
    size_t count, input, output;
    OK(morphofftGetAxes(plan, &count, NULL));
    EXPECT(4, count);
    OK(clfftGetPlanBatchSize(plan, &count));
    EXPECT(12, count);
    OK(clfftGetPlanDistance(plan, &input, &output));
    REQUIRE(input == 24 && output == 1);
    OK(clfftSetPlanBatchSize(plan, 2));
    OK(morphofftGetBatchAxes(plan, &count, NULL));
    EXPECT(1, count);
    destroy(plan);
}

static void scales_keep_their_digits(void) {
    clfftPlanHandle plan = new_native_plan(LIST(size_t, 12), 1, CLFFT_DOUBLE);
    double exact;
    float rounded;
    OK(morphofftSetScale(plan, CLFFT_FORWARD, 0.1));
    OK(morphofftGetScale(plan, CLFFT_FORWARD, &exact));
    OK(clfftGetPlanScale(plan, CLFFT_FORWARD, &rounded));
    REQUIRE(exact == 0.1 && rounded == 0.1f);
    check_sum(plan, (Sum){.scale = 0.1});
    /* Only a float that clFFT's setter has taken stands for 1/N. */
    OK(morphofftSetScale(plan, CLFFT_FORWARD, 1 / 12.0f));
    check_sum(plan, (Sum){.scale = 1 / 12.0f});
    destroy(plan);
}

static void sides_are_stored_in_16_bits(void) {
    clfftPlanHandle plan = new_native_plan(LIST(size_t, 12), 3, CLFFT_SINGLE);
    OK(morphofftSetFormats(plan, MORPHOFFT_HALF, MORPHOFFT_NATIVE));
    check_sum(plan, (Sum){.formats = {MORPHOFFT_HALF}});
    OK(morphofftSetFormats(plan, MORPHOFFT_BFLOAT16, MORPHOFFT_HALF));
    check_sum(plan, (Sum){.formats = {MORPHOFFT_BFLOAT16, MORPHOFFT_HALF}});
    destroy(plan);
}

static void windows_pad_and_crop(void) {
    clfftPlanHandle plan = new_native_plan(LIST(size_t, 8, 6), 2, CLFFT_SINGLE);
    OK(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_PLANAR));
    OK(morphofftSetWindows(plan, MORPHOFFT_INPUT, LIST(morphofftWindow, {1, 5}, {0, 4})));
    OK(morphofftSetWindows(plan, MORPHOFFT_OUTPUT, LIST(morphofftWindow, {2, 3}, {1, 5})));
    OK(morphofftSetDenseStrides(plan));
    size_t input, output;
    OK(clfftGetPlanDistance(plan, &input, &output));
    REQUIRE(input == 20 && output == 15);
    check_sum(plan, (Sum){0});

    OK(morphofftSetWindows(plan, MORPHOFFT_INPUT, 0, NULL));
    OK(morphofftSetWindows(plan, MORPHOFFT_OUTPUT, 0, NULL));
    OK(clfftSetResultLocation(plan, CLFFT_INPLACE));
    OK(morphofftSetDenseStrides(plan));
    OK(clfftGetPlanDistance(plan, &input, &output));
    REQUIRE(input == 60 && output == 30);
    destroy(plan);
}

static void a_cropped_result_is_transposed_without_gaps(void) {
    enum { X = 8, Y = 6, HELD_X = 5, HELD_Y = 3 };
    float impulse[Y][X][2] = {[1][1][0] = 1}, bins[HELD_X][HELD_Y][2];
    clfftPlanHandle plan = new_native_plan(LIST(size_t, X, Y), 1, CLFFT_SINGLE);
    OK(clfftSetPlanTransposeResult(plan, CLFFT_TRANSPOSED));
    OK(morphofftSetWindows(plan, MORPHOFFT_OUTPUT, LIST(morphofftWindow, {2, HELD_X}, {1, HELD_Y})));
    OK(morphofftSetDenseStrides(plan));
    OK(morphofftExecute(plan, CLFFT_FORWARD, impulse, sizeof impulse, bins, sizeof bins));
    for (int x = 0; x < HELD_X; x++) {
        for (int y = 0; y < HELD_Y; y++) {
            double angle = 2 * M_PI * ((2.0 + x) / X + (1.0 + y) / Y);
            REQUIRE(hypot(bins[x][y][0] - cos(angle), bins[x][y][1] + sin(angle)) < 1e-6);
        }
    }
    destroy(plan);
}

static void cosine_and_sine_transforms_have_inverses(void) {
    /* Each kind appears, forward or as an inverse. */
    clfftPlanHandle plan = new_native_plan(LIST(size_t, 5, 4), 2, CLFFT_SINGLE);
    OK(morphofftSetTrigonometric(plan, LIST(morphofftKind, MORPHOFFT_DCT2, MORPHOFFT_DST3)));
    check_sum(plan, (Sum){.kinds = {MORPHOFFT_DCT2, MORPHOFFT_DST3}});
    check_sum(plan, (Sum){.kinds = {MORPHOFFT_DCT3, MORPHOFFT_DST2}, .direction = CLFFT_BACKWARD, .scale = 1 / 80.0L});
    OK(morphofftSetTrigonometric(plan, LIST(morphofftKind, MORPHOFFT_DCT1, MORPHOFFT_DST1)));
    OK(morphofftSetAxes(plan, LIST(morphofftAxis, {5, 1, 1}, {3, 5, 5})));
    check_sum(plan, (Sum){.kinds = {MORPHOFFT_DCT1, MORPHOFFT_DST1}, .direction = CLFFT_BACKWARD, .scale = 1 / 64.0L});
    OK(morphofftSetTrigonometric(plan, LIST(morphofftKind, MORPHOFFT_DCT4, MORPHOFFT_DST4)));
    check_sum(plan, (Sum){.kinds = {MORPHOFFT_DCT4, MORPHOFFT_DST4}});
    destroy(plan);
}

static void set_host_taps(clfftPlanHandle plan, const size_t *lengths, const Value *taps, size_t count, bool is_real) {
    clfftPrecision precision;
    size_t bytes;
    OK(clfftGetPlanPrecision(plan, &precision));
    void *values = stored(taps, count, is_real, precision, &bytes);
    OK(morphofftSetHostFilter(plan, MORPHOFFT_TAPS, lengths, values, bytes));
    free(memset(values, 0xff, bytes));
}

/* The first `bins` of the spectrum of taps. */
static cl_mem new_spectrum(const Value *taps, size_t length, size_t bins, clfftPrecision precision) {
    Value spectrum[length];
    size_t bytes;
    memcpy(spectrum, taps, sizeof spectrum);
    reference_fft(spectrum, SIZES(length, 1, 1), 1, -1);
    void *values = stored(spectrum, bins, false, precision, &bytes);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, bytes, values, NULL);
    REQUIRE(buffer);
    free(values);
    return buffer;
}

static void a_real_correlation_takes_its_spectrum_from_a_buffer(void) {
    clfftPlanHandle plan = new_native_plan(LIST(size_t, 20), 3, CLFFT_DOUBLE);
    Value *taps = random_values(20, true);
    cl_mem spectrum = new_spectrum(taps, 20, 11, CLFFT_DOUBLE);
    OK(morphofftSetConvolution(plan, CLFFT_REAL, MORPHOFFT_CORRELATION));
    OK(morphofftSetFilter(plan, MORPHOFFT_SPECTRUM, NULL, queue, spectrum));
    OK(clReleaseMemObject(spectrum));
    Sum sum = {.step = MORPHOFFT_CORRELATION, .taps = taps, .tap_lengths = {20}};
    check_sum(plan, sum);
    OK(morphofftSetScale(plan, CLFFT_FORWARD, 3));
    OK(morphofftSetScale(plan, CLFFT_BACKWARD, 0.5));
    sum.scale = 30, sum.direction = CLFFT_BACKWARD;
    check_sum(plan, sum);
    destroy(plan);
    free(taps);
}

static void a_filter_outlives_setters_copies_and_its_context(void) {
    clfftPlanHandle plan = new_native_plan(LIST(size_t, 12), 4, CLFFT_SINGLE), copy;
    Value *taps = random_values(10, false);
    OK(morphofftSetConvolution(plan, CLFFT_COMPLEX_INTERLEAVED, MORPHOFFT_PRODUCT));
    set_host_taps(plan, SIZES(5), taps + 5, 5, false);
    check_sum(plan, (Sum){.step = MORPHOFFT_PRODUCT, .taps = taps + 5, .tap_lengths = {5}});
    set_host_taps(plan, SIZES(5), taps, 5, false);
    Sum sum = {.step = MORPHOFFT_PRODUCT, .taps = taps, .tap_lengths = {5}};
    check_sum(plan, sum);
    OK(clfftSetPlanLength(plan, CLFFT_1D, SIZES(8)));
    check_sum(plan, sum);

    cl_device_id devices[2] = {device, device};
    cl_uint count = find_devices(CL_DEVICE_TYPE_GPU, 1, devices) ? 1 : 2;
    if (count == 2) REQUIRE(find_devices(CL_DEVICE_TYPE_ALL, 2, devices));
    cl_context first = context;
    context = new_context(count, devices);
    OK(clfftCopyPlan(&copy, context, plan));
    destroy(plan);
    cl_command_queue queues[] = {new_queue(context, devices[0], 0), new_queue(context, devices[1], 0)};
    sum.queue_count = 2, sum.queues = queues;
    check_sum(copy, sum);
    destroy(copy);
    context = first;
    free(taps);
}

static void squares_run_in_place_on_planes(void) {
    clfftPlanHandle plan = new_plan(CLFFT_2D, SIZES(4, 3), 2);
    OK(morphofftSetConvolution(plan, CLFFT_COMPLEX_PLANAR, MORPHOFFT_SQUARE));
    check_sum(plan, (Sum){.step = MORPHOFFT_SQUARE});
    destroy(plan);
}

static void a_callback_counts_the_whole_batch_on_any_queues(void) {
    const char *source = "float2 weigh(float2 x, uint bin, uint transform, __global void *data) {"
                         "    float2 h = ((__global float2 *)data)[bin] * (float)(transform + 1);"
                         "    return (float2)(x.x * h.x - x.y * h.y, x.x * h.y + x.y * h.x); }";
    clfftPlanHandle plan = new_native_plan(LIST(size_t, 12), 5, CLFFT_SINGLE);
    Value *taps = random_values(12, true);
    cl_mem spectrum = new_spectrum(taps, 12, 7, CLFFT_SINGLE);
    cl_command_queue queues[] = {queue, new_queue(context, device, 0)};
    OK(morphofftSetConvolutionCallback(plan, CLFFT_REAL, "weigh", source, spectrum));
    Sum sum = {.step = MORPHOFFT_PRODUCT, .taps = taps, .tap_lengths = {12}, .grows = true};
    sum.queue_count = 2, sum.queues = queues;
    check_sum(plan, sum);
    destroy(plan);
    OK(clReleaseMemObject(spectrum));
    free(taps);
}

static void check_linear(clfftLayout layout, morphofftStep step, morphofftExtent extent, size_t rank, size_t *signal,
                         size_t *tap_lengths) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(1), 2);
    OK(morphofftSetLinearConvolution(plan, layout, step, extent, rank, signal, tap_lengths));
    Sum sum = {.step = step, .is_linear = true};
    size_t count = 1, bytes[2] = {2 * (layout == CLFFT_REAL ? 4 : 8), 2 * (layout == CLFFT_REAL ? 4 : 8)}, found[2];
    for (size_t i = 0; i < rank; i++) {
        size_t n = signal[i], m = sum.tap_lengths[i] = tap_lengths[i];
        sum.skipped[i] = extent == MORPHOFFT_FULL ? 0 : extent == MORPHOFFT_SAME ? (m - 1) / 2 : m - 1;
        count *= m, bytes[0] *= n;
        bytes[1] *= extent == MORPHOFFT_FULL ? n + m - 1 : extent == MORPHOFFT_SAME ? n : n - m + 1;
    }
    OK(morphofftGetBytes(plan, &found[0], &found[1]));
    OK(memcmp(found, bytes, sizeof bytes));
    Value *taps = random_values(count, layout == CLFFT_REAL);
    if (step != MORPHOFFT_SQUARE) set_host_taps(plan, NULL, taps, count, layout == CLFFT_REAL);
    sum.taps = taps;
    check_sum(plan, sum);
    destroy(plan);
    free(taps);
}

/* These sizes need every one of 16 points, or just more than 16. */
static void linear_convolutions_are_one_call(void) {
    check_linear(CLFFT_REAL, MORPHOFFT_PRODUCT, MORPHOFFT_FULL, 1, SIZES(12), SIZES(6));
    check_linear(CLFFT_REAL, MORPHOFFT_PRODUCT, MORPHOFFT_SAME, 2, SIZES(13, 3), SIZES(6, 5));
    check_linear(CLFFT_REAL, MORPHOFFT_CORRELATION, MORPHOFFT_SAME, 1, SIZES(14), SIZES(6));
    check_linear(CLFFT_COMPLEX_INTERLEAVED, MORPHOFFT_CORRELATION, MORPHOFFT_FULL, 1, SIZES(11), SIZES(6));
    check_linear(CLFFT_COMPLEX_INTERLEAVED, MORPHOFFT_PRODUCT, MORPHOFFT_VALID, 1, SIZES(16), SIZES(6));
    check_linear(CLFFT_REAL, MORPHOFFT_SQUARE, MORPHOFFT_FULL, 1, SIZES(6), SIZES(6));
}

static void fast_lengths_are_close_and_smooth(void) {
    for (size_t least = 1, length; least < 1ul << 40; least += least / 3 + 1) {
        OK(morphofftGetFastLength(least, &length));
        REQUIRE(least <= length && length <= least + least / 4 + 1);
        for (size_t prime = 2; prime <= 7; prime++) {
            while (length % prime == 0) length /= prime;
        }
        EXPECT(1, length);
    }
}

static cl_ulong time_of(cl_event event, cl_profiling_info moment) {
    cl_ulong time;
    OK(clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL));
    return time;
}

static void two_events_enclose_the_transform(void) {
    cl_command_queue profiled = new_queue(context, device, CL_QUEUE_PROFILING_ENABLE);
    /* The longer one takes several launches on a CPU. */
    for (size_t length = 12; length < 1 << 20; length <<= 14) {
        clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(length), 1);
        Trial trial = new_trial(plan, CLFFT_FORWARD);
        cl_event gate = new_gate(), first, last;
        OK(morphofftEnqueue(plan, CLFFT_FORWARD, profiled, 1, &gate, &first, &last, trial.input.buffers, NULL, NULL));
        REQUIRE(!is_complete(first));
        open_gate(gate);
        OK(clWaitForEvents(1, &last));
        REQUIRE(first == last || time_of(first, CL_PROFILING_COMMAND_END) <= time_of(last, CL_PROFILING_COMMAND_START));
        REQUIRE(time_of(first, CL_PROFILING_COMMAND_START) < time_of(last, CL_PROFILING_COMMAND_END));
        if (length == 12) REQUIRE(first == last);
        if (length > 12 && !find_devices(CL_DEVICE_TYPE_GPU, 1, &(cl_device_id){0})) REQUIRE(first != last);
        OK(clReleaseEvent(first));
        OK(clReleaseEvent(last));
        verify(&trial);
        destroy(plan);
    }
}

int main(void) {
    OK(setenv("POCL_DEVICES", "pthread pthread", 1));
    open_device();
    OK(clfftSetup(NULL));
    RUN(offsets_reach_a_legacy_plan);
    RUN(four_axes_and_three_batch_axes);
    RUN(scales_keep_their_digits);
    RUN(sides_are_stored_in_16_bits);
    RUN(windows_pad_and_crop);
    RUN(a_cropped_result_is_transposed_without_gaps);
    RUN(cosine_and_sine_transforms_have_inverses);
    RUN(a_real_correlation_takes_its_spectrum_from_a_buffer);
    RUN(a_filter_outlives_setters_copies_and_its_context);
    RUN(squares_run_in_place_on_planes);
    RUN(a_callback_counts_the_whole_batch_on_any_queues);
    RUN(linear_convolutions_are_one_call);
    RUN(fast_lengths_are_close_and_smooth);
    RUN(two_events_enclose_the_transform);
    return clfftTeardown();
}
