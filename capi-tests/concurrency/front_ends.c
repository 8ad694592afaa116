#include "front_ends.h"

#include <clAmdFft.h>
#include <morphofft.h>
#include <morphofft/apple/clFFT.h>
#include <morphofft_cufft.h>

atomic_size_t calls;
#define CALL(call) (atomic_fetch_add_explicit(&calls, 1, memory_order_relaxed), (call))

static size_t rank_of(const Sample *sample) { return sample->rows > 1 ? 2 : 1; }

static clfftDirection direction_of(const Job *job) { return job->question.is_forward ? CLFFT_FORWARD : CLFFT_BACKWARD; }

/* clFFT and clAmdFft differ in their prefix. */
#define DEFINE_FUNCTIONS(prefix)                                                                                       \
    static Plan prefix##_configure(clfftPlanHandle plan, const Sample *sample, bool in_place) {                        \
        OK(CALL(prefix##SetPlanBatchSize(plan, sample->batch)));                                                       \
        OK(CALL(prefix##SetResultLocation(plan, in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE)));                        \
        OK(CALL(prefix##SetPlanScale(plan, CLFFT_BACKWARD, 1)));                                                       \
        return plan;                                                                                                   \
    }                                                                                                                  \
    static Plan prefix##_create(const Sample *sample, bool in_place, cl_command_queue own) {                           \
        clfftPlanHandle plan;                                                                                          \
        (void)own;                                                                                                     \
        OK(CALL(prefix##CreateDefaultPlan(&plan, context, rank_of(sample), SIZES(sample->length, sample->rows))));     \
        return prefix##_configure(plan, sample, in_place);                                                             \
    }                                                                                                                  \
    static int prefix##_run(Plan plan, Job *job) {                                                                     \
        return CALL(prefix##EnqueueTransform(plan, direction_of(job), 1, &job->queue, 1, &job->ready, &job->done,      \
                                             &job->input, &job->output, NULL));                                        \
    }                                                                                                                  \
    static int prefix##_destroy(Plan plan) { return CALL(prefix##DestroyPlan(&plan)); }                                \
    static int prefix##_bake(Plan plan, cl_command_queue own) {                                                        \
        return CALL(prefix##BakePlan(plan, 1, &own, NULL, NULL));                                                      \
    }                                                                                                                  \
    static int prefix##_rescale(Plan plan, clfftDirection direction, float scale) {                                    \
        return CALL(prefix##SetPlanScale(plan, direction, scale));                                                     \
    }                                                                                                                  \
    static int prefix##_copy(Plan plan, Plan *copy) { return CALL(prefix##CopyPlan(copy, context, plan)); }
DEFINE_FUNCTIONS(clfft)
DEFINE_FUNCTIONS(clAmdFft)

static Plan native_create(const Sample *sample, bool in_place, cl_command_queue own) {
    clfftPlanHandle plan;
    (void)own;
    OK(CALL(morphofftCreatePlan(&plan, context, rank_of(sample), SIZES(sample->length, sample->rows))));
    return clfft_configure(plan, sample, in_place);
}

static int native_run(Plan plan, Job *job) {
    cl_event first;
    int status = CALL(morphofftEnqueue(plan, direction_of(job), job->queue, 1, &job->ready, &first, &job->done,
                                       &job->input, &job->output, NULL));
    return status ? status : clReleaseEvent(first);
}

static int native_rescale(Plan plan, clfftDirection direction, float scale) {
    return CALL(morphofftSetScale(plan, direction, scale));
}

static int host_run(Plan plan, Job *job) {
    size_t bytes = job->question.sample->bytes;
    return CALL(morphofftExecute(plan, direction_of(job), job->host_input, bytes, job->host_output, bytes));
}

static int host_bake(Plan plan, cl_command_queue own) { return (void)own, CALL(morphofftBakeHost(plan)); }

static Plan apple_create(const Sample *sample, bool in_place, cl_command_queue own) {
    cl_int status;
    (void)in_place, (void)own;
    clFFT_Dim3 lengths = {sample->length, sample->rows, 1};
    clFFT_Dimension dimension = sample->rows > 1 ? clFFT_2D : clFFT_1D;
    clFFT_Plan plan = CALL(clFFT_CreatePlan(context, lengths, dimension, clFFT_InterleavedComplexFormat, &status));
    OK(status);
    return (Plan)plan;
}

static int apple_run(Plan plan, Job *job) {
    return CALL(clFFT_ExecuteInterleaved(job->queue, (clFFT_Plan)plan, job->question.sample->batch,
                                         job->question.is_forward ? clFFT_Forward : clFFT_Inverse, job->input,
                                         job->output, 1, &job->ready, &job->done));
}

static int apple_destroy(Plan plan) { return CALL(clFFT_DestroyPlan((clFFT_Plan)plan)), 0; }

static int cufft_bind(Plan plan, cl_command_queue own) { return CALL(morphofftCufftSetQueue(plan, own)); }

static Plan cufft_create(const Sample *sample, bool in_place, cl_command_queue own) {
    cufftHandle plan;
    int rank = rank_of(sample), lengths[] = {sample->rows, sample->length};
    (void)in_place;
    OK(CALL(cufftCreate(&plan)));
    OK(cufft_bind(plan, own));
    OK(CALL(cufftMakePlanMany(plan, rank, lengths + 2 - rank, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, sample->batch,
                              &(size_t){0})));
    return plan;
}

/* cuFFT has no events. */
static int cufft_run(Plan plan, Job *job) {
    OK(clEnqueueBarrierWithWaitList(job->queue, 1, &job->ready, NULL));
    int sign = job->question.is_forward ? CUFFT_FORWARD : CUFFT_INVERSE;
    int status = CALL(cufftExecC2C(plan, (cufftComplex *)job->input, (cufftComplex *)job->output, sign));
    return status ? status : clEnqueueBarrierWithWaitList(job->queue, 0, NULL, &job->done);
}

static int cufft_destroy(Plan plan) { return CALL(cufftDestroy(plan)); }

const FrontEnd front_ends[] = {
    {"clFFT", false, false, CLFFT_INVALID_PLAN, clfft_create, clfft_run, clfft_destroy, clfft_bake, clfft_rescale,
     clfft_copy},
    {"clAmdFft", false, false, CLFFT_INVALID_PLAN, clAmdFft_create, clAmdFft_run, clAmdFft_destroy, clAmdFft_bake,
     clAmdFft_rescale, clAmdFft_copy},
    {"morphofft.h", false, false, CLFFT_INVALID_PLAN, native_create, native_run, clfft_destroy, clfft_bake,
     native_rescale, clfft_copy},
    {"host memory", true, false, CLFFT_INVALID_PLAN, native_create, host_run, clfft_destroy, host_bake, native_rescale,
     clfft_copy},
    {"Apple", false, false, CL_INVALID_VALUE, apple_create, apple_run, apple_destroy, NULL, NULL, NULL},
    {"cuFFT", false, true, CUFFT_INVALID_PLAN, cufft_create, cufft_run, cufft_destroy, cufft_bind, NULL, NULL},
};

static int set_tap(Plan plan, clfftDirection direction, float scale) {
    (void)direction;
    return CALL(morphofftSetHostFilter(plan, MORPHOFFT_TAPS, SIZES(1, 1), (float[2]){scale}, 2 * sizeof scale));
}

static Plan convolution_create(const Sample *sample, bool in_place, cl_command_queue own) {
    Plan plan = native_create(sample, in_place, own);
    OK(CALL(morphofftSetConvolution(plan, CLFFT_COMPLEX_INTERLEAVED, MORPHOFFT_PRODUCT)));
    OK(native_rescale(plan, CLFFT_BACKWARD, 1.0 / sample->length / sample->rows));
    OK(set_tap(plan, CLFFT_FORWARD, 1));
    return plan;
}

const FrontEnd convolution = {"convolution", false,      false,   CLFFT_INVALID_PLAN, convolution_create, native_run,
                              clfft_destroy, clfft_bake, set_tap, clfft_copy};

Job new_job(size_t bytes) {
    return (Job){.input = new_buffer(context, bytes, NULL),
                 .output = new_buffer(context, bytes, NULL),
                 .host_input = aligned_alloc(128, bytes),
                 .host_output = aligned_alloc(128, bytes)};
}

void free_job(Job job) {
    OK(clReleaseMemObject(job.input));
    OK(clReleaseMemObject(job.output));
    free(job.host_input);
    free(job.host_output);
}

Job pose(const FrontEnd *front, Job room, Question question, bool in_place, cl_command_queue own) {
    Job job = room;
    job.question = question, job.queue = own;
    if (in_place) job.output = job.input, job.host_output = job.host_input;
    write_input(question, job.host_input);
    if (front->uses_host_memory) return job;
    OK(clEnqueueWriteBuffer(own, job.input, CL_FALSE, 0, question.sample->bytes, job.host_input, 0, NULL, &job.ready));
    return job;
}

const float complex *collect(const FrontEnd *front, Job *job) {
    if (front->uses_host_memory) return job->host_output;
    cl_event *last = job->done ? &job->done : &job->ready;
    size_t bytes = job->question.sample->bytes;
    OK(clEnqueueReadBuffer(job->queue, job->output, CL_TRUE, 0, bytes, job->host_output, 1, last, NULL));
    OK(clReleaseEvent(job->ready));
    if (job->done) OK(clReleaseEvent(job->done));
    return job->host_output;
}

void check_run(const FrontEnd *front, Plan plan, const Sample *sample, bool in_place, cl_command_queue own) {
    static _Thread_local unsigned seed;
    Job room = new_job(sample->bytes), job = pose(front, room, new_question(sample, &seed), in_place, own);
    OK(front->run(plan, &job));
    if (!is_answer(job.question, 1, collect(front, &job))) FAIL("%s gave a wrong result", front->name);
    free_job(room);
}
