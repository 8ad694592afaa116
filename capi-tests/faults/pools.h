/* The arguments that random calls draw from, mostly good and often bad, and the memory that the calls may write. */
#ifndef POOLS_H
#define POOLS_H

#include "front_ends.h"

#include <stdint.h>

void open_pools(long seed);

size_t below(size_t count);
static inline bool one_in(size_t count) { return below(count) == 0; }
#define PICK(type, ...) ((type[]){__VA_ARGS__}[below(COUNT(((type[]){__VA_ARGS__})))])
#define OR_NULL(pointer) (one_in(16) ? NULL : (pointer))

int any_enum(int first, int last);
int any_direction(void);
size_t any_size(void);
/* Lists have room for any count that the library may follow. */
enum { LIST = 64 };
size_t any_count(void);
size_t *any_sizes(void);
int *any_ints(void);
morphofftAxis *any_axes(void);
/* Zeroed room for any result. */
void *any_place(void);

cl_context any_context(void);
cl_command_queue any_queue(void);
/* Three. */
cl_command_queue *any_queues(void);
/* Two. */
cl_event *any_events(void);
cl_mem *any_buffers(void);
cl_mem any_buffer(void);
/* The last `bytes` before a page that may not be touched. */
void *any_array(size_t bytes);
size_t any_array_size(void);

/* After a success, only the buffers and arrays drawn since the last check may have changed. After a failure, none. */
void check_memory(bool has_succeeded);

#endif
