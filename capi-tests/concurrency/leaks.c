/* Usage: leaks LIFETIMES [KERNELS]
 * Plans of every interface leave nothing behind, and the caches in memory stop growing. */
#include "front_ends.h"

#include <limits.h>
#include <malloc.h>
#include <morphofft.h>
#include <unistd.h>

static Sample small, large;

typedef struct {
    long long heap_bytes;
    /* Every buffer, program and queue holds the context. Every event holds its queue. */
    cl_uint context, queue, buffer;
} Usage;

static Usage usage_now(cl_mem buffer) {
    Usage usage = {mallinfo2().uordblks + mallinfo2().hblkhd, references(context), 0, 0};
    OK(clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof usage.queue, &usage.queue, NULL));
    OK(clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof usage.buffer, &usage.buffer, NULL));
    return usage;
}

/* A driver may let go of a finished command a moment after clFinish returns. */
static void require_no_growth(const char *name, Usage before, cl_mem buffer, long long allowance) {
    for (int tries = 0;; tries++, usleep(10000)) {
        Usage now = usage_now(buffer);
        long long bytes = now.heap_bytes - before.heap_bytes;
        int held[] = {now.context - before.context, now.queue - before.queue, now.buffer - before.buffer};
        if (bytes <= allowance && held[0] <= 0 && held[1] <= 0 && held[2] <= 0) {
            printf("ok %s: %+lld bytes\n", name, bytes), fflush(stdout);
            return;
        }
        if (tries < 500) continue;
        FAIL("%s: %+lld bytes; references: %+d to the context, %+d to the queue, %+d to the buffer", name, bytes,
             held[0], held[1], held[2]);
    }
}

static void live_and_die(const FrontEnd *front, const Sample *sample, Job room, size_t rounds) {
    static unsigned seed;
    for (size_t round = 0; round < rounds; round++) {
        Plan plan = front->create(sample, true, queue), copy;
        if (front->copy && round % 2) {
            OK(front->copy(plan, &copy) || front->destroy(plan));
            plan = copy;
        }
        if (front->bake) OK(front->bake(plan, queue));
        Job job = pose(front, room, new_question(sample, &seed), true, queue);
        OK(front->run(plan, &job));
        OK(front->destroy(plan));
        REQUIRE(is_answer(job.question, 1, collect(front, &job)));
    }
}

/* Less than a byte for each of 100000 plans. */
enum { ALLOWANCE = 64 << 10 };

static void lifetimes_leave_nothing(const FrontEnd *front, const Sample *sample, size_t rounds) {
    Job room = new_job(sample->bytes);
    /* It keeps the kernels, since PoCL's compiler grows a little each time that it loads one. */
    Plan lasting = front->create(sample, true, queue);
    live_and_die(front, sample, room, 4);
    Usage before = usage_now(room.input);
    live_and_die(front, sample, room, rounds);
    require_no_growth(front->name, before, room.input, ALLOWANCE);
    OK(front->destroy(lasting));
    free_job(room);
}

/* These plans differ, and share a kernel. */
static void bake_offset(size_t number) {
    Plan plan = front_ends[CLFFT].create(&small, true, queue);
    OK(morphofftSetOffsets(plan, 16 * number, 16 * number));
    OK(clfftBakePlan(plan, 1, &queue, NULL, NULL) || clfftDestroyPlan(&plan));
}

static void bake_kernel(size_t number) {
    char source[200];
    snprintf(source, sizeof source, "float2 load(__global void *in, uint at, __global void *user) { return %zu; }",
             number);
    Plan plan = front_ends[CLFFT].create(&(Sample){.length = 2, .rows = 1, .batch = 1}, true, queue);
    OK(clfftSetPlanCallback(plan, "load", source, 0, PRECALLBACK, NULL, 0));
    OK(clfftBakePlan(plan, 1, &queue, NULL, NULL) || clfftDestroyPlan(&plan));
}

static void cache_is_bounded(const char *name, void (*bake)(size_t), size_t count, long long allowance) {
    enum { MORE_THAN_KEPT = 130 };
    cl_mem buffer = new_buffer(context, 1, NULL);
    for (size_t number = 0; number < MORE_THAN_KEPT; number++) bake(number);
    Usage before = usage_now(buffer);
    for (size_t number = 0; number < count; number++) bake(MORE_THAN_KEPT + number);
    require_no_growth(name, before, buffer, allowance);
    OK(clReleaseMemObject(buffer));
}

int main(int count, char **arguments) {
    REQUIRE(count > 1);
    size_t lifetimes = atol(arguments[1]);
    open_device();
    small = new_sample(64, 1, 4), large = new_sample(1 << 17, 1, 1);
    /* Until the teardown, plans share their kernels. */
    OK(clfftSetup(NULL));
    for (const FrontEnd *front = front_ends; front < front_ends + FRONT_ENDS; front++) {
        lifetimes_leave_nothing(front, &small, lifetimes);
        lifetimes_leave_nothing(front, &large, lifetimes / 200);
    }
    Sample filtered = unchanged(small);
    lifetimes_leave_nothing(&convolution, &filtered, lifetimes);
    cache_is_bounded("different plans", bake_offset, lifetimes / 20, ALLOWANCE);
    /* What the compiler itself keeps is not ours to limit, so only the references tell. */
    if (count > 2) cache_is_bounded("different kernels", bake_kernel, atol(arguments[2]), LLONG_MAX);
    OK(clfftTeardown());

    /* Now each plan is its context's first and last. */
    Job room = new_job(small.bytes);
    for (int front = 0; front < FRONT_ENDS; front++)
        live_and_die(&front_ends[front], &small, room, 1 + lifetimes / 5000);
    free_job(room);
    /* Drivers keep a queue's last command. */
    OK(clReleaseCommandQueue(queue));
    for (int tries = 0; tries < 500 && references(context) > 1; tries++) usleep(10000);
    EXPECT(1, references(context));
}
