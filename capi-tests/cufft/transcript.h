/* Runs trials in worker processes and prints a line for each, in order. A crash ends only its own trial. */
#ifndef TRANSCRIPT_H
#define TRANSCRIPT_H

#include <cufftXt.h>
#include <stdbool.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Every worker walks through all trials, and runs the statement after those that no other has begun. */
#define TRIAL(...) for (bool mine_ = begin_trial(__VA_ARGS__); mine_; mine_ = false, end_trial())
bool begin_trial(const char *format, ...) __attribute__((format(printf, 1, 2)));
void end_trial(void);

/* These add a word to the line of the running trial. `note` returns whether the call succeeded. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool note(cufftResult result);

/* Runs the trials whose names match the extended regular expression. */
void print_transcript(void (*trials)(void), const char *pattern, int workers, int seconds);

#endif
