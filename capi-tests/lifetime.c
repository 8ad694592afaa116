/* Setup and Teardown, and what a plan leaves behind. */
#include "support/trial.h"

#include <malloc.h>
#include <morphofft.h>
#include <unistd.h>

static cl_uint references_at_start;

/* A driver may let go of a finished command a moment after clFinish returns. */
static void require_context_released(void) {
    for (int tries = 0; tries < 1000 && references(context) != references_at_start; tries++) usleep(10000);
    EXPECT(references_at_start, references(context));
}

/* Drivers keep a queue's last command, and with it the context, so each run has a queue of its own. */
static void check_on_new_queue(clfftPlanHandle plan) {
    queue = new_queue(context, device, 0);
    check_plan(plan, CLFFT_FORWARD);
    OK(clReleaseCommandQueue(queue));
}

static void without_setup_the_last_plan_releases_the_context(void) {
    queue = new_queue(context, device, 0);
    clfftPlanHandle plan = new_plan_with_scratch(1, &(size_t){0});
    OK(clReleaseCommandQueue(queue));
    check_on_new_queue(plan);
    destroy(plan);
    require_context_released();
}

static void setups_are_counted(void) {
    OK(clfftSetup(NULL));
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(64), 4);
    OK(clfftSetup(NULL));
    OK(clfftTeardown());
    check_on_new_queue(plan);
    OK(clfftTeardown());
    require_context_released();
    EXPECT(CLFFT_INVALID_PLAN, clfftDestroyPlan(&plan));
    OK(clfftTeardown());

    clfftPlanHandle next = new_plan(CLFFT_1D, SIZES(64), 4);
    REQUIRE(next > plan);
    check_on_new_queue(next);
    OK(clfftTeardown());
    require_context_released();
}

static void only_the_latest_context_is_kept(void) {
    OK(clfftSetup(NULL));
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(64), 4), copy;
    check_on_new_queue(plan);
    cl_context other = new_context(1, &device);
    cl_command_queue other_queue = new_queue(other, device, 0);
    OK(clfftCopyPlan(&copy, other, plan));
    destroy(plan);
    REQUIRE(references(context) > references_at_start);
    OK(clfftBakePlan(copy, 1, &other_queue, NULL, NULL));
    require_context_released();
    OK(clfftTeardown());
}

static void CL_CALLBACK ignore(clfftPlanHandle plan, void *data) { (void)plan, (void)data; }

static void teardown_waits_for_a_background_bake(void) {
    queue = new_queue(context, device, 0);
    OK(clfftBakePlan(new_plan(CLFFT_1D, SIZES(8192), 1), 1, &queue, ignore, NULL));
    OK(clReleaseCommandQueue(queue));
    OK(clfftTeardown());
    EXPECT(references_at_start, references(context));
}

static void live_and_die(size_t rounds, size_t length, cl_mem data) {
    for (size_t round = 0; round < rounds; round++) {
        clfftPlanHandle plan = new_plan(CLFFT_1D, &length, 4);
        cl_event done;
        OK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
        OK(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, &done, &data, NULL, NULL));
        destroy(plan);
        OK(clWaitForEvents(1, &done));
        OK(clReleaseEvent(done));
    }
}

static long long heap_bytes(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

static void require_flat_memory(size_t rounds, size_t length, long long allowance) {
    OK(clfftSetup(NULL));
    queue = new_queue(context, device, 0);
    cl_mem data = new_buffer(context, length * 4 * 2 * sizeof(float), NULL);
    live_and_die(10, length, data);
    long long before = heap_bytes();
    live_and_die(rounds, length, data);
    long long growth = heap_bytes() - before;
    if (growth > allowance) FAIL("the heap grew by %lld bytes in %zu rounds", growth, rounds);
    OK(clReleaseMemObject(data));
    OK(clReleaseCommandQueue(queue));
    OK(clfftTeardown());
    require_context_released();
}

static void plans_leak_nothing(void) {
    /* Less than the smallest allocation in each round. */
    require_flat_memory(10000, 64, 10000 * 16);
    /* Less than one more scratch buffer. */
    require_flat_memory(100, 1 << 17, 1 << 20);
}

/* Runs after this thread's storage has been destroyed, as a C++ static destructor does. */
static void tear_down_at_exit(void) {
    EXPECT(CLFFT_INVALID_PLAN, clfftSetPlanBatchSize(0, 1));
    REQUIRE(morphofftGetLastError());
    OK(clfftTeardown());
}

int main(void) {
    open_device();
    OK(clReleaseCommandQueue(queue));
    references_at_start = references(context);
    RUN(without_setup_the_last_plan_releases_the_context);
    RUN(setups_are_counted);
    RUN(only_the_latest_context_is_kept);
    RUN(teardown_waits_for_a_background_bake);
    RUN(plans_leak_nothing);
    check_on_new_queue(new_plan(CLFFT_1D, SIZES(64), 4));
    OK(atexit(tear_down_at_exit));
}
