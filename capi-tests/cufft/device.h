/* The device under the trials: cuda.c and opencl.c each provide it. */
#ifndef DEVICE_H
#define DEVICE_H

#include <stdbool.h>
#include <stddef.h>

void device_open(void);
/* Waits for all work. False after a fault. */
bool device_finish(void);

void *device_allocate(size_t bytes);
void device_free(void *buffer);
/* What the library takes for the buffer from `offset` on. */
void *device_address(void *buffer, size_t offset);
void device_write(void *buffer, const void *contents, size_t bytes);
void device_read(void *contents, void *buffer, size_t bytes);

/* Trials of what only this kind of device has. */
void device_trials(void);

#endif
