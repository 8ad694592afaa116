/* Usage: random_calls SEED CALLS KERNELS
 * Calls every interface at random. No call may crash, panic, accept a dead handle or write outside its buffers, and a
 * refused one may change neither its plan nor any buffer.
 * Every valid plan is planned and generated, but the loader refuses to compile all but a few tiny ones and about
 * KERNELS others. */
#include "injection.h"
#include "pools.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SLOTS = 6, ROUND = 2000 };

static atomic_int kernels_left;

bool fault_strikes(const char *function) {
    return !strcmp(function, "clCreateProgramWithSource") && kernels_left-- <= 0;
}

static struct {
    char text[400];
    long number, successes, runs;
} call;

static void name_the_call(int signal_number) {
    (void)signal_number, (void)!write(STDERR_FILENO, call.text, strlen(call.text));
    _exit(EXIT_FAILURE);
}

#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s is false after %s", #condition, call.text))
#define NOTE(text_) snprintf(call.text, sizeof call.text, "call %ld, %s\n", call.number, text_)
#define CALL(expression) (NOTE(#expression), (int)(expression))
#define OPTION(expression)                                                                                             \
    if (choice-- == 0) return CALL(expression)
#define RUN_OPTION(expression)                                                                                         \
    if (choice-- == 0) return ran(CALL(expression))
/* Most of clFFT's functions also have an older name. */
#define EITHER(Name) (one_in(2) ? clfft##Name : clAmdFft##Name)
/* Follows the last option, so that no list has to be counted. */
#define NO_CHOICE 12345

static int ran(int status) { return call.runs += status == 0, status; }

typedef struct {
    size_t handle;
    bool is_live, has_store_callback;
} Slot;
static Slot plans[SLOTS], apple_plans[SLOTS], cufft_plans[SLOTS];

/* A slot keeps its handle when that is destroyed. */
static Slot *any_slot(Slot *slots) {
    static Slot invented;
    invented = (Slot){.handle = PICK(size_t, 0, SIZE_MAX, 0x7fffffff, 0x5555555555555555)};
    return one_in(20) ? &invented : &slots[below(SLOTS)];
}

/* What the getters say of a plan. */
typedef struct {
    morphofftAxis axes[2][LIST];
    morphofftWindow windows[2][LIST];
    size_t counts[4], bytes[2];
    double scales[2];
    clfftLayout layouts[2];
    clfftPrecision precision;
    clfftResultLocation location;
    clfftResultTransposed transposed;
} State;

static void read_state(clfftPlanHandle plan, State *state) {
    memset(state, 0, sizeof *state);
    for (size_t i = 0; i < COUNT(state->counts); i++) state->counts[i] = LIST;
    OK(morphofftGetAxes(plan, &state->counts[0], state->axes[0]));
    OK(morphofftGetBatchAxes(plan, &state->counts[1], state->axes[1]));
    for (int i = 0; i < 2; i++) {
        OK(morphofftGetWindows(plan, MORPHOFFT_INPUT + i, &state->counts[2 + i], state->windows[i]));
        OK(morphofftGetScale(plan, 2 * i - 1, &state->scales[i]));
    }
    OK(clfftGetLayout(plan, &state->layouts[0], &state->layouts[1]));
    OK(clfftGetPlanPrecision(plan, &state->precision));
    OK(clfftGetResultLocation(plan, &state->location));
    OK(clfftGetPlanTransposeResult(plan, &state->transposed));
    morphofftGetBytes(plan, &state->bytes[0], &state->bytes[1]);
}

static double points(const State *state) {
    double product = 1;
    for (int i = 0; i < 2; i++) {
        for (size_t axis = 0; axis < state->counts[i]; axis++) product *= state->axes[i][axis].length;
    }
    return product;
}

