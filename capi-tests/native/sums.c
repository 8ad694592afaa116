#include "sums.h"

#include <math.h>
#include <stdint.h>

#define PI (4 * atanl(1))
enum { POISON = 0x5a };

typedef struct {
    clfftLayout layout;
    morphofftFormat format;
    morphofftWindow windows[MOST_AXES];
    size_t real_bytes, planes, points, bytes;
    char *initial[2];
} Array;

typedef struct {
    Sum sum;
    size_t rank, depth, batch;
    morphofftAxis axes[MOST_AXES], loops[MOST_AXES];
    Array sides[2];
} Model;

static long double uniform(void) { return (rand() % 4096 - 2048) / 2048.0L; }

Value *random_values(size_t count, bool is_real) {
    Value *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = uniform() + (is_real ? 0 : uniform()) * I;
    return values;
}

void *stored(const Value *values, size_t count, bool is_real, clfftPrecision precision, size_t *bytes) {
    size_t parts = is_real ? 1 : 2;
    *bytes = count * parts * (precision == CLFFT_DOUBLE ? sizeof(double) : sizeof(float));
    void *reals = malloc(*bytes);
    for (size_t i = 0; i < count * parts; i++) {
        long double part = i % parts ? cimagl(values[i / parts]) : creall(values[i / parts]);
        if (precision == CLFFT_DOUBLE) ((double *)reals)[i] = part;
        if (precision != CLFFT_DOUBLE) ((float *)reals)[i] = part;
    }
    return reals;
}

clfftPlanHandle new_native_plan(size_t rank, const size_t *lengths, size_t batch, clfftPrecision precision) {
    clfftPlanHandle plan;
    OK(morphofftCreatePlan(&plan, context, rank, lengths));
    OK(clfftSetPlanBatchSize(plan, batch));
    OK(clfftSetPlanPrecision(plan, precision));
    OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    return plan;
}

static int fraction_bits(const Array *array) { return array->format == MORPHOFFT_HALF ? 10 : 7; }

static long double get_real(const Array *array, const char *plane, size_t at) {
    if (array->real_bytes == 8) return ((const double *)plane)[at];
    if (array->real_bytes == 4) return ((const float *)plane)[at];
    int bits = ((const uint16_t *)plane)[at], width = fraction_bits(array), bias = (1 << (14 - width)) - 1;
    int exponent = (bits & 0x7fff) >> width, fraction = bits % (1 << width) + (exponent ? 1 << width : 0);
    return ldexpl(bits >> 15 ? -fraction : fraction, (exponent ? exponent : 1) - bias - width);
}

static void fill_randomly(const Array *array, char *plane, size_t bytes) {
    for (size_t at = 0; at < bytes / array->real_bytes; at++) {
        int width = fraction_bits(array), half = ((1 << (14 - width)) - 2) << width;
        if (array->real_bytes == 8) ((double *)plane)[at] = uniform();
        if (array->real_bytes == 4) ((float *)plane)[at] = uniform();
        if (array->real_bytes == 2) ((uint16_t *)plane)[at] = rand() % 2 << 15 | (half - rand() % (2 << width));
    }
}

static size_t parts_of(const Array *array) { return array->layout == CLFFT_REAL || array->planes == 2 ? 1 : 2; }

static Value get(const Array *array, char *const planes[2], size_t at) {
    if (array->layout == CLFFT_REAL) return get_real(array, planes[0], at);
    size_t parts = parts_of(array);
    return get_real(array, planes[0], parts * at) + get_real(array, planes[2 - parts], parts * at + parts - 1) * I;
}

static size_t address(const Model *model, int side, size_t point, size_t transform) {
    size_t at = model->sum.offsets[side];
    for (size_t i = 0; i < model->rank; point /= model->sides[side].windows[i++].length) {
        at +=
            point % model->sides[side].windows[i].length * (side ? model->axes[i].outStride : model->axes[i].inStride);
    }
    for (size_t i = 0; i < model->depth; transform /= model->loops[i++].length) {
        at += transform % model->loops[i].length * (side ? model->loops[i].outStride : model->loops[i].inStride);
    }
    return at;
}

