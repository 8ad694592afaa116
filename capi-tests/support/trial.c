#include "trial.h"

#include <math.h>
#include <stdatomic.h>

static bool is_planar(clfftLayout layout) { return layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR; }
static int buffer_count(const Side *side) { return is_planar(side->layout) ? 2 : 1; }
static size_t element_reals(const Side *side) { return is_planar(side->layout) || side->layout == CLFFT_REAL ? 1 : 2; }
static size_t real_bytes(const Trial *trial) { return trial->is_double ? 8 : 4; }

static size_t stored_length(clfftLayout layout, size_t x) {
    return layout == CLFFT_HERMITIAN_INTERLEAVED || layout == CLFFT_HERMITIAN_PLANAR ? x / 2 + 1 : x;
}

static clfftDim get_lengths(clfftPlanHandle plan, size_t lengths[3]) {
    clfftDim dim;
    cl_uint count;
    lengths[1] = lengths[2] = 1;
    OK(clfftGetPlanDim(plan, &dim, &count));
    OK(clfftGetPlanLength(plan, dim, lengths));
    return dim;
}

clfftPlanHandle new_plan(clfftDim dim, const size_t *lengths, size_t batch) {
    clfftPlanHandle plan;
    OK(clfftCreateDefaultPlan(&plan, context, dim, lengths));
    OK(clfftSetPlanBatchSize(plan, batch));
    return plan;
}

void set_strides(clfftPlanHandle plan, size_t *input, size_t input_distance, size_t *output, size_t output_distance) {
    size_t lengths[3];
    clfftDim dim = get_lengths(plan, lengths);
    OK(clfftSetPlanInStride(plan, dim, input));
    OK(clfftSetPlanOutStride(plan, dim, output));
    OK(clfftSetPlanDistance(plan, input_distance, output_distance));
}

void set_dense(clfftPlanHandle plan, clfftLayout input, clfftLayout output) {
    size_t n[3];
    get_lengths(plan, n);
    size_t in = stored_length(input, n[0]), out = stored_length(output, n[0]);
    OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    OK(clfftSetLayout(plan, input, output));
    set_strides(plan, SIZES(1, in, in * n[1]), in * n[1] * n[2], SIZES(1, out, out * n[1]), out * n[1] * n[2]);
}

void destroy(clfftPlanHandle plan) { OK(clfftDestroyPlan(&plan)); }

size_t side_count(const Side *side) {
    return side->lengths[0] * side->lengths[1] * side->lengths[2] * side->lengths[3];
}

size_t side_offset(const Side *side, size_t index) {
    size_t offset = 0;
    for (int axis = 0; axis < 4; index /= side->lengths[axis++]) {
        offset += index % side->lengths[axis] * side->strides[axis];
    }
    return offset;
}

/* Where a side's `index`-th value is in a dense array that has all X bins. */
static size_t dense_index(const Trial *trial, const Side *side, size_t index) {
    return index / side->lengths[0] * trial->lengths[0] + index % side->lengths[0];
}

static double get_real(const Trial *trial, const void *reals, size_t at) {
    return trial->is_double ? ((const double *)reals)[at] : ((const float *)reals)[at];
}

static void set_real(const Trial *trial, void *reals, size_t at, double value) {
    if (trial->is_double)
        ((double *)reals)[at] = value;
    else
        ((float *)reals)[at] = (float)value;
}

static Value get_value(const Trial *trial, const Side *side, void *const contents[2], size_t index) {
    size_t at = side_offset(side, index) * element_reals(side);
    double real = get_real(trial, contents[0], at);
    if (side->layout == CLFFT_REAL) return real;
    return CMPLXL(real,
                  is_planar(side->layout) ? get_real(trial, contents[1], at) : get_real(trial, contents[0], at + 1));
}

static void set_value(const Trial *trial, const Side *side, void *const contents[2], size_t index, Value value) {
    size_t at = side_offset(side, index) * element_reals(side);
    set_real(trial, contents[0], at, creall(value));
    if (is_planar(side->layout))
        set_real(trial, contents[1], at, cimagl(value));
    else if (side->layout != CLFFT_REAL)
        set_real(trial, contents[0], at + 1, cimagl(value));
}

/* Every trial has other data, so that one which receives another's results fails. */
static unsigned new_seed(void) {
    static atomic_uint trials;
    return ++trials;
}

