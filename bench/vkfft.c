/* VkFFT's OpenCL backend with its default tuning. */
#include "adapter.h"

#define VKFFT_BACKEND 3
#include <vkFFT.h>

/* VkFFT keeps pointers to its settings, so they live here. */
struct peer_plan {
    const struct job *job;
    VkFFTApplication application;
    cl_context context;
    cl_device_id device;
    cl_mem buffer, input_buffer;
    uint64_t buffer_bytes, input_buffer_bytes;
};

void peer_version(cl_uint version[3]) {
    version[0] = VkFFTGetVersion() / 10000;
    version[1] = VkFFTGetVersion() / 100 % 100;
    version[2] = VkFFTGetVersion() % 100;
}

/* VkFFT works in its `buffer`, which is always complex. Out of place, the other side is its
 * `inputBuffer`, even where that is the real result of a backward transform. */
struct peer_plan *peer_create(const struct job *job, cl_command_queue queue) {
    struct peer_plan *plan = calloc(1, sizeof *plan);
    if (!plan) return NULL;
    const struct side *worked_in = job->output.real ? &job->input : &job->output;
    const struct side *other = job->output.real ? &job->output : &job->input;
    plan->job = job;
    plan->context = job->context;
    plan->buffer_bytes = side_bytes(job, worked_in);
    plan->input_buffer_bytes = side_bytes(job, other);

    VkFFTConfiguration settings = {
        .FFTdim = job->rank,
        .numberBatches = job->batch,
        .doublePrecision = job->is_double,
        .performR2C = other->real,
        .makeForwardPlanOnly = !job->backward,
        .makeInversePlanOnly = job->backward,
        .context = &plan->context,
        .device = &plan->device,
        .bufferSize = &plan->buffer_bytes,
    };
    for (int axis = 0; axis < job->rank; axis++) settings.size[axis] = job->lengths[axis];
    if (!job->in_place) {
        settings.isInputFormatted = 1;
        settings.inverseReturnToInputBuffer = job->output.real;
        settings.inputBufferSize = &plan->input_buffer_bytes;
        for (int axis = 0; axis < job->rank; axis++) settings.inputBufferStride[axis] = other->strides[axis + 1];
    }
    if (clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof plan->device, &plan->device, NULL) != CL_SUCCESS ||
        initializeVkFFT(&plan->application, settings) != VKFFT_SUCCESS) {
        free(plan);
        return NULL;
    }
    return plan;
}

bool peer_enqueue(struct peer_plan *plan, cl_command_queue queue, cl_mem input, cl_mem output) {
    plan->buffer = plan->job->output.real ? input : output;
    plan->input_buffer = plan->job->output.real ? output : input;
    VkFFTLaunchParams launch = {.commandQueue = &queue, .buffer = &plan->buffer};
    if (!plan->job->in_place) launch.inputBuffer = &plan->input_buffer;
    return VkFFTAppend(&plan->application, plan->job->backward ? 1 : -1, &launch) == VKFFT_SUCCESS;
}

size_t peer_scratch_bytes(const struct peer_plan *plan) {
    const VkFFTConfiguration *settings = &plan->application.configuration;
    return settings->allocateTempBuffer ? settings->tempBufferSize[0] : 0;
}

void peer_destroy(struct peer_plan *plan) {
    deleteVkFFT(&plan->application);
    free(plan);
}
