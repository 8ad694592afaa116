/* Input on the device for one run of a plan, and the check of its output against the host's reference. */
#ifndef DATA_H
#define DATA_H

#include "../support/reference.h"
#include "shape.h"

typedef enum { APART, IN_PLACE } Placement;

typedef struct {
    Shape shape;
    Placement placement;
    /* What to pass to the library. */
    void *input, *output;
    int direction;
    /* Each buffer has a margin on both ends. In place, the two are one. */
    size_t bytes, origin[2];
    void *buffers[2];
    unsigned char *before[2];
    Value *expected;
} Data;

/* `direction` counts for complex transforms only. `misalignment` moves the input and the output by some bytes. */
Data new_shifted_data(Shape shape, Placement placement, int direction, const size_t misalignment[2]);
Data new_data(Shape shape, Placement placement, int direction);
/* Says "right", "wrong" or "untouched" and what else was written, and frees the data. */
void judge(Data data);
/* Executes the plan on new data, notes the result and judges the output if it ran. */
void run(cufftHandle plan, Shape shape, Placement placement, int direction);

#endif
