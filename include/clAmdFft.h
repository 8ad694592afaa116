/* Part of Morpho FFT. Generated from src/capi by `make headers`: do not edit. */

#ifndef CLAMDFFT_H
#define CLAMDFFT_H

#include "clAmdFft.version.h"
#include "clFFT.h"

/* Each clAmdFft function is the clfft function of the same name, which clFFT.h describes. */

#define CLAMDFFTAPI

typedef clfftStatus clAmdFftStatus;
typedef clfftDim clAmdFftDim;
typedef clfftLayout clAmdFftLayout;
typedef clfftPrecision clAmdFftPrecision;
typedef clfftDirection clAmdFftDirection;
typedef clfftResultLocation clAmdFftResultLocation;
typedef clfftResultTransposed clAmdFftResultTransposed;
typedef clfftSetupData clAmdFftSetupData;
typedef clfftPlanHandle clAmdFftPlanHandle;

#ifdef __cplusplus
extern "C" {
#endif

clfftStatus clAmdFftInitSetupData(clfftSetupData *data);

clfftStatus clAmdFftSetup(const clfftSetupData *data);

clfftStatus clAmdFftTeardown(void);

clfftStatus clAmdFftGetVersion(cl_uint *major, cl_uint *minor, cl_uint *patch);

clfftStatus clAmdFftCreateDefaultPlan(clfftPlanHandle *plan, cl_context context, clfftDim dim, const size_t *lengths);

clfftStatus clAmdFftCopyPlan(clfftPlanHandle *copy, cl_context context, clfftPlanHandle original);

clfftStatus clAmdFftDestroyPlan(clfftPlanHandle *plan);

clfftStatus clAmdFftGetPlanContext(clfftPlanHandle plan, cl_context *context);

clfftStatus clAmdFftGetPlanPrecision(clfftPlanHandle plan, clfftPrecision *precision);

clfftStatus clAmdFftSetPlanPrecision(clfftPlanHandle plan, clfftPrecision precision);

clfftStatus clAmdFftGetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float *scale);

clfftStatus clAmdFftSetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float scale);

clfftStatus clAmdFftGetPlanBatchSize(clfftPlanHandle plan, size_t *batch);

clfftStatus clAmdFftSetPlanBatchSize(clfftPlanHandle plan, size_t batch);

clfftStatus clAmdFftGetPlanDim(clfftPlanHandle plan, clfftDim *dim, cl_uint *count);

clfftStatus clAmdFftSetPlanDim(clfftPlanHandle plan, clfftDim dim);

clfftStatus clAmdFftGetPlanLength(clfftPlanHandle plan, clfftDim dim, size_t *lengths);

clfftStatus clAmdFftSetPlanLength(clfftPlanHandle plan, clfftDim dim, const size_t *lengths);

clfftStatus clAmdFftGetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t *strides);

clfftStatus clAmdFftSetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t *strides);

clfftStatus clAmdFftGetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t *strides);

clfftStatus clAmdFftSetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t *strides);

clfftStatus clAmdFftGetPlanDistance(clfftPlanHandle plan, size_t *input, size_t *output);

clfftStatus clAmdFftSetPlanDistance(clfftPlanHandle plan, size_t input, size_t output);

clfftStatus clAmdFftGetLayout(clfftPlanHandle plan, clfftLayout *input, clfftLayout *output);

clfftStatus clAmdFftSetLayout(clfftPlanHandle plan, clfftLayout input, clfftLayout output);

clfftStatus clAmdFftGetResultLocation(clfftPlanHandle plan, clfftResultLocation *location);

clfftStatus clAmdFftSetResultLocation(clfftPlanHandle plan, clfftResultLocation location);

clfftStatus clAmdFftGetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed *transposed);

clfftStatus clAmdFftSetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed transposed);

clfftStatus clAmdFftBakePlan(clfftPlanHandle plan,
                             cl_uint queueCount,
                             cl_command_queue *queues,
                             clfftBakeNotify notify,
                             void *userData);

clfftStatus clAmdFftGetTmpBufSize(clfftPlanHandle plan, size_t *bytes);

clfftStatus clAmdFftEnqueueTransform(clfftPlanHandle plan,
                                     clfftDirection direction,
                                     cl_uint queueCount,
                                     cl_command_queue *queues,
                                     cl_uint waitCount,
                                     const cl_event *waitEvents,
                                     cl_event *events,
                                     cl_mem *inputs,
                                     cl_mem *outputs,
                                     cl_mem scratch);

#ifdef __cplusplus
}
#endif

#endif  /* CLAMDFFT_H */
