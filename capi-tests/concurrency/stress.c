/* Usage: stress CALLS [gpu]
 * 16 threads create, bake, change, run, copy and destroy plans of every interface. Each result is checked. */
#include "front_ends.h"

#include <pthread.h>
#include <unistd.h>

enum { THREADS = 16, MOST_SAMPLES = 5, SMALL_SAMPLES = 2, LEAST_LARGE = 10000, PROGRESS_STEP = 100000 };

/* How often a large sample is drawn. All threads then take it, so that its runs meet. */
enum { CALLS_IN_A_CYCLE = 20000, LARGE_CALLS_IN_A_CYCLE = 600 };

typedef struct {
    unsigned seed;
    /* One in order and one out of order. */
    cl_command_queue queues[2];
    Job room;
} Worker;

/* What a step works on. */
typedef struct {
    const FrontEnd *front;
    const Sample *sample;
    bool in_place;
    _Atomic Plan *shared;
} Choice;

static Sample samples[MOST_SAMPLES], filtered;
static size_t sample_count, wanted_calls, most_bytes;
static _Atomic Plan shared_plans[FRONT_ENDS][MOST_SAMPLES][2];
static _Atomic Plan shared_convolution;
static cl_command_queue shared_queues[2];
static atomic_size_t checked, checked_large, found_stale;

static unsigned draw(Worker *worker, unsigned count) { return rand_r(&worker->seed) / 256 % count; }

static cl_command_queue any_queue(Worker *worker) {
    return (draw(worker, 3) ? worker->queues : shared_queues)[draw(worker, 2)];
}

/* A shared plan that keeps its queue stays on one. */
static cl_command_queue queue_for_shared(Worker *worker, Choice choice) {
    return choice.front->keeps_its_queue ? shared_queues[(choice.sample - samples) % 2] : any_queue(worker);
}

/* Another thread may have destroyed a shared plan, but only after putting a new one in its place. */
static bool succeeded(int status, Choice choice, Plan plan) {
    if (status && (status != choice.front->stale || *choice.shared == plan)) {
        FAIL("%s gave status %d for length %zu", choice.front->name, status, choice.sample->length);
    }
    found_stale += status != 0;
    return !status;
}

static void judge(Choice choice, Job *job, float scale, float other_scale) {
    const float complex *output = collect(choice.front, job);
    if (!is_answer(job->question, scale, output) && !is_answer(job->question, other_scale, output)) {
        FAIL("%s gave a wrong result for length %zu", choice.front->name, choice.sample->length);
    }
    checked++;
    checked_large += choice.sample->count > LEAST_LARGE;
}

static Job ask(Worker *worker, Choice choice, cl_command_queue own) {
    return pose(choice.front, worker->room, new_question(choice.sample, &worker->seed), choice.in_place, own);
}

/* Its scale is 1 or 2 at any time. */
static void run_shared(Worker *worker, Choice choice) {
    Job job = ask(worker, choice, queue_for_shared(worker, choice));
    Plan plan = *choice.shared;
    if (succeeded(choice.front->run(plan, &job), choice, plan)) {
        judge(choice, &job, 1, choice.front->rescale ? 2 : 1);
    } else {
        collect(choice.front, &job);
    }
}

static void change_shared(Worker *worker, Choice choice) {
    const FrontEnd *front = choice.front;
    Plan plan = *choice.shared;
    clfftDirection direction = draw(worker, 2) ? CLFFT_FORWARD : CLFFT_BACKWARD;
    if (front->rescale) succeeded(front->rescale(plan, direction, 1 + draw(worker, 2)), choice, plan);
    if (front->bake && draw(worker, 2)) succeeded(front->bake(plan, queue_for_shared(worker, choice)), choice, plan);
}

static void replace_shared(Worker *worker, Choice choice) {
    Plan plan = choice.front->create(choice.sample, choice.in_place, queue_for_shared(worker, choice));
    Plan old = atomic_exchange(choice.shared, plan);
    if (old) OK(choice.front->destroy(old));
}

