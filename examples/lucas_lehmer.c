/* The Lucas-Lehmer test: for odd p, 2^p - 1 is prime exactly if p - 2 steps of s -> s^2 - 2 lead from 4 to a multiple
 * of it. Each square is one fused convolution. docs/lucas-lehmer.md explains the method.
 *
 *     cc -O2 lucas_lehmer.c -I$PREFIX/include -L$PREFIX/lib -lmorphofft -lOpenCL -lm
 */
#define _POSIX_C_SOURCE 199309L
#include "lucas_lehmer/squarer.h"
#include <errno.h>
#include <time.h>

#define USAGE                                                                                                          \
    "usage: lucas_lehmer P [--iterations N] [--length WORDS]\n"                                                        \
    "Tests whether 2^P-1 is prime, and prints the low 64 bits of the final residue.\n"                                 \
    "  -n, --iterations N   stop after N iterations, of the P-2 that the test needs\n"                                 \
    "  -l, --length WORDS   start at this transform length, not at the one that suits P"

/* An error of 0.6 would look like 0.4, but long before one occurs, many others pass this mark. */
#define ROUND_OFF_LIMIT 0.4
#define SECONDS_BETWEEN_REPORTS 5

typedef struct {
    uint64_t exponent, iterations, length;
} Request;

static uint64_t parse_number(const char *text, const char *what, uint64_t least, uint64_t most) {
    char *end;
    if (!text) fail("the %s is missing\n" USAGE, what);
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno || number < least || number > most) {
        fail("the %s must be a whole number from %" PRIu64 " to %" PRIu64 ", not `%s`\n" USAGE, what, least, most,
             text);
    }
    return number;
}

static int is_option(const char *word, const char *brief, const char *full) {
    return !strcmp(word, brief) || !strcmp(word, full);
}

static Request parse_arguments(char **words) {
    Request request = {.iterations = UINT64_MAX};
    const char *exponent = NULL;
    for (; *words; words++) {
        if (is_option(*words, "-h", "--help")) {
            puts(USAGE);
            exit(EXIT_SUCCESS);
        } else if (is_option(*words, "-n", "--iterations")) {
            request.iterations = parse_number(*++words, "number of iterations", 0, UINT64_MAX);
        } else if (is_option(*words, "-l", "--length")) {
            request.length = parse_number(*++words, "length", 1, UINT32_MAX);
        } else if (exponent || !strncmp(*words, "--", 2)) {
            fail("`%s` is not expected\n" USAGE, *words);
        } else {
            exponent = *words;
        }
    }
    request.exponent = parse_number(exponent, "exponent", 2, UINT32_MAX);
    if (request.iterations > request.exponent - 2) request.iterations = request.exponent - 2;
    if (!request.length) request.length = choose_length(request.exponent, 0);
    if (!is_usable((Layout){request.exponent, request.length})) {
        fail("the length must be a multiple of %d that gives each word %d to %d bits", CHUNK, FEWEST_BITS, MOST_BITS);
    }
    return request;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Iterates from `done` towards `goal`. Returns how far the squarer's checkpoint has come, which is short of the goal if
 * the round-off grew too large. */
static uint64_t advance(const Squarer *squarer, uint64_t done, uint64_t goal) {
    /* Enough work to hide the wait at its end, and little enough for reports to be regular. */
    uint64_t first = done, stretch = 1 + (UINT64_C(1) << 30) / (squarer->layout.length + (1 << 20));
    double started = seconds(), reported = started;
    while (done < goal) {
        uint64_t next = goal - done < stretch ? goal : done + stretch;
        for (uint64_t i = done; i < next; i++) iterate(squarer);
        float round_off = worst_round_off(squarer);
        if (!(round_off <= ROUND_OFF_LIMIT)) {
            fprintf(stderr, "The round-off passed %g: going back to iteration %" PRIu64 " with a longer transform\n",
                    ROUND_OFF_LIMIT, done);
            break;
        }
        save_checkpoint(squarer);
        done = next;
        double now = seconds(), each = (now - started) / (double)(done - first);
        if (done == goal || now - reported >= SECONDS_BETWEEN_REPORTS) {
            fprintf(
                stderr,
                "Iteration %" PRIu64 " of %" PRIu64 " (%.1f%%): %.1f us per iteration, round-off %.3f, %.0f s left\n",
                done, goal, 100.0 * (double)done / (double)goal, each * 1e6, round_off, each * (double)(goal - done));
            reported = now;
        }
    }
    return done;
}

/* Takes the residue through the iterations, and returns whether it has become zero. */
static int run(Request request, uint8_t *residue) {
    Device device = open_device();
    Layout layout = {request.exponent, request.length};
    for (uint64_t done = 0;;) {
        fprintf(stderr, "Length: %" PRIu64 " words of %.2f bits\n", layout.length,
                (double)layout.exponent / (double)layout.length);
        Squarer squarer = open_squarer(device, layout, residue);
        done = advance(&squarer, done, request.iterations);
        int is_zero = close_squarer(&squarer, residue);
        if (done == request.iterations) {
            close_device(device);
            return is_zero;
        }
        layout.length = choose_length(layout.exponent, layout.length);
        if (!is_usable(layout)) fail("no length keeps the round-off small: check the device with `morphofft check`");
    }
}

int main(int count, char **words) {
    Request request = parse_arguments(words + (count > 0));
    uint8_t *residue = allocate(residue_bytes(request.exponent));
    /* The test does not apply to 3, the one Mersenne prime with an even exponent. */
    int is_prime = 1;
    if (request.exponent > 2) {
        residue[0] = 4;
        is_prime = run(request, residue);
    }
    printf("2^%" PRIu64 "-1 ", request.exponent);
    if (request.iterations < request.exponent - 2) {
        printf("is undecided after %" PRIu64 " iterations", request.iterations);
    } else {
        printf("is %s", is_prime ? "prime" : "composite");
    }
    printf(", residue %016" PRIx64 "\n", get_bits(residue, 32, 32) << 32 | get_bits(residue, 0, 32));
    free(residue);
    return EXIT_SUCCESS;
}
