#include "pools.h"

#include <limits.h>
#include <sys/mman.h>

/* Each buffer lies in a cell of one arena, with unused bytes after it. The last cell is the host's. */
static const size_t buffer_bytes[] = {1, 8, 60, 256, 4096, 16384, 16384, 16384, 16384, 16384};
enum { BUFFERS = COUNT(buffer_bytes), CELL = 32768, FILL = 0x3c, FENCE = 1 << 16 };

static cl_mem arena, buffers[BUFFERS], foreign_buffer;
static cl_context foreign_context;
static cl_command_queue foreign_queue, unordered_queue;
static cl_event complete, foreign_event;
static unsigned char *host;
static size_t drawn_bytes[BUFFERS + 1];
static bool has_drawn;

static cl_event complete_event(cl_context owner) {
    cl_event event = clCreateUserEvent(owner, NULL);
    OK(clSetUserEventStatus(event, CL_COMPLETE));
    return event;
}

static void fill(void) {
    memset(host, FILL, CELL);
    OK(clEnqueueFillBuffer(queue, arena, &(char){FILL}, 1, 0, BUFFERS * CELL, 0, NULL, NULL));
    OK(clFinish(queue));
}

void open_pools(long seed) {
    srand48(seed);
    arena = new_buffer(context, BUFFERS * CELL, NULL);
    for (size_t i = 0; i < BUFFERS; i++) {
        cl_mem_flags access = i == BUFFERS - 1 ? CL_MEM_READ_ONLY : i == BUFFERS - 2 ? CL_MEM_WRITE_ONLY : 0;
        cl_buffer_region region = {i * CELL, buffer_bytes[i]};
        REQUIRE(buffers[i] = clCreateSubBuffer(arena, access, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
    }
    foreign_context = new_context(1, &device);
    foreign_buffer = new_buffer(foreign_context, CELL, NULL);
    foreign_queue = new_queue(foreign_context, device, 0);
    unordered_queue = new_queue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    complete = complete_event(context), foreign_event = complete_event(foreign_context);
    host = (unsigned char *)mmap(NULL, CELL + 2 * FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + FENCE;
    OK(mprotect(host, CELL, PROT_READ | PROT_WRITE));
    fill();
}

size_t below(size_t count) { return lrand48() % count; }

int any_enum(int first, int last) {
    return one_in(10) ? PICK(int, first - 1, last + 1, 0, -1, 4096, INT_MAX, INT_MIN)
                      : first + (int)below(last - first + 1);
}

int any_direction(void) { return one_in(10) ? any_enum(-2, 2) : PICK(int, -1, 1); }

size_t any_size(void) {
    if (!one_in(10)) return PICK(size_t, 1, 1, 2, 2, 3, 4, 4, 4, 5, 8, 16, 67);
    return one_in(3) ? 0 : (1UL << PICK(int, 31, 32, 40, 48, 62, 63)) * (1 + below(2)) + below(3) - 1;
}

size_t any_count(void) {
    return one_in(8) ? PICK(size_t, 0, 5, LIST, LIST + 1, UINT_MAX, SIZE_MAX) : PICK(size_t, 1, 1, 2, 3);
}

/* A call has at most this many lists, so they can take turns. */
static void *next_list(void) {
    static morphofftAxis lists[8][LIST];
    static size_t turn;
    return memset(lists[turn++ % COUNT(lists)], 0, sizeof *lists);
}

#define LIST_OF(type, count, value)                                                                                    \
    type *list = next_list();                                                                                          \
    for (size_t i = 0; i < (count); i++) list[i] = (value);                                                            \
    return OR_NULL(list)

/* Late entries are mostly 1, so that long lists can be valid too. */
static size_t size_at(size_t index) { return index < 6 || one_in(30) ? any_size() : 1; }

size_t *any_sizes(void) { LIST_OF(size_t, 2 * LIST, size_at(i)); }
int *any_ints(void) { LIST_OF(int, LIST, (int)size_at(i)); }
morphofftAxis *any_axes(void) { LIST_OF(morphofftAxis, LIST, ((morphofftAxis){size_at(i), any_size(), any_size()})); }
void *any_place(void) { return OR_NULL(next_list()); }

cl_context any_context(void) { return one_in(10) ? PICK(cl_context, NULL, foreign_context) : context; }
cl_command_queue any_queue(void) {
    return one_in(5) ? PICK(cl_command_queue, NULL, foreign_queue, unordered_queue) : queue;
}
cl_command_queue *any_queues(void) { LIST_OF(cl_command_queue, 3, any_queue()); }
cl_event *any_events(void) { LIST_OF(cl_event, 2, one_in(5) ? PICK(cl_event, NULL, foreign_event) : complete); }
cl_mem *any_buffers(void) { LIST_OF(cl_mem, 2, any_buffer()); }

cl_mem any_buffer(void) {
    size_t index = one_in(2) ? 5 + below(3) : below(BUFFERS);
    has_drawn = true;
    if (one_in(12)) return PICK(cl_mem, NULL, foreign_buffer);
    drawn_bytes[index] = buffer_bytes[index];
    return buffers[index];
}

size_t any_array_size(void) { return PICK(size_t, 0, 1, 8, 60, 256, 4096, 4099, 16384, 16384); }

void *any_array(size_t bytes) {
    has_drawn = true;
    if (bytes > drawn_bytes[BUFFERS]) drawn_bytes[BUFFERS] = bytes;
    return OR_NULL(host + CELL - bytes);
}

static bool is_filled(const unsigned char *bytes, size_t count) {
    return bytes[0] == FILL && !memcmp(bytes, bytes + 1, count - 1);
}

void check_memory(bool has_succeeded) {
    static unsigned char cells[BUFFERS][CELL];
    if (!has_drawn) return;
    if (!has_succeeded) memset(drawn_bytes, 0, sizeof drawn_bytes);
    OK(clFinish(unordered_queue));
    OK(clFinish(foreign_queue));
    OK(clEnqueueReadBuffer(queue, arena, CL_TRUE, 0, sizeof cells, cells, 0, NULL, NULL));
    for (size_t i = 0; i < BUFFERS; i++) REQUIRE(is_filled(cells[i] + drawn_bytes[i], CELL - drawn_bytes[i]));
    REQUIRE(is_filled(host, CELL - drawn_bytes[BUFFERS]));
    if (has_succeeded) fill();
    has_drawn = false;
    memset(drawn_bytes, 0, sizeof drawn_bytes);
}
