/* The arguments of a plan, and each of the functions that take them. */
#ifndef SHAPE_H
#define SHAPE_H

#include <cufftXt.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    cufftType type;
    cudaDataType input, output, execution;
} Kind;

extern const Kind C2C, R2C, C2R, Z2Z, D2Z, Z2D, HALF_C2C, HALF_R2C, HALF_C2R, BFLOAT_C2C, BFLOAT_R2C, BFLOAT_C2R;

/* All zero stands for a null embed. */
typedef struct {
    bool embedded;
    long long embed[4], stride, distance;
} Layout;

#define PACKED ((Layout){0})
#define EMBED(stride, distance, ...) ((Layout){true, {__VA_ARGS__}, stride, distance})
#define NO_EMBED(stride, distance) ((Layout){false, {0}, stride, distance})

typedef struct {
    Kind kind;
    int rank;
    long long n[4], batch;
    Layout input, output;
} Shape;

#define RANK(...) (int)(sizeof((long long[]){__VA_ARGS__}) / sizeof(long long))
#define SHAPE(kind, batch, input, output, ...) ((Shape){kind, RANK(__VA_ARGS__), {__VA_ARGS__}, batch, input, output})
#define PLAIN(kind, batch, ...) SHAPE(kind, batch, PACKED, PACKED, __VA_ARGS__)

/* Valid until the next call. */
const char *describe(Shape shape);

/* The functions named after a rank, those that end in Many and in Many64, and those that begin with Xt. */
typedef enum { RANKED, MANY, MANY_64, XT } Form;

cufftHandle new_handle(void);
cufftResult plan_at_once(Form form, cufftHandle *plan, Shape shape);
cufftResult make_plan(Form form, cufftHandle plan, Shape shape, size_t *work_bytes);
cufftResult get_size(Form form, cufftHandle plan, Shape shape, size_t *work_bytes);
cufftResult estimate(Form form, Shape shape, size_t *work_bytes);
/* A handle made with XtMakePlanMany. A failure goes into the transcript. */
cufftHandle new_plan(Shape shape);
/* Calls the Exec function of that type, or XtExec for type 0. */
cufftResult execute(cufftType type, cufftHandle plan, void *input, void *output, int direction);

#endif
