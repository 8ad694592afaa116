/* Part of Morpho FFT. Generated from src/capi by `make headers`: do not edit. */

#ifndef CLFFT_VERSION_H
#define CLFFT_VERSION_H

#define clfftVersionMajor 2

#define clfftVersionMinor 12

#define clfftVersionPatch 2

#endif  /* CLFFT_VERSION_H */
