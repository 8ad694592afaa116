#include "data.h"
#include "device.h"
#include "transcript.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Wide enough for negative strides, and for a library that reads a layout otherwise than we do. */
enum { MARGIN = 1 << 16, FILLING = 0x3c };
typedef enum { INPUT, OUTPUT } End;

static cudaDataType type_of(Shape shape, End end) { return end == INPUT ? shape.kind.input : shape.kind.output; }

static bool is_real(cudaDataType type) {
    return type == CUDA_R_16F || type == CUDA_R_16BF || type == CUDA_R_32F || type == CUDA_R_64F;
}

static size_t part_bytes(cudaDataType type) {
    return type == CUDA_R_64F || type == CUDA_C_64F ? 8 : type == CUDA_R_32F || type == CUDA_C_32F ? 4 : 2;
}

static size_t element_bytes(cudaDataType type) { return part_bytes(type) * (is_real(type) ? 1 : 2); }

static double load_part(cudaDataType type, const void *from) {
    union {
        double wide;
        float single;
        _Float16 half;
        uint16_t halves[2];
    } part = {0};
    bool bfloat = type == CUDA_R_16BF || type == CUDA_C_16BF;
    memcpy(part.halves + bfloat, from, part_bytes(type));
    return part_bytes(type) == 8 ? part.wide : part_bytes(type) == 4 || bfloat ? part.single : (float)part.half;
}

static void store_part(cudaDataType type, void *to, double wide) {
    float single = wide;
    _Float16 half = single;
    const void *narrow = type == CUDA_R_16BF || type == CUDA_C_16BF ? (char *)&single + 2 : (char *)&half;
    memcpy(to, part_bytes(type) == 8 ? &wide : part_bytes(type) == 4 ? &single : narrow, part_bytes(type));
}

static Value load(cudaDataType type, const unsigned char *from) {
    return load_part(type, from) + (is_real(type) ? 0 : I * load_part(type, from + part_bytes(type)));
}

static void store(cudaDataType type, unsigned char *to, Value value) {
    store_part(type, to, creall(value));
    if (!is_real(type)) store_part(type, to + part_bytes(type), cimagl(value));
}

static size_t points(Shape shape) {
    size_t count = shape.batch;
    for (int axis = 0; axis < shape.rank; axis++) count *= shape.n[axis];
    return count;
}

/* Points are numbered densely, with all of a real transform's spectrum. This is whether a side holds one. */
static bool is_stored(Shape shape, End end, size_t point) {
    size_t last = shape.n[shape.rank - 1];
    return !is_real(type_of(shape, !end)) || point % last <= last / 2;
}

static size_t mirror_image(Shape shape, size_t point) {
    size_t image = 0, step = 1;
    for (int axis = shape.rank; axis--; step *= shape.n[axis], point /= shape.n[axis]) {
        image += (shape.n[axis] - point % shape.n[axis]) % shape.n[axis] * step;
    }
    return image + point * step;
}

/* A point's distance in bytes from the pointer that the library gets. */
static long long offset(const Data *data, End end, size_t point) {
    const Shape *shape = &data->shape;
    const Layout *layout = end == INPUT ? &shape->input : &shape->output;
    long long step = layout->embedded ? layout->stride : 1, elements = 0;
    for (int axis = shape->rank; axis--; point /= shape->n[axis]) {
        long long extent = shape->n[axis];
        if (axis == shape->rank - 1 && is_real(type_of(*shape, !end))) extent = extent / 2 + 1;
        if (axis == shape->rank - 1 && is_real(type_of(*shape, end)) && data->placement == IN_PLACE) {
            extent = 2 * (extent / 2 + 1);
        }
        elements += (long long)(point % shape->n[axis]) * step;
        step *= layout->embedded ? layout->embed[axis] : extent;
    }
    elements += (long long)point * (layout->embedded ? layout->distance : step);
    return elements * (long long)element_bytes(type_of(*shape, end));
}

static void reference(Shape shape, Value *values, int sign) {
    size_t lengths[3] = {1, 1, 1};
    for (int axis = 0; axis < shape.rank; axis++) lengths[axis] = shape.n[shape.rank - 1 - axis];
    reference_fft(values, lengths, shape.batch, sign);
}

