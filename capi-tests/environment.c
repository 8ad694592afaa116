/* What the library takes from its process, and the files that it writes. Runs in an empty folder. */
#include "support/trial.h"

#include <glob.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t files(const char *pattern) {
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void run_a_session(cl_ulong flags) {
    clfftSetupData setup;
    OK(clfftInitSetupData(&setup));
    setup.debugFlags |= flags;
    OK(clfftSetup(&setup));
    check_plan(new_plan(CLFFT_1D, SIZES(64), 4), CLFFT_FORWARD);
    OK(clfftTeardown());
}

static void kernels_are_dumped_on_request(void) {
    run_a_session(0);
    EXPECT(0, files("*"));
    run_a_session(CLFFT_DUMP_PROGRAMS);
    size_t dumped = files("clfft.kernel.*.cl");
    REQUIRE(dumped > 0);
    OK(system("grep -q kernel clfft.kernel.*.cl"));
    run_a_session(0);
    EXPECT(dumped, files("*"));
}

static void a_failed_dump_fails_nothing(void) {
    OK(mkdir("gone", 0700));
    OK(chdir("gone"));
    OK(rmdir("../gone"));
    run_a_session(CLFFT_DUMP_PROGRAMS);
    OK(chdir(".."));
}

static void the_cache_goes_where_it_is_told(void) {
    OK(setenv("CLFFT_CACHE_PATH", "cache", 1));
    run_a_session(0);
    REQUIRE(files("cache/morphofft/*") > 0);
    run_a_session(0);
    OK(setenv("CLFFT_CACHE_PATH", "/dev/null/cache", 1));
    run_a_session(0);
    OK(unsetenv("CLFFT_CACHE_PATH"));
}

static void scratch_is_avoided_on_request(void) {
    size_t bytes;
    OK(setenv("CLFFT_REQUEST_LIB_NOMEMALLOC", "0", 1));
    OK(clfftSetup(NULL));
    OK(unsetenv("CLFFT_REQUEST_LIB_NOMEMALLOC"));
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(1 << 20), 1);
    check_plan(plan, CLFFT_FORWARD);
    OK(clfftGetTmpBufSize(plan, &bytes));
    EXPECT(0, bytes);
    OK(clfftTeardown());
}

static void a_decimal_comma_changes_nothing(void) {
    char half[8];
    REQUIRE(setlocale(LC_ALL, "de_DE.ISO-8859-1"));
    /* A cache of its own makes the library generate and compile under this locale. */
    OK(setenv("CLFFT_CACHE_PATH", "comma", 1));
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(35), 2);
    OK(clfftSetPlanScale(plan, CLFFT_FORWARD, 1.5f));
    check_plan(plan, CLFFT_FORWARD);
    snprintf(half, sizeof half, "%.1f", 0.5);
    REQUIRE(strcmp(half, "0,5") == 0);
}

int main(void) {
    open_device();
    RUN(kernels_are_dumped_on_request);
    RUN(a_failed_dump_fails_nothing);
    RUN(the_cache_goes_where_it_is_told);
    RUN(scratch_is_avoided_on_request);
    RUN(a_decimal_comma_changes_nothing);
}
