#!/bin/bash
# Usage: run.sh TEST VERSION TARGET
# Runs one test of the packages, in a temporary folder outside the checkout.
# shellcheck disable=SC2034 # the test's own file reads the variables
set -euo pipefail
test=$1 version=$2 target=$3
here=$(cd "$(dirname "$0")" && pwd)
checkout=$(cd "$here/../.." && pwd)
unset MORPHOFFT_LOG LD_LIBRARY_PATH PKG_CONFIG_PATH DESTDIR PREFIX CARGO_TARGET_DIR MAKEFLAGS MAKELEVEL
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$here"/{program.c,CMakeLists.txt} "$here"/../support/harness.[ch] .

fail() {
    echo "packages, $test: $1" >&2
    exit 1
}

quietly() { "$@" >"$work/log" 2>&1 || fail "$* failed: $(tail -40 "$work/log")"; }

# refused WORDS COMMAND...
refused() {
    ! "${@:2}" >"$work/log" 2>&1 || fail "${*:2} succeeded"
    grep -qF -- "$1" "$work/log" || fail "${*:2} does not say \"$1\": $(cat "$work/log")"
}

# build OUTPUT FLAGS: the flags are read as a Makefile's recipe would read them, with pkg-config's escapes.
build() { sh -c "cc -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=120 -fPIE -pie -o $1 program.c harness.c $2 -lOpenCL"; }

# runs_on LIBRARY COMMAND...: the program must get its transform right, with the code in LIBRARY.
runs_on() {
    local found
    found=$("${@:2}" 2>"$work/log") || fail "${*:2} failed: $(cat "$work/log")"
    [[ $found -ef $1 ]] || fail "${*:2} ran on $found, not on $1"
}

# relinks LIB: pkg-config finds both modules in LIB, and a program links through them and runs.
relinks() {
    local lib=$1 module
    pkg-config --print-errors --exists "clFFT = 2.12.2" "morphofft = $version"
    for module in clFFT morphofft; do
        build relinked "$(pkg-config --cflags --libs $module) -Wl,-rpath,'$lib'"
        runs_on "$lib/libmorphofft.so" ./relinked
        build static "$(pkg-config --cflags $module) -Wl,--as-needed -l:lib$module.a $(pkg-config --static --libs $module)"
        [[ $(readelf --dynamic static) != *morphofft* ]] || fail "the static program needs the shared library"
        runs_on static ./static
    done
}

# builds_with_cmake LIB [OPTION]...
builds_with_cmake() {
    quietly cmake -Werror=dev -S . -B cmake -DMORPHOFFT_VERSION="$version" "${@:2}"
    quietly cmake --build cmake
    for program in by_target by_variables shared; do runs_on "$1/libmorphofft.so" cmake/$program; done
    runs_on cmake/static cmake/static
    cmake/cufft
}

# The build of a clone sees only what is committed.
url=file://$checkout

# shellcheck source=/dev/null
. "$here/$test.sh"
echo "passed: packages, $test, in $SECONDS s"
