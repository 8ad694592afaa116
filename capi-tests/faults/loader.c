/* An OpenCL loader for OPENCL_DYLIB_PATH, in front of the real one. It counts references, and fails when told to.
 * The library cannot call what is not listed here, so no function escapes the tests. */
#include "injection.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

/* All of OpenCL's arguments are integers or pointers, so on 64-bit Linux one signature forwards any call. */
typedef uintptr_t Word;
#define PARAMETERS                                                                                                     \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m, Word n
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n
#define ARGUMENT(index) ((void *)(Word[]){ARGUMENTS}[index])
#define FORWARD(name) ((Word (*)(PARAMETERS))dlsym(real_loader, #name))(ARGUMENTS)

enum { OUT_OF_RESOURCES = -5, DEVICE_TYPE = 0x1000, TYPE_GPU = 4, HOST_UNIFIED_MEMORY = 0x1035 };

static void *real_loader;
__attribute__((constructor)) static void open_real_loader(void) { real_loader = dlopen("libOpenCL.so.1", RTLD_NOW); }

static int counted(int status, void **object) {
    if (status == 0 && object) count_reference(*object, 1);
    return status;
}

static void *created(void *object) {
    if (object) count_reference(object, 1);
    return object;
}

static void *refused(int *status) {
    if (status) *status = OUT_OF_RESOURCES;
    return 0;
}

#define PLAIN(name)                                                                                                    \
    int name(PARAMETERS) { return fault_strikes(#name) ? OUT_OF_RESOURCES : (int)FORWARD(name); }
#define ENQUEUE(name, event_index)                                                                                     \
    int name(PARAMETERS) {                                                                                             \
        return fault_strikes(#name) ? OUT_OF_RESOURCES : counted((int)FORWARD(name), ARGUMENT(event_index));           \
    }
#define CREATE(name, status_index)                                                                                     \
    void *name(PARAMETERS) {                                                                                           \
        return created(fault_strikes(#name) ? refused(ARGUMENT(status_index)) : (void *)FORWARD(name));                \
    }
/* No caller can make up for a release or a wait that has not happened, so these happen and then report a failure. */
#define FINAL(name, references)                                                                                        \
    int name(PARAMETERS) {                                                                                             \
        if (references) count_reference(ARGUMENT(0), references);                                                      \
        int status = (int)FORWARD(name);                                                                               \
        return fault_strikes(#name) ? OUT_OF_RESOURCES : status;                                                       \
    }
#define COUNTED(Kind)                                                                                                  \
    FINAL(clRelease##Kind, -1)                                                                                         \
    int clRetain##Kind(PARAMETERS) {                                                                                   \
        if (fault_strikes("clRetain" #Kind)) return OUT_OF_RESOURCES;                                                  \
        return counted((int)FORWARD(clRetain##Kind), &(void *){ARGUMENT(0)});                                          \
    }

COUNTED(CommandQueue)
COUNTED(Context)
COUNTED(Device)
COUNTED(Event)
COUNTED(Kernel)
COUNTED(MemObject)
COUNTED(Program)
CREATE(clCreateBuffer, 4)
CREATE(clCreateCommandQueue, 3)
CREATE(clCreateContext, 5)
CREATE(clCreateKernel, 2)
CREATE(clCreateProgramWithBinary, 6)
CREATE(clCreateProgramWithSource, 4)
CREATE(clCreateSubBuffer, 4)
CREATE(clCreateUserEvent, 1)
ENQUEUE(clEnqueueBarrierWithWaitList, 3)
ENQUEUE(clEnqueueCopyBuffer, 8)
ENQUEUE(clEnqueueFillBuffer, 8)
ENQUEUE(clEnqueueMarkerWithWaitList, 3)
ENQUEUE(clEnqueueNDRangeKernel, 8)
ENQUEUE(clEnqueueReadBuffer, 8)
ENQUEUE(clEnqueueUnmapMemObject, 5)
ENQUEUE(clEnqueueWriteBuffer, 8)
FINAL(clFinish, 0)
FINAL(clWaitForEvents, 0)
PLAIN(clBuildProgram)
PLAIN(clFlush)
PLAIN(clGetCommandQueueInfo)
PLAIN(clGetContextInfo)
PLAIN(clGetDeviceIDs)
PLAIN(clGetEventInfo)
PLAIN(clGetKernelInfo)
PLAIN(clGetKernelWorkGroupInfo)
PLAIN(clGetMemObjectInfo)
PLAIN(clGetPlatformIDs)
PLAIN(clGetPlatformInfo)
PLAIN(clGetProgramBuildInfo)
PLAIN(clGetProgramInfo)
PLAIN(clSetKernelArg)
PLAIN(clSetMemObjectDestructorCallback)

void *clEnqueueMapBuffer(PARAMETERS) {
    void *mapped = fault_strikes("clEnqueueMapBuffer") ? refused(ARGUMENT(9)) : (void *)FORWARD(clEnqueueMapBuffer);
    counted(!mapped, ARGUMENT(8));
    return mapped;
}

int clGetDeviceInfo(PARAMETERS) {
    int status = fault_strikes("clGetDeviceInfo") ? OUT_OF_RESOURCES : (int)FORWARD(clGetDeviceInfo);
    if (status != 0 || !poses_as_gpu || !ARGUMENT(3)) return status;
    if (b == DEVICE_TYPE) *(uint64_t *)ARGUMENT(3) = TYPE_GPU;
    if (b == HOST_UNIFIED_MEMORY) *(uint32_t *)ARGUMENT(3) = 0;
    return status;
}

static void *(*real_nvidia_buffer)(PARAMETERS);

static void *nvidia_buffer(PARAMETERS) {
    return created(fault_strikes("clCreateBufferNV") ? refused(ARGUMENT(5)) : real_nvidia_buffer(ARGUMENTS));
}

void *clGetExtensionFunctionAddressForPlatform(PARAMETERS) {
    if (fault_strikes("clGetExtensionFunctionAddressForPlatform") || strcmp(ARGUMENT(1), "clCreateBufferNV")) return 0;
    real_nvidia_buffer = (void *)FORWARD(clGetExtensionFunctionAddressForPlatform);
    return real_nvidia_buffer ? (void *)nvidia_buffer : 0;
}
