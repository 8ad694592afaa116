/* Closes each library with a plan alive and work in flight, and opens it again. */
#include "../support/harness.h"
#include "sample.h"

#include <dlfcn.h>
#include <morphofft_cufft.h>
#include <semaphore.h>

static void *library;
#define CALL(name) ((__typeof__(&name))dlsym(library, #name))

static void reopen(const char *file) {
    if (library) OK(dlclose(library));
    if (!(library = dlopen(file, RTLD_NOW))) FAIL("%s", dlerror());
}

static Sample sample;
static clfftPlanHandle clfft_plan;
static cufftHandle cufft_plan;

static int run_clfft(cl_mem data, int sign) {
    return CALL(clfftEnqueueTransform)(clfft_plan, sign, 1, &queue, 0, NULL, NULL, &data, NULL, NULL);
}

static int run_cufft(cl_mem data, int sign) {
    return CALL(cufftExecC2C)(cufft_plan, (cufftComplex *)data, (cufftComplex *)data, sign);
}

static void run_across_reloads(const char *file, int (*run)(cl_mem, int)) {
    float complex *input = malloc(sample.bytes);
    for (unsigned round = 0, seed = 0; round < 10; round++) {
        Question question = new_question(&sample, &seed);
        write_input(question, input);
        cl_mem data = new_buffer(context, sample.bytes, input);
        cl_event gate = new_gate();
        OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
        OK(run(data, question.is_forward ? -1 : 1));
        reopen(file);
        open_gate(gate);
        OK(clFinish(queue));
        REQUIRE(is_answer(question, 1, read_buffer(data, sample.bytes)));
    }
}

static void CL_CALLBACK notified(clfftPlanHandle plan, void *baked) { (void)plan, sem_post(baked); }

int main(void) {
    static sem_t baked;
    OK(sem_init(&baked, 0, 0));
    open_device();
    sample = new_sample(64, 1, 4);

    reopen("libclFFT.so.2");
    OK(CALL(clfftCreateDefaultPlan)(&clfft_plan, context, CLFFT_1D, &sample.length));
    OK(CALL(clfftSetPlanBatchSize)(clfft_plan, sample.batch));
    OK(CALL(clfftSetPlanScale)(clfft_plan, CLFFT_BACKWARD, 1));
    OK(CALL(clfftBakePlan)(clfft_plan, 1, &queue, notified, &baked));
    reopen("libclFFT.so.2");
    OK(sem_wait(&baked));
    run_across_reloads("libclFFT.so.2", run_clfft);
    OK(CALL(clfftDestroyPlan)(&clfft_plan));

    reopen("libcufft.so.12");
    OK(CALL(morphofftCufftSetQueue)(MORPHOFFT_CUFFT_LATER_PLANS, queue));
    OK(CALL(cufftPlan1d)(&cufft_plan, sample.length, CUFFT_C2C, sample.batch));
    run_across_reloads("libcufft.so.12", run_cufft);
    OK(CALL(cufftDestroy)(cufft_plan));
    OK(dlclose(library));
}
