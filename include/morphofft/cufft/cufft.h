/* Part of Morpho FFT. Generated from src/capi by `make headers`: do not edit. */

#ifndef MORPHOFFT_CUFFT_CUFFT_H
#define MORPHOFFT_CUFFT_CUFFT_H

#include <stddef.h>

/* Keeps NVIDIA's header out, should another of theirs include it from beside itself. */
#ifndef _CUFFT_H_
#define _CUFFT_H_
#endif

/* CUDA's own types are used wherever its headers are on the include path, so either may be included first. */
#ifdef __has_include
#if __has_include(<cuComplex.h>)
#define MORPHOFFT_HAS_CUDA_HEADERS
#endif
#endif

#ifdef MORPHOFFT_HAS_CUDA_HEADERS
#include <cuComplex.h>
#include <driver_types.h>
#include <library_types.h>
#else
typedef struct __attribute__((aligned(8))) {
    float x, y;
} cuFloatComplex, cuComplex;

typedef struct __attribute__((aligned(16))) {
    double x, y;
} cuDoubleComplex;

typedef struct CUstream_st *cudaStream_t;

/* The types that a plan can have. */
typedef enum cudaDataType_t {
    CUDA_R_32F = 0,
    CUDA_R_64F = 1,
    CUDA_R_16F = 2,
    CUDA_C_32F = 4,
    CUDA_C_64F = 5,
    CUDA_C_16F = 6,
    CUDA_R_16BF = 14,
    CUDA_C_16BF = 15
} cudaDataType,
    cudaDataType_t;

typedef enum libraryPropertyType_t { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL } libraryPropertyType;
#endif

/* For programs that declare pointers to these functions. No attribute is needed. */
#ifndef CUFFTAPI
#define CUFFTAPI
#endif

/* The release of cuFFT whose interface this is. */
#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VER_BUILD 0
#define CUFFT_VERSION 12000

/* What every function returns. morphofftCufftGetLastError, in morphofft_cufft.h, gives the cause in words. */
typedef enum cufftResult_t {
    CUFFT_SUCCESS = 0,
    CUFFT_INVALID_PLAN = 1,
    CUFFT_ALLOC_FAILED = 2,
    CUFFT_INVALID_TYPE = 3,
    CUFFT_INVALID_VALUE = 4,
    CUFFT_INTERNAL_ERROR = 5,
    CUFFT_EXEC_FAILED = 6,
    CUFFT_SETUP_FAILED = 7,
    CUFFT_INVALID_SIZE = 8,
    CUFFT_UNALIGNED_DATA = 9,
    CUFFT_INVALID_DEVICE = 11,
    CUFFT_NO_WORKSPACE = 13,
    CUFFT_NOT_IMPLEMENTED = 14,
    CUFFT_NOT_SUPPORTED = 16,
    CUFFT_MISSING_DEPENDENCY = 17,
    CUFFT_NVRTC_FAILURE = 18,
    CUFFT_NVJITLINK_FAILURE = 19,
    CUFFT_NVSHMEM_FAILURE = 20
} cufftResult;
#define MAX_CUFFT_ERROR 21

/* Source for earlier releases names these, which are never returned. */
#define CUFFT_INCOMPLETE_PARAMETER_LIST ((cufftResult)10)
#define CUFFT_PARSE_ERROR ((cufftResult)12)
#define CUFFT_LICENSE_ERROR ((cufftResult)15)

typedef int cufftHandle;
/* Never a plan. cufftDestroy accepts it. */
#define CUFFT_PLAN_NULL (-1)

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

/* R and C are single-precision real and complex; D and Z are the same in double precision. */
typedef enum cufftType_t {
    CUFFT_C2C = 0x29,
    CUFFT_R2C = 0x2a,
    CUFFT_C2R = 0x2c,
    CUFFT_Z2Z = 0x69,
    CUFFT_D2Z = 0x6a,
    CUFFT_Z2D = 0x6c
} cufftType;

/* The sign of the exponent. */
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef enum cufftProperty_t {
    NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT = 1,
    NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS = 2
} cufftProperty;

/* No function takes these. */
typedef enum cufftCompatibility_t { CUFFT_COMPATIBILITY_FFTW_PADDING = 1 } cufftCompatibility;
#define CUFFT_COMPATIBILITY_DEFAULT CUFFT_COMPATIBILITY_FFTW_PADDING
#define MAX_SHIM_RANK 3

#ifdef __cplusplus
extern "C" {
#endif

/*
 The Exec functions queue a transform without waiting, and scale nothing. Equal pointers mean in place;
 otherwise the input is kept. Each pointer must be aligned for a complex value.
 */
cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *input, cufftComplex *output, int direction);

cufftResult cufftExecR2C(cufftHandle plan, cufftReal *input, cufftComplex *output);

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *input, cufftReal *output);

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *input, cufftDoubleComplex *output, int direction);

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *input, cufftDoubleComplex *output);

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *input, cufftDoubleReal *output);

