/* The interface of Apple's OpenCL_FFT. */
#include "support/harness.h"
#include "support/reference.h"

#include <math.h>
#include <morphofft.h>
#include <pthread.h>

#define SPLIT clFFT_SplitComplexFormat
#define INTERLEAVED clFFT_InterleavedComplexFormat
#define LENGTHS(...) ((clFFT_Dim3){__VA_ARGS__})

/* Complex values in buffers of exactly their size. */
typedef struct {
    clFFT_DataFormat format;
    size_t count;
    Value *values;
    cl_mem buffers[2];
} Array;

typedef struct {
    clFFT_Plan plan;
    clFFT_Dim3 n;
    clFFT_DataFormat format;
} Subject;

static size_t planes(const Array *array) { return array->format == SPLIT ? 2 : 1; }
static size_t plane_bytes(const Array *array) { return array->count * sizeof(clFFT_Complex) / planes(array); }

static Array new_array(clFFT_DataFormat format, size_t count) {
    static _Thread_local unsigned seed = 1;
    Array array = {format, count, malloc(count * sizeof(Value)), {0}};
    float *parts = malloc(2 * count * sizeof(float));
    for (size_t i = 0; i < 2 * count; i++) parts[i] = rand_r(&seed) / (float)RAND_MAX - 0.5f;
    for (size_t i = 0; i < count; i++) {
        array.values[i] = format == SPLIT ? parts[i] + I * parts[count + i] : parts[2 * i] + I * parts[2 * i + 1];
    }
    for (size_t p = 0; p < planes(&array); p++) {
        array.buffers[p] = new_buffer(context, plane_bytes(&array), parts + p * count);
    }
    free(parts);
    return array;
}

/* Requires that the buffers hold `values`, to within a relative L2 error. */
static void require_values(const Array *array, double bound) {
    float *first = read_buffer(array->buffers[0], plane_bytes(array));
    float *second = array->format == SPLIT ? read_buffer(array->buffers[1], plane_bytes(array)) : NULL;
    long double error = 0, norm = 0;
    for (size_t i = 0; i < array->count; i++) {
        Value found = second ? first[i] + I * second[i] : first[2 * i] + I * first[2 * i + 1];
        error += powl(cabsl(found - array->values[i]), 2);
        norm += powl(cabsl(array->values[i]), 2);
    }
    if (!(sqrtl(error / norm) <= bound)) FAIL("%zu values have an error of %Lg", array->count, sqrtl(error / norm));
    free(first);
    free(second);
}

static void finish_array(Array *array, double bound) {
    require_values(array, bound);
    for (size_t p = 0; p < planes(array); p++) OK(clReleaseMemObject(array->buffers[p]));
    free(array->values);
}

static const double EXACT = 0, TWIST_BOUND = 1.2e-7, FFT_BOUND = 5e-7;

static Subject new_subject(clFFT_Dim3 n, clFFT_Dimension dim, clFFT_DataFormat format) {
    cl_int status = 1;
    Subject subject = {clFFT_CreatePlan(context, n, dim, format, &status), n, format};
    OK(status);
    REQUIRE(subject.plan);
    return subject;
}

static size_t points(Subject subject) { return (size_t)subject.n.x * subject.n.y * subject.n.z; }

static cl_int execute(cl_command_queue on, clFFT_Plan plan, cl_int batch, clFFT_Direction dir, Array *in, Array *out,
                      cl_int waits, cl_event *wait, cl_event *event) {
    cl_mem *from = in->buffers, *to = out->buffers;
    if (in->format == INTERLEAVED)
        return clFFT_ExecuteInterleaved(on, plan, batch, dir, *from, *to, waits, wait, event);
    return clFFT_ExecutePlannar(on, plan, batch, dir, from[0], from[1], to[0], to[1], waits, wait, event);
}

static cl_int twist(clFFT_Plan plan, cl_command_queue on, Array *array, size_t rows, size_t columns, size_t first,
                    size_t count, clFFT_Direction dir) {
    cl_mem *data = array->buffers;
    if (array->format == INTERLEAVED)
        return clFFT_1DTwistInterleaved(plan, on, *data, rows, columns, first, count, dir);
    return clFFT_1DTwistPlannar(plan, on, data[0], data[1], rows, columns, first, count, dir);
}

