/* What the tests use of POSIX and C11, and MinGW lacks. */
#include <stdlib.h>

#define CMPLX(real, imaginary) __builtin_complex((double)(real), (double)(imaginary))
#define CMPLXL(real, imaginary) __builtin_complex((long double)(real), (long double)(imaginary))

#define setenv(name, value, overwrite) _putenv_s(name, value)

static inline int rand_r(unsigned *seed) {
    *seed = *seed * 1664525 + 1013904223;
    return *seed >> 16 & RAND_MAX;
}
