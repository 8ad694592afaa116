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
