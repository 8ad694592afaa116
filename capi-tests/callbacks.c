/* Load and store callbacks: each signature, one call per element, and who owns their text. */
#include "support/trial.h"

#include <fcntl.h>
#include <morphofft.h>
#include <unistd.h>

static const char *const LOADS[] = {
    "T2 load(G in, uint at, G user LOCAL) { COUNT; return GAIN * ((__global T2 *)in)[at]; }",
    "T2 load(G re, G im, uint at, G user LOCAL) {"
    " COUNT; return GAIN * (T2)(((__global T *)re)[at], ((__global T *)im)[at]); }",
    "T load(G in, uint at, G user LOCAL) { COUNT; return GAIN * ((__global T *)in)[at]; }",
};

static const char *const STORES[] = {
    "void store(G out, uint at, G user, T2 value LOCAL) { COUNT; ((__global T2 *)out)[at] = GAIN * value; }",
    "void store(G re, G im, uint at, G user, T x, T y LOCAL) {"
    " COUNT; ((__global T *)re)[at] = GAIN * x; ((__global T *)im)[at] = GAIN * y; }",
    "void store(G out, uint at, G user, T value LOCAL) { COUNT; ((__global T *)out)[at] = GAIN * value; }",
};

/* Sets a callback that multiplies by `gain`, counts its calls in `counts` if there is such a buffer,
 * and passes the gain through local memory if asked to. The text is always at one address, and is erased. */
static void set_callback(const Trial *trial, clfftCallbackType kind, int gain, cl_mem counts, bool uses_local) {
    static char source[1024];
    clfftLayout layout = kind == PRECALLBACK ? trial->input.layout : trial->output.layout;
    int form = layout == CLFFT_REAL ? 2 : layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR;
    const char *real = trial->is_double ? "double" : "float";
    snprintf(source, sizeof source,
             "#define T %s\n#define T2 %s2\n#define G __global void *\n#define LOCAL %s\n#define GAIN (T)(%s%d%s)\n"
             "#define COUNT %s\n%s\n#undef T\n#undef T2\n#undef G\n#undef LOCAL\n#undef GAIN\n#undef COUNT\n",
             real, real, uses_local ? ", __local void *slot" : "", uses_local ? "*(volatile __local int *)slot = " : "",
             gain, uses_local ? ", *(volatile __local int *)slot" : "",
             counts ? "atomic_inc((__global int *)user + at)" : "", (kind == PRECALLBACK ? LOADS : STORES)[form]);
    OK(clfftSetPlanCallback(trial->plan, kind == PRECALLBACK ? "load" : "store", source, uses_local ? 4 : 0, kind,
                            counts ? &counts : NULL, counts != NULL));
    memset(source, '#', sizeof source - 1);
}

static void require_one_call_each(const Side *side, cl_mem counts) {
    cl_int *calls = read_buffer(counts, side->reals * sizeof *calls);
    for (size_t i = 0; i < side_count(side); i++) calls[side_offset(side, i)]--;
    for (size_t at = 0; at < side->reals; at++) EXPECT(0, calls[at]);
    free(calls);
    OK(clReleaseMemObject(counts));
}

/* Destroys the plan. */
static void check_callbacks(clfftPlanHandle plan, bool uses_local, cl_uint queue_count) {
    cl_command_queue queues[] = {queue, queue};
    OK(clfftSetPlanScale(plan, CLFFT_FORWARD, 0.5f));
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    cl_mem loads = new_buffer(context, trial.input.reals * sizeof(cl_int), NULL);
    cl_mem stores = new_buffer(context, trial.output.reals * sizeof(cl_int), NULL);
    set_callback(&trial, PRECALLBACK, 2, loads, uses_local);
    set_callback(&trial, POSTCALLBACK, -4, stores, uses_local);
    trial.gain *= -8;
    OK(clfftEnqueueTransform(plan, CLFFT_FORWARD, queue_count, queues, 0, NULL, NULL, trial.input.buffers,
                             trial.output.buffers, NULL));
    OK(clFinish(queue));
    require_one_call_each(&trial.input, loads);
    require_one_call_each(&trial.output, stores);
    verify(&trial);
    destroy(plan);
}

static void every_layout_has_its_signatures(void) {
    static const clfftLayout pairs[][2] = {
        {CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_PLANAR},
        {CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_INTERLEAVED},
        {CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED},
        {CLFFT_REAL, CLFFT_HERMITIAN_PLANAR},
        {CLFFT_HERMITIAN_PLANAR, CLFFT_REAL},
        {CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL},
    };
    for (size_t i = 0; i < COUNT(pairs); i++) {
        clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(i % 2 ? 9 : 8), 3);
        OK(clfftSetPlanPrecision(plan, i % 3 ? CLFFT_SINGLE : CLFFT_DOUBLE));
        set_dense(plan, pairs[i][0], pairs[i][1]);
        check_callbacks(plan, i % 2 == 0, 1);
    }
}

