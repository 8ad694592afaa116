/* Part of Morpho FFT. Generated from src/capi by `make headers`: do not edit. */

#ifndef CLAMDFFT_VERSION_H
#define CLAMDFFT_VERSION_H

#define clAmdFftVersionMajor 2

#define clAmdFftVersionMinor 12

#define clAmdFftVersionPatch 2

#endif  /* CLAMDFFT_VERSION_H */
