/* Prints what a cuFFT library answers to each trial, so that two libraries' transcripts can be compared.
   Usage: conformance [WORKERS [SECONDS [PATTERN]]] */
#include "trials.h"

#include <stdlib.h>

static void all_trials(void) {
    state_trials();
    device_trials();
    transform_trials();
    argument_trials();
}

int main(int count, char **arguments) {
    int workers = count > 1 ? atoi(arguments[1]) : 8, seconds = count > 2 ? atoi(arguments[2]) : 600;
    print_transcript(all_trials, count > 3 ? arguments[3] : "", workers, seconds);
}
