/* Usage: moments [TEST]
 * Calls at awkward moments: with work in flight, from callbacks, at exit and after a fork.
 * Each test needs a process of its own. Without an argument, this lists them. */
#include "front_ends.h"

#include <morphofft.h>
#include <morphofft_cufft.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

#define EACH(front) for (const FrontEnd *front = front_ends; front < front_ends + FRONT_ENDS; front++)
#define EACH_ON_QUEUES(front) EACH(front) if (!front->uses_host_memory)

/* In place, the large one needs scratch. */
static Sample small, large;
static unsigned seed;

static Job new_posed_job(const FrontEnd *front, const Sample *sample, cl_command_queue own) {
    return pose(front, new_job(sample->bytes), new_question(sample, &seed), true, own);
}

static void judge(const FrontEnd *front, Job *job) {
    if (!is_answer(job->question, 1, collect(front, job))) FAIL("%s gave a wrong result", front->name);
}

static cl_command_queue new_held_queue(cl_event gate, cl_command_queue_properties properties) {
    cl_command_queue held = new_queue(context, device, properties);
    OK(clEnqueueBarrierWithWaitList(held, 1, &gate, NULL));
    return held;
}

static void end_with_work_in_flight(const FrontEnd *front, cl_command_queue_properties properties, bool tears_down) {
    cl_event gate = new_gate();
    cl_command_queue held = new_held_queue(gate, properties);
    OK(clfftSetup(NULL));
    Plan plan = front->create(&large, true, held);
    Job jobs[] = {new_posed_job(front, &large, held), new_posed_job(front, &large, held)};
    for (size_t i = 0; i < COUNT(jobs); i++) OK(front->run(plan, &jobs[i]));
    if (!tears_down) OK(front->destroy(plan));
    OK(clfftTeardown());
    REQUIRE(!is_complete(jobs[0].done));
    open_gate(gate);
    for (size_t i = 0; i < COUNT(jobs); i++) judge(front, &jobs[i]);
}

static void plans_end_with_work_in_flight(void) {
    end_with_work_in_flight(&front_ends[CLFFT], 0, true);
    end_with_work_in_flight(&front_ends[NATIVE], CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, true);
    EACH_ON_QUEUES(front) end_with_work_in_flight(front, (front - front_ends) % 2, false);
}

static void held_queues_hold_up_no_other(void) {
    EACH_ON_QUEUES(front) {
        Job jobs[12];
        cl_event gate = new_gate();
        Plan plan = front->create(&large, true, queue);
        for (size_t i = 0; i < COUNT(jobs); i++) {
            jobs[i] = new_posed_job(front, &large,
                                    i + 1 < COUNT(jobs) ? new_held_queue(gate, 0) : new_queue(context, device, 0));
            if (front->keeps_its_queue) OK(front->bake(plan, jobs[i].queue));
            OK(front->run(plan, &jobs[i]));
        }
        judge(front, &jobs[COUNT(jobs) - 1]);
        open_gate(gate);
        for (size_t i = 0; i + 1 < COUNT(jobs); i++) judge(front, &jobs[i]);
    }
}

static struct {
    void (*body)(void);
    sem_t ended;
    const FrontEnd *front;
    Plan plan;
    Job job;
    void *memory;
} callback;

static void CL_CALLBACK call_body(cl_event event, cl_int status, void *unused) {
    (void)event, (void)status, (void)unused;
    callback.body();
    OK(sem_post(&callback.ended));
}

/* The driver has one thread here, so a call that waited for the device would never return. */
static void in_callback(void (*body)(void)) {
    cl_event gate = new_gate(), filled;
    callback.body = body;
    OK(clEnqueueFillBuffer(queue, new_buffer(context, 4, NULL), "", 1, 0, 4, 1, &gate, &filled));
    OK(clSetEventCallback(filled, CL_COMPLETE, call_body, NULL));
    open_gate(gate);
    OK(clFlush(queue));
    OK(sem_wait(&callback.ended));
}

static void run_and_destroy(void) {
    OK(callback.front->run(callback.plan, &callback.job));
    OK(callback.front->destroy(callback.plan));
}

static void create_run_and_tear_down(void) {
    OK(clfftSetup(NULL));
    callback.plan = callback.front->create(&large, true, callback.job.queue);
    run_and_destroy();
    OK(clfftTeardown());
}

static void a_callback_runs_and_destroys_plans(void) {
    EACH_ON_QUEUES(front) {
        callback.front = front;
        callback.plan = front->create(&large, true, queue);
        check_run(front, callback.plan, &large, true, queue);
        callback.job = new_posed_job(front, &large, queue);
        in_callback(run_and_destroy);
        judge(front, &callback.job);
    }
    Sample filtered = unchanged(small);
    callback.front = &convolution;
    OK(convolution.bake(callback.plan = convolution.create(&filtered, true, queue), queue));
    callback.job = new_posed_job(&convolution, &filtered, queue);
    in_callback(run_and_destroy);
    judge(&convolution, &callback.job);

    callback.front = &front_ends[CLFFT];
    callback.job = new_posed_job(callback.front, &large, queue);
    in_callback(create_run_and_tear_down);
    judge(callback.front, &callback.job);
}

static void free_and_tear_down(void) {
    OK(morphofftFreeHost(callback.memory));
    OK(clfftTeardown());
}