static int set_callback(Slot *slot) {
    clfftCallbackType kind = any_enum(PRECALLBACK, POSTCALLBACK);
    const char *source = kind == PRECALLBACK ? "float2 f(__global void *in, uint at, __global void *data) { return 1; }"
                                             : "void f(__global void *out, uint at, __global void *data, float2 v) {}";
    const char *name = one_in(5) ? PICK(const char *, NULL, "", "1 f", "\xff") : "f";
    int local = one_in(5) ? PICK(int, -1, INT32_MAX) : 0;
    int status = clfftSetPlanCallback(slot->handle, name, OR_NULL(source), local, kind, any_buffers(), any_enum(0, 1));
    slot->has_store_callback |= status == 0 && kind == POSTCALLBACK;
    return status;
}

static int change(Slot *slot, size_t choice) {
    static char callback_data[64];
    const char *step = "float2 g(float2 value, uint bin, uint transform, __global void *data) { return value; }";
    clfftPlanHandle plan = slot->handle;
    size_t bytes = any_array_size();
    OPTION(EITHER(SetPlanPrecision)(plan, any_enum(1, 4)));
    OPTION(EITHER(SetPlanScale)(plan, any_direction(), PICK(float, 0, 1, -2, INFINITY, NAN)));
    OPTION(EITHER(SetPlanBatchSize)(plan, any_size()));
    OPTION(EITHER(SetPlanDim)(plan, any_enum(1, 3)));
    OPTION(EITHER(SetPlanLength)(plan, any_enum(1, 3), any_sizes()));
    OPTION(EITHER(SetPlanInStride)(plan, any_enum(1, 3), any_sizes()));
    OPTION(EITHER(SetPlanOutStride)(plan, any_enum(1, 3), any_sizes()));
    OPTION(EITHER(SetPlanDistance)(plan, any_size(), any_size()));
    OPTION(EITHER(SetLayout)(plan, any_enum(1, 5), any_enum(1, 5)));
    OPTION(EITHER(SetResultLocation)(plan, any_enum(1, 2)));
    OPTION(EITHER(SetPlanTransposeResult)(plan, any_enum(1, 2)));
    OPTION(set_callback(slot));
    OPTION(morphofftSetAxes(plan, any_count(), any_axes()));
    OPTION(morphofftSetBatchAxes(plan, any_count(), any_axes()));
    for (int weight = 0; weight < 6; weight++) OPTION(morphofftSetDenseStrides(plan));
    OPTION(morphofftSetOffsets(plan, any_size(), any_size()));
    OPTION(morphofftSetFormats(plan, any_enum(1, 3), any_enum(1, 3)));
    OPTION(morphofftSetWindows(plan, any_enum(1, 2), any_count(), (morphofftWindow *)any_sizes()));
    OPTION(morphofftSetScale(plan, any_direction(), PICK(double, 0, 1e300, INFINITY, NAN)));
    OPTION(morphofftSetTrigonometric(plan, any_count(), (morphofftKind *)any_ints()));
    OPTION(morphofftSetConvolution(plan, any_enum(1, 5), any_enum(1, 3)));
    OPTION(morphofftSetConvolutionCallback(plan, any_enum(1, 5), OR_NULL("g"), OR_NULL(step), any_buffer()));
    OPTION(morphofftSetLinearConvolution(plan, any_enum(1, 5), any_enum(1, 3), any_enum(1, 3), any_count(), any_sizes(),
                                         any_sizes()));
    OPTION(morphofftSetFilter(plan, any_enum(1, 2), any_sizes(), any_queue(), any_buffer()));
    OPTION(morphofftSetHostFilter(plan, any_enum(1, 2), any_sizes(), any_array(bytes), bytes));
    OPTION(morphofftSetCallbackElement(plan, any_enum(1, 2), any_size()));
    OPTION(morphofftSetHostCallbackData(plan, any_enum(1, 3), any_enum(1, 2), OR_NULL(callback_data),
                                        PICK(size_t, 0, 64, SIZE_MAX)));
    return NO_CHOICE;
}

