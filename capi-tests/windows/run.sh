#!/bin/bash
# Usage: run.sh PACKAGE FOLDER
# Tests the Windows package under Wine, whose OpenCL.dll passes calls on to PoCL.
set -euo pipefail
package=$1 folder=$2
here=$(cd "$(dirname "$0")" && pwd)
tests=$here/..
rm -rf "$folder"
mkdir -p "$folder/include"
cd "$folder"
unset MORPHOFFT_LOG MORPHOFFT_TUNING MORPHOFFT_DEVICE CLFFT_CACHE_PATH CLFFT_REQUEST_LIB_NOMEMALLOC DISPLAY
export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
trap 'wineserver --kill || true' EXIT

fail() {
    echo "windows: $1" >&2
    exit 1
}

# The compiler would check formats by the rules of msvcrt.dll, whose printf the programs do not use.
build() {
    x86_64-w64-mingw32-gcc -std=gnu11 -O2 -Wall -Wextra -Werror -Wno-format -DCL_TARGET_OPENCL_VERSION=120 "$@" \
        -include "$here/missing.h" -Iinclude -I"$package/include" -L. -L"$package/lib" -lOpenCL -static-libgcc -Wl,-Bstatic -lpthread
}

# The time limit turns a deadlock into a failure.
run() { timeout 500 wine "$@" || fail "$* failed with status $?"; }

# OpenCL's headers are the same on all systems, and its import library needs only their names.
ln -s /usr/include/CL include
{
    echo EXPORTS
    grep -oE '^cl[A-Za-z0-9]+' include/CL/cl.h | grep '^cl[A-Z]' | sort -u
} >OpenCL.def
x86_64-w64-mingw32-dlltool --input-def OpenCL.def --dllname OpenCL.dll --output-lib libOpenCL.a
run wineboot --init 2>/dev/null
build -shared -o wine/drive_c/windows/system32/bcryptprimitives.dll "$here/process_prng.c"
programs=$(run winepath --windows "$package/bin" | tr -d '\r')

grep -ohE '\b(clfft|clAmdFft|clFFT_|morphofft)[A-Za-z1]+\(' "$package"/include/{,morphofft/apple/}*.h | tr -d '(' | sort >declared
for pair in morphofft:. clFFT:^clfft clAmdFft.Runtime:^clAmdFft; do
    x86_64-w64-mingw32-objdump -p "$package/bin/${pair%:*}.dll" | sed -n '/Name Pointer\] Table/,/^$/s/^\t\[.*\] //p' | sort |
        diff <(grep "${pair#*:}" declared) -
done

build -o load_library.exe "$here/load_library.c" "$tests/support/harness.c"
run load_library.exe "$programs"

export WINEPATH=$programs
support=("$tests"/support/{harness,reference,trial}.c)
build -o legacy.exe "$tests/../examples/legacy_clamdfft.c" -lclAmdFft.Runtime
build -o old_names.exe "$tests/old_names.c" "${support[@]}" -lclFFT -lclAmdFft.Runtime
build -o twist.exe "$tests/portability/twist.c" "$tests/support/harness.c" -I"$package/include/morphofft/apple" -lmorphofft
build -o host.exe "$tests"/native/{host,sums}.c "${support[@]}" -lmorphofft
for program in legacy old_names twist; do run "$program.exe"; done
# PoCL does not see the variables that a program under Wine sets.
POCL_MEMORY_LIMIT=1 run host.exe

# The cache is kept in the user's profile, and nowhere that other users may write.
cached() { find "$1" -name '*.morphofft' | wc -l; }
[[ $(cached wine/drive_c/users) -gt 0 ]] || fail "nothing was cached"
CLFFT_CACHE_PATH='C:\shared' run twist.exe
CLFFT_CACHE_PATH='C:\shared' run old_names.exe
[[ $(cached wine/drive_c/shared) = 0 ]] || fail "a cache outside the profile was used"

# At exit Wine ends each other thread with SIGQUIT. With PoCL in the process, two at once sometimes kill it.
export RAYON_NUM_THREADS=1
tool=$package/bin/morphofft.exe
run "$tool" check c2c:f32:32768:2:inplace r2c:f64:30x12:3 c2c:f32:167:callbacks r2r:f32:24x6:2:product r2r:f32:12:dct2:half
for _ in new replaced; do run "$tool" tune c2c:f32:64:4 --candidates 1; done
[[ $(MORPHOFFT_LOG=1 run "$tool" bench c2c:f32:64:4 --tuned 2>&1) = *morphofft.exe* ]] || fail "bench did not name its library"
grep -q recipe wine/drive_c/users/*/AppData/Roaming/morphofft/tuning.json
echo "passed: windows, in $SECONDS s"
