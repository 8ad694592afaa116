/* Built against Debian's clFFT and run on both libraries. It prints what each call returns and leaves
 * behind. The two transcripts must differ by plan_state.diff and nothing else. */
#include "support/trial.h"

#define SHOW(call) printf("%s = %d\n", #call, (int)(call))

clfftStatus clfftLocalMemSize(clfftPlanHandle plan, cl_ulong *bytes);

static void show_list(const char *name, clfftStatus status, const size_t values[3]) {
    printf(" %s %d {%zu %zu %zu}", name, status, values[0], values[1], values[2]);
}

static void show_plan(const char *label, clfftPlanHandle plan) {
    clfftDim dim;
    cl_uint count;
    clfftPrecision precision;
    clfftLayout in, out;
    clfftResultLocation location;
    clfftResultTransposed transposed;
    size_t batch, in_distance, out_distance, scratch, lengths[3] = {0}, in_strides[3] = {0}, out_strides[3] = {0};
    float forward, backward;
    OK(clfftGetPlanDim(plan, &dim, &count));
    OK(clfftGetPlanPrecision(plan, &precision));
    OK(clfftGetLayout(plan, &in, &out));
    OK(clfftGetResultLocation(plan, &location));
    OK(clfftGetPlanTransposeResult(plan, &transposed));
    OK(clfftGetPlanBatchSize(plan, &batch));
    OK(clfftGetPlanDistance(plan, &in_distance, &out_distance));
    OK(clfftGetPlanScale(plan, CLFFT_FORWARD, &forward));
    OK(clfftGetPlanScale(plan, CLFFT_BACKWARD, &backward));
    printf("%s: dim %d %u", label, dim, count);
    show_list("lengths", clfftGetPlanLength(plan, dim, lengths), lengths);
    show_list("in", clfftGetPlanInStride(plan, dim, in_strides), in_strides);
    show_list("out", clfftGetPlanOutStride(plan, dim, out_strides), out_strides);
    printf("\n  precision %d layouts %d %d location %d transposed %d batch %zu distances %zu %zu scales %.9g %.9g %s\n",
           precision, in, out, location, transposed, batch, in_distance, out_distance, forward, backward,
           clfftGetTmpBufSize(plan, &scratch) == CLFFT_SUCCESS ? "baked" : "unbaked");
}

static clfftStatus bake(clfftPlanHandle plan) { return clfftBakePlan(plan, 1, &queue, NULL, NULL); }

static void constants(void) {
    cl_uint major, minor, patch;
    clfftSetupData any_version = {9, 9, 9, 0};
    SHOW(clfftGetVersion(&major, &minor, &patch));
    printf("version %u.%u.%u\n", major, minor, patch);
    SHOW(clfftSetup(&any_version));
    SHOW(clfftTeardown());
    SHOW(clfftSetup(NULL));
}

static void creation(void) {
    clfftPlanHandle plan;
    cl_context owner;
    cl_ulong local_bytes;
    for (clfftDim dim = CLFFT_1D; dim <= CLFFT_3D; dim++) {
        cl_uint before = references(context);
        OK(clfftCreateDefaultPlan(&plan, context, dim, SIZES(6, 5, 4)));
        show_plan("new", plan);
        SHOW(references(context) - before);
        SHOW(clfftGetPlanContext(plan, &owner) == CLFFT_SUCCESS && owner == context);
        SHOW(clfftLocalMemSize(plan, &local_bytes) == CLFFT_SUCCESS ? local_bytes : 0);
        SHOW(clfftDestroyPlan(&plan));
        SHOW(plan);
        SHOW(references(context) - before);
    }
    SHOW(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, SIZES(1)));
    SHOW(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, SIZES(2 * 3 * 5 * 7 * 11 * 13)));
    SHOW(clfftCreateDefaultPlan(&plan, context, CLFFT_2D, SIZES(8, 0)));
    SHOW(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, NULL));
    SHOW(clfftCreateDefaultPlan(&plan, context, 0, SIZES(8)));
    SHOW(clfftCreateDefaultPlan(&plan, context, ENDDIMENSION, SIZES(8, 8, 8)));
    SHOW(clfftCreateDefaultPlan(&plan, NULL, CLFFT_1D, SIZES(8)));
}

