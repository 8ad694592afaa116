/* Part of Morpho FFT. Generated from src/capi by `make headers`: do not edit. */

#ifndef CLFFT_H
#define CLFFT_H

/* A program that transforms only host memory may define this, and then needs no header of OpenCL. */
#if defined(MORPHOFFT_HOST_ONLY)
#include <stddef.h>
#include <stdint.h>
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_event *cl_event;
typedef uint32_t cl_uint;
typedef uint64_t cl_ulong;
typedef float cl_float;
#define CL_CALLBACK
#elif defined(__APPLE__)
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include "clFFT.version.h"

/* For programs that declare pointers to these functions. No attribute is needed. */
#define CLFFTAPI

/* What every function returns. Values up to 0 are those of OpenCL.
 * morphofftGetLastError, in morphofft.h, gives the cause in words. */
typedef enum clfftStatus_ {
    CLFFT_SUCCESS = 0,
    CLFFT_DEVICE_NOT_FOUND = -1,
    CLFFT_DEVICE_NOT_AVAILABLE = -2,
    CLFFT_COMPILER_NOT_AVAILABLE = -3,
    CLFFT_MEM_OBJECT_ALLOCATION_FAILURE = -4,
    CLFFT_OUT_OF_RESOURCES = -5,
    CLFFT_OUT_OF_HOST_MEMORY = -6,
    CLFFT_PROFILING_INFO_NOT_AVAILABLE = -7,
    CLFFT_MEM_COPY_OVERLAP = -8,
    CLFFT_IMAGE_FORMAT_MISMATCH = -9,
    CLFFT_IMAGE_FORMAT_NOT_SUPPORTED = -10,
    CLFFT_BUILD_PROGRAM_FAILURE = -11,
    CLFFT_MAP_FAILURE = -12,
    CLFFT_INVALID_VALUE = -30,
    CLFFT_INVALID_DEVICE_TYPE = -31,
    CLFFT_INVALID_PLATFORM = -32,
    CLFFT_INVALID_DEVICE = -33,
    CLFFT_INVALID_CONTEXT = -34,
    CLFFT_INVALID_QUEUE_PROPERTIES = -35,
    CLFFT_INVALID_COMMAND_QUEUE = -36,
    CLFFT_INVALID_HOST_PTR = -37,
    CLFFT_INVALID_MEM_OBJECT = -38,
    CLFFT_INVALID_IMAGE_FORMAT_DESCRIPTOR = -39,
    CLFFT_INVALID_IMAGE_SIZE = -40,
    CLFFT_INVALID_SAMPLER = -41,
    CLFFT_INVALID_BINARY = -42,
    CLFFT_INVALID_BUILD_OPTIONS = -43,
    CLFFT_INVALID_PROGRAM = -44,
    CLFFT_INVALID_PROGRAM_EXECUTABLE = -45,
    CLFFT_INVALID_KERNEL_NAME = -46,
    CLFFT_INVALID_KERNEL_DEFINITION = -47,
    CLFFT_INVALID_KERNEL = -48,
    CLFFT_INVALID_ARG_INDEX = -49,
    CLFFT_INVALID_ARG_VALUE = -50,
    CLFFT_INVALID_ARG_SIZE = -51,
    CLFFT_INVALID_KERNEL_ARGS = -52,
    CLFFT_INVALID_WORK_DIMENSION = -53,
    CLFFT_INVALID_WORK_GROUP_SIZE = -54,
    CLFFT_INVALID_WORK_ITEM_SIZE = -55,
    CLFFT_INVALID_GLOBAL_OFFSET = -56,
    CLFFT_INVALID_EVENT_WAIT_LIST = -57,
    CLFFT_INVALID_EVENT = -58,
    CLFFT_INVALID_OPERATION = -59,
    CLFFT_INVALID_GL_OBJECT = -60,
    CLFFT_INVALID_BUFFER_SIZE = -61,
    CLFFT_INVALID_MIP_LEVEL = -62,
    CLFFT_INVALID_GLOBAL_WORK_SIZE = -63,
    CLFFT_BUGCHECK = 4096,                  /* a fault inside the library */
    CLFFT_NOTIMPLEMENTED = 4097,            /* no such dimension, layout pair or number of user buffers */
    CLFFT_TRANSPOSED_NOTIMPLEMENTED = 4098, /* a transposed result of a plan that is not 2D */
    CLFFT_FILE_NOT_FOUND = 4099,            /* never returned */
    CLFFT_FILE_CREATE_FAILURE = 4100,       /* never returned */
    CLFFT_VERSION_MISMATCH = 4101,          /* never returned */
    CLFFT_INVALID_PLAN = 4102,              /* an unknown handle, or settings that describe no transform */
    CLFFT_DEVICE_NO_DOUBLE = 4103,          /* double precision on a device without it */
    CLFFT_DEVICE_MISMATCH = 4104,           /* a queue whose device is not in the plan's context */
    CLFFT_ENDSTATUS = 4105
} clfftStatus;