static void expect_transform(Subject subject, cl_int batch, clFFT_Direction dir, const Array *in, Array *out) {
    memmove(out->values, in->values, points(subject) * batch * sizeof(Value));
    reference_fft(out->values, SIZES(subject.n.x, subject.n.y, subject.n.z), batch, dir);
}

static void check_on(cl_command_queue on, Subject subject, cl_int batch, clFFT_Direction dir, bool in_place) {
    Array in = new_array(subject.format, points(subject) * batch), apart = new_array(subject.format, in.count);
    Array *out = in_place ? &in : &apart;
    OK(execute(on, subject.plan, batch, dir, &in, out, 0, NULL, NULL));
    expect_transform(subject, batch, dir, &in, out);
    OK(clFinish(on));
    finish_array(out, FFT_BOUND);
    finish_array(in_place ? &apart : &in, EXACT);
}

static void every_dimension_and_format(void) {
    struct {
        clFFT_Dim3 n;
        clFFT_Dimension dim;
        clFFT_DataFormat format;
    } cases[] = {
        {{64, 1, 1}, clFFT_1D, INTERLEAVED}, {{15, 1, 1}, clFFT_1D, SPLIT},      {{8, 4, 1}, clFFT_2D, SPLIT},
        {{1, 6, 1}, clFFT_2D, INTERLEAVED},  {{4, 2, 8}, clFFT_3D, INTERLEAVED}, {{2, 3, 4}, clFFT_3D, SPLIT},
        {{1, 1, 1}, clFFT_1D, INTERLEAVED},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Subject subject = new_subject(cases[i].n, cases[i].dim, cases[i].format);
        check_on(queue, subject, 3, clFFT_Forward, false);
        check_on(queue, subject, 3, clFFT_Inverse, true);
        clFFT_DestroyPlan(subject.plan);
    }
}

static char *dump(clFFT_Plan plan) {
    char *text;
    size_t length;
    FILE *file = open_memstream(&text, &length);
    clFFT_DumpPlan(plan, file);
    OK(fclose(file));
    return text;
}

static void a_plan_keeps_its_recent_batches(void) {
    enum { KEPT = 8 };
    Subject subject = new_subject(LENGTHS(2, 1, 1), clFFT_1D, INTERLEAVED);
    char *text = dump(subject.plan);
    REQUIRE(strstr(text, "batch 1\n") && strstr(text, "get_group_id"));
    free(text);
    for (cl_int batch = 1; batch <= KEPT + 1; batch++) check_on(queue, subject, batch, clFFT_Forward, false);
    text = dump(subject.plan);
    REQUIRE(!strstr(text, "batch 1\n") && strstr(text, "batch 2\n") && strstr(text, "batch 9\n"));
    free(text);

    /* A smaller batch leaves the rest of the buffer alone. */
    Array data = new_array(INTERLEAVED, 2 * 5);
    OK(execute(queue, subject.plan, 1, clFFT_Forward, &data, &data, 0, NULL, NULL));
    expect_transform(subject, 1, clFFT_Forward, &data, &data);
    OK(clFinish(queue));
    finish_array(&data, FFT_BOUND);
    clFFT_DestroyPlan(subject.plan);
}

/* Long enough for several passes, and for scratch in place. */
static const clFFT_Dim3 LONG = {1 << 18, 1, 1};

static void events_order_a_run_that_outlives_its_plan(void) {
    cl_command_queue unordered = new_queue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    Subject subjects[] = {new_subject(LONG, clFFT_1D, INTERLEAVED), new_subject(LENGTHS(15, 1, 1), clFFT_1D, SPLIT)};
    for (size_t i = 0; i < COUNT(subjects); i++) {
        cl_int batch = i == 0 ? 1 : 3;
        Array data = new_array(subjects[i].format, points(subjects[i]) * batch);
        cl_event gates[] = {new_gate(), new_gate()}, done = NULL;
        OK(execute(unordered, subjects[i].plan, batch, clFFT_Forward, &data, &data, COUNT(gates), gates, &done));
        clFFT_DestroyPlan(subjects[i].plan);
        OK(clFlush(unordered));
        open_gate(gates[0]);
        require_values(&data, EXACT);
        REQUIRE(!is_complete(done));
        open_gate(gates[1]);
        OK(clWaitForEvents(1, &done));
        OK(clReleaseEvent(done));
        expect_transform(subjects[i], batch, clFFT_Forward, &data, &data);
        finish_array(&data, FFT_BOUND);
    }
    OK(clReleaseCommandQueue(unordered));
}