static void every_shape_of_plan_calls_once_per_element(void) {
    check_callbacks(new_plan_with_scratch(1, &(size_t){0}), true, 1);
    check_callbacks(new_plan(CLFFT_1D, SIZES(149), 2), false, 1);
    check_callbacks(new_plan(CLFFT_1D, SIZES(1), 5), false, 1);
    clfftPlanHandle plan = new_plan(CLFFT_3D, SIZES(6, 4, 3), 2);
    set_dense(plan, CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL);
    check_callbacks(plan, false, 1);
}

static void offsets_count_from_the_buffer_on_every_queue(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8), 4);
    set_strides(plan, SIZES(2), 17, SIZES(2), 17);
    check_callbacks(plan, false, 2);
}

static void check_gain(clfftPlanHandle plan, int gain, bool sets_it) {
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    if (sets_it) set_callback(&trial, PRECALLBACK, gain, NULL, false);
    trial.gain *= gain;
    complete(&trial);
}

static void a_plan_runs_the_text_that_it_was_given(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8), 1), second = new_plan(CLFFT_1D, SIZES(8), 1), copy;
    check_gain(plan, 1, false);
    check_gain(plan, 2, true);
    check_gain(second, 3, true);
    OK(clfftCopyPlan(&copy, context, plan));
    check_gain(plan, 3, true);
    destroy(plan);
    check_gain(copy, 2, false);
    destroy(second);
    destroy(copy);
}

static void each_bake_reads_the_files_that_a_callback_includes(void) {
    char folder[4096], source[4096 + 200];
    REQUIRE(getcwd(folder, sizeof folder));
    snprintf(source, sizeof source,
             "#include \"%s/gain.h\"\n"
             "float2 load(__global void *in, uint at, __global void *user) { return GAIN * ((__global float2 *)in)[at]; }",
             folder);
    for (int gain = 2; gain <= 4; gain++) {
        FILE *header = fopen("gain.h", "w");
        REQUIRE(header && fprintf(header, "#define GAIN %d.0f\n", gain) > 0);
        OK(fclose(header));
        clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8), 1);
        OK(clfftSetPlanCallback(plan, "load", source, 0, PRECALLBACK, NULL, 0));
        check_gain(plan, gain, false);
        destroy(plan);
    }
    OK(unlink("gain.h"));
}

static void a_callback_that_cannot_be_built_fails_the_bake(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8), 1);
    const char *broken = "float2 load(__global void *in, uint at, __global void *user) { return undeclared_name; }";
    OK(clfftSetPlanCallback(plan, "load", broken, 0, PRECALLBACK, NULL, 0));
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    /* The driver's compiler counts its errors on stderr. */
    int real_stderr = dup(STDERR_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    clfftStatus baked = clfftBakePlan(plan, 1, &queue, NULL, NULL), run = enqueue_on(&trial, queue);
    dup2(real_stderr, STDERR_FILENO);
    EXPECT(CLFFT_BUILD_PROGRAM_FAILURE, baked);
    EXPECT(CLFFT_BUILD_PROGRAM_FAILURE, run);
    REQUIRE(strstr(morphofftGetLastError(), "undeclared_name"));
    EXPECT(CLFFT_INVALID_OPERATION, clfftGetTmpBufSize(plan, &(size_t){0}));
    OK(clFinish(queue));
    verify_untouched(&trial);

    const char *greedy =
        "float2 load(__global void *in, uint at, __global void *user, __local void *all) { return 0; }";
    OK(clfftSetPlanCallback(plan, "load", greedy, 1 << 30, PRECALLBACK, NULL, 0));
    EXPECT(CLFFT_OUT_OF_RESOURCES, clfftBakePlan(plan, 1, &queue, NULL, NULL));
    check_gain(plan, 2, true);
    destroy(plan);
}

int main(void) {
    open_device();
    RUN(every_layout_has_its_signatures);
    RUN(every_shape_of_plan_calls_once_per_element);
    RUN(offsets_count_from_the_buffer_on_every_queue);
    RUN(a_plan_runs_the_text_that_it_was_given);
    RUN(each_bake_reads_the_files_that_a_callback_includes);
    RUN(a_callback_that_cannot_be_built_fails_the_bake);
}