/* The weight of point j in result k, by the formulas of FFTW's manual. */
static long double trigonometric(morphofftKind kind, long n, long j, long k) {
    switch (kind) {
    case MORPHOFFT_DCT1:
        return (j == 0 || j == n - 1 ? 1 : 2) * cosl(PI * j * k / (n - 1));
    case MORPHOFFT_DCT2:
        return 2 * cosl(PI * (j + 0.5L) * k / n);
    case MORPHOFFT_DCT3:
        return (j == 0 ? 1 : 2) * cosl(PI * j * (k + 0.5L) / n);
    case MORPHOFFT_DCT4:
        return 2 * cosl(PI * (j + 0.5L) * (k + 0.5L) / n);
    case MORPHOFFT_DST1:
        return 2 * sinl(PI * (j + 1) * (k + 1) / (n + 1));
    case MORPHOFFT_DST2:
        return 2 * sinl(PI * (j + 0.5L) * (k + 1) / n);
    case MORPHOFFT_DST3:
        return (j == n - 1 ? 1 : 2) * sinl(PI * (j + 1) * (k + 0.5L) / n);
    default:
        return 2 * sinl(PI * (j + 0.5L) * (k + 0.5L) / n);
    }
}

/* The weight of a stored point in a stored result. A square's taps are its signal. */
static Value weight(const Model *model, const Value *signal, size_t point, size_t result) {
    const Sum *sum = &model->sum;
    size_t tap = 0, tap_stride = 1;
    Value product = 1;
    for (size_t i = 0; i < model->rank; i++) {
        morphofftWindow in = model->sides[0].windows[i], out = model->sides[1].windows[i];
        long n = model->axes[i].length, j = point % in.length, k = result % out.length;
        point /= in.length, result /= out.length;
        j += sum->is_linear ? 0 : in.start;
        k += sum->is_linear ? sum->skipped[i] : out.start;
        if (sum->kinds[0]) product *= trigonometric(sum->kinds[i], n, j, k);
        if (!sum->kinds[0] && !sum->step) product *= cexpl(sum->direction * 2 * PI * I * (j * k % n) / n);
        if (!sum->step) continue;
        long taps = sum->step == MORPHOFFT_SQUARE ? in.length : sum->tap_lengths[i];
        long lag = sum->step == MORPHOFFT_CORRELATION ? j - k + (sum->is_linear ? taps - 1 : 0) : k - j;
        if (!sum->is_linear) lag = (lag + n) % n;
        if (lag < 0 || lag >= taps) return 0;
        tap += lag * tap_stride, tap_stride *= taps;
    }
    if (sum->step == MORPHOFFT_SQUARE) return signal[tap];
    return !sum->step ? product : sum->step == MORPHOFFT_CORRELATION ? conjl(sum->taps[tap]) : sum->taps[tap];
}

static Value *direct_sums(const Model *model) {
    const Array *in = &model->sides[0], *out = &model->sides[1];
    Value *results = calloc(out->points * model->batch, sizeof *results), *signal = malloc(in->points * sizeof *signal);
    for (size_t t = 0; t < model->batch; t++) {
        long double scale = model->sum.scale * (model->sum.grows ? t + 1 : 1);
        for (size_t j = 0; j < in->points; j++) signal[j] = get(in, in->initial, address(model, 0, j, t));
        for (size_t k = 0; k < out->points; k++) {
            for (size_t j = 0; j < in->points; j++) {
                results[t * out->points + k] += scale * signal[j] * weight(model, signal, j, k);
            }
        }
    }
    free(signal);
    return results;
}

/* Requires right results and untouched gaps, and frees `found`. */
static void compare(const Model *model, const Value *expected, char *found[2], const char *way) {
    const Array *out = &model->sides[1];
    size_t element = parts_of(out) * out->real_bytes;
    long double error = 0, norm = 0;
    for (size_t i = 0; i < out->points * model->batch; i++) {
        size_t at = address(model, 1, i % out->points, i / out->points);
        error += powl(cabsl(get(out, found, at) - expected[i]), 2), norm += powl(cabsl(expected[i]), 2);
        for (size_t p = 0; p < out->planes; p++)
            memcpy(found[p] + at * element, out->initial[p] + at * element, element);
    }
    long double bound = out->real_bytes == 8 ? 2e-15 : out->real_bytes == 4 ? 1e-6 : ldexpl(1, -fraction_bits(out) - 1);
    if (!(sqrtl(error / norm) <= bound)) {
        FAIL("relative error %Lg %s: %zu axes, first length %zu, layout %d, step %d, kind %d", sqrtl(error / norm), way,
             model->rank, model->axes[0].length, out->layout, model->sum.step, model->sum.kinds[0]);
    }
    for (size_t p = 0; p < out->planes; p++) {
        OK(memcmp(found[p], out->initial[p], out->bytes));
        free(found[p]);
    }
}

