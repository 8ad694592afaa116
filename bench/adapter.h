/* What a peer supplies so that adapter.c can give it the part of clFFT.h and morphofft.h that `morphofft bench` calls.
 */
#ifndef ADAPTER_H
#define ADAPTER_H

#include <morphofft.h>
#include <stdbool.h>

/* One side of a transform. Strides count its own elements; the one after the last axis is the batch's. */
struct side {
    bool real;
    size_t strides[4];
};

/* An unscaled transform of interleaved or real data. Lengths have the fastest axis first. */
struct job {
    cl_context context;
    int rank;
    size_t lengths[3];
    size_t batch;
    bool is_double;
    bool is_half;
    morphofftKind trigonometric; /* along every axis, or 0 for a Fourier transform */
    bool in_place;
    bool backward;
    struct side input;
    struct side output;
};

struct peer_plan;

/* Major, minor and patch. */
void peer_version(cl_uint version[3]);
/* Returns NULL if the peer refuses the job. The job outlives the plan. */
struct peer_plan *peer_create(const struct job *job, cl_command_queue queue);
/* A plan gets the same buffers in every run. In place, the two are one. */
bool peer_enqueue(struct peer_plan *plan, cl_command_queue queue, cl_mem input, cl_mem output);
size_t peer_scratch_bytes(const struct peer_plan *plan);
void peer_destroy(struct peer_plan *plan);

/* The size of one side's whole batch. */
size_t side_bytes(const struct job *job, const struct side *side);

#endif
