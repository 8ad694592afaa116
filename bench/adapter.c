/* Collects clFFT's settings into a job for a peer. It serves `morphofft bench` only, which sets every
 * property once, runs a plan in one direction, and uses no events. A handle is the plan's address. */
#include "adapter.h"

#include <stdlib.h>
#include <string.h>

struct plan {
    struct job job;
    struct peer_plan *peer;
};

static struct job *job_of(clfftPlanHandle handle) { return &((struct plan *)handle)->job; }

size_t side_bytes(const struct job *job, const struct side *side) {
    size_t elements = job->batch * side->strides[job->rank];
    for (int axis = 0; axis < job->rank; axis++) {
        bool halved = axis == 0 && !side->real && (job->input.real || job->output.real);
        size_t reach = (halved ? job->lengths[0] / 2 + 1 : job->lengths[axis]) * side->strides[axis];
        if (reach > elements) elements = reach;
    }
    return elements * (side->real ? 1 : 2) * (job->is_double ? 8 : job->is_half ? 2 : 4);
}

static bool overlaps(const struct job *job) {
    const size_t *strides = job->input.strides, last = job->rank - 1, distance = strides[job->rank];
    size_t stored = last == 0 && job->output.real && !job->input.real ? job->lengths[0] / 2 + 1 : job->lengths[last];
    return distance < stored * strides[last] && distance * job->batch > strides[last];
}

static bool is_planar(clfftLayout layout) { return layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR; }

clfftStatus clfftSetup(const clfftSetupData *data) { return CLFFT_SUCCESS; }

clfftStatus clfftTeardown(void) { return CLFFT_SUCCESS; }

clfftStatus clfftGetVersion(cl_uint *major, cl_uint *minor, cl_uint *patch) {
    cl_uint version[3] = {0};
    peer_version(version);
    *major = version[0], *minor = version[1], *patch = version[2];
    return CLFFT_SUCCESS;
}

clfftStatus clfftCreateDefaultPlan(clfftPlanHandle *handle, cl_context context, clfftDim rank, const size_t *lengths) {
    struct plan *plan = calloc(1, sizeof *plan);
    if (!plan) return CLFFT_OUT_OF_HOST_MEMORY;
    plan->job.context = context;
    plan->job.rank = rank;
    memcpy(plan->job.lengths, lengths, rank * sizeof *lengths);
    *handle = (clfftPlanHandle)plan;
    return CLFFT_SUCCESS;
}

clfftStatus clfftDestroyPlan(clfftPlanHandle *handle) {
    struct plan *plan = (struct plan *)*handle;
    if (plan->peer) peer_destroy(plan->peer);
    free(plan);
    *handle = 0;
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanPrecision(clfftPlanHandle handle, clfftPrecision precision) {
    job_of(handle)->is_double = precision == CLFFT_DOUBLE;
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetLayout(clfftPlanHandle handle, clfftLayout input, clfftLayout output) {
    if (is_planar(input) || is_planar(output)) return CLFFT_NOTIMPLEMENTED;
    job_of(handle)->input.real = input == CLFFT_REAL;
    job_of(handle)->output.real = output == CLFFT_REAL;
    return CLFFT_SUCCESS;
}

clfftStatus morphofftSetTrigonometric(clfftPlanHandle handle, size_t count, const morphofftKind *kinds) {
    for (size_t axis = 1; axis < count; axis++)
        if (kinds[axis] != kinds[0]) return CLFFT_NOTIMPLEMENTED;
    struct job *job = job_of(handle);
    job->trigonometric = kinds[0];
    job->input.real = job->output.real = true;
    return CLFFT_SUCCESS;
}

clfftStatus morphofftSetFormats(clfftPlanHandle handle, morphofftFormat input, morphofftFormat output) {
    job_of(handle)->is_half = true;
    return input == MORPHOFFT_HALF && output == MORPHOFFT_HALF ? CLFFT_SUCCESS : CLFFT_NOTIMPLEMENTED;
}

clfftStatus clfftSetResultLocation(clfftPlanHandle handle, clfftResultLocation location) {
    job_of(handle)->in_place = location == CLFFT_INPLACE;
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanBatchSize(clfftPlanHandle handle, size_t batch) {
    job_of(handle)->batch = batch;
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanInStride(clfftPlanHandle handle, clfftDim rank, size_t *strides) {
    memcpy(job_of(handle)->input.strides, strides, rank * sizeof *strides);
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanOutStride(clfftPlanHandle handle, clfftDim rank, size_t *strides) {
    memcpy(job_of(handle)->output.strides, strides, rank * sizeof *strides);
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanDistance(clfftPlanHandle handle, size_t input, size_t output) {
    struct job *job = job_of(handle);
    job->input.strides[job->rank] = input;
    job->output.strides[job->rank] = output;
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanScale(clfftPlanHandle handle, clfftDirection direction, cl_float scale) {
    return scale == 1 ? CLFFT_SUCCESS : CLFFT_NOTIMPLEMENTED;
}

/* The peer plans at the first run, when the direction is known, so that it pays for one direction only. */
clfftStatus clfftBakePlan(clfftPlanHandle handle, cl_uint queue_count, cl_command_queue *queues,
                          void(CL_CALLBACK *notify)(clfftPlanHandle, void *), void *user_data) {
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetTmpBufSize(clfftPlanHandle handle, size_t *bytes) {
    struct plan *plan = (struct plan *)handle;
    if (!plan->peer) return CLFFT_INVALID_OPERATION;
    *bytes = peer_scratch_bytes(plan->peer);
    return CLFFT_SUCCESS;
}

clfftStatus clfftEnqueueTransform(clfftPlanHandle handle, clfftDirection direction, cl_uint queue_count,
                                  cl_command_queue *queues, cl_uint wait_count, const cl_event *wait, cl_event *events,
                                  cl_mem *input, cl_mem *output, cl_mem scratch) {
    struct plan *plan = (struct plan *)handle;
    if (!plan->peer) {
        /* Peers take the batch as one more axis of an array, and overlapping transforms are none. */
        if (overlaps(&plan->job)) return CLFFT_NOTIMPLEMENTED;
        plan->job.backward = direction == CLFFT_BACKWARD;
        plan->peer = peer_create(&plan->job, queues[0]);
        if (!plan->peer) return CLFFT_NOTIMPLEMENTED;
    }
    bool queued = peer_enqueue(plan->peer, queues[0], input[0], plan->job.in_place ? input[0] : output[0]);
    return queued ? CLFFT_SUCCESS : CLFFT_INVALID_OPERATION;
}
