#include "sample.h"

#include <math.h>
#include <stdlib.h>

static float centred(unsigned *seed) { return rand_r(seed) / (float)RAND_MAX - 0.5f; }

/* exp(pi i n (n + length) / length). Its spectrum is its conjugate, times its sum. */
static double complex *new_chirp(size_t length, double complex *sum) {
    double complex *chirp = malloc(length * sizeof *chirp);
    *sum = 0;
    for (size_t n = 0; n < length; n++) *sum += chirp[n] = cexp(M_PI * I * (n * (n + length) % (2 * length)) / length);
    return chirp;
}

Sample new_sample(size_t length, size_t rows, size_t batch) {
    size_t count = length * rows * batch, bytes = count * sizeof(float complex);
    Sample sample = {length, rows, batch, count, bytes, malloc(bytes), malloc(bytes), 2e-5f * sqrtf(length * rows)};
    double complex row_sum, column_sum, *row = new_chirp(length, &row_sum), *column = new_chirp(rows, &column_sum);
    for (size_t i = 0; i < count; i++) {
        /* Each transform of the batch has its own shift, which also tells the directions apart. */
        size_t x = i % length, y = i / length % rows, shift = 1 + i / length / rows;
        double complex turn = cexp(2 * M_PI * I * (x * shift % length) / length);
        sample.values[i] = row[(x + shift) % length] * column[y];
        sample.spectrum[i] = turn * row_sum * column_sum * conj(row[x] * column[y]);
    }
    free(row), free(column);
    return sample;
}

Sample unchanged(Sample sample) {
    sample.spectrum = sample.values;
    return sample;
}

Question new_question(const Sample *sample, unsigned *seed) {
    return (Question){sample, centred(seed) > 0, cexpf(2 * M_PI * I * centred(seed))};
}

/* The backward transform of the conjugate is the conjugate of the forward one. */
static float complex posed(Question question, float complex value) {
    return (float complex)question.gain * (question.is_forward ? value : conjf(value));
}

void write_input(Question question, float complex *input) {
    for (size_t i = 0; i < question.sample->count; i++) input[i] = posed(question, question.sample->values[i]);
}

bool is_answer(Question question, float scale, const float complex *output) {
    const Sample *sample = question.sample;
    for (size_t i = 0; i < sample->count; i++) {
        float complex error = output[i] - scale * posed(question, sample->spectrum[i]);
        if (!(fabsf(crealf(error)) + fabsf(cimagf(error)) < scale * sample->tolerance)) return false;
    }
    return true;
}
