#include "../support/harness.h"
#include "injection.h"

#include <pthread.h>

bool poses_as_gpu;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *held[1 << 14];
static int count;

void count_reference(void *object, int change) {
    pthread_mutex_lock(&lock);
    if (change > 0) {
        REQUIRE(count < (int)COUNT(held));
        held[count++] = object;
    } else {
        int at = count - 1;
        while (at >= 0 && held[at] != object) at--;
        if (at < 0) FAIL("the library released an object that it did not hold");
        held[at] = held[--count];
    }
    pthread_mutex_unlock(&lock);
}

int held_references(void) {
    pthread_mutex_lock(&lock);
    int now = count;
    pthread_mutex_unlock(&lock);
    return now;
}

void release_given_event(void *place) {
    cl_event *event = place;
    if (!*event) return;
    count_reference(*event, -1);
    OK(clReleaseEvent(*event));
    *event = NULL;
}
