/* What only Morpho FFT has: plans on OpenCL queues, and the text of a failure. It runs with no CUDA device in sight. */
#include "../support/harness.h"

#include <math.h>
#include <morphofft_cufft.h>
#include <pthread.h>

/* The long transform needs a work area in place. */
enum { SHORT = 16, LONG = 1 << 18 };

#define REFUSED(result, words, call) (refused = (call), check_refusal(result, words, __LINE__))
static _Thread_local cufftResult refused;

static void check_refusal(cufftResult expected, const char *words, int line) {
    const char *cause = morphofftCufftGetLastError();
    if (refused != expected || !strstr(cause, words)) fail("line %d: result %d, cause: %s", line, refused, cause);
}

static cl_mem new_impulse(cl_context owner, size_t length) {
    cufftComplex *values = calloc(length, sizeof *values);
    values[1].x = 1;
    cl_mem buffer = new_buffer(owner, length * sizeof *values, values);
    free(values);
    return buffer;
}

static cufftResult forward(cufftHandle plan, cl_mem input, cl_mem output) {
    return cufftExecC2C(plan, (cufftComplex *)input, (cufftComplex *)output, CUFFT_FORWARD);
}

static void check_spectrum(cl_mem buffer, size_t length) {
    cufftComplex *bins = read_buffer(buffer, length * sizeof *bins);
    for (size_t bin = 0; bin < length; bin++) {
        double angle = -2 * M_PI * bin / length;
        REQUIRE(hypot(bins[bin].x - cos(angle), bins[bin].y - sin(angle)) < 1e-5);
    }
    free(bins);
    OK(clReleaseMemObject(buffer));
}

static void check_runs_on(cufftHandle plan, size_t length, cl_context owner, cl_command_queue bound) {
    cl_mem buffer = new_impulse(owner, length);
    OK(forward(plan, buffer, buffer));
    OK(clFinish(bound));
    check_spectrum(buffer, length);
}

static cufftHandle new_bound_plan(cl_command_queue bound, int length, size_t *work_bytes) {
    cufftHandle plan;
    OK(cufftCreate(&plan));
    OK(morphofftCufftSetQueue(plan, bound));
    OK(cufftMakePlan1d(plan, length, CUFFT_C2C, 1, work_bytes));
    return plan;
}

static void planning_without_cuda_says_so(void) {
    cufftHandle plan;
    size_t bytes;
    REQUIRE(!*morphofftCufftGetLastError());
    REFUSED(CUFFT_INTERNAL_ERROR, "cufftPlan1d: CUDA is not available", cufftPlan1d(&plan, SHORT, CUFFT_C2C, 1));
    REFUSED(CUFFT_INTERNAL_ERROR, "CUDA is not available", cufftEstimate1d(SHORT, CUFFT_C2C, 1, &bytes));
    OK(cufftCreate(&plan));
    REFUSED(CUFFT_INTERNAL_ERROR, "CUDA is not available", cufftMakePlan1d(plan, SHORT, CUFFT_C2C, 1, &bytes));
    OK(morphofftCufftSetQueue(plan, queue));
    OK(cufftMakePlan1d(plan, SHORT, CUFFT_C2C, 1, &bytes));
    REFUSED(CUFFT_INTERNAL_ERROR, "CUDA is not available", morphofftCufftSetQueue(plan, NULL));
    check_runs_on(plan, SHORT, context, queue);
    OK(cufftDestroy(plan));
    REFUSED(CUFFT_INVALID_PLAN, "not the handle", morphofftCufftSetQueue(plan, queue));
}

static void *plan_on_another_thread(void *unused) {
    REFUSED(CUFFT_INTERNAL_ERROR, "CUDA is not available", cufftPlan1d(&(cufftHandle){0}, SHORT, CUFFT_C2C, 1));
    return unused;
}

static void later_plans_are_those_of_one_thread(void) {
    cufftHandle plan;
    pthread_t thread;
    OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, queue));
    OK(cufftPlan1d(&plan, SHORT, CUFFT_C2C, 1));
    OK(pthread_create(&thread, NULL, plan_on_another_thread, NULL));
    OK(pthread_join(thread, NULL));
    OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, NULL));
    plan_on_another_thread(NULL);
    check_runs_on(plan, SHORT, context, queue);
    OK(cufftDestroy(plan));
}

static void a_made_plan_moves_to_another_queue_without_waiting(void) {
    cufftHandle plan = new_bound_plan(queue, LONG, &(size_t){0});
    cl_command_queue second = new_queue(context, device, 0);
    cl_mem held = new_impulse(context, LONG);
    cl_event gate = new_gate();
    OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    OK(forward(plan, held, held));
    OK(morphofftCufftSetQueue(plan, second));
    check_runs_on(plan, LONG, context, second);
    OK(cufftDestroy(plan));
    open_gate(gate);
    OK(clFinish(queue));
    check_spectrum(held, LONG);
    OK(clReleaseCommandQueue(second));
}

static void a_made_plan_moves_to_another_context_and_lets_it_go(void) {
    cl_context other = new_context(1, &device);
    cl_command_queue foreign = new_queue(other, device, 0);
    cl_uint before = references(other);
    cufftHandle plan = new_bound_plan(queue, SHORT, &(size_t){0});
    OK(morphofftCufftSetQueue(plan, foreign));
    REQUIRE(references(other) > before);
    cl_mem left_behind = new_impulse(context, SHORT);
    REFUSED(CUFFT_INVALID_VALUE, "another context", forward(plan, left_behind, left_behind));
    OK(morphofftCufftSetQueue(plan, queue));
    EXPECT(before, references(other));
    OK(morphofftCufftSetQueue(plan, foreign));
    check_runs_on(plan, SHORT, other, foreign);
    OK(cufftDestroy(plan));
}

static void buffers_are_checked(void) {
    size_t bytes;
    cufftHandle plan = new_bound_plan(queue, LONG, &bytes);
    cl_mem data = new_impulse(context, LONG), little = new_impulse(context, SHORT);
    REQUIRE(bytes > SHORT * sizeof(cufftComplex));
    REFUSED(CUFFT_INVALID_VALUE, "the output buffer has 128 bytes", forward(plan, data, little));
    REFUSED(CUFFT_INVALID_VALUE, "no CUDA stream", cufftSetStream(plan, (cudaStream_t)1));
    OK(cufftSetWorkArea(plan, little));
    REFUSED(CUFFT_INVALID_VALUE, "the scratch buffer has 128 bytes", forward(plan, data, data));

    cl_mem area = new_buffer(context, bytes, NULL);
    OK(cufftSetWorkArea(plan, area));
    OK(forward(plan, data, data));
    OK(clFinish(queue));
    check_spectrum(data, LONG);
    REQUIRE(memcmp(read_buffer(area, bytes), calloc(bytes, 1), bytes) != 0);
    OK(cufftDestroy(plan));
}

int main(void) {
    open_device();
    RUN(planning_without_cuda_says_so);
    RUN(later_plans_are_those_of_one_thread);
    RUN(a_made_plan_moves_to_another_queue_without_waiting);
    RUN(a_made_plan_moves_to_another_context_and_lets_it_go);
    RUN(buffers_are_checked);
}