static Model describe(clfftPlanHandle plan, Sum sum, bool in_place) {
    Model model = {.sum = sum, .rank = MOST_AXES, .depth = MOST_AXES, .batch = 1};
    clfftPrecision precision;
    OK(clfftGetPlanPrecision(plan, &precision));
    OK(clfftGetLayout(plan, &model.sides[0].layout, &model.sides[1].layout));
    OK(morphofftGetAxes(plan, &model.rank, model.axes));
    OK(morphofftGetBatchAxes(plan, &model.depth, model.loops));
    OK(morphofftGetBytes(plan, &model.sides[0].bytes, &model.sides[1].bytes));
    for (size_t i = 0; i < model.depth; i++) model.batch *= model.loops[i].length;
    for (int side = 0; side < 2; side++) {
        Array *array = &model.sides[side];
        array->format = sum.formats[side];
        array->real_bytes = array->format > MORPHOFFT_NATIVE ? 2 : precision == CLFFT_DOUBLE ? 8 : 4;
        array->planes = array->layout == CLFFT_COMPLEX_PLANAR || array->layout == CLFFT_HERMITIAN_PLANAR ? 2 : 1;
        array->points = 1;
        OK(morphofftGetWindows(plan, side ? MORPHOFFT_OUTPUT : MORPHOFFT_INPUT, &model.rank, array->windows));
        for (size_t i = 0; i < model.rank; i++) array->points *= array->windows[i].length;
        size_t span = address(&model, side, array->points - 1, model.batch - 1) + 1;
        if (!in_place) EXPECT(span * parts_of(array) * array->real_bytes, array->bytes);
        for (size_t p = 0; p < array->planes; p++) {
            array->initial[p] = memset(malloc(array->bytes), POISON, array->bytes);
            if (side == 0) fill_randomly(array, array->initial[p], array->bytes);
            if (side == 1 && in_place) memcpy(array->initial[p], model.sides[0].initial[p], array->bytes);
        }
    }
    return model;
}

void check_sum(clfftPlanHandle plan, Sum sum) {
    clfftResultLocation location;
    OK(clfftGetResultLocation(plan, &location));
    bool in_place = location == CLFFT_INPLACE;
    if (!sum.direction) sum.direction = CLFFT_FORWARD;
    if (!sum.scale) sum.scale = 1;
    if (!sum.queue_count) sum.queue_count = 1, sum.queues = &queue;
    Model model = describe(plan, sum, in_place);
    const Array *in = &model.sides[0], *out = &model.sides[1];
    Value *expected = direct_sums(&model);

    cl_mem buffers[2][2] = {0};
    char *found[2] = {0};
    for (int i = 0; i < 4; i++) {
        const Array *array = &model.sides[i / 2];
        if (array->initial[i % 2]) buffers[i / 2][i % 2] = new_buffer(context, array->bytes, array->initial[i % 2]);
    }
    OK(clfftEnqueueTransform(plan, sum.direction, sum.queue_count, sum.queues, 0, NULL, NULL, buffers[0], buffers[1],
                             NULL));
    for (cl_uint i = 0; i < sum.queue_count; i++) OK(clFinish(sum.queues[i]));
    for (size_t p = 0; p < out->planes; p++) found[p] = read_buffer(buffers[!in_place][p], out->bytes);
    compare(&model, expected, found, "on buffers");

    for (size_t p = 0; p < out->planes; p++) found[p] = memcpy(malloc(out->bytes), out->initial[p], out->bytes);
    char *const *from = in_place ? found : in->initial;
    OK(morphofftExecutePlanar(plan, sum.direction, from[0], from[1], in->bytes, found[0], found[1], out->bytes));
    compare(&model, expected, found, "on host memory");

    for (int i = 0; i < 4; i++) {
        if (buffers[i / 2][i % 2]) OK(clReleaseMemObject(buffers[i / 2][i % 2]));
        free(model.sides[i / 2].initial[i % 2]);
    }
    free(expected);
}
