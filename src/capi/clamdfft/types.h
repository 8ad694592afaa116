#include "clAmdFft.version.h"
#include "clFFT.h"

/* Each clAmdFft function is the clfft function of the same name, which clFFT.h describes. */

#define CLAMDFFTAPI

typedef clfftStatus clAmdFftStatus;
typedef clfftDim clAmdFftDim;
typedef clfftLayout clAmdFftLayout;
typedef clfftPrecision clAmdFftPrecision;
typedef clfftDirection clAmdFftDirection;
typedef clfftResultLocation clAmdFftResultLocation;
typedef clfftResultTransposed clAmdFftResultTransposed;
typedef clfftSetupData clAmdFftSetupData;
typedef clfftPlanHandle clAmdFftPlanHandle;