static void check_twist(cl_command_queue on, Subject subject, size_t rows, size_t columns, size_t first, size_t count,
                        clFFT_Direction dir) {
    /* The spare row must not change. */
    Array block = new_array(subject.format, (count + 1) * columns);
    OK(twist(subject.plan, on, &block, rows, columns, first, count, dir));
    for (size_t i = 0; i < count * columns; i++) {
        long double turns = (long double)(first + i / columns) * (i % columns) / rows / columns;
        block.values[i] *= cexpl(dir * 8 * atanl(1) * I * turns);
    }
    OK(clFinish(on));
    finish_array(&block, TWIST_BOUND);
}

static void twists_are_accurate_at_any_size(void) {
    for (clFFT_DataFormat format = SPLIT; format <= INTERLEAVED; format++) {
        Subject subject = new_subject(LENGTHS(8, 1, 1), clFFT_1D, format);
        check_twist(queue, subject, 16, 8, 0, 16, clFFT_Forward);
        check_twist(queue, subject, 37, 301, 30, 7, clFFT_Inverse);
        check_twist(queue, subject, 1, 1, 0, 1, clFFT_Forward);
        check_twist(queue, subject, 4, 4, 4, 0, clFFT_Forward);
        check_twist(queue, subject, 1 << 14, 1 << 14, (1 << 14) - 3, 3, clFFT_Inverse);
        check_twist(queue, subject, 1000000000039, 1009, 777777777777, 2, clFFT_Forward);
        clFFT_DestroyPlan(subject.plan);
    }
}

static void transpose(Array *array, size_t rows, size_t columns) {
    clFFT_Complex *from = read_buffer(array->buffers[0], plane_bytes(array)), to[rows * columns];
    for (size_t i = 0; i < rows * columns; i++) to[i % columns * rows + i / columns] = from[i];
    OK(clEnqueueWriteBuffer(queue, array->buffers[0], CL_TRUE, 0, sizeof to, to, 0, NULL, NULL));
    free(from);
}

/* What the twist is for. */
static void a_twist_joins_short_transforms_into_a_long_one(void) {
    enum { ROWS = 2, COLUMNS = 6 };
    Subject down = new_subject(LENGTHS(ROWS, 1, 1), clFFT_1D, INTERLEAVED);
    Subject across = new_subject(LENGTHS(COLUMNS, 1, 1), clFFT_1D, INTERLEAVED);
    Array data = new_array(INTERLEAVED, ROWS * COLUMNS);
    transpose(&data, ROWS, COLUMNS);
    OK(execute(queue, down.plan, COLUMNS, clFFT_Forward, &data, &data, 0, NULL, NULL));
    OK(clFinish(queue));
    transpose(&data, COLUMNS, ROWS);
    OK(twist(across.plan, queue, &data, ROWS, COLUMNS, 0, ROWS, clFFT_Forward));
    OK(execute(queue, across.plan, ROWS, clFFT_Forward, &data, &data, 0, NULL, NULL));
    OK(clFinish(queue));
    transpose(&data, ROWS, COLUMNS);
    reference_fft(data.values, SIZES(ROWS * COLUMNS, 1, 1), 1, clFFT_Forward);
    finish_array(&data, FFT_BOUND);
    clFFT_DestroyPlan(down.plan);
    clFFT_DestroyPlan(across.plan);
}

static void *use_from_thread(void *shared) {
    const Subject *subjects = shared;
    cl_command_queue own = new_queue(context, device, 0);
    check_on(own, subjects[0], 1, clFFT_Forward, true);
    for (cl_int round = 0; round < 40; round++) {
        check_on(own, subjects[1], 1 + round % 9, clFFT_Inverse, false);
        check_twist(own, subjects[1], 64, 3 + round, round, 5, clFFT_Forward);
    }
    OK(clReleaseCommandQueue(own));
    return NULL;
}