static int ask(Slot *slot, size_t choice) {
    clfftPlanHandle plan = slot->handle;
    size_t room = one_in(2) ? LIST : below(3);
    OPTION(EITHER(GetPlanContext)(plan, any_place()));
    OPTION(EITHER(GetPlanPrecision)(plan, any_place()));
    OPTION(EITHER(GetPlanScale)(plan, any_direction(), any_place()));
    OPTION(EITHER(GetPlanBatchSize)(plan, any_place()));
    OPTION(EITHER(GetPlanDim)(plan, any_place(), any_place()));
    OPTION(EITHER(GetPlanLength)(plan, any_enum(1, 3), any_place()));
    OPTION(EITHER(GetPlanInStride)(plan, any_enum(1, 3), any_place()));
    OPTION(EITHER(GetPlanOutStride)(plan, any_enum(1, 3), any_place()));
    OPTION(EITHER(GetPlanDistance)(plan, any_place(), any_place()));
    OPTION(EITHER(GetLayout)(plan, any_place(), any_place()));
    OPTION(EITHER(GetResultLocation)(plan, any_place()));
    OPTION(EITHER(GetPlanTransposeResult)(plan, any_place()));
    OPTION(EITHER(GetTmpBufSize)(plan, any_place()));
    OPTION(clfftLocalMemSize(plan, any_place()));
    OPTION(morphofftGetAxes(plan, OR_NULL(&room), any_place()));
    OPTION(morphofftGetBatchAxes(plan, OR_NULL(&room), any_place()));
    OPTION(morphofftGetWindows(plan, any_enum(1, 2), OR_NULL(&room), any_place()));
    OPTION(morphofftGetBytes(plan, any_place(), any_place()));
    OPTION(morphofftGetScale(plan, any_direction(), any_place()));
    return NO_CHOICE;
}

static cl_event events[3];

static int run(Slot *slot, size_t choice) {
    clfftPlanHandle plan = slot->handle;
    size_t in = any_array_size(), out = any_array_size();
    cl_uint queues = one_in(4) ? below(4) : 1, waits = one_in(4) ? below(3) : 0;
    OPTION(EITHER(BakePlan)(plan, queues, any_queues(), NULL, NULL));
    OPTION(morphofftBakeHost(plan));
    RUN_OPTION(EITHER(EnqueueTransform)(plan, any_direction(), queues, any_queues(), waits, any_events(),
                                        OR_NULL(events), any_buffers(), any_buffers(), any_buffer()));
    RUN_OPTION(morphofftEnqueue(plan, any_direction(), any_queue(), waits, any_events(), OR_NULL(events),
                                OR_NULL(events + 1), any_buffers(), any_buffers(), any_buffer()));
    RUN_OPTION(morphofftExecute(plan, any_direction(), any_array(in), in, any_array(out), out));
    RUN_OPTION(morphofftExecutePlanar(plan, any_direction(), any_array(in), any_array(in + 64), in, any_array(out),
                                      any_array(out + 4096), out));
    return NO_CHOICE;
}

static int choose(int (*options)(Slot *, size_t), Slot *slot) {
    int status;
    while ((status = options(slot, below(64))) == NO_CHOICE) continue;
    return status;
}

static int use_plan(void) {
    Slot *slot = any_slot(plans);
    State before, after;
    if (!slot->is_live) {
        CHECK(choose(one_in(2) ? change : one_in(2) ? ask : run, slot) != 0);
        return CLFFT_INVALID_PLAN;
    }
    read_state(slot->handle, &before);
    /* A store callback makes a run of any length valid. */
    bool may_run = !slot->has_store_callback || points(&before) < 1e5;
    int status = choose(one_in(5) ? ask : one_in(3) || !may_run ? change : run, slot);
    CHECK(!internal_error());
    read_state(slot->handle, &after);
    CHECK(status == 0 || !memcmp(&before, &after, sizeof before));
    return status;
}

static int create_plan(Slot *slot, size_t choice) {
    Slot *original = any_slot(plans);
    slot->has_store_callback = choice == 0 && original->has_store_callback;
    OPTION(EITHER(CopyPlan)(OR_NULL(&slot->handle), any_context(), original->handle));
    OPTION(EITHER(CreateDefaultPlan)(OR_NULL(&slot->handle), any_context(), any_enum(1, 3), any_sizes()));
    OPTION(morphofftCreatePlan(OR_NULL(&slot->handle), any_context(), any_count(), any_sizes()));
    OPTION(clfftCreateDefaultPlan(&slot->handle, context, CLFFT_1D, SIZES(4)));
    return NO_CHOICE;
}