/* A new plan or a copy, which is destroyed while it runs. */
static void use_private(Worker *worker, Choice choice) {
    const FrontEnd *front = choice.front;
    cl_command_queue own = any_queue(worker);
    Plan plan, original = *choice.shared;
    if (!front->copy || draw(worker, 2) || !succeeded(front->copy(original, &plan), choice, original)) {
        plan = front->create(choice.sample, choice.in_place, any_queue(worker));
    }
    if (front->bake && (front->keeps_its_queue || draw(worker, 2))) OK(front->bake(plan, own));
    float scale = front->rescale ? 3 + draw(worker, 100) : 1;
    if (front->rescale) OK(front->rescale(plan, CLFFT_FORWARD, scale) || front->rescale(plan, CLFFT_BACKWARD, scale));
    Job job = ask(worker, choice, own);
    OK(front->run(plan, &job));
    OK(front->destroy(plan));
    judge(choice, &job, scale, scale);
}

static Choice choice_of(size_t front, size_t sample, bool in_place) {
    return (Choice){&front_ends[front], &samples[sample], in_place, &shared_plans[front][sample][in_place]};
}

static const Choice convolution_choice = {&convolution, &filtered, true, &shared_convolution};

static void *work(void *argument) {
    Worker *worker = argument;
    void (*const steps[])(Worker *, Choice) = {run_shared,    run_shared,     run_shared,  change_shared,
                                               change_shared, replace_shared, use_private, use_private};
    for (size_t now; (now = calls) < wanted_calls;) {
        size_t cycle = now / CALLS_IN_A_CYCLE, large_samples = sample_count - SMALL_SAMPLES;
        bool is_large = now % CALLS_IN_A_CYCLE >= CALLS_IN_A_CYCLE - LARGE_CALLS_IN_A_CYCLE;
        size_t sample = is_large ? SMALL_SAMPLES + cycle % large_samples : draw(worker, SMALL_SAMPLES);
        Choice choice = choice_of(draw(worker, FRONT_ENDS), sample, draw(worker, 2));
        /* Preparing a filter takes as long as many runs. */
        steps[draw(worker, COUNT(steps))](worker, draw(worker, 50) ? choice : convolution_choice);
    }
    return NULL;
}

static void make_queues(cl_command_queue queues[2]) {
    queues[0] = new_queue(context, device, 0);
    queues[1] = new_queue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void add_sample(size_t length, size_t rows, size_t batch) {
    Sample sample = samples[sample_count++] = new_sample(length, rows, batch);
    if (sample.bytes > most_bytes) most_bytes = sample.bytes;
}

int main(int count, char **arguments) {
    REQUIRE(count > 1);
    wanted_calls = atol(arguments[1]);
    open_device();
    char name[256];
    cl_device_type type;
    OK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    OK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    REQUIRE(count == 2 || type & CL_DEVICE_TYPE_GPU);
    printf("%s\n", name), fflush(stdout);

    add_sample(64, 1, 4);
    add_sample(16, 16, 2);
    /* In place these need scratch. On NVIDIA's GPUs the first two are fused launches, and the last takes two. */
    add_sample(1 << 17, 1, 1);
    if (type & CL_DEVICE_TYPE_GPU) add_sample(32768, 1, 16), add_sample(20011, 4, 1);

    Worker workers[THREADS];
    pthread_t threads[THREADS];
    make_queues(shared_queues);
    for (unsigned i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.seed = i, .room = new_job((most_bytes + 127) / 128 * 128)};
        make_queues(workers[i].queues);
    }
    for (size_t i = 0; i < FRONT_ENDS * sample_count * 2; i++) {
        replace_shared(workers, choice_of(i % FRONT_ENDS, i / FRONT_ENDS / 2, i / FRONT_ENDS % 2));
    }
    filtered = unchanged(samples[0]);
    replace_shared(workers, convolution_choice);
    for (int i = 0; i < THREADS; i++) OK(pthread_create(&threads[i], NULL, work, &workers[i]));
    for (size_t next = PROGRESS_STEP; next < wanted_calls; next += PROGRESS_STEP) {
        while (calls < next) usleep(10000);
        printf("%zu calls\n", next), fflush(stdout);
    }
    for (int i = 0; i < THREADS; i++) OK(pthread_join(threads[i], NULL));
    REQUIRE(checked_large > 0);
    printf("%zu calls, %zu right results of which %zu large, %zu calls on plans just destroyed\n", (size_t)calls,
           (size_t)checked, (size_t)checked_large, (size_t)found_stale);
}
