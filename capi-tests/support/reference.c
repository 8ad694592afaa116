#include "reference.h"

#include <math.h>
#include <stdlib.h>

/* Splits off the smallest prime factor. `roots[k * root_step]` is the k-th root of unity of order `length`. */
static void transform(Value *out, const Value *in, size_t stride, size_t length, const Value *roots, size_t root_step) {
    if (length == 1) {
        *out = *in;
        return;
    }
    size_t radix = 2;
    while (length % radix != 0) radix++;
    size_t rest = length / radix;
    for (size_t j = 0; j < radix; j++) {
        transform(out + j * rest, in + j * stride, stride * radix, rest, roots, root_step * radix);
    }
    Value column[radix];
    for (size_t k = 0; k < rest; k++) {
        for (size_t j = 0; j < radix; j++) column[j] = out[j * rest + k];
        for (size_t bin = k; bin < length; bin += rest) {
            out[bin] = column[0];
            for (size_t j = 1; j < radix; j++) out[bin] += column[j] * roots[j * bin % length * root_step];
        }
    }
}

void reference_fft(Value *data, const size_t lengths[3], size_t batch, int sign) {
    size_t total = lengths[0] * lengths[1] * lengths[2] * batch, stride = 1;
    for (int axis = 0; axis < 3; stride *= lengths[axis++]) {
        size_t length = lengths[axis];
        Value *roots = malloc(length * sizeof *roots), *line = malloc(length * sizeof *line);
        for (size_t k = 0; k < length; k++) roots[k] = cexpl(sign * 8 * atanl(1) * I * k / length);
        for (size_t index = 0; index < total / length; index++) {
            Value *first = data + index / stride * stride * length + index % stride;
            transform(line, first, stride, length, roots, 1);
            for (size_t k = 0; k < length; k++) first[k * stride] = line[k];
        }
        free(roots);
        free(line);
    }
}
