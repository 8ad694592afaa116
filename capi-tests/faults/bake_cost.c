/* Usage: bake_cost LENGTH
 * Bakes one transform in place, and prints its length, the seconds on all cores and the process's peak memory in MiB.
 */
#include "../support/harness.h"

#include <sys/resource.h>
#include <time.h>

int main(int count, char **arguments) {
    REQUIRE(count == 2);
    size_t length = strtoull(arguments[1], NULL, 10);
    clfftPlanHandle plan;
    struct rusage usage;
    open_device();
    clock_t start = clock();
    OK(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &length));
    OK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
    OK(getrusage(RUSAGE_SELF, &usage));
    printf("%zu %.2f %ld\n", length, (double)(clock() - start) / CLOCKS_PER_SEC, usage.ru_maxrss >> 10);
}
