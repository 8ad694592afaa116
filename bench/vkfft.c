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

static bool is_c2r(const struct job *job) { return job->output.real && !job->input.real; }

/* VkFFT's first axis has no gaps, so a batch that lies innermost becomes a first axis that is not transformed. */
static bool set_shape(VkFFTConfiguration *settings, const struct job *job, const struct side *worked_in,
                      const struct side *other) {
    int rank = job->rank;
    if (worked_in->strides[0] == 1 && other->strides[0] == 1) {
        settings->FFTdim = rank;
        settings->numberBatches = job->batch;
        for (int axis = 0; axis < rank; axis++) {
            settings->size[axis] = job->lengths[axis];
            settings->bufferStride[axis] = worked_in->strides[axis + 1];
            if (!job->in_place) settings->inputBufferStride[axis] = other->strides[axis + 1];
        }
        return true;
    }
    settings->FFTdim = rank + 1;
    settings->size[0] = job->batch;
    settings->omitDimension[0] = 1;
    for (int axis = 0; axis < rank; axis++) {
        settings->size[axis + 1] = job->lengths[axis];
        settings->bufferStride[axis] = worked_in->strides[axis];
        settings->inputBufferStride[axis] = other->strides[axis];
    }
    return worked_in->strides[rank] == 1 && other->strides[rank] == 1 && !settings->performR2C;
}

/* VkFFT works in its `buffer`, which holds the complex side. Out of place, the other side is its
 * `inputBuffer`, even where that is the real result of a backward transform. */
struct peer_plan *peer_create(const struct job *job, cl_command_queue queue) {
    struct peer_plan *plan = calloc(1, sizeof *plan);
    if (!plan) return NULL;
    const struct side *worked_in = is_c2r(job) ? &job->input : &job->output;
    const struct side *other = is_c2r(job) ? &job->output : &job->input;
    int kind = job->trigonometric;
    plan->job = job;
    plan->context = job->context;
    plan->buffer_bytes = side_bytes(job, worked_in);
    plan->input_buffer_bytes = side_bytes(job, other);

    VkFFTConfiguration settings = {
        .doublePrecision = job->is_double,
        .halfPrecision = job->is_half,
        .performR2C = other->real && !kind,
        .performDCT = kind <= MORPHOFFT_DCT4 ? kind : 0,
        .performDST = kind > MORPHOFFT_DCT4 ? kind - MORPHOFFT_DCT4 : 0,
        .makeForwardPlanOnly = !job->backward,
        .makeInversePlanOnly = job->backward,
        .context = &plan->context,
        .device = &plan->device,
        .bufferSize = &plan->buffer_bytes,
    };
    if (!job->in_place) {
        settings.isInputFormatted = 1;
        settings.inverseReturnToInputBuffer = is_c2r(job);
        settings.inputBufferSize = &plan->input_buffer_bytes;
    }
    if (!set_shape(&settings, job, worked_in, other) ||
        clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof plan->device, &plan->device, NULL) != CL_SUCCESS ||
        initializeVkFFT(&plan->application, settings) != VKFFT_SUCCESS) {
        free(plan);
        return NULL;
    }
    return plan;
}

bool peer_enqueue(struct peer_plan *plan, cl_command_queue queue, cl_mem input, cl_mem output) {
    plan->buffer = is_c2r(plan->job) ? input : output;
    plan->input_buffer = is_c2r(plan->job) ? output : input;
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
