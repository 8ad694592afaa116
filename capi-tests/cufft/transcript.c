#include "transcript.h"
#include "device.h"

#include <regex.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_TRIALS = 4096, TRIAL_FAILED = 3 };

typedef struct {
    _Atomic pid_t worker;
    bool finished;
    char text[1000];
} Line;

static Line *lines, *current;
static size_t next;
static regex_t wanted;
static time_t deadline, trial_seconds;

bool begin_trial(const char *format, ...) {
    char name[300];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    if (regexec(&wanted, name, 0, NULL, 0) != 0) return false;
    if (next == MOST_TRIALS) abort();
    current = &lines[next++];
    if (!atomic_compare_exchange_strong(&current->worker, &(pid_t){0}, getpid())) return false;
    snprintf(current->text, sizeof current->text, "%s:", name);
    time_t left = deadline - time(NULL);
    alarm(left < 1 ? 1 : left < trial_seconds ? left : trial_seconds);
    return true;
}

void end_trial(void) {
    /* A fault on the device spoils the whole context, so a new worker takes over. */
    if (!device_finish()) _exit(TRIAL_FAILED);
    current->finished = true;
}

void say(const char *format, ...) {
    size_t used = strlen(current->text);
    if (used + 2 > sizeof current->text) return;
    current->text[used++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current->text + used, sizeof current->text - used, format, arguments);
    va_end(arguments);
}

bool note(cufftResult result) {
    static const char *const names[] = {"ok",
                                        "INVALID_PLAN",
                                        "ALLOC_FAILED",
                                        "INVALID_TYPE",
                                        "INVALID_VALUE",
                                        "INTERNAL_ERROR",
                                        "EXEC_FAILED",
                                        "SETUP_FAILED",
                                        "INVALID_SIZE",
                                        "UNALIGNED_DATA",
                                        "10",
                                        "INVALID_DEVICE",
                                        "12",
                                        "NO_WORKSPACE",
                                        "NOT_IMPLEMENTED",
                                        "15",
                                        "NOT_SUPPORTED",
                                        "MISSING_DEPENDENCY",
                                        "NVRTC_FAILURE"};
    (size_t)result < COUNT(names) ? say("%s", names[result]) : say("%d", result);
    return result == CUFFT_SUCCESS;
}

static void start_worker(void (*trials)(void)) {
    time_t left = deadline - time(NULL);
    if (left <= 0 || fork() != 0) return;
    alarm(left);
    device_open();
    trials();
    _exit(EXIT_SUCCESS);
}

void print_transcript(void (*trials)(void), const char *pattern, int workers, int seconds) {
    lines = mmap(NULL, MOST_TRIALS * sizeof *lines, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (lines == MAP_FAILED || regcomp(&wanted, pattern, REG_EXTENDED | REG_NOSUB) != 0) abort();
    deadline = time(NULL) + seconds, trial_seconds = seconds / 4 + 1;
    while (workers--) start_worker(trials);
    int status;
    for (pid_t ended; (ended = wait(&status)) > 0;) {
        for (current = lines; current < lines + MOST_TRIALS; current++) {
            if (current->worker != ended || current->finished) continue;
            current->finished = true;
            say(!WIFSIGNALED(status) ? "device-fault" : WTERMSIG(status) == SIGALRM ? "out-of-time" : "crash");
            start_worker(trials);
        }
    }
    for (current = lines; current < lines + MOST_TRIALS && current->worker; current++) puts(current->text);
}
