/* Every function that takes a handle, in each state that a handle can be in. */
#include "trials.h"

#include <string.h>

typedef enum { CREATED, MADE, REFUSED, DESTROYED, UNKNOWN, STATES } State;

static cufftHandle handle_in(State state) {
    if (state == UNKNOWN) return 123456789;
    cufftHandle plan = state == MADE || state == DESTROYED ? new_plan(SMALL) : new_handle();
    if (state == REFUSED) make_plan(RANKED, plan, PLAIN(C2C, 1, 0), &(size_t){0});
    if (state == DESTROYED) cufftDestroy(plan);
    return plan;
}

/* The line has a result for each State. */
#define IN_EACH_STATE(call)                                                                                            \
    TRIAL("states, %s", #call) for (State state = CREATED; state < STATES; state++) {                                  \
        void *buffer = device_allocate(4096);                                                                          \
        cufftHandle plan = handle_in(state);                                                                           \
        note(call);                                                                                                    \
        cufftDestroy(plan);                                                                                            \
        device_finish();                                                                                               \
        device_free(buffer);                                                                                           \
    }

#define PATIENT NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT
#define THREADS NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS

static void each_function(void) {
    size_t bytes = 1 << 20;
    long long value;
    IN_EACH_STATE(cufftDestroy(plan));
    IN_EACH_STATE(make_plan(RANKED, plan, SMALL, &bytes));
    IN_EACH_STATE(make_plan(RANKED, plan, PLAIN(C2C, 1, 6, 10), &bytes));
    IN_EACH_STATE(make_plan(MANY, plan, SMALL, &bytes));
    IN_EACH_STATE(make_plan(MANY_64, plan, SMALL, &bytes));
    IN_EACH_STATE(make_plan(XT, plan, SMALL, &bytes));
    IN_EACH_STATE(make_plan(RANKED, plan, PLAIN(C2C, 1, 0), &bytes));
    IN_EACH_STATE(get_size(RANKED, plan, SMALL, &bytes));
    IN_EACH_STATE(get_size(MANY, plan, SMALL, &bytes));
    IN_EACH_STATE(get_size(MANY_64, plan, SMALL, &bytes));
    IN_EACH_STATE(get_size(XT, plan, SMALL, &bytes));
    IN_EACH_STATE(cufftGetSize(plan, &bytes));
    IN_EACH_STATE(cufftGetSize(plan, NULL));
    IN_EACH_STATE(cufftSetAutoAllocation(plan, 0));
    IN_EACH_STATE(cufftSetAutoAllocation(plan, 7));
    IN_EACH_STATE(cufftSetWorkArea(plan, buffer));
    IN_EACH_STATE(cufftSetWorkArea(plan, NULL));
    IN_EACH_STATE(cufftSetStream(plan, 0));
    IN_EACH_STATE(cufftExecC2C(plan, buffer, buffer, CUFFT_FORWARD));
    IN_EACH_STATE(cufftExecC2C(plan, NULL, buffer, CUFFT_FORWARD));
    IN_EACH_STATE(cufftExecC2C(plan, buffer, NULL, CUFFT_FORWARD));
    IN_EACH_STATE(cufftExecC2C(plan, NULL, NULL, CUFFT_FORWARD));
    IN_EACH_STATE(cufftExecC2C(plan, buffer, buffer, 0));
    IN_EACH_STATE(cufftExecR2C(plan, buffer, buffer));
    IN_EACH_STATE(cufftXtExec(plan, buffer, buffer, CUFFT_INVERSE));
    IN_EACH_STATE(cufftXtExec(plan, NULL, buffer, CUFFT_INVERSE));
    IN_EACH_STATE(cufftXtExec(plan, buffer, NULL, CUFFT_INVERSE));
    IN_EACH_STATE(cufftSetPlanPropertyInt64(plan, PATIENT, 0));
    IN_EACH_STATE(cufftSetPlanPropertyInt64(plan, THREADS, 2));
    IN_EACH_STATE(cufftSetPlanPropertyInt64(plan, 9, 1));
    IN_EACH_STATE(cufftGetPlanPropertyInt64(plan, PATIENT, &value));
    IN_EACH_STATE(cufftGetPlanPropertyInt64(plan, THREADS, &value));
    IN_EACH_STATE(cufftGetPlanPropertyInt64(plan, PATIENT, NULL));
    IN_EACH_STATE(cufftGetPlanPropertyInt64(plan, 9, &value));
    IN_EACH_STATE(cufftResetPlanProperty(plan, PATIENT));
    IN_EACH_STATE(cufftResetPlanProperty(plan, THREADS));
    IN_EACH_STATE(cufftResetPlanProperty(plan, 9));
    IN_EACH_STATE(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_MINIMAL, &bytes));
    IN_EACH_STATE(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_MINIMAL, NULL));
    IN_EACH_STATE(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_USER, &bytes));
    IN_EACH_STATE(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_PERFORMANCE, &bytes));
    IN_EACH_STATE(cufftXtSetWorkAreaPolicy(plan, 9, &bytes));
    IN_EACH_STATE(cufftXtSetWorkArea(plan, &buffer));
    IN_EACH_STATE(cufftXtSetWorkArea(plan, NULL));
    IN_EACH_STATE(cufftXtSetGPUs(plan, 1, (int[]){0}));
    IN_EACH_STATE(cufftXtSetGPUs(plan, 2, (int[]){0, 0}));
    IN_EACH_STATE(cufftXtSetGPUs(plan, 0, NULL));
    IN_EACH_STATE(cufftXtQueryPlan(plan, &(cufftXt1dFactors){0}, CUFFT_QUERY_1D_FACTORS));
    IN_EACH_STATE(cufftXtMalloc(plan, &(cudaLibXtDesc *){0}, CUFFT_XT_FORMAT_INPLACE));
    IN_EACH_STATE(cufftXtMemcpy(plan, NULL, NULL, CUFFT_COPY_HOST_TO_DEVICE));
    IN_EACH_STATE(cufftXtExecDescriptor(plan, NULL, NULL, CUFFT_FORWARD));
    IN_EACH_STATE(cufftXtExecDescriptorC2C(plan, NULL, NULL, CUFFT_FORWARD));
    IN_EACH_STATE(cufftXtSetCallback(plan, &buffer, CUFFT_CB_LD_COMPLEX, NULL));
    IN_EACH_STATE(cufftXtClearCallback(plan, CUFFT_CB_LD_COMPLEX));
    IN_EACH_STATE(cufftXtSetCallbackSharedSize(plan, CUFFT_CB_LD_COMPLEX, 16));
    IN_EACH_STATE(cufftXtSetJITCallback(plan, "load", NULL, 0, CUFFT_CB_LD_COMPLEX, NULL));
}

