/* Doubtful and invalid arguments to the functions that plan or give a size. */
#include "trials.h"

#include <limits.h>

static bool has_form(Shape shape, Form form) {
    bool wide = shape.batch > INT_MAX || shape.n[0] > INT_MAX;
    if (form == XT) return shape.kind.input != (cudaDataType)-1;
    if (form == MANY_64) return true;
    bool plain = !shape.input.embedded && !shape.output.embedded && shape.rank >= 1 && shape.rank <= 3;
    return !wide && (form == MANY || (plain && (shape.rank == 1 || shape.batch == 1)));
}

/* One line for each family of functions, with a result for each of its forms that can say the shape. */
static void offer(Shape shape) {
    size_t bytes;
    TRIAL("make, %s", describe(shape)) for (Form form = RANKED; form <= XT; form++) {
        cufftHandle plan = new_handle();
        cufftSetAutoAllocation(plan, 0);
        has_form(shape, form) ? (void)note(make_plan(form, plan, shape, &bytes)) : say("-");
        cufftDestroy(plan);
    }
    TRIAL("get size, %s", describe(shape)) for (Form form = RANKED; form <= XT; form++) {
        cufftHandle plan = new_handle();
        has_form(shape, form) ? (void)note(get_size(form, plan, shape, &bytes)) : say("-");
        cufftDestroy(plan);
    }
    TRIAL("estimate, %s", describe(shape)) for (Form form = RANKED; form <= MANY; form++) {
        has_form(shape, form) ? (void)note(estimate(form, shape, &bytes)) : say("-");
    }
    TRIAL("plan, %s", describe(shape)) for (Form form = RANKED; form <= MANY; form++) {
        cufftHandle plan;
        if (!has_form(shape, form))
            say("-");
        else if (note(plan_at_once(form, &plan, shape)))
            cufftDestroy(plan);
    }
}

static void sizes(void) {
    const Kind unknown = {"type-7", 7, -1, -1, -1};
    const Layout line = EMBED(1, 16, 16);
    const Shape shapes[] = {
        SMALL,
        PLAIN(C2C, 1, 0),
        PLAIN(C2C, 1, -4),
        PLAIN(R2C, 1, 0),
        PLAIN(C2C, 0, 16),
        PLAIN(C2C, -1, 16),
        PLAIN(C2C, 0, 6, 10),
        PLAIN(C2C, 1, 0, 4),
        PLAIN(C2C, 1, 4, 0),
        PLAIN(C2C, 1, 4, -4),
        PLAIN(C2C, 1, 4, 4, 0),
        PLAIN(C2C, 1, -4, 4, 4),
        PLAIN(C2C, 1, 2, 2, 2, 2),
        {C2C, 0, {16}, 1, PACKED, PACKED},
        {C2C, -1, {16}, 1, PACKED, PACKED},
        PLAIN(unknown, 1, 16),
        PLAIN(unknown, 1, 4, 4),
        PLAIN(unknown, 1, 4, 4, 4),
        PLAIN(unknown, 1, 0),
        PLAIN(unknown, 0, 16),
        PLAIN(unknown, 1, 2, 2, 2, 2),
        SHAPE(C2C, 3, EMBED(0, 16, 16), line, 16),
        SHAPE(C2C, 3, line, EMBED(-1, 16, 16), 16),
        SHAPE(C2C, 3, EMBED(1, -16, 16), line, 16),
        SHAPE(C2C, 3, line, EMBED(1, 0, 16), 16),
        SHAPE(C2C, 3, EMBED(1, 16, 0), line, 16),
        SHAPE(C2C, 2, EMBED(1, 60, 6, 9), EMBED(1, 60, 6, 10), 6, 10),
    };
    for (size_t i = 0; i < COUNT(shapes); i++) offer(shapes[i]);
}

static void huge_sizes(void) {
    const Shape shapes[] = {
        PLAIN(C2C, 1, 1 << 22, 1 << 22, 1 << 22),
        PLAIN(C2C, 1, 1LL << 62),
        PLAIN(C2C, 1LL << 62, 16),
        PLAIN(C2C, 1, 1 << 30, 1 << 30),
        PLAIN(C2C, 1 << 20, 1 << 20),
        PLAIN(C2C, (1LL << 32) + 1, 16),
        PLAIN(C2C, 1 << 22, 1024),
        PLAIN(C2C, 1, 1LL << 40),
    };
    for (size_t i = 0; i < COUNT(shapes); i++) offer(shapes[i]);
}

static void data_types(void) {
    const cudaDataType types[] = {CUDA_R_16F, CUDA_C_16F, CUDA_C_16BF, CUDA_R_32F, CUDA_C_32F,
                                  CUDA_R_64F, CUDA_C_64F, 7,           99};
    for (size_t in = 0; in < COUNT(types); in++) {
        for (size_t out = 0; out < COUNT(types); out++) {
            TRIAL("data types %d to %d", types[in], types[out]) for (size_t by = 0; by < COUNT(types); by++) {
                Kind kind = {"", 0, types[in], types[out], types[by]};
                cufftHandle plan = new_handle();
                note(make_plan(XT, plan, PLAIN(kind, 3, 64), &(size_t){0}));
                cufftDestroy(plan);
            }
        }
    }
}

static void null_pointers(void) {
    const Shape shapes[] = {SMALL, PLAIN(C2C, 1, 6, 10), PLAIN(C2C, 1, 4, 6, 8)};
    for (const Shape *shape = shapes; shape < shapes + COUNT(shapes); shape++) {
        for (Form form = RANKED; form <= (shape == shapes ? XT : RANKED); form++) {
            TRIAL("null size, make, form %d, rank %d", form, shape->rank) {
                note(make_plan(form, new_handle(), *shape, NULL));
            }
            TRIAL("null size, get size, form %d, rank %d", form, shape->rank) {
                note(get_size(form, new_handle(), *shape, NULL));
            }
            if (form > MANY) continue;
            TRIAL("null size, estimate, form %d, rank %d", form, shape->rank) note(estimate(form, *shape, NULL));
            TRIAL("null handle, form %d, rank %d", form, shape->rank) note(plan_at_once(form, NULL, *shape));
        }
    }
    size_t bytes;
#define NO_LENGTHS 1, NULL, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1
#define NO_XT_LENGTHS 1, NULL, NULL, 1, 0, CUDA_C_32F, NULL, 1, 0, CUDA_C_32F, 1, &bytes, CUDA_C_32F
    TRIAL("null lengths, PlanMany") note(cufftPlanMany(&(cufftHandle){0}, NO_LENGTHS));
    TRIAL("null lengths, MakePlanMany") note(cufftMakePlanMany(new_handle(), NO_LENGTHS, &bytes));
    TRIAL("null lengths, MakePlanMany64") note(cufftMakePlanMany64(new_handle(), NO_LENGTHS, &bytes));
    TRIAL("null lengths, XtMakePlanMany") note(cufftXtMakePlanMany(new_handle(), NO_XT_LENGTHS));
    TRIAL("null lengths, GetSizeMany") note(cufftGetSizeMany(new_handle(), NO_LENGTHS, &bytes));
    TRIAL("null lengths, XtGetSizeMany") note(cufftXtGetSizeMany(new_handle(), NO_XT_LENGTHS));
    TRIAL("null lengths, EstimateMany") note(cufftEstimateMany(NO_LENGTHS, &bytes));
}

void argument_trials(void) {
    sizes();
    null_pointers();
    data_types();
    huge_sizes();
}