typedef enum clfftDim_ { CLFFT_1D = 1, CLFFT_2D = 2, CLFFT_3D = 3, ENDDIMENSION = 4 } clfftDim;

/* A planar side has one buffer of real parts and one of imaginary parts.
 * A Hermitian side holds the first X / 2 + 1 bins of the first axis. */
typedef enum clfftLayout_ {
    CLFFT_COMPLEX_INTERLEAVED = 1,
    CLFFT_COMPLEX_PLANAR = 2,
    CLFFT_HERMITIAN_INTERLEAVED = 3,
    CLFFT_HERMITIAN_PLANAR = 4,
    CLFFT_REAL = 5,
    ENDLAYOUT = 6
} clfftLayout;

/* The FAST precisions give the same results as the plain ones. */
typedef enum clfftPrecision_ {
    CLFFT_SINGLE = 1,
    CLFFT_DOUBLE = 2,
    CLFFT_SINGLE_FAST = 3,
    CLFFT_DOUBLE_FAST = 4,
    ENDPRECISION = 5
} clfftPrecision;

/* The value is the sign of the exponent. */
typedef enum clfftDirection_ {
    CLFFT_FORWARD = -1,
    CLFFT_MINUS = -1,
    CLFFT_BACKWARD = 1,
    CLFFT_PLUS = 1,
    ENDDIRECTION = 2
} clfftDirection;

typedef enum clfftResultLocation_ { CLFFT_INPLACE = 1, CLFFT_OUTOFPLACE = 2, ENDPLACE = 3 } clfftResultLocation;

typedef enum clfftResultTransposed_ {
    CLFFT_NOTRANSPOSE = 1,
    CLFFT_TRANSPOSED = 2,
    ENDTRANSPOSED = 3
} clfftResultTransposed;

/* PRECALLBACK replaces each load, POSTCALLBACK each store. */
typedef enum clfftCallbackType_ { PRECALLBACK = 0, POSTCALLBACK = 1 } clfftCallbackType;

/* A flag for debugFlags: write each kernel's source into the working directory. */
#define CLFFT_DUMP_PROGRAMS 0x1

typedef struct clfftSetupData_ {
    cl_uint major, minor, patch; /* not checked */
    cl_ulong debugFlags;
} clfftSetupData;

/* No plan has the handle 0, and no handle is given out twice. */
typedef size_t clfftPlanHandle;

typedef void(CL_CALLBACK *clfftBakeNotify)(clfftPlanHandle plan, void *userData);

#ifdef __cplusplus
extern "C" {
#endif

/*
 Fills in the version and clears the flags.
 */
clfftStatus clfftInitSetupData(clfftSetupData *data);

/*
 Reads the environment and the flags of `data`, which may be NULL. Calling this is optional.
 Calls are counted, so that several parts of a program can each set up and tear down.
 */
clfftStatus clfftSetup(const clfftSetupData *data);

/*
 Undoes one setup. The last one destroys every plan and releases every context.
 The library can be used again afterwards.
 */
clfftStatus clfftTeardown(void);

/*
 Gives the release of clFFT whose behaviour this library keeps.
 */
clfftStatus clfftGetVersion(cl_uint *major, cl_uint *minor, cl_uint *patch);

/*
 Creates a plan for one dense, interleaved, single-precision complex transform in place,
 scaled by 1 forward and by 1/N backward. `lengths` has the fastest axis first, and any
 positive lengths will do. The plan retains the context.
 */
clfftStatus clfftCreateDefaultPlan(clfftPlanHandle *plan, cl_context context, clfftDim dim, const size_t *lengths);

/*
 Creates an unbaked plan in `context` with all the settings and callbacks of `original`.
 */
clfftStatus clfftCopyPlan(clfftPlanHandle *copy, cl_context context, clfftPlanHandle original);

/*
 Destroys a plan and sets the handle to 0. Transforms that are already queued still run.
 */
clfftStatus clfftDestroyPlan(clfftPlanHandle *plan);

/*
 Gives the plan's context, without retaining it.
 */
clfftStatus clfftGetPlanContext(clfftPlanHandle plan, cl_context *context);

/*
 Gives the least local memory of the context's devices, but no more than 32768 bytes.
 */
clfftStatus clfftLocalMemSize(clfftPlanHandle plan, cl_ulong *bytes);

clfftStatus clfftGetPlanPrecision(clfftPlanHandle plan, clfftPrecision *precision);

/*
 Like every setter, this leaves the plan unbaked, or unchanged if it fails.
 */
clfftStatus clfftSetPlanPrecision(clfftPlanHandle plan, clfftPrecision precision);

clfftStatus clfftGetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float *scale);