static int renew_plan(void) {
    Slot *slot = &plans[below(SLOTS)];
    CHECK((CALL(EITHER(DestroyPlan)(&(size_t){slot->handle})) == 0) == slot->is_live);
    slot->is_live = false;
    int status = choose(create_plan, slot);
    slot->is_live = status == 0;
    return status;
}

static int allocate_and_free(void) {
    void *memory = NULL;
    int status = morphofftAllocateHost(any_context(), PICK(size_t, 0, 100, 1UL << 48, SIZE_MAX), OR_NULL(&memory));
    CHECK(morphofftFreeHost((void *)((uintptr_t)memory + 1)) != 0);
    CHECK(morphofftFreeHost(memory) == 0 && (morphofftFreeHost(memory) == 0) == (status != 0));
    return status;
}

static cufftType any_type(void) {
    return one_in(2) ? CUFFT_C2C
                     : PICK(cufftType, CUFFT_R2C, CUFFT_C2R, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D, any_enum(0, 1));
}

static int without_plan(Slot *unused, size_t choice) {
    (void)unused;
    size_t *size = any_place();
    OPTION(EITHER(InitSetupData)(any_place()));
    OPTION(EITHER(GetVersion)(any_place(), any_place(), any_place()));
    OPTION(EITHER(DestroyPlan)(any_place()));
    OPTION((EITHER(Setup)(any_place()), EITHER(Teardown)()));
    OPTION(morphofftGetFastLength(any_size(), size));
    OPTION(allocate_and_free());
    OPTION(cufftEstimate1d(any_size(), any_type(), any_size(), size));
    OPTION(cufftEstimate2d(any_size(), any_size(), any_type(), size));
    OPTION(cufftEstimate3d(any_size(), any_size(), any_size(), any_type(), size));
    OPTION(cufftGetVersion(any_place()));
    OPTION(cufftGetProperty(any_enum(0, 2), any_place()));
    return NO_CHOICE;
}

static int use_apple_plan(Slot *slot, size_t choice) {
    clFFT_Plan plan = (clFFT_Plan)slot->handle;
    cl_int batch = any_size(), waits = one_in(4) ? (int)below(4) - 1 : 0;
    RUN_OPTION(clFFT_ExecuteInterleaved(any_queue(), plan, batch, any_direction(), any_buffer(), any_buffer(), waits,
                                        any_events(), OR_NULL(events)));
    RUN_OPTION(clFFT_ExecutePlannar(any_queue(), plan, batch, any_direction(), any_buffer(), any_buffer(), any_buffer(),
                                    any_buffer(), waits, any_events(), OR_NULL(events)));
    RUN_OPTION(clFFT_1DTwistInterleaved(plan, any_queue(), any_buffer(), any_size(), any_size(), any_size(), any_size(),
                                        any_direction()));
    RUN_OPTION(clFFT_1DTwistPlannar(plan, any_queue(), any_buffer(), any_buffer(), any_size(), any_size(), any_size(),
                                    any_size(), any_direction()));
    return NO_CHOICE;
}

static FILE *nowhere;

static int apple(void) {
    Slot *slot = any_slot(apple_plans);
    NOTE("clFFT_DumpPlan");
    if (one_in(50)) clFFT_DumpPlan((clFFT_Plan)slot->handle, nowhere);
    if (!one_in(4)) {
        int status = choose(use_apple_plan, slot);
        CHECK(slot->is_live || status != 0);
        return status;
    }
    slot = &apple_plans[below(SLOTS)];
    NOTE("clFFT_DestroyPlan or clFFT_CreatePlan");
    clFFT_DestroyPlan((clFFT_Plan)slot->handle);
    clFFT_Dim3 lengths = {one_in(2) ? 4 : any_size(), one_in(3) ? any_size() : 1, one_in(4) ? any_size() : 1};
    clFFT_Plan made = clFFT_CreatePlan(any_context(), lengths, any_enum(0, 3), any_enum(0, 1), any_place());
    *slot = (Slot){.handle = made ? (size_t)made : slot->handle, .is_live = made};
    return !made;
}