static double random_real(unsigned *seed) { return rand_r(seed) / (RAND_MAX + 1.0) - 0.5; }

static void describe(Trial *trial) {
    clfftPlanHandle plan = trial->plan;
    Side *in = &trial->input, *out = &trial->output;
    clfftPrecision precision;
    clfftResultLocation location;
    size_t batch;
    clfftDim dim = get_lengths(plan, trial->lengths);
    OK(clfftGetPlanPrecision(plan, &precision));
    OK(clfftGetResultLocation(plan, &location));
    OK(clfftGetPlanBatchSize(plan, &batch));
    OK(clfftGetLayout(plan, &in->layout, &out->layout));
    OK(clfftGetPlanInStride(plan, dim, in->strides));
    OK(clfftGetPlanOutStride(plan, dim, out->strides));
    OK(clfftGetPlanDistance(plan, &in->strides[3], &out->strides[3]));
    trial->is_double = precision == CLFFT_DOUBLE || precision == CLFFT_DOUBLE_FAST;
    trial->in_place = location == CLFFT_INPLACE;
    for (Side *side = in; side; side = side == in ? out : NULL) {
        memcpy(side->lengths, trial->lengths, sizeof trial->lengths);
        side->lengths[0] = stored_length(side->layout, trial->lengths[0]);
        side->lengths[3] = batch ? batch : 1;
    }
}

static long double scale_of(const Trial *trial, clfftDirection direction) {
    long double points = trial->lengths[0] * trial->lengths[1] * trial->lengths[2];
    float scale;
    OK(clfftGetPlanScale(trial->plan, direction, &scale));
    if (scale == (float)(1 / points)) return 1 / points;
    return scale == (float)(1 / sqrtl(points)) ? 1 / sqrtl(points) : scale;
}

static void fill(Trial *trial, Side *side, unsigned *seed) {
    for (int i = 0; i < buffer_count(side); i++) {
        side->initial[i] = malloc(side->reals * real_bytes(trial));
        for (size_t at = 0; at < side->reals; at++) set_real(trial, side->initial[i], at, random_real(seed));
    }
}

/* Starts from a real signal, since not every half spectrum belongs to one. */
static void expect_real_signal(Trial *trial, size_t total, unsigned *seed) {
    Side *in = &trial->input;
    Value *spectrum = malloc(total * sizeof *spectrum);
    for (size_t i = 0; i < total; i++) {
        spectrum[i] = random_real(seed);
        trial->expected[i] = spectrum[i] * (total / in->lengths[3]);
    }
    reference_fft(spectrum, trial->lengths, in->lengths[3], CLFFT_FORWARD);
    for (size_t i = 0; i < side_count(in); i++)
        set_value(trial, in, in->initial, i, spectrum[dense_index(trial, in, i)]);
    free(spectrum);
}

static void prepare(Trial *trial) {
    Side *in = &trial->input, *out = &trial->output;
    unsigned seed = new_seed();
    in->reals = (side_offset(in, side_count(in) - 1) + 1) * element_reals(in);
    out->reals = (side_offset(out, side_count(out) - 1) + 1) * element_reals(out);
    if (trial->in_place) in->reals = out->reals = in->reals > out->reals ? in->reals : out->reals;
    fill(trial, in, &seed);
    fill(trial, out, &seed);

    size_t total = side_count(in) / in->lengths[0] * trial->lengths[0];
    clfftDirection sign = in->layout == CLFFT_REAL    ? CLFFT_FORWARD
                          : out->layout == CLFFT_REAL ? CLFFT_BACKWARD
                                                      : trial->direction;
    trial->gain = scale_of(trial, sign);
    trial->expected = malloc(total * sizeof(Value));
    if (out->layout == CLFFT_REAL) {
        expect_real_signal(trial, total, &seed);
    } else {
        for (size_t i = 0; i < total; i++) trial->expected[i] = get_value(trial, in, in->initial, i);
        reference_fft(trial->expected, trial->lengths, in->lengths[3], sign);
    }

    cl_context owner;
    OK(clfftGetPlanContext(trial->plan, &owner));
    for (Side *side = in; side; side = side == in ? out : NULL) {
        for (int i = 0; i < buffer_count(side); i++) {
            side->buffers[i] = new_buffer(owner, side->reals * real_bytes(trial), side->initial[i]);
        }
    }
    if (trial->in_place) share_buffers(trial);
}

