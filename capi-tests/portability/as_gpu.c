/* An OpenCL loader in front of the real one, which shows its devices as GPUs. They then get a GPU's kernels.
 * With KERNEL_LIMIT they also lack double precision, and each kernel allows fewer work-items than its device. */
#define _GNU_SOURCE
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value, size_t *needed) {
    cl_int status = REAL(clGetDeviceInfo)(device, name, size, value, needed);
    if (status != CL_SUCCESS || !value) return status;
    if (name == CL_DEVICE_TYPE) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_LOCAL_MEM_SIZE) *(cl_ulong *)value = 32 << 10;
#ifdef KERNEL_LIMIT
    if (name == CL_DEVICE_DOUBLE_FP_CONFIG) *(cl_device_fp_config *)value = 0;
    char *extension = name == CL_DEVICE_EXTENSIONS ? strstr(value, "cl_khr_fp64") : NULL;
    if (extension) memset(extension, ' ', strlen("cl_khr_fp64"));
#endif
    return status;
}

#ifdef KERNEL_LIMIT
/* The kernels whose limit was asked for, less the launches. */
_Atomic int unlaunched_kernels;

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t size,
                                void *value, size_t *needed) {
    if (name != CL_KERNEL_WORK_GROUP_SIZE)
        return REAL(clGetKernelWorkGroupInfo)(kernel, device, name, size, value, needed);
    unlaunched_kernels++;
    *(size_t *)value = KERNEL_LIMIT;
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                              const size_t *global, const size_t *local, cl_uint count, const cl_event *wait,
                              cl_event *event) {
    if (local && local[0] > KERNEL_LIMIT) return CL_INVALID_WORK_GROUP_SIZE;
    unlaunched_kernels--;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, count, wait, event);
}
#endif
