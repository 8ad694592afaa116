#include "cufft.h"

/* As in OpenCL's header, which may come before or after this one. */
typedef struct _cl_command_queue *cl_command_queue;

/* Stands for the handles that the calling thread has yet to create. */
#define MORPHOFFT_CUFFT_LATER_PLANS (-2)