static cudaDataType any_data_type(void) { return one_in(2) ? CUDA_C_32F : (cudaDataType)any_enum(0, 15); }

#define MANY(list, type)                                                                                               \
    any_enum(1, 3), list, embeds ? list : NULL, any_size(), any_size(), embeds ? list : NULL, any_size(), any_size(),  \
        type, any_size()
#define LONGS ((long long *)any_sizes())
#define XT_MANY                                                                                                        \
    any_enum(1, 3), LONGS, embeds ? LONGS : NULL, any_size(), any_size(), any_data_type(), embeds ? LONGS : NULL,      \
        any_size(), any_size(), any_data_type(), any_size(), any_place(), any_data_type()
#define BUFFER_PAIR (void *)any_buffer(), (void *)any_buffer()

static int use_cufft_plan(Slot *slot, size_t choice) {
    cufftHandle plan = slot->handle;
    bool embeds = one_in(2);
    OPTION(cufftMakePlan1d(plan, any_size(), any_type(), any_size(), any_place()));
    OPTION(cufftMakePlan2d(plan, any_size(), any_size(), any_type(), any_place()));
    OPTION(cufftMakePlan3d(plan, any_size(), any_size(), any_size(), any_type(), any_place()));
    OPTION(cufftMakePlanMany(plan, MANY(any_ints(), any_type()), any_place()));
    OPTION(cufftMakePlanMany64(plan, MANY(LONGS, any_type()), any_place()));
    OPTION(cufftXtMakePlanMany(plan, XT_MANY));
    OPTION(cufftGetSize(plan, any_place()));
    OPTION(cufftGetSize1d(plan, any_size(), any_type(), any_size(), any_place()));
    OPTION(cufftGetSize2d(plan, any_size(), any_size(), any_type(), any_place()));
    OPTION(cufftGetSize3d(plan, any_size(), any_size(), any_size(), any_type(), any_place()));
    OPTION(cufftGetSizeMany(plan, MANY(any_ints(), any_type()), any_place()));
    OPTION(cufftGetSizeMany64(plan, MANY(LONGS, any_type()), any_place()));
    OPTION(cufftXtGetSizeMany(plan, XT_MANY));
    OPTION(cufftSetAutoAllocation(plan, any_enum(0, 1)));
    OPTION(cufftSetWorkArea(plan, NULL));
    OPTION(cufftXtSetWorkArea(plan, any_place()));
    OPTION(cufftSetStream(plan, NULL));
    OPTION(cufftSetPlanPropertyInt64(plan, any_enum(1, 2), any_size()));
    OPTION(cufftGetPlanPropertyInt64(plan, any_enum(1, 2), any_place()));
    OPTION(cufftResetPlanProperty(plan, any_enum(1, 2)));
    OPTION(cufftXtSetWorkAreaPolicy(plan, any_enum(0, 2), any_place()));
    OPTION(cufftXtSetGPUs(plan, any_enum(0, 2), any_ints()));
    OPTION(cufftXtSetCallback(plan, any_place(), any_enum(0, 7), any_place()));
    OPTION(cufftXtSetJITCallback(plan, OR_NULL("f"), any_place(), below(9), any_enum(0, 7), any_place()));
    OPTION(cufftXtSetCallbackSharedSize(plan, any_enum(0, 7), any_size()));
    OPTION(cufftXtMalloc(plan, any_place(), any_enum(0, 5)));
    OPTION(cufftXtMemcpy(plan, any_place(), any_place(), any_enum(0, 2)));
    OPTION(cufftXtQueryPlan(plan, any_place(), any_enum(0, 1)));
    OPTION(cufftXtExecDescriptor(plan, any_place(), any_place(), any_direction()));
    OPTION(cufftXtClearCallback(plan, any_enum(0, 7)));
    OPTION(morphofftCufftSetQueue(plan, any_queue()));
    for (int weight = 0; weight < 5; weight++) RUN_OPTION(cufftExecC2C(plan, BUFFER_PAIR, any_direction()));
    for (int weight = 0; weight < 5; weight++) RUN_OPTION(cufftXtExec(plan, BUFFER_PAIR, any_direction()));
    RUN_OPTION(cufftExecZ2Z(plan, BUFFER_PAIR, any_direction()));
    RUN_OPTION(cufftExecR2C(plan, BUFFER_PAIR));
    RUN_OPTION(cufftExecC2R(plan, BUFFER_PAIR));
    RUN_OPTION(cufftExecD2Z(plan, BUFFER_PAIR));
    RUN_OPTION(cufftExecZ2D(plan, BUFFER_PAIR));
    return NO_CHOICE;
}

