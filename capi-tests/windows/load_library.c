/* Loads each DLL by its name, as plug-in loaders and language bindings do. Its argument is the folder of the DLLs. */
#include "../support/impulse.h"

#include <morphofft.h>
#include <windows.h>

enum { LENGTH = 48 };

static const char *folder;

static HMODULE load(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s\\%s", folder, name);
    HMODULE library = LoadLibraryExA(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!library) FAIL("%s gave error %lu", path, GetLastError());
    return library;
}

static void *symbol(HMODULE library, const char *prefix, const char *name) {
    char full[64];
    snprintf(full, sizeof full, "%s%s", prefix, name);
    void *address = (void *)GetProcAddress(library, full);
    if (!address) FAIL("%s is not exported", full);
    return address;
}
#define CALL(name) ((__typeof__(&clfft##name))symbol(library, prefix, #name))

static void transform_through(const char *name, const char *prefix) {
    HMODULE library = load(name);
    clfftPlanHandle plan;
    cl_mem data = new_impulse(LENGTH);
    OK(CALL(Setup)(NULL));
    OK(CALL(CreateDefaultPlan)(&plan, context, CLFFT_1D, SIZES(LENGTH)));
    OK(CALL(EnqueueTransform)(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &data, NULL, NULL));
    OK(CALL(Teardown)());
    REQUIRE(FreeLibrary(library));
    require_impulse_spectrum(data, LENGTH);
    printf("ok %s\n", name);
}

static void a_plan_outlives_free_library_and_serves_every_dll(void) {
    const char *prefix = "clfft";
    HMODULE library = load("clFFT.dll");
    clfftPlanHandle plan;
    size_t batch;
    OK(CALL(CreateDefaultPlan)(&plan, context, CLFFT_1D, SIZES(LENGTH)));
    OK(CALL(SetPlanBatchSize)(plan, 7));
    REQUIRE(FreeLibrary(library));
    library = load("morphofft.dll");
    OK(CALL(GetPlanBatchSize)(plan, &batch));
    EXPECT(7, batch);
}

static void CL_CALLBACK ignore(clfftPlanHandle plan, void *data) { (void)plan, (void)data; }

/* The test's time limit catches an exit that waits for the bake's thread, which Windows has killed by then. */
static void a_bake_may_be_left_running(void) {
    const char *prefix = "clfft";
    HMODULE library = load("morphofft.dll");
    clfftPlanHandle plan;
    OK(CALL(CreateDefaultPlan)(&plan, context, CLFFT_3D, SIZES(210, 190, 170)));
    OK(CALL(BakePlan)(plan, 1, &queue, ignore, NULL));
    REQUIRE(FreeLibrary(library));
}

int main(int count, char **arguments) {
    REQUIRE(count == 2);
    folder = arguments[1];
    open_device();
    transform_through("clAmdFft.Runtime.dll", "clAmdFft");
    transform_through("clFFT.dll", "clfft");
    transform_through("morphofft.dll", "clfft");
    RUN(a_plan_outlives_free_library_and_serves_every_dll);
    RUN(a_bake_may_be_left_running);
}
