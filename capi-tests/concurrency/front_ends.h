/* Every interface of the library in one form. Plans are unscaled, and serve both directions. */
#ifndef FRONT_ENDS_H
#define FRONT_ENDS_H

#include "../support/harness.h"
#include "sample.h"

#include <stdatomic.h>
#include <stdint.h>

typedef uintptr_t Plan;

/* One run. In place, its output is its input. */
typedef struct {
    Question question;
    cl_command_queue queue;
    cl_mem input, output;
    float complex *host_input, *host_output;
    /* The upload, and then the transform. */
    cl_event ready, done;
} Job;

typedef struct {
    const char *name;
    bool uses_host_memory, keeps_its_queue;
    /* The status for a plan that has been destroyed. */
    int stale;
    Plan (*create)(const Sample *sample, bool in_place, cl_command_queue own);
    int (*run)(Plan plan, Job *job);
    int (*destroy)(Plan plan);
    /* These are NULL where an interface lacks them. */
    int (*bake)(Plan plan, cl_command_queue own);
    int (*rescale)(Plan plan, clfftDirection direction, float scale);
    int (*copy)(Plan plan, Plan *copy);
} FrontEnd;

enum { CLFFT, CLAMDFFT, NATIVE, HOST, APPLE, CUFFT, FRONT_ENDS };
extern const FrontEnd front_ends[FRONT_ENDS];

/* A convolution whose filter is one tap, which is its scale. It answers an `unchanged` sample. */
extern const FrontEnd convolution;

/* Calls of the library through `front_ends`. */
extern atomic_size_t calls;

/* A job has room for two arrays of `bytes`. */
Job new_job(size_t bytes);
void free_job(Job job);
/* `room` with a new question, and its upload queued. */
Job pose(const FrontEnd *front, Job room, Question question, bool in_place, cl_command_queue own);
/* Waits for the job, if it was run, and gives its output. */
const float complex *collect(const FrontEnd *front, Job *job);
/* Runs a plan once, and fails unless the result is right. */
void check_run(const FrontEnd *front, Plan plan, const Sample *sample, bool in_place, cl_command_queue own);

#endif
