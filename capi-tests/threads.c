/* Calls from many threads at once, and baking in the background. */
#include "support/trial.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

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

static void *bake_shared_plan(void *unused) {
    OK(clfftBakePlan(shared_plan, 1, &queue, NULL, NULL));
    return unused;
}

/* The callback includes a pipe, which holds PoCL's compiler until the other plan's work is done. */
static void a_compile_holds_up_no_other_plan(void) {
    REQUIRE(find_devices(CL_DEVICE_TYPE_CPU, 1, &device));
    context = new_context(1, &device);
    queue = new_queue(context, device, 0);
    clfftPlanHandle other = new_plan(CLFFT_1D, SIZES(64), 4), copy;
    check_plan(other, CLFFT_FORWARD);

    char folder[4096], source[4096 + 200];
    REQUIRE(getcwd(folder, sizeof folder));
    OK(mkfifo("pipe.h", 0600));
    snprintf(source, sizeof source,
             "#include \"%s/pipe.h\"\nfloat2 load(__global void *in, uint at, __global void *user) { return 0; }", folder);
    shared_plan = new_plan(CLFFT_1D, SIZES(8), 1);
    OK(clfftSetPlanCallback(shared_plan, "load", source, 0, PRECALLBACK, NULL, 0));
    pthread_t baker;
    OK(pthread_create(&baker, NULL, bake_shared_plan, NULL));
    int held = open("pipe.h", O_WRONLY);
    REQUIRE(held >= 0);

    OK(clfftCopyPlan(&copy, context, other));
    destroy(other);
    check_plan(copy, CLFFT_BACKWARD);
    destroy(copy);

    /* The compiler may read it again. */
    OK(unlink("pipe.h"));
    OK(close(creat("pipe.h", 0600)));
    OK(close(held));
    OK(pthread_join(baker, NULL));
    destroy(shared_plan);
}

int main(void) {
    open_device();
    RUN(threads_share_a_plan);
    RUN(threads_change_copy_and_destroy_plans);
    RUN(a_run_waits_for_a_background_bake);
    RUN(a_notification_may_tear_down);
    RUN(a_compile_holds_up_no_other_plan);
}
