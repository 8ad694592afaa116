/* Part of Morpho FFT. Generated from src/capi by `make headers`: do not edit. */

#ifndef MORPHOFFT_CUFFT_MORPHOFFT_CUFFT_H
#define MORPHOFFT_CUFFT_MORPHOFFT_CUFFT_H

#include "cufft.h"

/* As in OpenCL's header, which may come before or after this one. */
typedef struct _cl_command_queue *cl_command_queue;

/* Stands for the handles that the calling thread has yet to create. */
#define MORPHOFFT_CUFFT_LATER_PLANS (-2)

#ifdef __cplusplus
extern "C" {
#endif

/*
 Binds a plan to an OpenCL queue, which it retains. From then on the Exec functions and cufftSetWorkArea take
 `cl_mem` in place of device pointers. NULL binds it to CUDA again. On another device or context, a plan that is
 already made is compiled again and forgets its work area, whose size may change.

 With MORPHOFFT_CUFFT_LATER_PLANS as the handle, it binds the handles that this thread creates from now on.
 */
cufftResult morphofftCufftSetQueue(cufftHandle plan, cl_command_queue queue);

/*
 Says in words why this thread's most recent failing cuFFT call failed. The text is empty if none has,
 and never NULL. It belongs to the library and is valid until the thread's next failing call.
 */
const char *morphofftCufftGetLastError(void);

#ifdef __cplusplus
}
#endif

#endif  /* MORPHOFFT_CUFFT_MORPHOFFT_CUFFT_H */