static void threads_share_plans(void) {
    Subject subjects[] = {new_subject(LONG, clFFT_1D, INTERLEAVED),
                          new_subject(LENGTHS(2, 1, 1), clFFT_1D, INTERLEAVED)};
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++) OK(pthread_create(&threads[i], NULL, use_from_thread, subjects));
    for (size_t i = 0; i < COUNT(threads); i++) OK(pthread_join(threads[i], NULL));
    for (size_t i = 0; i < COUNT(subjects); i++) clFFT_DestroyPlan(subjects[i].plan);
}

static cl_int refusal(cl_context owner, clFFT_Dim3 n, clFFT_Dimension dim, clFFT_DataFormat format) {
    cl_int status = CL_SUCCESS;
    REQUIRE(!clFFT_CreatePlan(owner, n, dim, format, &status) && !clFFT_CreatePlan(owner, n, dim, format, NULL));
    return status;
}

static void bad_plans_are_refused(void) {
    EXPECT(CL_INVALID_VALUE, refusal(NULL, LENGTHS(8, 1, 1), clFFT_1D, SPLIT));
    EXPECT(CL_INVALID_VALUE, refusal(context, LENGTHS(0, 1, 1), clFFT_1D, SPLIT));
    EXPECT(CL_INVALID_VALUE, refusal(context, LENGTHS(8, 8, 0), clFFT_3D, SPLIT));
    EXPECT(CL_INVALID_VALUE, refusal(context, LENGTHS(8, 2, 1), clFFT_1D, SPLIT));
    EXPECT(CL_INVALID_VALUE, refusal(context, LENGTHS(8, 1, 0), clFFT_1D, SPLIT));
    EXPECT(CL_INVALID_VALUE, refusal(context, LENGTHS(8, 8, 2), clFFT_2D, SPLIT));
    EXPECT(CL_INVALID_VALUE, refusal(context, LENGTHS(8, 1, 1), (clFFT_Dimension)2, SPLIT));
    EXPECT(CL_INVALID_VALUE, refusal(context, LENGTHS(8, 1, 1), clFFT_1D, (clFFT_DataFormat)2));
    EXPECT(CL_INVALID_BUFFER_SIZE, refusal(context, LENGTHS(1 << 22, 1 << 22, 1 << 22), clFFT_3D, SPLIT));
    REQUIRE(strstr(morphofftGetLastError(), "clFFT_CreatePlan: too large"));
}

