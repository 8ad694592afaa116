/* Whatever happens to the cache and the tuning file, results stay right. Runs in an empty folder. */
#include "front_ends.h"
#include "injection.h"

#include <linux/capability.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_int binaries_loaded;

bool fault_strikes(const char *function) {
    binaries_loaded += !strcmp(function, "clCreateProgramWithBinary");
    return false;
}

/* Returns whether a stored binary was used. */
static bool transform(void) {
    binaries_loaded = 0;
    OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, queue));
    transform_an_impulse();
    OK(morphofftCufftSetQueue(MORPHOFFT_CUFFT_LATER_PLANS, NULL));
    return binaries_loaded;
}

static void restore_files(void) { OK(system("chmod -R u+w cache && rm -r cache && cp -a good cache")); }

static void keep_good_files(void) {
    char name[256];
    OK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    OK(setenv("MORPHOFFT_TUNING", "cache/tuning.json", 1));
    REQUIRE(!transform());
    FILE *tuning = fopen("cache/tuning.json", "w");
    fprintf(tuning,
            "{\"version\":1,\"devices\":{\"%s\":[{\"problem\":{\"precision\":\"Single\",\"in_place\":true,\"loops\":[],"
            "\"axes\":[{\"len\":4,\"input_stride\":1,\"output_stride\":1}],"
            "\"input\":{\"layout\":\"Interleaved\",\"offset\":0},\"output\":{\"layout\":\"Interleaved\",\"offset\":0}},"
            "\"recipe\":{\"padded_above\":0,\"segments\":[[]]}}]}}",
            name);
    OK(fclose(tuning));
    transform();
    REQUIRE(transform());
    OK(system("cp -a cache good"));
}

static void damaged_and_foreign_files_are_not_loaded(void) {
    const char *harms[] = {
        "truncate -s -1 cache/*.json cache/morphofft/*",
        "for file in cache/*.json cache/morphofft/*; do printf harm | dd of=$file bs=1 seek=40 conv=notrunc "
        "status=none; done",
        "for file in cache/*.json cache/morphofft/*; do rm $file && mkfifo $file; done",
        "chmod o+w cache/morphofft/*",
        "chmod g+w cache/morphofft",
    };
    for (size_t i = 0; i < COUNT(harms); i++) {
        OK(system(harms[i]));
        if (transform()) FAIL("a binary was loaded after: %s", harms[i]);
        restore_files();
    }
}

static void files_that_change_meanwhile(void) {
    FILE *writer = popen("until [ -e stop ]; do cp -r good/. cache; truncate -s 50 cache/*.json cache/morphofft/*;"
                         " rm -rf cache/*; done 2>/dev/null; true",
                         "r");
    for (int i = 0; i < 5; i++) transform();
    OK(system("touch stop"));
    OK(pclose(writer));
    restore_files();
}

static void read_only_files(void) {
    /* Root obeys a file's mode only once it has given up its capabilities. */
    struct __user_cap_data_struct none[2] = {0};
    OK(syscall(SYS_capset, &(struct __user_cap_header_struct){_LINUX_CAPABILITY_VERSION_3, 0}, none));
    OK(system("chmod -R a-w cache"));
    REQUIRE(!fopen("cache/morphofft/new", "w"));
    REQUIRE(transform());
    OK(system("chmod -R u+w cache && rm cache/morphofft/* && chmod -R a-w cache"));
    REQUIRE(!transform());
    restore_files();
}

int main(void) {
    open_device();
    RUN(keep_good_files);
    RUN(damaged_and_foreign_files_are_not_loaded);
    RUN(files_that_change_meanwhile);
    RUN(read_only_files);
}
