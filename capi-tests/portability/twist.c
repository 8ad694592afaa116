/* Apple's twist, which has a kernel of its own, on few enough points for a simulator. */
#include "../support/harness.h"

#include <math.h>

enum { ROWS = 7, COLUMNS = 43 };

int main(void) {
    open_device();
    float ones[ROWS * COLUMNS][2];
    for (int i = 0; i < ROWS * COLUMNS; i++) ones[i][0] = 1, ones[i][1] = 0;
    cl_mem data = new_buffer(context, sizeof ones, ones);
    clFFT_Plan plan = clFFT_CreatePlan(context, (clFFT_Dim3){2, 1, 1}, clFFT_1D, clFFT_InterleavedComplexFormat, NULL);
    OK(clFFT_1DTwistInterleaved(plan, queue, data, ROWS, COLUMNS, 0, ROWS, clFFT_Forward));
    OK(clFinish(queue));
    float (*twiddles)[2] = read_buffer(data, sizeof ones);
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        double angle = -2 * M_PI * (i / COLUMNS) * (i % COLUMNS) / (ROWS * COLUMNS);
        REQUIRE(hypot(twiddles[i][0] - cos(angle), twiddles[i][1] - sin(angle)) < 1e-6);
    }
    free(twiddles);
    clFFT_DestroyPlan(plan);
}