static void unknown_handles(void) {
    clfftPlanHandle destroyed = new_plan(CLFFT_1D, SIZES(8), 1), copy;
    destroy(destroyed);
    clfftPlanHandle handles[] = {0, destroyed, 123456789};
    size_t size;
    cl_mem buffer = new_buffer(context, 64, NULL);
    for (clfftPlanHandle *plan = handles; plan < handles + COUNT(handles); plan++) {
        SHOW(clfftGetPlanBatchSize(*plan, &size));
        SHOW(clfftSetPlanBatchSize(*plan, 2));
        SHOW(clfftGetTmpBufSize(*plan, &size));
        SHOW(clfftCopyPlan(&copy, context, *plan));
        SHOW(bake(*plan));
        SHOW(clfftEnqueueTransform(*plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &buffer, NULL, NULL));
        SHOW(clfftDestroyPlan(plan));
    }
}

static void dimensions(void) {
    clfftPlanHandle plan = new_plan(CLFFT_2D, SIZES(6, 5), 1);
    size_t values[4] = {1, 1, 1, 1};
    for (clfftDim dim = 0; dim <= ENDDIMENSION; dim++) {
        printf("dim %d\n", dim);
        SHOW(clfftGetPlanLength(plan, dim, values));
        SHOW(clfftGetPlanInStride(plan, dim, values));
        SHOW(clfftGetPlanOutStride(plan, dim, values));
    }
    SHOW(clfftGetPlanLength(plan, CLFFT_1D, NULL));
    SHOW(clfftGetPlanInStride(plan, CLFFT_1D, NULL));
    SHOW(clfftSetPlanLength(plan, CLFFT_1D, NULL));
    SHOW(clfftSetPlanInStride(plan, CLFFT_1D, NULL));
    SHOW(clfftSetPlanOutStride(plan, CLFFT_1D, NULL));
    SHOW(clfftSetPlanDim(plan, 0));
    SHOW(clfftSetPlanDim(plan, ENDDIMENSION));
    show_plan("unchanged", plan);
    SHOW(clfftSetPlanLength(plan, CLFFT_3D, SIZES(4, 3, 2)));
    show_plan("more lengths", plan);
    SHOW(clfftSetPlanLength(plan, CLFFT_1D, SIZES(16)));
    show_plan("fewer lengths", plan);
    SHOW(clfftSetPlanDim(plan, CLFFT_3D));
    show_plan("padded", plan);
    SHOW(clfftSetPlanInStride(plan, CLFFT_3D, SIZES(2, 40, 0)));
    SHOW(clfftSetPlanOutStride(plan, CLFFT_1D, SIZES(3)));
    show_plan("strided", plan);
    SHOW(clfftSetPlanDim(plan, CLFFT_1D));
    show_plan("truncated", plan);
    SHOW(clfftSetPlanLength(plan, ENDDIMENSION, values));
    SHOW(clfftSetPlanInStride(plan, ENDDIMENSION, values));
    SHOW(clfftSetPlanOutStride(plan, 0, values));
}

static void enumerations(void) {
    clfftPlanHandle plan = new_plan(CLFFT_2D, SIZES(6, 5), 1);
    for (int in = 0; in <= ENDLAYOUT; in++) {
        printf("layout %d to each:", in);
        for (int out = 0; out <= ENDLAYOUT; out++) printf(" %d", clfftSetLayout(plan, in, out));
        printf("\n");
    }
    for (int value = 3; value >= 0; value--) {
        printf("value %d\n", value);
        SHOW(clfftSetResultLocation(plan, value));
        SHOW(clfftSetPlanTransposeResult(plan, value));
        SHOW(clfftSetPlanPrecision(plan, value == 3 ? ENDPRECISION : value));
        SHOW(clfftSetPlanScale(plan, value, 1.0f / (3 + value)));
        show_plan("after", plan);
    }
    SHOW(clfftSetPlanScale(plan, CLFFT_FORWARD, -2.5f));
    SHOW(clfftSetPlanBatchSize(plan, 0));
    SHOW(clfftSetPlanDistance(plan, 0, 77));
    clfftPlanHandle copy;
    SHOW(clfftCopyPlan(&copy, context, plan));
    SHOW(copy != plan);
    show_plan("copy", copy);
    cl_mem two[2] = {0};
    SHOW(clfftSetPlanCallback(plan, "f", "", 0, PRECALLBACK, two, 2));
}

/* Each setter gets a plan of its own, because clFFT cannot bake a plan twice. */
#define SHOW_UNBAKING(setter)                                                                                          \
    do {                                                                                                               \
        clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8), 1);                                                        \
        OK(bake(plan));                                                                                                \
        OK(setter);                                                                                                    \
        printf("after %s: %d\n", #setter, clfftGetTmpBufSize(plan, &(size_t){0}));                                     \
    } while (0)

