/* Every interface in one program. */
#ifndef FRONT_ENDS_H
#define FRONT_ENDS_H

#include "../support/harness.h"

#include <clAmdFft.h>
#include <cufftXt.h>
#include <morphofft.h>
#include <morphofft/apple/clFFT.h>
#include <morphofft_cufft.h>

/* Either library's reason for this thread's last failure, if that was a panic. */
const char *internal_error(void);
/* Checks a transform by each library. cuFFT's later plans must be bound to `queue`. */
void transform_an_impulse(void);

#endif
