/* An impulse at point 1, whose spectrum is the roots of unity. For tests that only ask whether a library runs. */
#pragma once
#include "harness.h"

#include <math.h>

static inline cl_mem new_impulse(int length) {
    float(*points)[2] = calloc(length, sizeof *points);
    REQUIRE(points);
    points[1][0] = 1;
    cl_mem data = new_buffer(context, length * sizeof *points, points);
    free(points);
    return data;
}

static inline void require_impulse_spectrum(cl_mem data, int length) {
    OK(clFinish(queue));
    float(*bins)[2] = read_buffer(data, length * sizeof *bins);
    for (int k = 0; k < length; k++) {
        double angle = -2 * M_PI * k / length;
        REQUIRE(hypot(bins[k][0] - cos(angle), bins[k][1] - sin(angle)) < 1e-6);
    }
    free(bins);
}