/*
 Gives CUFFT_VERSION, whichever file name the library was loaded by. As in cuFFT, NULL is no error.
 */
cufftResult cufftGetVersion(int *version);

cufftResult cufftGetProperty(libraryPropertyType part, int *value);

/*
 Gives a handle that has no plan yet. It needs no device.
 */
cufftResult cufftCreate(cufftHandle *plan);

/*
 Frees a plan. Transforms that are already queued still complete.
 */
cufftResult cufftDestroy(cufftHandle plan);

/*
 The MakePlan functions compile a plan for the current CUDA context, or for the queue that it is bound to,
 and give the bytes of its work area. Lengths have the slowest axis first, and a real transform halves the last.
 */
cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType kind, int batch, size_t *workSize);

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType kind, size_t *workSize);

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType kind, size_t *workSize);

/*
 Element [x][y][z] of transform b is at b * dist + ((x * embed[1] + y) * embed[2] + z) * stride.
 If the embeds are NULL, both sides are packed, and in place each row of reals has the room of its spectrum.
 */
cufftResult cufftMakePlanMany(cufftHandle plan,
                              int rank,
                              int *n,
                              int *inembed,
                              int istride,
                              int idist,
                              int *onembed,
                              int ostride,
                              int odist,
                              cufftType kind,
                              int batch,
                              size_t *workSize);

cufftResult cufftMakePlanMany64(cufftHandle plan,
                                int rank,
                                long long *n,
                                long long *inembed,
                                long long istride,
                                long long idist,
                                long long *onembed,
                                long long ostride,
                                long long odist,
                                cufftType kind,
                                long long batch,
                                size_t *workSize);

/*
 Each Plan function is cufftCreate followed by the MakePlan function of the same name.
 */
cufftResult cufftPlan1d(cufftHandle *plan, int nx, cufftType kind, int batch);

cufftResult cufftPlan2d(cufftHandle *plan, int nx, int ny, cufftType kind);

cufftResult cufftPlan3d(cufftHandle *plan, int nx, int ny, int nz, cufftType kind);

cufftResult cufftPlanMany(cufftHandle *plan,
                          int rank,
                          int *n,
                          int *inembed,
                          int istride,
                          int idist,
                          int *onembed,
                          int ostride,
                          int odist,
                          cufftType kind,
                          int batch);

/*
 NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT is kept as 0 or 1. It has no effect, since every plan is compiled for its shape.
 */
cufftResult cufftSetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long value);

cufftResult cufftGetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long *value);

cufftResult cufftResetPlanProperty(cufftHandle plan, cufftProperty property);

/*
 Sets the stream of later executions. It may be in capture.
 */
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);

/*
 With 0, making the plan allocates no work area.
 */
cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate);

/*
 Replaces the work area, and frees an automatic one. Two executions in flight must not share it.
 */
cufftResult cufftSetWorkArea(cufftHandle plan, void *workArea);

/*
 Gives the bytes of work area that a made plan needs, which is often 0.
 */
cufftResult cufftGetSize(cufftHandle plan, size_t *workSize);

/*
 These give the size that the MakePlan function of the same name would, and leave the handle as it is.
 */
cufftResult cufftGetSize1d(cufftHandle plan, int nx, cufftType kind, int batch, size_t *workSize);

cufftResult cufftGetSize2d(cufftHandle plan, int nx, int ny, cufftType kind, size_t *workSize);

cufftResult cufftGetSize3d(cufftHandle plan, int nx, int ny, int nz, cufftType kind, size_t *workSize);

cufftResult cufftGetSizeMany(cufftHandle plan,
                             int rank,
                             int *n,
                             int *inembed,
                             int istride,
                             int idist,
                             int *onembed,
                             int ostride,
                             int odist,
                             cufftType kind,
                             int batch,
                             size_t *workSize);

cufftResult cufftGetSizeMany64(cufftHandle plan,
                               int rank,
                               long long *n,
                               long long *inembed,
                               long long istride,
                               long long idist,
                               long long *onembed,
                               long long ostride,
                               long long odist,
                               cufftType kind,
                               long long batch,
                               size_t *workSize);

/*
 These give the size that a new handle would.
 */
cufftResult cufftEstimate1d(int nx, cufftType kind, int batch, size_t *workSize);

cufftResult cufftEstimate2d(int nx, int ny, cufftType kind, size_t *workSize);

cufftResult cufftEstimate3d(int nx, int ny, int nz, cufftType kind, size_t *workSize);

cufftResult cufftEstimateMany(int rank,
                              int *n,
                              int *inembed,
                              int istride,
                              int idist,
                              int *onembed,
                              int ostride,
                              int odist,
                              cufftType kind,
                              int batch,
                              size_t *workSize);

#ifdef __cplusplus
}
#endif

#endif  /* MORPHOFFT_CUFFT_CUFFT_H */
