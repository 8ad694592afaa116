/* Part of Morpho FFT. Generated from src/capi by `make headers`: do not edit. */

#ifndef MORPHOFFT_H
#define MORPHOFFT_H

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

#ifdef __cplusplus
extern "C" {
#endif

/*
 Says in words why this thread's most recent failing call failed, with the compiler's log
 if a kernel did not compile. The text is empty if no call has failed, and never NULL.
 It belongs to the library and is valid until the thread's next failing call.
 */
const char *morphofftGetLastError(void);

/*
 Gives a length of at least `least` that is fast for real and for complex data.
 */
clfftStatus morphofftGetFastLength(size_t least, size_t *length);

/*
 As clfftCreateDefaultPlan, for up to 64 axes. If `context` is NULL the library uses one of its own, on the
 best device or the one that MORPHOFFT_DEVICE names.
 */
clfftStatus morphofftCreatePlan(clfftPlanHandle *plan, cl_context context, size_t rank, const size_t *lengths);

/*
 Sets up to 64 transformed axes. A real transform halves the first. A default scale follows the new lengths.
 */
clfftStatus morphofftSetAxes(clfftPlanHandle plan, size_t rank, const morphofftAxis *axes);

/*
 Sets `rank` to the number of axes. Unless `axes` is NULL it receives them, and `rank` must hold its room.
 */
clfftStatus morphofftGetAxes(clfftPlanHandle plan, size_t *rank, morphofftAxis *axes);

/*
 Sets one or more batch axes. clFFT's distances are the first one's, and its batch size is the
 product of their lengths. clfftSetPlanBatchSize leaves only the first.
 */
clfftStatus morphofftSetBatchAxes(clfftPlanHandle plan, size_t count, const morphofftAxis *axes);

/*
 As morphofftGetAxes, for the batch.
 */
clfftStatus morphofftGetBatchAxes(clfftPlanHandle plan, size_t *count, morphofftAxis *axes);

/*
 Sets all strides and distances to those of arrays with no gaps, for the lengths, batch, layouts, windows
 and result location that the plan has now. In place, real rows are padded to the size of their half spectrum.
 */
clfftStatus morphofftSetDenseStrides(clfftPlanHandle plan);

/*
 Sets how many elements of each side's buffers lie before the first one used. A callback's offset includes them.
 */
clfftStatus morphofftSetOffsets(clfftPlanHandle plan, size_t input, size_t output);

/*
 Stores a side in 16 bits, which needs single precision and no callback on that side. Arithmetic stays single.
 */
clfftStatus morphofftSetFormats(clfftPlanHandle plan, morphofftFormat input, morphofftFormat output);

/*
 Makes a side hold only a window of each axis, or all of it again if `count` is 0. Outside its windows
 the input is zero and the output is dropped, and neither is touched. Strides stay as they are.
 */
clfftStatus morphofftSetWindows(clfftPlanHandle plan, morphofftSide side, size_t count, const morphofftWindow *windows);

/*
 As morphofftGetAxes, for the points that a side holds of each axis. That may be all of them.
 */
clfftStatus morphofftGetWindows(clfftPlanHandle plan, morphofftSide side, size_t *count, morphofftWindow *windows);

/*
 Checks the settings, and gives the bytes that each buffer of each side needs.
 */
clfftStatus morphofftGetBytes(clfftPlanHandle plan, size_t *input, size_t *output);

/*
 As clfftSetPlanScale, with all the digits of a double.
 */
clfftStatus morphofftSetScale(clfftPlanHandle plan, clfftDirection direction, double scale);

clfftStatus morphofftGetScale(clfftPlanHandle plan, clfftDirection direction, double *scale);

/*
 Makes both sides real, and the forward direction a cosine or sine transform with a kind for each axis.
 The backward direction runs the inverse kinds, and its default scale makes a round trip the identity.
 */
clfftStatus morphofftSetTrigonometric(clfftPlanHandle plan, size_t count, const morphofftKind *kinds);

/*
 Makes each run a forward transform, a step on each bin and a backward transform, whatever its direction.
 Both sides get `layout`, which is real or complex. The result is multiplied by the scales of both
 directions, and with their defaults it is the cyclic convolution.
 */
clfftStatus morphofftSetConvolution(clfftPlanHandle plan, clfftLayout layout, morphofftStep step);

/*
 As morphofftSetConvolution, where the step replaces each unscaled bin by the result of the OpenCL C function
   float2 name(float2 value, uint bin, uint transform, __global void *data)
 or the same with double2. `bin` and `transform` count without gaps, first axis fastest. Real data has
 X / 2 + 1 bins along the first axis. The function may be called more than once for a bin.
 Both strings are copied. `data` is NULL or a buffer that the caller keeps alive.
 */
clfftStatus morphofftSetConvolutionCallback(clfftPlanHandle plan,
                                            clfftLayout layout,
                                            const char *name,
                                            const char *source,
                                            cl_mem data);

/*
 As morphofftSetConvolution, for a linear convolution of signals with `rank` lengths. It chooses fast padded lengths,
 and sets windows and strides so that the plan runs out of place between arrays with no gaps and no padding.
 The batch keeps its size. A correlation's full result starts at lag 1 - m. A square ignores `tapLengths`.
 */
clfftStatus morphofftSetLinearConvolution(clfftPlanHandle plan,
                                          clfftLayout layout,
                                          morphofftStep step,
                                          morphofftExtent extent,
                                          size_t rank,
                                          const size_t *signalLengths,
                                          const size_t *tapLengths);

/*
 Gives a product or a correlation its filter, after its precision. The call waits for `queue` and copies the
 values, which are prepared once for each device. Taps have `tapLengths`, or if that is NULL those of the linear
 convolution, or else the plan's lengths. A spectrum ignores `tapLengths`.
 */
clfftStatus morphofftSetFilter(clfftPlanHandle plan,
                               morphofftFilterForm form,
                               const size_t *tapLengths,
                               cl_command_queue queue,
                               cl_mem values);

/*
 As morphofftSetFilter, from `bytes` of host memory.
 */
clfftStatus morphofftSetHostFilter(clfftPlanHandle plan,
                                   morphofftFilterForm form,
                                   const size_t *tapLengths,
                                   const void *values,
                                   size_t bytes);

/*
 As clfftEnqueueTransform on one queue. `first` and `last` are each NULL or receive an event, for the caller
 to release. The transform runs from the start of the first to the end of the last, and they may be the same.
 */
clfftStatus morphofftEnqueue(clfftPlanHandle plan,
                             clfftDirection direction,
                             cl_command_queue queue,
                             cl_uint waitCount,
                             const cl_event *waitEvents,
                             cl_event *first,
                             cl_event *last,
                             const cl_mem *inputs,
                             const cl_mem *outputs,
                             cl_mem scratch);

/*
 Compiles a plan for morphofftExecute. This is optional: the first run compiles too.
 */
clfftStatus morphofftBakeHost(clfftPlanHandle plan);

/*
 Runs a plan on host memory, on the first device of its context, and returns when the result is in `output`.
 That may be `input` or overlap it, whatever the plan's result location. Gaps between results are not written.
 The batch may exceed the device's memory. Threads may run one plan at once.
 */
clfftStatus morphofftExecute(clfftPlanHandle plan,
                             clfftDirection direction,
                             const void *input,
                             size_t inputBytes,
                             void *output,
                             size_t outputBytes);

/*
 As morphofftExecute, with a second array for a planar side. Any other side ignores it. Sizes are those of one array.
 */
clfftStatus morphofftExecutePlanar(clfftPlanHandle plan,
                                   clfftDirection direction,
                                   const void *inputReal,
                                   const void *inputImaginary,
                                   size_t inputBytes,
                                   void *outputReal,
                                   void *outputImaginary,
                                   size_t outputBytes);

/*
 Promises that the load or the store callback touches its array only at its offset, in an element of `bytes`,
 and that a store always writes that element. With 0 it touches no array. This lets morphofftExecute stream the
 batch. Otherwise the whole array goes to the device at once, and all of an output comes back.
 */
clfftStatus morphofftSetCallbackElement(clfftPlanHandle plan, morphofftCallback callback, size_t bytes);

/*
 Gives a callback host memory as its data, which the caller keeps alive. Each morphofftExecute copies it to the
 device, and back if the callback writes it. The plan cannot be enqueued until `data` is set to NULL again.
 */
clfftStatus morphofftSetHostCallbackData(clfftPlanHandle plan,
                                         morphofftCallback callback,
                                         morphofftAccess access,
                                         void *data,
                                         size_t bytes);

/*
 Allocates pinned host memory, which the plans of `context` transfer without staging wherever their data has
 no gaps. NULL stands for the library's own context. The memory lasts until morphofftFreeHost.
 */
clfftStatus morphofftAllocateHost(cl_context context, size_t bytes, void **memory);

/*
 Frees what morphofftAllocateHost gave, or nothing if `memory` is NULL.
 */
clfftStatus morphofftFreeHost(void *memory);

#ifdef __cplusplus
}
#endif

#endif  /* MORPHOFFT_H */
