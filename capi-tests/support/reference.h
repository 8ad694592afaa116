/* An FFT in long double that shares nothing with the library. */
#ifndef REFERENCE_H
#define REFERENCE_H

#include <complex.h>
#include <stddef.h>

typedef long double complex Value;

/* Transforms `batch` dense arrays in place, unscaled. `sign` is that of the exponent. */
void reference_fft(Value *data, const size_t lengths[3], size_t batch, int sign);

#endif