/* The reference starts from what the buffer holds, so rounding and overlapping input are accounted for. */
static void fill_input(Data *data) {
    Shape shape = data->shape;
    size_t count = points(shape);
    Value *values = data->expected = malloc(count * sizeof *values);
    unsigned char *origin = data->before[INPUT] + data->origin[INPUT];
    for (size_t point = 0; point < count; point++) values[point] = drand48() - 0.5 + I * (drand48() - 0.5);
    for (size_t point = 0; point < count; point++) {
        if (!is_stored(shape, INPUT, point)) continue;
        Value hermitian = (values[point] + conjl(values[mirror_image(shape, point)])) / 2;
        store(shape.kind.input, origin + offset(data, INPUT, point),
              is_real(shape.kind.output) ? hermitian : values[point]);
    }
    for (size_t point = 0; point < count; point++) {
        bool stored = is_stored(shape, INPUT, point);
        Value value = load(shape.kind.input, origin + offset(data, INPUT, stored ? point : mirror_image(shape, point)));
        values[point] = stored ? value : conjl(value);
    }
    reference(shape, values, data->direction);
}

Data new_shifted_data(Shape shape, Placement placement, int direction, const size_t misalignment[2]) {
    if (is_real(shape.kind.input)) direction = CUFFT_FORWARD;
    if (is_real(shape.kind.output)) direction = CUFFT_INVERSE;
    Data data = {.shape = shape, .placement = placement, .direction = direction};
    long long last = 0;
    for (size_t point = 0; point < points(shape); point++) {
        for (End end = INPUT; end <= OUTPUT; end++) {
            if (is_stored(shape, end, point) && offset(&data, end, point) > last) last = offset(&data, end, point);
        }
    }
    data.bytes = last + 2 * MARGIN;
    for (End end = INPUT; end <= OUTPUT; end++) {
        bool shared = end == OUTPUT && placement == IN_PLACE;
        data.origin[end] = MARGIN + misalignment[end];
        data.buffers[end] = shared ? data.buffers[INPUT] : device_allocate(data.bytes);
        data.before[end] = shared ? data.before[INPUT] : memset(malloc(data.bytes), FILLING, data.bytes);
        if (end == INPUT) fill_input(&data);
        device_write(data.buffers[end], data.before[end], data.bytes);
    }
    data.input = device_address(data.buffers[INPUT], data.origin[INPUT]);
    data.output = placement == IN_PLACE ? data.input : device_address(data.buffers[OUTPUT], data.origin[OUTPUT]);
    return data;
}

Data new_data(Shape shape, Placement placement, int direction) {
    return new_shifted_data(shape, placement, direction, (size_t[2]){0, 0});
}

static bool is_right(const Data *data, const unsigned char *after) {
    cudaDataType type = data->shape.kind.output;
    long double error = 0, size = 0;
    for (size_t point = 0; point < points(data->shape); point++) {
        if (!is_stored(data->shape, OUTPUT, point)) continue;
        Value expected = is_real(type) ? creall(data->expected[point]) : data->expected[point];
        Value difference = load(type, after + data->origin[OUTPUT] + offset(data, OUTPUT, point)) - expected;
        error += creall(difference * conjl(difference));
        size += creall(expected * conjl(expected));
    }
    double narrow = type == CUDA_R_16F || type == CUDA_C_16F ? 5e-3 : 4e-2;
    return sqrtl(error / size) <= (part_bytes(type) == 8 ? 1e-14 : part_bytes(type) == 4 ? 3e-6 : narrow);
}

/* Puts back what a side's elements held, so that any difference left is a stray write. */
static void restore(const Data *data, End end, unsigned char *after) {
    for (size_t point = 0; point < points(data->shape); point++) {
        if (!is_stored(data->shape, end, point)) continue;
        size_t at = data->origin[end] + offset(data, end, point);
        memcpy(after + at, data->before[end] + at, element_bytes(type_of(data->shape, end)));
    }
}

void judge(Data data) {
    if (!device_finish()) return;
    unsigned char *after = malloc(data.bytes);
    device_read(after, data.buffers[OUTPUT], data.bytes);
    say(is_right(&data, after) ? "right" : memcmp(after, data.before[OUTPUT], data.bytes) ? "wrong" : "untouched");
    restore(&data, OUTPUT, after);
    if (data.placement == IN_PLACE) restore(&data, INPUT, after);
    if (memcmp(after, data.before[OUTPUT], data.bytes)) say("stray-writes");
    if (data.placement == APART) {
        device_read(after, data.buffers[INPUT], data.bytes);
        /* cuFFT documents that it may overwrite the input of a complex-to-real transform. */
        if (!is_real(data.shape.kind.output) && memcmp(after, data.before[INPUT], data.bytes)) say("input-changed");
        device_free(data.buffers[INPUT]);
        free(data.before[INPUT]);
    }
    device_free(data.buffers[OUTPUT]);
    free(data.before[OUTPUT]);
    free(data.expected);
    free(after);
}

void run(cufftHandle plan, Shape shape, Placement placement, int direction) {
    Data data = new_data(shape, placement, direction);
    note(execute(shape.kind.type, plan, data.input, data.output, data.direction));
    judge(data);
}
