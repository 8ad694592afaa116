/* Lets the library's large allocations and new threads fail. Those of the driver and of the test are left alone. */
#define _GNU_SOURCE
#include "injection.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Rust ends the process if an ordinary allocation fails, so the library may make none of this size. */
enum { LARGE = 1 << 20 };

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

static bool strikes(void *caller, const char *function) {
    Dl_info file;
    return dladdr(caller, &file) && strstr(file.dli_fname, "/libmorphofft") && fault_strikes(function);
}
#define STRIKES(bytes) ((bytes) >= LARGE && strikes(__builtin_return_address(0), "malloc"))

void *malloc(size_t bytes) { return STRIKES(bytes) ? NULL : __libc_malloc(bytes); }
void *calloc(size_t count, size_t each) { return STRIKES(count * each) ? NULL : __libc_calloc(count, each); }
void *realloc(void *old, size_t bytes) { return STRIKES(bytes) ? NULL : __libc_realloc(old, bytes); }

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument) {
    __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    return strikes(__builtin_return_address(0), "pthread_create") ? EAGAIN : real(thread, attributes, body, argument);
}
