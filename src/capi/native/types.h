/* These functions take clFFT's plans, and mix freely with clFFT's functions. Lists have the fastest axis first.
 * A setter leaves the plan unbaked, or unchanged if it fails. Settings need to agree only when the plan is baked. */
#include "clFFT.h"

/* Each stride counts the elements of its own side. */
typedef struct morphofftAxis_ {
    size_t length, inStride, outStride;
} morphofftAxis;

/* The points of an axis that a side holds. The side's first element is point `start`. */
typedef struct morphofftWindow_ {
    size_t start, length;
} morphofftWindow;

typedef enum morphofftSide_ { MORPHOFFT_INPUT = 1, MORPHOFFT_OUTPUT = 2 } morphofftSide;

/* How each real of a side is stored. */
typedef enum morphofftFormat_ {
    MORPHOFFT_NATIVE = 1,  /* in the plan's precision */
    MORPHOFFT_HALF = 2,    /* in IEEE 754's 16 bits */
    MORPHOFFT_BFLOAT16 = 3 /* as the upper half of a float */
} morphofftFormat;

/* FFTW's REDFT00, REDFT10, REDFT01, REDFT11, and its RODFT kinds in the same order. */
typedef enum morphofftKind_ {
    MORPHOFFT_DCT1 = 1,
    MORPHOFFT_DCT2 = 2,
    MORPHOFFT_DCT3 = 3,
    MORPHOFFT_DCT4 = 4,
    MORPHOFFT_DST1 = 5,
    MORPHOFFT_DST2 = 6,
    MORPHOFFT_DST3 = 7,
    MORPHOFFT_DST4 = 8
} morphofftKind;

/* What a convolution does with each bin. */
typedef enum morphofftStep_ {
    MORPHOFFT_PRODUCT = 1,     /* y[k] = sum of x[k - j] h[j] */
    MORPHOFFT_CORRELATION = 2, /* y[k] = sum of x[k + j] conj(h[j]) */
    MORPHOFFT_SQUARE = 3       /* y[k] = sum of x[k - j] x[j], with no filter */
} morphofftStep;

/* The results that a linear convolution of n points with m taps keeps along each axis. */
typedef enum morphofftExtent_ {
    MORPHOFFT_FULL = 1, /* all n + m - 1 */
    MORPHOFFT_SAME = 2, /* n, from (m - 1) / 2 of the full result on */
    MORPHOFFT_VALID = 3 /* n - m + 1, from m - 1 on */
} morphofftExtent;

/* A filter has no gaps, and the plan's precision. */
typedef enum morphofftFilterForm_ {
    MORPHOFFT_TAPS = 1,    /* real if the plan's data is, and otherwise interleaved */
    MORPHOFFT_SPECTRUM = 2 /* interleaved, as an unscaled forward transform gives it: Hermitian for real data */
} morphofftFilterForm;

/* The callbacks of clfftSetPlanCallback and of morphofftSetConvolutionCallback. */
typedef enum morphofftCallback_ { MORPHOFFT_LOAD = 1, MORPHOFFT_STORE = 2, MORPHOFFT_POINTWISE = 3 } morphofftCallback;

/* What a callback does with its data. */
typedef enum morphofftAccess_ { MORPHOFFT_READ_ONLY = 1, MORPHOFFT_READ_WRITE = 2 } morphofftAccess;