static void library(void) {
    int value = -1;
    TRIAL("library, version") note(cufftGetVersion(&value)), say("%d", value / 1000);
    TRIAL("library, major version") note(cufftGetProperty(MAJOR_VERSION, &value)), say("%d", value);
    TRIAL("library, minor version") note(cufftGetProperty(MINOR_VERSION, &value));
    TRIAL("library, patch level") note(cufftGetProperty(PATCH_LEVEL, &value));
    TRIAL("library, unknown property") note(cufftGetProperty(9, &value));
    TRIAL("library, null version") note(cufftGetVersion(NULL));
    TRIAL("library, null property") note(cufftGetProperty(MAJOR_VERSION, NULL));
    TRIAL("library, null handle") note(cufftCreate(NULL));
    TRIAL("library, null descriptor") note(cufftXtFree(NULL));
    TRIAL("library, destroy 0 and -1") note(cufftDestroy(0)), note(cufftDestroy(-1));
    TRIAL("library, handle after a refusal") {
        cufftHandle plan = 123456789;
        note(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
        say(plan == 123456789 ? "unchanged" : plan == 0 ? "zero" : plan == -1 ? "null" : "set");
        note(cufftDestroy(plan));
    }
}

static void say_property(cufftHandle plan, cufftProperty property) {
    long long value = -77;
    note(cufftGetPlanPropertyInt64(plan, property, &value));
    say("%lld", value);
}

static void properties(void) {
    const long long values[] = {0, 1, 5, -1, 100000};
    for (cufftProperty property = PATIENT; property <= THREADS; property++) {
        for (size_t i = 0; i < COUNT(values); i++) {
            TRIAL("property %d, read, set to %lld, read, reset, read", property, values[i]) {
                cufftHandle plan = new_handle();
                say_property(plan, property);
                note(cufftSetPlanPropertyInt64(plan, property, values[i]));
                say_property(plan, property);
                note(cufftResetPlanProperty(plan, property));
                say_property(plan, property);
            }
        }
    }
}

static void planning_again(void) {
    const Shape other = PLAIN(C2C, 3, 64);
    size_t bytes;
    for (int second = 0; second < 2; second++) {
        TRIAL("again, make twice, run the %s", second ? "second" : "first") {
            cufftHandle plan = new_plan(SMALL);
            note(make_plan(RANKED, plan, other, &bytes));
            run(plan, second ? other : SMALL, APART, CUFFT_FORWARD);
        }
    }
    TRIAL("again, refused the second time") {
        cufftHandle plan = new_plan(SMALL);
        note(make_plan(RANKED, plan, PLAIN(C2C, 1, 0), &bytes));
        run(plan, SMALL, APART, CUFFT_FORWARD);
    }
    TRIAL("again, get another size of a made plan") {
        cufftHandle plan = new_plan(SMALL);
        note(get_size(RANKED, plan, other, &bytes));
        run(plan, SMALL, APART, CUFFT_FORWARD);
    }
    TRIAL("again, get a size, then make") {
        cufftHandle plan = new_handle();
        note(get_size(RANKED, plan, other, &bytes));
        note(cufftGetSize(plan, &bytes));
        note(make_plan(RANKED, plan, SMALL, &bytes));
        run(plan, SMALL, APART, CUFFT_FORWARD);
    }
}

static void execution(void) {
    const Kind kinds[] = {C2C, R2C, C2R, Z2Z, D2Z, Z2D, HALF_C2C};
    const int directions[] = {CUFFT_FORWARD, CUFFT_INVERSE, 0, 2, -2};
    for (const Kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        Shape shape = PLAIN(*kind, 3, 64);
        for (const Kind *called = kinds; called < kinds + COUNT(kinds); called++) {
            TRIAL("exec, %s plan by %s", kind->name, called->type ? called->name : "XtExec") {
                Data data = new_data(shape, APART, CUFFT_FORWARD);
                note(execute(called->type, new_plan(shape), data.input, data.output, data.direction));
                judge(data);
            }
        }
        for (int xt = 0; xt < 2 && kind < kinds + 3; xt++) {
            if (!xt && kind != kinds) continue;
            for (const int *direction = directions; direction < directions + COUNT(directions); direction++) {
                TRIAL("exec, %s plan by %s, direction %d", kind->name, xt ? "XtExec" : "c2c", *direction) {
                    Data data = new_data(shape, APART, *direction < 0 ? CUFFT_FORWARD : CUFFT_INVERSE);
                    note(execute(xt ? 0 : CUFFT_C2C, new_plan(shape), data.input, data.output, *direction));
                    judge(data);
                }
            }
        }
    }
}

static void work_areas(void) {
    const char *const areas[] = {"none", "null", "given", "given early", "given, then null"};
    for (int large = 0; large < 2; large++) {
        Shape shape = large ? LARGE : SMALL;
        for (int automatic = 0; automatic < 2; automatic++) {
            for (const char *const *area = areas; area < areas + COUNT(areas); area++) {
                TRIAL("work area %s, automatic %d, %s", *area, automatic, describe(shape)) {
                    size_t bytes = 1, again = 2, ahead = 0;
                    cufftHandle plan = new_handle();
                    note(cufftSetAutoAllocation(plan, automatic));
                    bool early = strstr(*area, "early");
                    if (early) note(cufftSetWorkArea(plan, device_allocate(1 << 24)));
                    note(make_plan(MANY, plan, shape, &bytes));
                    note(cufftGetSize(plan, &again));
                    note(get_size(MANY, new_handle(), shape, &ahead));
                    say(bytes == again && bytes <= ahead ? "sizes-agree" : "sizes-differ");
                    if (!early && strstr(*area, "given")) note(cufftSetWorkArea(plan, device_allocate(bytes + 1)));
                    if (strstr(*area, "null")) note(cufftSetWorkArea(plan, NULL));
                    run(plan, shape, IN_PLACE, CUFFT_FORWARD);
                }
            }
        }
    }
}

void state_trials(void) {
    library();
    each_function();
    properties();
    planning_again();
    execution();
    work_areas();
}
