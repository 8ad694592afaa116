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
