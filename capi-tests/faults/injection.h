/* What the test loader asks of the program that it is loaded into. */
#ifndef INJECTION_H
#define INJECTION_H

#include <stdbool.h>

/* Whether the library's next call of this function is to fail. Each program has its own rule. */
bool fault_strikes(const char *function);

/* Makes the loader describe any device as a GPU with memory of its own. */
extern bool poses_as_gpu;

/* The references to OpenCL objects that the library holds. It may not release any other. */
void count_reference(void *object, int change);
int held_references(void);
/* Releases an event that the library has handed over, if there is one, and clears the handle. */
void release_given_event(void *place);

#endif
