/* Part of Morpho FFT. Generated from src/capi by `make headers`: do not edit. */

#ifndef MORPHOFFT_H
#define MORPHOFFT_H

#ifdef __cplusplus
extern "C" {
#endif

/*
 Says in words why this thread's most recent failing call failed, with the compiler's log
 if a kernel did not compile. The text is empty if no call has failed, and never NULL.
 It belongs to the library and is valid until the thread's next failing call.
 */
const char *morphofftGetLastError(void);

#ifdef __cplusplus
}
#endif

#endif  /* MORPHOFFT_H */