/*
 Sets the factor on one direction's results. In double precision, the float nearest
 to 1/N or to 1/sqrt(N) stands for that exact value.
 */
clfftStatus clfftSetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float scale);

clfftStatus clfftGetPlanBatchSize(clfftPlanHandle plan, size_t *batch);

/*
 Sets the number of transforms in one run. A batch of 0 runs as 1.
 */
clfftStatus clfftSetPlanBatchSize(clfftPlanHandle plan, size_t batch);

/*
 Gives the number of axes twice. Baking a complex plan removes its axes of length 1.
 */
clfftStatus clfftGetPlanDim(clfftPlanHandle plan, clfftDim *dim, cl_uint *count);

/*
 Cuts the lengths and strides to `dim` axes, or extends them with zeros that must then be set.
 */
clfftStatus clfftSetPlanDim(clfftPlanHandle plan, clfftDim dim);

clfftStatus clfftGetPlanLength(clfftPlanHandle plan, clfftDim dim, size_t *lengths);

/*
 Sets the number of axes and their lengths. Strides, distances and scales stay as they are.
 */
clfftStatus clfftSetPlanLength(clfftPlanHandle plan, clfftDim dim, const size_t *lengths);

clfftStatus clfftGetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t *strides);

/*
 Sets the step along each axis of the input. Strides and distances count the elements of
 their own side: reals for CLFFT_REAL, complex values otherwise. Input may overlap itself.
 */
clfftStatus clfftSetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t *strides);

clfftStatus clfftGetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t *strides);

/*
 Sets the step along each axis of the output. Baking fails if two results would share an address.
 */
clfftStatus clfftSetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t *strides);

clfftStatus clfftGetPlanDistance(clfftPlanHandle plan, size_t *input, size_t *output);

/*
 Sets the step from one transform of the batch to the next, on each side.
 */
clfftStatus clfftSetPlanDistance(clfftPlanHandle plan, size_t input, size_t output);

clfftStatus clfftGetLayout(clfftPlanHandle plan, clfftLayout *input, clfftLayout *output);

/*
 Sets two complex layouts, or a real and a Hermitian one in either order.
 Strides and distances stay as they are.
 */
clfftStatus clfftSetLayout(clfftPlanHandle plan, clfftLayout input, clfftLayout output);

clfftStatus clfftGetResultLocation(clfftPlanHandle plan, clfftResultLocation *location);

/*
 In place, a complex plan needs the same layout, strides and distance on both sides.
 Out of place, the input is never changed.
 */
clfftStatus clfftSetResultLocation(clfftPlanHandle plan, clfftResultLocation location);

clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed *transposed);

/*
 Makes y the fastest axis of a 2D plan's result, in both directions. With the output strides
 of a dense array, element (x, y) lands at x * Y + y. With any others, {s, p}, it lands at x * p + y * s.
 */
clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed transposed);

/*
 Replaces the load or the store of each element by the OpenCL C function `name`, defined in
 `source`. Both strings are copied. If `localBytes` is positive, the function gets that much
 local memory as a last argument. `userData` is NULL or points to one buffer, which the function
 receives and the caller must keep alive.
 */
clfftStatus clfftSetPlanCallback(clfftPlanHandle plan,
                                 const char *name,
                                 const char *source,
                                 int localBytes,
                                 clfftCallbackType kind,
                                 cl_mem *userData,
                                 int userDataCount);

/*
 Compiles a plan for the devices of `queues`, without using the queues. This is optional:
 the first run on a device compiles too, and with no queues only the settings are checked.
 If `notify` is not NULL, the call returns once they are, and `notify` is called on another
 thread when compiling ends. A run waits for that, and reports a failure to compile.
 */
clfftStatus clfftBakePlan(clfftPlanHandle plan,
                          cl_uint queueCount,
                          cl_command_queue *queues,
                          clfftBakeNotify notify,
                          void *userData);

/*
 Gives the bytes of scratch that a baked plan uses, which is often 0.
 */
clfftStatus clfftGetTmpBufSize(clfftPlanHandle plan, size_t *bytes);

/*
 Queues the plan's transforms after `waitEvents`, once the sizes of all buffers are checked.
 A real plan ignores `direction`. A planar side takes two buffers, any other side one, and in
 place `outputs` is ignored. `scratch` may be NULL at no cost. Several queues share the batch
 and do not use `scratch`. `events` is NULL or receives one event per queue, for the caller to release.
 */
clfftStatus clfftEnqueueTransform(clfftPlanHandle plan,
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

#endif  /* CLFFT_H */