static void baking(void) {
    clfftPlanHandle plan = new_plan(CLFFT_3D, SIZES(8, 1, 1), 1), copy;
    SHOW(clfftBakePlan(plan, 0, &queue, NULL, NULL));
    show_plan("trailing axes of length 1", plan);
    SHOW(bake(plan));
    SHOW(clfftCopyPlan(&copy, context, plan));
    show_plan("copy of a baked plan", copy);
    SHOW(clfftSetPlanBatchSize(plan, 1));
    show_plan("axes stay away", plan);

    plan = new_plan(CLFFT_3D, SIZES(1, 8, 1), 1);
    check_plan(plan, CLFFT_FORWARD);
    show_plan("baked by a run", plan);

    plan = new_plan(CLFFT_2D, SIZES(8, 1), 1);
    set_dense(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED);
    SHOW(bake(plan));
    show_plan("real plans keep their axes", plan);

    SHOW_UNBAKING(clfftSetPlanPrecision(plan, CLFFT_SINGLE));
    SHOW_UNBAKING(clfftSetPlanScale(plan, CLFFT_FORWARD, 1));
    SHOW_UNBAKING(clfftSetPlanBatchSize(plan, 1));
    SHOW_UNBAKING(clfftSetPlanDim(plan, CLFFT_1D));
    SHOW_UNBAKING(clfftSetPlanLength(plan, CLFFT_1D, SIZES(8)));
    SHOW_UNBAKING(clfftSetPlanInStride(plan, CLFFT_1D, SIZES(1)));
    SHOW_UNBAKING(clfftSetPlanOutStride(plan, CLFFT_1D, SIZES(1)));
    SHOW_UNBAKING(clfftSetPlanDistance(plan, 8, 8));
    SHOW_UNBAKING(clfftSetLayout(plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED));
    SHOW_UNBAKING(clfftSetResultLocation(plan, CLFFT_INPLACE));
    SHOW_UNBAKING(clfftSetPlanTransposeResult(plan, CLFFT_NOTRANSPOSE));
}

#define SHOW_BAKE_AFTER(dim, setter)                                                                                   \
    do {                                                                                                               \
        clfftPlanHandle plan = new_plan(dim, SIZES(8, 4, 2), 1);                                                       \
        OK(setter);                                                                                                    \
        printf("bake %dD after %s: %d\n", dim, #setter, bake(plan));                                                   \
    } while (0)

static void refused_bakes(void) {
    SHOW_BAKE_AFTER(CLFFT_1D, clfftSetPlanOutStride(plan, CLFFT_1D, SIZES(2)));
    SHOW_BAKE_AFTER(CLFFT_1D, clfftSetPlanDistance(plan, 8, 9));
    SHOW_BAKE_AFTER(CLFFT_1D, clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_PLANAR));
    SHOW_BAKE_AFTER(CLFFT_1D, clfftSetLayout(plan, CLFFT_HERMITIAN_PLANAR, CLFFT_REAL));
    SHOW_BAKE_AFTER(CLFFT_1D, clfftSetPlanTransposeResult(plan, CLFFT_TRANSPOSED));
    SHOW_BAKE_AFTER(CLFFT_3D, clfftSetPlanTransposeResult(plan, CLFFT_TRANSPOSED));
}

/* Where Morpho FFT does more, as far as clFFT survives being asked. */
static void differences(void) {
    clfftPlanHandle plan;
    cl_command_queue two_queues[] = {queue, queue};
    SHOW(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, SIZES(149)));
    plan = new_plan(CLFFT_1D, SIZES(8), 1);
    SHOW(clfftBakePlan(plan, 2, two_queues, NULL, NULL));
    SHOW(clfftBakePlan(plan, 1, &queue, NULL, &plan));
    SHOW(clfftSetPlanPrecision(plan, CLFFT_SINGLE_FAST));
    SHOW(clfftSetPlanPrecision(plan, CLFFT_DOUBLE_FAST));
    OK(clfftSetPlanPrecision(plan, CLFFT_SINGLE));
    SHOW(clfftSetPlanLength(plan, CLFFT_1D, SIZES(0)));
    SHOW(clfftGetPlanLength(plan, CLFFT_1D, SIZES(0)));
    SHOW(clfftSetPlanLength(plan, CLFFT_2D, SIZES(34, 34)));
    SHOW_BAKE_AFTER(CLFFT_2D, clfftSetPlanTransposeResult(plan, CLFFT_TRANSPOSED));
    SHOW_UNBAKING(clfftSetPlanCallback(plan, "f", "", 0, PRECALLBACK, NULL, 0));
}

int main(void) {
    open_device();
    RUN(constants);
    RUN(creation);
    RUN(unknown_handles);
    RUN(dimensions);
    RUN(enumerations);
    RUN(baking);
    RUN(refused_bakes);
    RUN(differences);
    OK(clfftTeardown());
}
