/* Part of Morpho FFT. Generated from src/capi by `make headers`: do not edit. */

#ifndef MORPHOFFT_APPLE_CLFFT_H
#define MORPHOFFT_APPLE_CLFFT_H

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

#ifdef __cplusplus
extern "C" {
#endif

/*
 Makes a plan, or returns NULL. Any lengths will do, but those beyond `dimension` must be 1.
 The status goes to `error` unless that is NULL. Kernels are compiled when a batch size first runs.
 */
clFFT_Plan clFFT_CreatePlan(cl_context context,
                            clFFT_Dim3 lengths,
                            clFFT_Dimension dimension,
                            clFFT_DataFormat format,
                            cl_int *error);

/*
 Frees a plan, which may be NULL. Whatever it has queued still runs.
 */
void clFFT_DestroyPlan(clFFT_Plan plan);

/*
 Queues `batch` packed transforms after `waitEvents`, once the sizes of the buffers are checked.
 `input` may be `output`. `event` is NULL or receives an event, for the caller to release.
 */
cl_int clFFT_ExecuteInterleaved(cl_command_queue queue,
                                clFFT_Plan plan,
                                cl_int batch,
                                clFFT_Direction direction,
                                cl_mem input,
                                cl_mem output,
                                cl_int waitCount,
                                cl_event *waitEvents,
                                cl_event *event);

/*
 As clFFT_ExecuteInterleaved, for a plan with the split format.
 */
cl_int clFFT_ExecutePlannar(cl_command_queue queue,
                            clFFT_Plan plan,
                            cl_int batch,
                            clFFT_Direction direction,
                            cl_mem inputReal,
                            cl_mem inputImaginary,
                            cl_mem outputReal,
                            cl_mem outputImaginary,
                            cl_int waitCount,
                            cl_event *waitEvents,
                            cl_event *event);

/*
 Queues the twiddles between the passes of a transform of `rows * columns` points that the caller has split.
 `data` starts with row `firstRow`, and `rowCount` rows are multiplied in place by
 exp(2 pi i direction row column / (rows columns)). The plan's lengths play no part.
 */
cl_int clFFT_1DTwistInterleaved(clFFT_Plan plan,
                                cl_command_queue queue,
                                cl_mem data,
                                size_t rows,
                                size_t columns,
                                size_t firstRow,
                                size_t rowCount,
                                clFFT_Direction direction);

/*
 As clFFT_1DTwistInterleaved, for a plan with the split format.
 */
cl_int clFFT_1DTwistPlannar(clFFT_Plan plan,
                            cl_command_queue queue,
                            cl_mem real,
                            cl_mem imaginary,
                            size_t rows,
                            size_t columns,
                            size_t firstRow,
                            size_t rowCount,
                            clFFT_Direction direction);

/*
 Writes the passes and the OpenCL C of the batch sizes that the plan has run lately, or else of
 a single transform. A `file` of NULL means the standard output.
 */
void clFFT_DumpPlan(clFFT_Plan plan, FILE *file);

#ifdef __cplusplus
}
#endif

#endif  /* MORPHOFFT_APPLE_CLFFT_H */
