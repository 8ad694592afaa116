/* Runs a plan of morphofft.h on buffers and on host memory, and compares both results with direct sums. */
#ifndef SUMS_H
#define SUMS_H

#include "../support/harness.h"
#include "../support/reference.h"

#include <morphofft.h>

#define LIST(type, ...) COUNT(((type[]){__VA_ARGS__})), ((type[]){__VA_ARGS__})

enum { MOST_AXES = 4 };

/* What a plan should compute. Its lengths, strides, windows and layouts are asked of the plan. */
typedef struct {
    clfftDirection direction; /* forward if 0 */
    long double scale;        /* on the plain sum; 1 if 0 */
    size_t offsets[2];
    morphofftFormat formats[2];
    morphofftKind kinds[MOST_AXES];
    morphofftStep step;
    const Value *taps;
    size_t tap_lengths[MOST_AXES];
    bool is_linear;            /* then the plan's lengths and the starts of its windows play no part */
    size_t skipped[MOST_AXES]; /* of a full linear result */
    bool grows;                /* transform t is multiplied by t + 1 */
    cl_uint queue_count;       /* if not 0, the batch is shared among these */
    cl_command_queue *queues;
} Sum;

void check_sum(clfftPlanHandle plan, Sum sum);

/* In the harness's context, and out of place. */
clfftPlanHandle new_native_plan(size_t rank, const size_t *lengths, size_t batch, clfftPrecision precision);
/* Values that a float holds exactly. The caller frees the results of these two. */
Value *random_values(size_t count, bool is_real);
void *stored(const Value *values, size_t count, bool is_real, clfftPrecision precision, size_t *bytes);

#endif