static void a_callback_ends_host_plans_and_memory(void) {
    OK(morphofftAllocateHost(context, small.bytes, &callback.memory));
    check_run(&front_ends[HOST], front_ends[HOST].create(&small, true, NULL), &small, true, NULL);
    in_callback(free_and_tear_down);
}

static Plan plans[FRONT_ENDS];

static void use_and_destroy_plans(void) {
    EACH(front) {
        Plan plan = front->create(&small, true, queue);
        check_run(front, plan, &small, true, queue);
        check_run(front, plans[front - front_ends], &small, true, queue);
        OK(front->destroy(plan));
    }
    EACH(front) OK(front->destroy(plans[front - front_ends]));
    cufftHandle plan;
    OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, queue));
    OK(cufftPlan1d(&plan, small.length, CUFFT_C2C, small.batch));
    check_run(&front_ends[CUFFT], plan, &small, true, queue);
    OK(cufftDestroy(plan));
    OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, NULL));
    OK(clfftTeardown());
}

/* It runs after the thread's storage has gone, and after the handlers that baking adds. */
static void a_static_destructor_uses_and_destroys_plans(void) {
    OK(atexit(use_and_destroy_plans));
    OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, queue));
    EACH(front) check_run(front, plans[front - front_ends] = front->create(&small, true, queue), &small, true, queue);
}

static void CL_CALLBACK ignore(clfftPlanHandle plan, void *data) { (void)plan, (void)data; }

/* Its kernel is slow to run. */
static Plan new_uncached_plan(void) {
    char source[200];
    snprintf(source, sizeof source,
             "float2 load(__global void *in, uint at, __global void *user) {"
             "    for (volatile int i = 0; i < 2000000; i++) {} return %d; }",
             getpid());
    Plan plan = front_ends[CLFFT].create(&(Sample){.length = 2, .rows = 1, .batch = 1}, true, queue);
    OK(clfftSetPlanCallback(plan, "load", source, 0, PRECALLBACK, NULL, 0));
    return plan;
}

static void start_compiling(void) {
    Plan plan = new_uncached_plan();
    OK(clfftBakePlan(plan, 1, &queue, ignore, NULL) || clfftDestroyPlan(&plan));
}

static cl_uint references_at_start;

/* A bake holds the context until it ends. */
static void require_no_bake(void) { EXPECT(references_at_start, references(context)); }

/* The handler stands for the static objects that the compiler makes during the bake. */
static void the_process_exits_during_a_bake(void) {
    references_at_start = references(context);
    start_compiling();
    OK(atexit(require_no_bake));
}

static void a_child_exits_during_its_parents_bake(void) {
    int status;
    start_compiling();
    if (fork() == 0) exit(EXIT_SUCCESS);
    REQUIRE(wait(&status) > 0);
    OK(status);
}

static void CL_CALLBACK post(clfftPlanHandle plan, void *baked) { (void)plan, sem_post(baked); }

/* The second bake stores the kernel's binary, for which PoCL compiles anew while the first plan keeps running. */
static void a_running_kernel_is_baked_again(void) {
    cl_mem data = new_buffer(context, small.bytes, NULL);
    cl_context other = new_context(1, &device);
    Plan plan = new_uncached_plan(), copy;
    OK(clfftCopyPlan(&copy, other, plan));
    for (bool is_first = true; sem_trywait(&callback.ended); is_first = false) {
        OK(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &data, NULL, NULL) || clFinish(queue));
        if (is_first)
            OK(clfftBakePlan(copy, 1, &(cl_command_queue){new_queue(other, device, 0)}, post, &callback.ended));
    }
}

/* OpenCL asks of such memory only that it suits the elements. */
static void buffers_wrap_memory_that_is_barely_aligned(void) {
    const FrontEnd *front = &front_ends[CLFFT];
    for (const Sample *sample = &small; sample; sample = sample == &small ? &large : NULL) {
        Job room = new_job(sample->bytes);
        float complex *memory = aligned_alloc(128, sample->bytes + 128);
        REQUIRE(room.input = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sample->bytes, memory + 1, NULL));
        Job job = pose(front, room, new_question(sample, &seed), true, queue);
        OK(front->run(front->create(sample, true, queue), &job));
        judge(front, &job);
    }
}

#define TEST(name) {#name, name}
static const struct {
    const char *name;
    void (*run)(void);
} tests[] = {
    TEST(plans_end_with_work_in_flight),
    TEST(held_queues_hold_up_no_other),
    TEST(a_callback_runs_and_destroys_plans),
    TEST(a_callback_ends_host_plans_and_memory),
    TEST(a_static_destructor_uses_and_destroys_plans),
    TEST(the_process_exits_during_a_bake),
    TEST(a_child_exits_during_its_parents_bake),
    TEST(a_running_kernel_is_baked_again),
    TEST(buffers_wrap_memory_that_is_barely_aligned),
};

int main(int count, char **arguments) {
    for (size_t i = 0; i < COUNT(tests); i++) {
        if (count == 1) puts(tests[i].name);
        if (count == 1 || strcmp(arguments[1], tests[i].name)) continue;
        OK(setenv("POCL_MAX_PTHREAD_COUNT", "1", true));
        OK(sem_init(&callback.ended, 0, 0));
        open_device();
        small = new_sample(64, 1, 4), large = new_sample(1 << 17, 1, 1);
        tests[i].run();
        return EXIT_SUCCESS;
    }
    return count > 1;
}
