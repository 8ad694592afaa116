/* FFTW on as many threads as the device has compute units, planned with FFTW_MEASURE. It runs as a
 * native kernel, so it works on a CPU device's own buffers with no copy. Other devices are refused. */
#include "adapter.h"

#include <fftw3.h>
#include <stdio.h>
#include <stdlib.h>

/* FFTW has one set of names for each precision. */
#define FFTW(job, name, ...) ((job)->is_double ? fftw_##name(__VA_ARGS__) : fftwf_##name(__VA_ARGS__))
#define FFTW_PLAN(job, name, ...)                                                                                      \
    ((job)->is_double ? (void *)fftw_##name(__VA_ARGS__) : (void *)fftwf_##name(__VA_ARGS__))

struct peer_plan {
    const struct job *job;
    void *fftw;
    void *input, *output; /* known from the first run on */
};

void peer_version(cl_uint version[3]) { sscanf(fftw_version, "fftw-%u.%u.%u", version, version + 1, version + 2); }

/* The compute units of a device that runs native kernels, or else zero. */
static cl_uint host_cores(cl_command_queue queue) {
    cl_device_id device = NULL;
    cl_device_exec_capabilities abilities = 0;
    cl_uint units = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    clGetDeviceInfo(device, CL_DEVICE_EXECUTION_CAPABILITIES, sizeof abilities, &abilities, NULL);
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    return abilities & CL_EXEC_NATIVE_KERNEL ? units : 0;
}

static void *plan_on(const struct job *job, void *input, void *output) {
    int rank = job->rank;
    fftw_iodim64 axes[3], batch = {job->batch, job->input.strides[rank], job->output.strides[rank]};
    for (int axis = 0; axis < rank; axis++)
        axes[rank - 1 - axis] = (fftw_iodim64){job->lengths[axis], job->input.strides[axis], job->output.strides[axis]};
    if (job->trigonometric) {
        static const fftw_r2r_kind KINDS[] = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                              FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
        const fftw_r2r_kind kind = KINDS[job->trigonometric - MORPHOFFT_DCT1], kinds[] = {kind, kind, kind};
        return FFTW_PLAN(job, plan_guru64_r2r, rank, axes, 1, &batch, input, output, kinds, FFTW_MEASURE);
    }
    if (job->input.real) return FFTW_PLAN(job, plan_guru64_dft_r2c, rank, axes, 1, &batch, input, output, FFTW_MEASURE);
    if (job->output.real)
        return FFTW_PLAN(job, plan_guru64_dft_c2r, rank, axes, 1, &batch, input, output, FFTW_MEASURE);
    int sign = job->backward ? FFTW_BACKWARD : FFTW_FORWARD;
    return FFTW_PLAN(job, plan_guru64_dft, rank, axes, 1, &batch, input, output, sign, FFTW_MEASURE);
}

struct peer_plan *peer_create(const struct job *job, cl_command_queue queue) {
    cl_uint cores = host_cores(queue);
    if (!cores || job->is_half || !fftw_init_threads() || !fftwf_init_threads()) return NULL;
    FFTW(job, plan_with_nthreads, cores);
    /* Measuring overwrites the arrays, so it gets its own. */
    void *input = fftw_malloc(side_bytes(job, &job->input)), *output = fftw_malloc(side_bytes(job, &job->output));
    struct peer_plan *plan = malloc(sizeof *plan);
    void *fftw = input && output && plan ? plan_on(job, input, job->in_place ? input : output) : NULL;
    fftw_free(input);
    fftw_free(output);
    if (!fftw) {
        free(plan);
        return NULL;
    }
    *plan = (struct peer_plan){.job = job, .fftw = fftw};
    return plan;
}

/* OpenCL replaces the buffer's handle with its address. */
struct question {
    void *buffer, **answer;
};

static void CL_CALLBACK reply(void *arguments) {
    const struct question *question = arguments;
    *question->answer = question->buffer;
}

/* One buffer at a time, since PoCL mixes up a native kernel's buffers unless they are listed oldest first. */
static bool locate(cl_command_queue queue, cl_mem buffer, void **address) {
    struct question question = {buffer, address};
    const void *place = &question.buffer;
    cl_int status = clEnqueueNativeKernel(queue, reply, &question, sizeof question, 1, &buffer, &place, 0, NULL, NULL);
    return status == CL_SUCCESS && clFinish(queue) == CL_SUCCESS;
}

static void CL_CALLBACK execute(void *arguments) {
    const struct peer_plan *plan = arguments;
    const struct job *job = plan->job;
    if (job->trigonometric)
        FFTW(job, execute_r2r, plan->fftw, plan->input, plan->output);
    else if (job->input.real)
        FFTW(job, execute_dft_r2c, plan->fftw, plan->input, plan->output);
    else if (job->output.real)
        FFTW(job, execute_dft_c2r, plan->fftw, plan->input, plan->output);
    else
        FFTW(job, execute_dft, plan->fftw, plan->input, plan->output);
}

bool peer_enqueue(struct peer_plan *plan, cl_command_queue queue, cl_mem input, cl_mem output) {
    if (!plan->output && !(locate(queue, input, &plan->input) && locate(queue, output, &plan->output))) return false;
    return clEnqueueNativeKernel(queue, execute, plan, sizeof *plan, 0, NULL, NULL, 0, NULL, NULL) == CL_SUCCESS;
}

/* FFTW does not tell. */
size_t peer_scratch_bytes(const struct peer_plan *plan) { return 0; }

void peer_destroy(struct peer_plan *plan) {
    FFTW(plan->job, destroy_plan, plan->fftw);
    free(plan);
}
