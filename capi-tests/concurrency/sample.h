/* Dense data with a known, flat spectrum. Each run multiplies it by a gain of its own, so that no two runs agree. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    /* First axis fastest. A plane has more than one row. */
    size_t length, rows, batch;
    size_t count, bytes;
    float complex *values, *spectrum;
    float tolerance;
} Sample;

typedef struct {
    const Sample *sample;
    bool is_forward;
    double complex gain;
} Question;

Sample new_sample(size_t length, size_t rows, size_t batch);
/* The same data as its own answer. */
Sample unchanged(Sample sample);
Question new_question(const Sample *sample, unsigned *seed);
void write_input(Question question, float complex *input);
/* Whether `output` is the transform of the input, times `scale`. */
bool is_answer(Question question, float scale, const float complex *output);

#endif
