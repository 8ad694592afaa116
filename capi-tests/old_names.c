/* Every clAmdFft function reaches its clfft counterpart, with its arguments in order. */
#include "support/trial.h"

#include <clAmdFft.h>

static void each_function_forwards(void) {
    clAmdFftSetupData setup;
    clAmdFftPlanHandle original, plan;
    cl_uint version[3], count;
    OK(clAmdFftInitSetupData(&setup));
    OK(clAmdFftSetup(&setup));
    OK(clAmdFftGetVersion(&version[0], &version[1], &version[2]));
    REQUIRE(version[0] == clAmdFftVersionMajor && version[1] == clAmdFftVersionMinor &&
            version[2] == clAmdFftVersionPatch);
    REQUIRE(setup.major == version[0] && setup.minor == version[1] && setup.patch == version[2] && !setup.debugFlags);

    OK(clAmdFftCreateDefaultPlan(&original, context, CLFFT_3D, SIZES(2, 2, 2)));
    OK(clAmdFftSetPlanDim(original, CLFFT_1D));
    OK(clAmdFftSetPlanLength(original, CLFFT_1D, SIZES(14)));
    OK(clAmdFftSetPlanPrecision(original, CLFFT_SINGLE_FAST));
    OK(clAmdFftSetPlanScale(original, CLFFT_FORWARD, 0.25f));
    OK(clAmdFftSetPlanBatchSize(original, 3));
    OK(clAmdFftSetPlanInStride(original, CLFFT_1D, SIZES(3)));
    OK(clAmdFftSetPlanOutStride(original, CLFFT_1D, SIZES(2)));
    OK(clAmdFftSetPlanDistance(original, 1, 31));
    OK(clAmdFftSetLayout(original, CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_INTERLEAVED));
    OK(clAmdFftSetResultLocation(original, CLFFT_OUTOFPLACE));
    OK(clAmdFftSetPlanTransposeResult(original, CLFFT_TRANSPOSED));
    OK(clAmdFftCopyPlan(&plan, context, original));
    OK(clAmdFftDestroyPlan(&original));
    EXPECT(0, original);

    cl_context owner;
    clAmdFftDim dim;
    clAmdFftPrecision precision;
    clAmdFftLayout in, out;
    clAmdFftResultLocation location;
    clAmdFftResultTransposed transposed;
    size_t first, second;
    float scale;
    REQUIRE(!clAmdFftGetPlanContext(plan, &owner) && owner == context);
    REQUIRE(!clAmdFftGetPlanDim(plan, &dim, &count) && dim == CLFFT_1D && count == 1);
    REQUIRE(!clAmdFftGetPlanLength(plan, dim, &first) && first == 14);
    REQUIRE(!clAmdFftGetPlanPrecision(plan, &precision) && precision == CLFFT_SINGLE_FAST);
    REQUIRE(!clAmdFftGetPlanScale(plan, CLFFT_FORWARD, &scale) && scale == 0.25f);
    REQUIRE(!clAmdFftGetPlanBatchSize(plan, &first) && first == 3);
    REQUIRE(!clAmdFftGetPlanInStride(plan, dim, &first) && first == 3);
    REQUIRE(!clAmdFftGetPlanOutStride(plan, dim, &first) && first == 2);
    REQUIRE(!clAmdFftGetPlanDistance(plan, &first, &second) && first == 1 && second == 31);
    REQUIRE(!clAmdFftGetLayout(plan, &in, &out) && in == CLFFT_COMPLEX_PLANAR && out == CLFFT_COMPLEX_INTERLEAVED);
    REQUIRE(!clAmdFftGetResultLocation(plan, &location) && location == CLFFT_OUTOFPLACE);
    REQUIRE(!clAmdFftGetPlanTransposeResult(plan, &transposed) && transposed == CLFFT_TRANSPOSED);

    OK(clfftSetPlanTransposeResult(plan, CLFFT_NOTRANSPOSE));
    OK(clAmdFftBakePlan(plan, 1, &queue, NULL, NULL));
    OK(clAmdFftGetTmpBufSize(plan, &first));
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    cl_event done;
    OK(clAmdFftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, &done, trial.input.buffers,
                                trial.output.buffers, NULL));
    OK(clWaitForEvents(1, &done));
    verify(&trial);
    OK(clAmdFftTeardown());
    EXPECT(CLFFT_INVALID_PLAN, clfftDestroyPlan(&plan));
}

int main(void) {
    open_device();
    RUN(each_function_forwards);
}