Trial new_trial(clfftPlanHandle plan, clfftDirection direction) {
    Trial trial = {.plan = plan, .direction = direction};
    describe(&trial);
    prepare(&trial);
    return trial;
}

Trial new_transposed_trial(clfftPlanHandle plan, clfftDirection direction, size_t x_stride, size_t y_stride) {
    Trial trial = {.plan = plan, .direction = direction};
    describe(&trial);
    trial.output.strides[0] = x_stride;
    trial.output.strides[1] = y_stride;
    prepare(&trial);
    return trial;
}

void share_buffers(Trial *trial) {
    Side *in = &trial->input, *out = &trial->output;
    EXPECT(in->reals, out->reals);
    for (int i = 0; i < buffer_count(in); i++) {
        OK(clReleaseMemObject(out->buffers[i]));
        OK(clRetainMemObject(out->buffers[i] = in->buffers[i]));
        memcpy(out->initial[i], in->initial[i], in->reals * real_bytes(trial));
    }
}

clfftStatus enqueue_on(Trial *trial, cl_command_queue target) {
    cl_mem *outputs = trial->in_place ? NULL : trial->output.buffers;
    return clfftEnqueueTransform(trial->plan, trial->direction, 1, &target, 0, NULL, NULL, trial->input.buffers,
                                 outputs, NULL);
}

static void download(const Trial *trial, const Side *side, void *contents[2]) {
    contents[1] = NULL;
    for (int i = 0; i < buffer_count(side); i++)
        contents[i] = read_buffer(side->buffers[i], side->reals * real_bytes(trial));
}

/* Frees `contents`. */
static void require_initial(const Trial *trial, const Side *side, void *contents[2]) {
    for (int i = 0; i < buffer_count(side); i++) {
        if (memcmp(contents[i], side->initial[i], side->reals * real_bytes(trial)) != 0) {
            FAIL("the %s was changed where it must not be", side == &trial->input ? "input" : "output");
        }
        free(contents[i]);
    }
}

static void release(Trial *trial) {
    for (Side *side = &trial->input; side; side = side == &trial->input ? &trial->output : NULL) {
        for (int i = 0; i < buffer_count(side); i++) {
            OK(clReleaseMemObject(side->buffers[i]));
            free(side->initial[i]);
        }
    }
    free(trial->expected);
}

void verify(Trial *trial) {
    Side *in = &trial->input, *out = &trial->output;
    void *contents[2];
    long double error = 0, norm = 0;
    download(trial, out, contents);
    for (size_t i = 0; i < side_count(out); i++) {
        Value expected = trial->gain * trial->expected[dense_index(trial, out, i)];
        Value difference = get_value(trial, out, contents, i) - expected;
        error += creall(difference * conjl(difference));
        norm += creall(expected * conjl(expected));
        /* With the results taken back out, only a stray write can differ. */
        set_value(trial, out, contents, i, get_value(trial, out, out->initial, i));
    }
    if (!(sqrtl(error / norm) <= (trial->is_double ? 2e-15 : 1e-6))) {
        FAIL("relative error %Lg for %zu x %zu x %zu, batch %zu, layouts %d and %d", sqrtl(error / norm),
             trial->lengths[0], trial->lengths[1], trial->lengths[2], in->lengths[3], in->layout, out->layout);
    }
    if (in->buffers[0] == out->buffers[0]) {
        free(contents[0]);
        free(contents[1]);
    } else {
        require_initial(trial, out, contents);
        download(trial, in, contents);
        require_initial(trial, in, contents);
    }
    release(trial);
}

void verify_untouched(Trial *trial) {
    void *contents[2];
    download(trial, &trial->input, contents);
    require_initial(trial, &trial->input, contents);
    download(trial, &trial->output, contents);
    require_initial(trial, &trial->output, contents);
    release(trial);
}

void complete(Trial *trial) {
    OK(enqueue_on(trial, queue));
    OK(clFinish(queue));
    verify(trial);
}

void check_plan(clfftPlanHandle plan, clfftDirection direction) {
    Trial trial = new_trial(plan, direction);
    complete(&trial);
}

clfftPlanHandle new_plan_with_scratch(size_t batch, size_t *scratch_bytes) {
    /* Too long for one work-group, and in place. */
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(1 << 17), batch);
    OK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
    OK(clfftGetTmpBufSize(plan, scratch_bytes));
    REQUIRE(*scratch_bytes > 0);
    return plan;
}
