#include "shape.h"
#include "transcript.h"

#include <stdio.h>

const Kind C2C = {"c2c", CUFFT_C2C, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F};
const Kind R2C = {"r2c", CUFFT_R2C, CUDA_R_32F, CUDA_C_32F, CUDA_C_32F};
const Kind C2R = {"c2r", CUFFT_C2R, CUDA_C_32F, CUDA_R_32F, CUDA_C_32F};
const Kind Z2Z = {"z2z", CUFFT_Z2Z, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F};
const Kind D2Z = {"d2z", CUFFT_D2Z, CUDA_R_64F, CUDA_C_64F, CUDA_C_64F};
const Kind Z2D = {"z2d", CUFFT_Z2D, CUDA_C_64F, CUDA_R_64F, CUDA_C_64F};
const Kind HALF_C2C = {"half-c2c", 0, CUDA_C_16F, CUDA_C_16F, CUDA_C_16F};
const Kind HALF_R2C = {"half-r2c", 0, CUDA_R_16F, CUDA_C_16F, CUDA_C_16F};
const Kind HALF_C2R = {"half-c2r", 0, CUDA_C_16F, CUDA_R_16F, CUDA_C_16F};
const Kind BFLOAT_C2C = {"bfloat-c2c", 0, CUDA_C_16BF, CUDA_C_16BF, CUDA_C_16BF};
const Kind BFLOAT_R2C = {"bfloat-r2c", 0, CUDA_R_16BF, CUDA_C_16BF, CUDA_C_16BF};
const Kind BFLOAT_C2R = {"bfloat-c2r", 0, CUDA_C_16BF, CUDA_R_16BF, CUDA_C_16BF};

static char *write_lengths(char *end, const long long *lengths, int rank) {
    if (rank < 1 || rank > 4) return end + sprintf(end, "rank %d", rank);
    for (int axis = 0; axis < rank; axis++) end += sprintf(end, axis ? "x%lld" : "%lld", lengths[axis]);
    return end;
}

static char *write_layout(char *end, const char *side, Layout layout, int rank) {
    if (!layout.embedded && !layout.stride && !layout.distance) return end;
    end += sprintf(end, " %s ", side);
    end = layout.embedded ? write_lengths(end, layout.embed, rank) : end + sprintf(end, "null");
    return end + sprintf(end, "/%lld/%lld", layout.stride, layout.distance);
}

const char *describe(Shape shape) {
    static char text[500];
    char *end = write_lengths(text + sprintf(text, "%s ", shape.kind.name), shape.n, shape.rank);
    end += sprintf(end, " batch %lld", shape.batch);
    write_layout(write_layout(end, "in", shape.input, shape.rank), "out", shape.output, shape.rank);
    return text;
}

#define NARROW(wide) ((int[]){wide[0], wide[1], wide[2], wide[3]})
#define NARROW_SIDE(side) side.embedded ? NARROW(side.embed) : NULL, side.stride, side.distance
#define WIDE_SIDE(side) side.embedded ? side.embed : NULL, side.stride, side.distance
#define ARGUMENTS_1D s.n[0], s.kind.type, s.batch
#define ARGUMENTS_2D s.n[0], s.n[1], s.kind.type
#define ARGUMENTS_3D s.n[0], s.n[1], s.n[2], s.kind.type
#define ARGUMENTS_MANY s.rank, NARROW(s.n), NARROW_SIDE(s.input), NARROW_SIDE(s.output), s.kind.type, s.batch
#define ARGUMENTS_64 s.rank, s.n, WIDE_SIDE(s.input), WIDE_SIDE(s.output), s.kind.type, s.batch
#define ARGUMENTS_XT s.rank, s.n, WIDE_SIDE(s.input), s.kind.input, WIDE_SIDE(s.output), s.kind.output, s.batch

cufftHandle new_handle(void) {
    cufftHandle plan = -1;
    cufftResult result = cufftCreate(&plan);
    if (result != CUFFT_SUCCESS) say("create"), note(result);
    return plan;
}

cufftResult plan_at_once(Form form, cufftHandle *plan, Shape s) {
    if (form == MANY) return cufftPlanMany(plan, ARGUMENTS_MANY);
    if (s.rank == 1) return cufftPlan1d(plan, ARGUMENTS_1D);
    return s.rank == 2 ? cufftPlan2d(plan, ARGUMENTS_2D) : cufftPlan3d(plan, ARGUMENTS_3D);
}

cufftResult make_plan(Form form, cufftHandle plan, Shape s, size_t *work_bytes) {
    if (form == XT) return cufftXtMakePlanMany(plan, ARGUMENTS_XT, work_bytes, s.kind.execution);
    if (form == MANY_64) return cufftMakePlanMany64(plan, ARGUMENTS_64, work_bytes);
    if (form == MANY) return cufftMakePlanMany(plan, ARGUMENTS_MANY, work_bytes);
    if (s.rank == 1) return cufftMakePlan1d(plan, ARGUMENTS_1D, work_bytes);
    if (s.rank == 2) return cufftMakePlan2d(plan, ARGUMENTS_2D, work_bytes);
    return cufftMakePlan3d(plan, ARGUMENTS_3D, work_bytes);
}

cufftResult get_size(Form form, cufftHandle plan, Shape s, size_t *work_bytes) {
    if (form == XT) return cufftXtGetSizeMany(plan, ARGUMENTS_XT, work_bytes, s.kind.execution);
    if (form == MANY_64) return cufftGetSizeMany64(plan, ARGUMENTS_64, work_bytes);
    if (form == MANY) return cufftGetSizeMany(plan, ARGUMENTS_MANY, work_bytes);
    if (s.rank == 1) return cufftGetSize1d(plan, ARGUMENTS_1D, work_bytes);
    if (s.rank == 2) return cufftGetSize2d(plan, ARGUMENTS_2D, work_bytes);
    return cufftGetSize3d(plan, ARGUMENTS_3D, work_bytes);
}

cufftResult estimate(Form form, Shape s, size_t *work_bytes) {
    if (form == MANY) return cufftEstimateMany(ARGUMENTS_MANY, work_bytes);
    if (s.rank == 1) return cufftEstimate1d(ARGUMENTS_1D, work_bytes);
    return s.rank == 2 ? cufftEstimate2d(ARGUMENTS_2D, work_bytes) : cufftEstimate3d(ARGUMENTS_3D, work_bytes);
}

cufftHandle new_plan(Shape shape) {
    cufftHandle plan = new_handle();
    cufftResult result = make_plan(XT, plan, shape, &(size_t){0});
    if (result != CUFFT_SUCCESS) say("plan"), note(result);
    return plan;
}

cufftResult execute(cufftType type, cufftHandle plan, void *input, void *output, int direction) {
    if (type == CUFFT_C2C) return cufftExecC2C(plan, input, output, direction);
    if (type == CUFFT_R2C) return cufftExecR2C(plan, input, output);
    if (type == CUFFT_C2R) return cufftExecC2R(plan, input, output);
    if (type == CUFFT_Z2Z) return cufftExecZ2Z(plan, input, output, direction);
    if (type == CUFFT_D2Z) return cufftExecD2Z(plan, input, output);
    if (type == CUFFT_Z2D) return cufftExecZ2D(plan, input, output);
    return cufftXtExec(plan, input, output, direction);
}
