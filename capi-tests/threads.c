/* Calls from many threads at once, and baking in the background. */
#include "support/trial.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>

enum { THREADS = 6, ROUNDS = 4 };

static clfftPlanHandle shared_plan;
static pthread_barrier_t together;

static void on_all_threads(void *(*body)(void *)) {
    pthread_t threads[THREADS];
    OK(pthread_barrier_init(&together, NULL, THREADS));
    for (uintptr_t i = 0; i < THREADS; i++) OK(pthread_create(&threads[i], NULL, body, (void *)i));
    for (int i = 0; i < THREADS; i++) OK(pthread_join(threads[i], NULL));
    OK(pthread_barrier_destroy(&together));
}

/* All threads enqueue at the same moment, with data and direction of their own. */
static void run_together(clfftPlanHandle plan, uintptr_t thread, cl_command_queue own) {
    Trial trial = new_trial(plan, thread % 2 ? CLFFT_FORWARD : CLFFT_BACKWARD);
    pthread_barrier_wait(&together);
    OK(enqueue_on(&trial, own));
    OK(clFinish(own));
    verify(&trial);
}

static void *run_shared_plan(void *thread) {
    /* Half of the threads share a queue too. */
    cl_command_queue own = (uintptr_t)thread < THREADS / 2 ? new_queue(context, device, 0) : queue;
    for (int round = 0; round < ROUNDS; round++) run_together(shared_plan, (uintptr_t)thread, own);
    return NULL;
}

static void threads_share_a_plan(void) {
    shared_plan = new_plan(CLFFT_1D, SIZES(8192), 1);
    on_all_threads(run_shared_plan);
    destroy(shared_plan);
    shared_plan = new_plan_with_scratch(1, &(size_t){0});
    on_all_threads(run_shared_plan);
    destroy(shared_plan);
}

static void *churn_plans(void *thread) {
    cl_command_queue own = new_queue(context, device, 0);
    for (int round = 0; round < 50; round++) {
        clfftPlanHandle copy;
        OK(clfftSetPlanBatchSize(shared_plan, 4));
        OK(clfftCopyPlan(&copy, context, shared_plan));
        OK(clfftSetPlanScale(copy, CLFFT_FORWARD, 1 + (uintptr_t)thread));
        run_together(round % 2 ? copy : shared_plan, (uintptr_t)thread, own);
        destroy(copy);
    }
    return NULL;
}

static void threads_change_copy_and_destroy_plans(void) {
    shared_plan = new_plan(CLFFT_1D, SIZES(64), 4);
    on_all_threads(churn_plans);
    destroy(shared_plan);
}

typedef struct {
    sem_t may_end, ended;
    clfftPlanHandle plan;
    bool tears_down;
} Notice;

static void CL_CALLBACK notified(clfftPlanHandle plan, void *data) {
    Notice *notice = data;
    size_t scratch;
    /* This would never return if the bake called it on the caller's thread. */
    OK(sem_wait(&notice->may_end));
    notice->plan = plan;
    OK(clfftGetTmpBufSize(plan, &scratch));
    if (notice->tears_down) OK(clfftTeardown());
    OK(sem_post(&notice->ended));
}

static void bake_in_background(bool tears_down) {
    static Notice notice;
    notice = (Notice){.tears_down = tears_down};
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(64), 4);
    cl_command_queue brief = new_queue(context, device, 0);
    OK(clfftBakePlan(plan, 1, &brief, notified, &notice));
    OK(clReleaseCommandQueue(brief));
    check_plan(plan, CLFFT_FORWARD);
    OK(sem_post(&notice.may_end));
    OK(sem_wait(&notice.ended));
    EXPECT(plan, notice.plan);
    EXPECT(tears_down ? CLFFT_INVALID_PLAN : CLFFT_SUCCESS, clfftDestroyPlan(&plan));
}

static void a_run_waits_for_a_background_bake(void) { bake_in_background(false); }

static void a_notification_may_tear_down(void) { bake_in_background(true); }

int main(void) {
    open_device();
    RUN(threads_share_a_plan);
    RUN(threads_change_copy_and_destroy_plans);
    RUN(a_run_waits_for_a_background_bake);
    RUN(a_notification_may_tear_down);
}
