/* Assertions and OpenCL objects for every test program. It does not call the library under test. */
#ifndef HARNESS_H
#define HARNESS_H

#include <clFFT.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define SIZES(...) ((size_t[3]){__VA_ARGS__})

#define FAIL(...) (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), fail(__VA_ARGS__))
#define REQUIRE(condition) ((condition) ? (void)0 : FAIL("%s is false", #condition))
#define EXPECT(expected, call)                                                                                         \
    do {                                                                                                               \
        long long actual_ = (long long)(call), expected_ = (long long)(expected);                                      \
        if (actual_ != expected_) FAIL("%s gave %lld, not %lld", #call, actual_, expected_);                           \
    } while (0)
#define OK(call) EXPECT(0, call)
#define RUN(test) (test(), printf("ok %s\n", #test), fflush(stdout))

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Set by open_device: a GPU if there is one, else any device. With none, the test fails. */
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
void open_device(void);

/* Finds `count` devices of one platform. */
bool find_devices(cl_device_type type, cl_uint count, cl_device_id *devices);
cl_context new_context(cl_uint count, const cl_device_id *devices);
cl_command_queue new_queue(cl_context owner, cl_device_id target, cl_command_queue_properties properties);
/* Zeroed if `contents` is NULL. */
cl_mem new_buffer(cl_context owner, size_t bytes, const void *contents);
/* The caller frees the result. */
void *read_buffer(cl_mem buffer, size_t bytes);
cl_event new_gate(void);
void open_gate(cl_event gate);
bool is_complete(cl_event event);
cl_uint references(cl_context counted);

#endif
