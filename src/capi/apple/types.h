#include <stdio.h>

#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

/*
 The interface of Apple's OpenCL_FFT: complex transforms in single precision, never scaled.
 Statuses are OpenCL's, and morphofftGetLastError in morphofft.h says more.
 */

/* The sign of the exponent. */
typedef enum { clFFT_Forward = -1, clFFT_Inverse = 1 } clFFT_Direction;

typedef enum { clFFT_1D = 0, clFFT_2D = 1, clFFT_3D = 3 } clFFT_Dimension;

/* Real and imaginary parts lie in a buffer each, or take turns in one. */
typedef enum { clFFT_SplitComplexFormat = 0, clFFT_InterleavedComplexFormat = 1 } clFFT_DataFormat;

/* Lengths. Neighbours along x are neighbours in memory. */
typedef struct {
    unsigned int x, y, z;
} clFFT_Dim3;

typedef struct {
    float *real, *imag;
} clFFT_SplitComplex;

typedef struct {
    float real, imag;
} clFFT_Complex;

typedef void *clFFT_Plan;