static void bad_calls_change_nothing(void) {
    const clFFT_Direction dir = clFFT_Forward;
    cl_context other = new_context(1, &device);
    cl_command_queue foreign = new_queue(other, device, 0);
    for (clFFT_DataFormat format = SPLIT; format <= INTERLEAVED; format++) {
        clFFT_Dim3 n = {format == SPLIT ? 15 : 64, 1, 1};
        clFFT_Plan plan = new_subject(n, clFFT_1D, format).plan, unlike = new_subject(n, clFFT_1D, !format).plan;
        clFFT_Plan stale = clFFT_CreatePlan(context, n, clFFT_1D, format, NULL);
        REQUIRE(stale);
        clFFT_DestroyPlan(stale);
        Array data = new_array(format, 3 * n.x), tiny = new_array(format, 3 * n.x - 1), missing = data;
        missing.buffers[planes(&data) - 1] = NULL;
        cl_event event = NULL, no_event = NULL;
        clFFT_Plan unusable[] = {NULL, stale, unlike};
        for (size_t i = 0; i < COUNT(unusable); i++) {
            EXPECT(CL_INVALID_VALUE, execute(queue, unusable[i], 3, dir, &data, &data, 0, NULL, &event));
            EXPECT(CL_INVALID_VALUE, twist(unusable[i], queue, &data, 3, n.x, 0, 3, dir));
        }
        EXPECT(CL_INVALID_VALUE, execute(queue, plan, 0, dir, &data, &data, 0, NULL, &event));
        EXPECT(CL_INVALID_VALUE, execute(queue, plan, -1, dir, &data, &data, 0, NULL, &event));
        EXPECT(CL_INVALID_VALUE, execute(queue, plan, 3, (clFFT_Direction)0, &data, &data, 0, NULL, &event));
        EXPECT(CL_INVALID_COMMAND_QUEUE, execute(NULL, plan, 3, dir, &data, &data, 0, NULL, &event));
        EXPECT(CL_INVALID_CONTEXT, execute(foreign, plan, 3, dir, &data, &data, 0, NULL, &event));
        EXPECT(CL_INVALID_MEM_OBJECT, execute(queue, plan, 3, dir, &data, &tiny, 0, NULL, &event));
        EXPECT(CL_INVALID_MEM_OBJECT, execute(queue, plan, 3, dir, &tiny, &data, 0, NULL, &event));
        EXPECT(CL_INVALID_MEM_OBJECT, execute(queue, plan, 3, dir, &data, &missing, 0, NULL, &event));
        EXPECT(CL_INVALID_EVENT_WAIT_LIST, execute(queue, plan, 3, dir, &data, &data, 1, NULL, &event));
        EXPECT(CL_INVALID_EVENT_WAIT_LIST, execute(queue, plan, 3, dir, &data, &data, 1, &no_event, &event));
        EXPECT(CL_INVALID_EVENT_WAIT_LIST, execute(queue, plan, 3, dir, &data, &data, -1, &no_event, &event));
        REQUIRE(!event);

        EXPECT(CL_INVALID_VALUE, twist(plan, queue, &data, 3, n.x, 1, 3, dir));
        EXPECT(CL_INVALID_VALUE, twist(plan, queue, &data, 3, n.x, SIZE_MAX, 2, dir));
        EXPECT(CL_INVALID_VALUE, twist(plan, queue, &data, 3, 0, 0, 3, dir));
        EXPECT(CL_INVALID_VALUE, twist(plan, queue, &data, SIZE_MAX, n.x, 0, 3, dir));
        EXPECT(CL_INVALID_VALUE, twist(plan, queue, &data, 3, n.x, 0, 3, (clFFT_Direction)0));
        EXPECT(CL_INVALID_COMMAND_QUEUE, twist(plan, NULL, &data, 3, n.x, 0, 3, dir));
        EXPECT(CL_INVALID_CONTEXT, twist(plan, foreign, &data, 3, n.x, 0, 3, dir));
        EXPECT(CL_INVALID_MEM_OBJECT, twist(plan, queue, &tiny, 3, n.x, 0, 3, dir));
        EXPECT(CL_INVALID_MEM_OBJECT, twist(plan, queue, &missing, 3, n.x, 0, 3, dir));
        if (format == SPLIT) {
            missing.buffers[1] = missing.buffers[0];
            EXPECT(CL_INVALID_MEM_OBJECT, twist(plan, queue, &missing, 3, n.x, 0, 3, dir));
        }

        char *text = dump(stale);
        REQUIRE(!*text);
        free(text);
        clFFT_DestroyPlan(stale);
        clFFT_DestroyPlan(NULL);
        OK(clFinish(queue));
        finish_array(&data, EXACT);
        finish_array(&tiny, EXACT);
        clFFT_DestroyPlan(plan);
        clFFT_DestroyPlan(unlike);
    }
    OK(clReleaseCommandQueue(foreign));
    OK(clReleaseContext(other));
}

static void the_last_plan_releases_its_context(void) {
    cl_context own = new_context(1, &device);
    cl_uint before = references(own);
    clFFT_Plan plan = clFFT_CreatePlan(own, LENGTHS(2, 1, 1), clFFT_1D, INTERLEAVED, NULL);
    free(dump(plan));
    REQUIRE(references(own) > before);
    clFFT_DestroyPlan(plan);
    EXPECT(before, references(own));
    OK(clReleaseContext(own));
}

int main(void) {
    open_device();
    /* While any plan lives, the context keeps its compiled kernels. */
    Subject keeper = new_subject(LENGTHS(2, 1, 1), clFFT_1D, SPLIT);
    RUN(every_dimension_and_format);
    RUN(a_plan_keeps_its_recent_batches);
    RUN(events_order_a_run_that_outlives_its_plan);
    RUN(twists_are_accurate_at_any_size);
    RUN(a_twist_joins_short_transforms_into_a_long_one);
    RUN(threads_share_plans);
    RUN(bad_plans_are_refused);
    RUN(bad_calls_change_nothing);
    RUN(the_last_plan_releases_its_context);
    clFFT_DestroyPlan(keeper.plan);
}
