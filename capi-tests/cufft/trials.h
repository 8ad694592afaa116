#ifndef TRIALS_H
#define TRIALS_H

#include "data.h"
#include "device.h"
#include "transcript.h"

/* For trials in which the transform does not matter, and for those that need a work area. */
#define SMALL PLAIN(C2C, 2, 16)
#define LARGE PLAIN(C2C, 1, 131 * 256)

void transform_trials(void);
void argument_trials(void);
void state_trials(void);

#endif
