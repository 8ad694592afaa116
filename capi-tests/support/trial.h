/* A trial is one run of a plan on random data, in buffers of exactly the size that its settings need. */
#ifndef TRIAL_H
#define TRIAL_H

#include "harness.h"
#include "reference.h"

typedef struct {
    clfftLayout layout;
    /* Three axes, then the batch. */
    size_t lengths[4], strides[4];
    size_t reals; /* in each buffer */
    void *initial[2];
    cl_mem buffers[2];
} Side;

typedef struct {
    clfftPlanHandle plan;
    clfftDirection direction;
    bool is_double, in_place;
    size_t lengths[3];
    Side input, output;
    Value *expected; /* dense and unscaled */
    /* The plan's scale. A test multiplies in whatever its callbacks do. */
    long double gain;
} Trial;

clfftPlanHandle new_plan(clfftDim dim, const size_t *lengths, size_t batch);
/* A baked plan that needs scratch. */
clfftPlanHandle new_plan_with_scratch(size_t batch, size_t *scratch_bytes);
/* Makes the plan out of place and dense, with these layouts. */
void set_dense(clfftPlanHandle plan, clfftLayout input, clfftLayout output);
void set_strides(clfftPlanHandle plan, size_t *input, size_t input_distance, size_t *output, size_t output_distance);
void destroy(clfftPlanHandle plan);

Trial new_trial(clfftPlanHandle plan, clfftDirection direction);
/* For a transposed result, whose addresses do not follow the plan's output strides. */
Trial new_transposed_trial(clfftPlanHandle plan, clfftDirection direction, size_t x_stride, size_t y_stride);
/* Uses the input's buffers for the output too, although the plan is out of place. */
void share_buffers(Trial *trial);
size_t side_count(const Side *side);
/* The element at which a side keeps its `index`-th value. */
size_t side_offset(const Side *side, size_t index);

clfftStatus enqueue_on(Trial *trial, cl_command_queue target);
/* These end a trial whose queues have finished. The first requires right results, an unchanged input
 * and untouched gaps; the second that nothing at all was written. */
void verify(Trial *trial);
void verify_untouched(Trial *trial);

/* Runs on the default queue and verifies. */
void complete(Trial *trial);
void check_plan(clfftPlanHandle plan, clfftDirection direction);

#endif
