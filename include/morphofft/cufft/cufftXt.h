/* Part of Morpho FFT. Generated from src/capi by `make headers`: do not edit. */

#ifndef MORPHOFFT_CUFFT_CUFFTXT_H
#define MORPHOFFT_CUFFT_CUFFTXT_H

#include "cufft.h"

/* Keeps NVIDIA's header out, as in cufft.h. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_
#endif

#ifdef MORPHOFFT_HAS_CUDA_HEADERS
#include <cuda_runtime.h>
#if __has_include(<cudalibxt.h>)
#include <cudalibxt.h>
#endif
#endif

/* No descriptor is ever made, so its fields are needed only where CUDA's headers give them. */
#ifndef _CUDA_LIB_XT_H_
typedef struct cudaLibXtDesc_t cudaLibXtDesc;
#endif

typedef enum cufftXtWorkAreaPolicy_t {
    CUFFT_WORKAREA_MINIMAL,
    CUFFT_WORKAREA_USER,
    CUFFT_WORKAREA_PERFORMANCE
} cufftXtWorkAreaPolicy;

/* The remaining types belong to functions that are not supported. They let a program with such a path compile. */
typedef enum cufftXtSubFormat_t {
    CUFFT_XT_FORMAT_INPUT,
    CUFFT_XT_FORMAT_OUTPUT,
    CUFFT_XT_FORMAT_INPLACE,
    CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
    CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
    CUFFT_XT_FORMAT_DISTRIBUTED_INPUT,
    CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT,
    CUFFT_FORMAT_UNDEFINED
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
    CUFFT_COPY_HOST_TO_DEVICE,
    CUFFT_COPY_DEVICE_TO_HOST,
    CUFFT_COPY_DEVICE_TO_DEVICE,
    CUFFT_COPY_UNDEFINED
} cufftXtCopyType;

typedef enum cufftXtQueryType_t { CUFFT_QUERY_1D_FACTORS, CUFFT_QUERY_UNDEFINED } cufftXtQueryType;

typedef struct cufftXt1dFactors_t {
    long long size, stringCount, stringLength, substringLength, factor1, factor2;
    long long stringMask, substringMask, factor1Mask, factor2Mask;
    int stringShift, substringShift, factor1Shift, factor2Shift;
} cufftXt1dFactors;

typedef enum cufftXtCallbackType_t {
    CUFFT_CB_LD_COMPLEX,
    CUFFT_CB_LD_COMPLEX_DOUBLE,
    CUFFT_CB_LD_REAL,
    CUFFT_CB_LD_REAL_DOUBLE,
    CUFFT_CB_ST_COMPLEX,
    CUFFT_CB_ST_COMPLEX_DOUBLE,
    CUFFT_CB_ST_REAL,
    CUFFT_CB_ST_REAL_DOUBLE,
    CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

#define MORPHOFFT_CALLBACK_TYPES(letter, Element)                                                                      \
    typedef Element (*cufftCallbackLoad##letter)(void *, size_t, void *, void *);                                      \
    typedef void (*cufftCallbackStore##letter)(void *, size_t, Element, void *, void *);                               \
    typedef Element (*cufftJITCallbackLoad##letter)(void *, unsigned long long, void *, void *);                       \
    typedef void (*cufftJITCallbackStore##letter)(void *, unsigned long long, Element, void *, void *)
MORPHOFFT_CALLBACK_TYPES(R, cufftReal);
MORPHOFFT_CALLBACK_TYPES(C, cufftComplex);
MORPHOFFT_CALLBACK_TYPES(D, cufftDoubleReal);
MORPHOFFT_CALLBACK_TYPES(Z, cufftDoubleComplex);
#undef MORPHOFFT_CALLBACK_TYPES

#ifdef __cplusplus
extern "C" {
#endif

/*
 As cufftMakePlanMany64, and also for half and bfloat16, which are computed in single precision.
 The three types must have one precision, and in 16 bits each length must be a power of two.
 */
cufftResult cufftXtMakePlanMany(cufftHandle plan,
                                int rank,
                                long long *n,
                                long long *inembed,
                                long long istride,
                                long long idist,
                                cudaDataType inputType,
                                long long *onembed,
                                long long ostride,
                                long long odist,
                                cudaDataType outputType,
                                long long batch,
                                size_t *workSize,
                                cudaDataType executionType);

cufftResult cufftXtGetSizeMany(cufftHandle plan,
                               int rank,
                               long long *n,
                               long long *inembed,
                               long long istride,
                               long long idist,
                               cudaDataType inputType,
                               long long *onembed,
                               long long ostride,
                               long long odist,
                               cudaDataType outputType,
                               long long batch,
                               size_t *workSize,
                               cudaDataType executionType);

/*
 Runs a plan of any type. A real plan must be given its own direction.
 */
cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction);

/*
 As cufftSetWorkArea with the first area.
 */
cufftResult cufftXtSetWorkArea(cufftHandle plan, void **workAreas);

/*
 After CUFFT_WORKAREA_MINIMAL a made plan has no work area, and an execution borrows what it needs.
 As in cuFFT, the other two policies get CUFFT_INVALID_PLAN, and `workSize` is not used.
 */
cufftResult cufftXtSetWorkAreaPolicy(cufftHandle plan, cufftXtWorkAreaPolicy policy, size_t *workSize);

/*
 The functions for several GPUs return CUFFT_NOT_SUPPORTED.
 */
cufftResult cufftXtSetGPUs(cufftHandle plan, int count, int *gpus);

cufftResult cufftXtMalloc(cufftHandle plan, cudaLibXtDesc **descriptor, cufftXtSubFormat format);

cufftResult cufftXtMemcpy(cufftHandle plan, void *destination, void *source, cufftXtCopyType kind);

cufftResult cufftXtQueryPlan(cufftHandle plan, void *answer, cufftXtQueryType query);

cufftResult cufftXtExecDescriptor(cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output, int direction);

cufftResult cufftXtExecDescriptorC2C(cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output, int direction);

cufftResult cufftXtExecDescriptorR2C(cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output);

cufftResult cufftXtExecDescriptorC2R(cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output);

cufftResult cufftXtExecDescriptorZ2Z(cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output, int direction);

cufftResult cufftXtExecDescriptorD2Z(cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output);

cufftResult cufftXtExecDescriptorZ2D(cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output);

/*
 Succeeds for NULL.
 */
cufftResult cufftXtFree(cudaLibXtDesc *descriptor);

/*
 The functions for callbacks return CUFFT_NOT_SUPPORTED.
 */
cufftResult cufftXtSetCallback(cufftHandle plan, void **routines, cufftXtCallbackType kind, void **callerInfo);

cufftResult cufftXtSetJITCallback(cufftHandle plan,
                                  const char *symbol,
                                  const void *fatbin,
                                  size_t fatbinSize,
                                  cufftXtCallbackType kind,
                                  void **callerInfo);

cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType kind, size_t sharedSize);

cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType kind);

#ifdef __cplusplus
}
#endif

#endif  /* MORPHOFFT_CUFFT_CUFFTXT_H */
