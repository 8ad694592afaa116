/* Loads the library by each of its file names, as plug-in loaders and language bindings do. */
#include "support/impulse.h"

#include <dlfcn.h>

enum { LENGTH = 8 };

static void *symbol(void *library, const char *prefix, const char *name) {
    char full[64];
    snprintf(full, sizeof full, "%s%s", prefix, name);
    void *address = dlsym(library, full);
    if (!address) FAIL("%s", dlerror());
    return address;
}
#define CALL(name) ((__typeof__(&clfft##name))symbol(library, prefix, #name))

static void transform_through(const char *file, const char *prefix, int flags) {
    void *library = dlopen(file, flags);
    if (!library) FAIL("%s", dlerror());
    symbol(library, "morphofft", "GetLastError");
    clfftPlanHandle plan;
    cl_mem data = new_impulse(LENGTH);
    OK(CALL(Setup)(NULL));
    OK(CALL(CreateDefaultPlan)(&plan, context, CLFFT_1D, SIZES(LENGTH)));
    OK(CALL(EnqueueTransform)(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &data, NULL, NULL));
    OK(CALL(Teardown)());
    OK(dlclose(library));
    require_impulse_spectrum(data, LENGTH);
    printf("ok %s\n", file);
}

int main(void) {
    open_device();
    transform_through("libclAmdFft.Runtime.so.1", "clAmdFft", RTLD_NOW);
    transform_through("libclFFT.so.2", "clfft", RTLD_LAZY);
    transform_through("libmorphofft.so", "clfft", RTLD_NOW);
    transform_through("libclFFT.so", "clfft", RTLD_NOW | RTLD_GLOBAL);
    transform_through("libclAmdFft.Runtime.so", "clAmdFft", RTLD_LAZY | RTLD_GLOBAL);
}