static cufftHandle new_cufft_handle;

static int create_cufft_plan(Slot *unused, size_t choice) {
    (void)unused;
    cufftHandle *plan = OR_NULL(&new_cufft_handle);
    bool embeds = one_in(2);
    for (int weight = 0; weight < 3; weight++) OPTION(cufftCreate(plan));
    for (int weight = 0; weight < 3; weight++) OPTION(cufftPlan1d(plan, 4, CUFFT_C2C, any_size()));
    OPTION(cufftPlan1d(plan, any_size(), any_type(), any_size()));
    OPTION(cufftPlan2d(plan, any_size(), any_size(), any_type()));
    OPTION(cufftPlan3d(plan, any_size(), any_size(), any_size(), any_type()));
    OPTION(cufftPlanMany(plan, MANY(any_ints(), any_type())));
    OPTION((cufftEstimateMany(MANY(any_ints(), any_type()), any_place()), cufftCreate(plan)));
    return NO_CHOICE;
}

static int cufft(void) {
    Slot *slot = any_slot(cufft_plans);
    if (!one_in(6)) {
        int status = choose(use_cufft_plan, slot);
        CHECK(slot->is_live || status != 0);
        return status;
    }
    slot = &cufft_plans[below(SLOTS)];
    CHECK((CALL(cufftDestroy(slot->handle)) == 0) == slot->is_live);
    int status = choose(create_cufft_plan, slot);
    *slot = (Slot){.handle = status == 0 ? (size_t)new_cufft_handle : slot->handle, .is_live = status == 0};
    return status;
}

/* Shows that the library still works, and gives the random calls some kernels that they can run. */
static void check_health(void) {
    kernels_left = 10;
    transform_an_impulse();
    kernels_left = 0;
}

static void end_round(void) {
    for (int i = 0; i < SLOTS; i++) {
        clFFT_DestroyPlan((clFFT_Plan)apple_plans[i].handle);
        cufftDestroy(cufft_plans[i].handle);
        plans[i].is_live = apple_plans[i].is_live = cufft_plans[i].is_live = false;
    }
    OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, NULL));
    OK(clfftTeardown());
    CHECK(held_references() == 0);
}

int main(int count, char **arguments) {
    REQUIRE(count == 4);
    long calls = atol(arguments[2]), kernels = atol(arguments[3]);
    REQUIRE(nowhere = fopen("/dev/null", "w"));
    open_device();
    open_pools(atol(arguments[1]));
    /* The second time leaves binaries in the cache. */
    for (int i = 0; i < 2; i++) {
        OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, queue));
        check_health(), end_round();
    }
    signal(SIGSEGV, name_the_call), signal(SIGABRT, name_the_call), signal(SIGTERM, name_the_call);
    while (call.number < calls) {
        OK(clfftSetup(NULL));
        OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, queue));
        do {
            if ((long)below(calls) < kernels) kernels_left = 1;
            size_t kind = below(20);
            int status = kind < 11   ? use_plan()
                         : kind < 13 ? renew_plan()
                         : kind < 15 ? apple()
                         : kind < 19 ? cufft()
                                     : choose(without_plan, NULL);
            CHECK(!internal_error());
            for (size_t i = 0; i < COUNT(events); i++) {
                CHECK(status == 0 || !events[i]);
                release_given_event(&events[i]);
            }
            check_memory(status == 0);
            call.successes += status == 0;
        } while (++call.number % ROUND);
        check_health(), end_round();
    }
    REQUIRE(call.runs > calls / 1000);
    printf("ok: %ld calls, of which %ld succeeded and %ld ran a transform\n", call.number, call.successes, call.runs);
}
