#!/bin/bash
# Usage: run.sh PREFIX FOLDER TEST
# Builds and runs one test in FOLDER, against the library installed in PREFIX.
set -euo pipefail
prefix=$1 folder=$2 test=$3
sources=$(cd "$(dirname "$0")" && pwd)
unset MORPHOFFT_LOG CLFFT_CACHE_PATH CLFFT_REQUEST_LIB_NOMEMALLOC
export MORPHOFFT_TUNING=
rm -rf "$folder"
mkdir -p "$folder/work"
cd "$folder/work"

flags=(-Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=120)
installed=(-I"$prefix/include" -L"$prefix/lib")
support=("$sources"/support/*.c)
example=$sources/../examples/legacy_clamdfft.c

fail() {
    echo "$test: $1" >&2
    exit 1
}

build() { cc -std=gnu11 -O2 "${flags[@]}" -o ../program "$@" -lOpenCL -lm -pthread; }

# The time limit turns a deadlock into a failure.
on_ours() { LD_LIBRARY_PATH="$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" timeout "${limit:-500}" "$@"; }

# Neither the library nor the loader may write to stderr.
silently_on_ours() {
    local status=0
    on_ours "$@" 2>../stderr || status=$?
    [[ $status = 0 && ! -s ../stderr ]] || fail "exit status $status, and on stderr: $(cat ../stderr)"
}

# Only Morpho FFT writes this log, which proves that it was the one loaded.
provably_on_ours() {
    MORPHOFFT_LOG=1 on_ours "$@" 2>../log || fail "failed: $(tail -40 ../log)"
    grep -q 'morphofft: baked plan' ../log || fail "Morpho FFT was not loaded"
}

# One binary, built against Debian's headers and library. Their transcripts are left in two files.
on_both() {
    build "$sources/$test.c" "${support[@]}" -lclFFT
    MORPHOFFT_LOG=1 ../program >clfft 2>../log || fail "failed on clFFT: $(cat ../log)"
    ! grep -q morphofft: ../log || fail "the system's libclFFT is Morpho FFT, so there is nothing to compare"
    provably_on_ours ../program >morphofft
}

case $test in
headers)
    for header in "$prefix"/include/{,morphofft/apple/}*.h; do
        for compiler in "cc -x c -std=c89" "cc -x c -std=c11" "c++ -x c++ -std=c++17"; do
            printf '#include "%s"\n#include "%s"\nextern int used;\n' "$header" "$header" |
                $compiler -pedantic "${flags[@]}" -fsyntax-only -
        done
    done
    # The example is C89 and C++ at once. Unoptimised C is what fails to link with clFFT's inline functions.
    for compiler in "cc -x c -std=c89" "c++ -x c++ -std=c++17"; do
        $compiler -O0 -pedantic "${flags[@]}" "${installed[@]}" "$example" -lclFFT -lOpenCL -lm
    done
    ;;
symbols)
    grep -ohE '\b(clfft|clAmdFft|clFFT_|morphofft)[A-Za-z1]+\(' "$prefix"/include/{,morphofft/apple/}*.h |
        tr -d '(' | sort >declared
    nm -D --defined-only --format=just-symbols "$prefix/lib/libmorphofft.so" | sort >exported
    diff declared exported
    nm -D --defined-only --format=just-symbols "$(cc -print-file-name=libclFFT.so)" | grep ^clfft | sort >clfft
    [[ -s clfft && -z $(comm -23 clfft exported) ]] || fail "not all of clFFT's functions are exported"
    ;;
constants)
    # Each name that either header defines has the same value in both.
    {
        echo '#include <clFFT.h>'
        echo '#include <stdio.h>'
        echo 'int main(void) {'
        for first in . "$prefix/include"; do cc "${flags[@]}" -I"$first" -E -P -include clFFT.h -x c /dev/null; done |
            grep -oE '\b(CLFFT_[A-Z0-9_]+|END[A-Z]+|P[A-Z]+CALLBACK)\b' | sort -u |
            sed 's/.*/printf("& %d\\n", &);/'
        echo 'printf("%d %zu", CLFFT_DUMP_PROGRAMS, sizeof(clfftSetupData));'
        echo 'printf(" %zu", offsetof(clfftSetupData, debugFlags)); }'
    } >constants.c
    build -include stddef.h constants.c
    ../program >clfft
    build -include stddef.h constants.c "${installed[@]}"
    ../program >morphofft
    grep -q CLFFT_INVALID_PLAN clfft
    diff clfft morphofft
    ;;
plan_state)
    on_both
    grep -q '^morphofft: clfftBakePlan.* 123456789 is not the handle' ../log || fail "the log lacks a refusal's cause"
    formats=(--unchanged-line-format= --old-line-format='clFFT:      %L' --new-line-format='Morpho FFT: %L')
    diff "$sources/plan_state.diff" <(diff "${formats[@]}" clfft morphofft)
    ;;
same_results)
    on_both
    diff clfft morphofft
    ;;
legacy)
    cc -O2 "${flags[@]}" -o relinked "$example" "${installed[@]}" -lclAmdFft.Runtime -lOpenCL -lm
    silently_on_ours ./relinked
    # AMD's library is no longer to be had. This stand-in has its soname and its symbols, and no code.
    grep -oE 'clAmdFft[A-Za-z]+\(' "$example" | sort -u | sed 's/.*/void &void) {}/' |
        cc -shared -fPIC -x c - -o libvendor.so -Wl,-soname,libclAmdFft.Runtime.so.1
    cc -O2 "${flags[@]}" -o old "$example" -I"$prefix/include" -L. -lvendor -lOpenCL -lm
    silently_on_ours ./old
    ;;
lucas_lehmer)
    build -std=c11 -pedantic "$sources/../examples/lucas_lehmer.c" "${installed[@]}" -lmorphofft
    on_ours /usr/bin/python3 "$sources/lucas_lehmer.py" ../program
    ;;
spectrum_search)
    # It is built with none of OpenCL's headers, and without its library.
    source=$sources/../examples/spectrum_search.c
    [[ $(cc -M "$source" "${installed[@]}") != *CL/* ]] || fail "a header of OpenCL is included"
    cc -std=c11 -pedantic -O2 "${flags[@]}" -o ../program "$source" "${installed[@]}" -lmorphofft -lm
    silently_on_ours ../program
    ;;
native-*)
    build "$sources"/native/{"${test#native-}",sums}.c "${support[@]}" "${installed[@]}" -lmorphofft
    silently_on_ours ../program
    ;;
gpyfft)
    provably_on_ours /usr/bin/python3 -m unittest gpyfft.test.test_{gpyfftlib,gpyfft,batched,callback} >output
    grep -E '^Ran [1-9]' ../log
    grep -x OK ../log
    ;;
client)
    for options in "-x 1024" "-x 64 -y 32 -o --double" "-x 60 --inLayout 5 --outLayout 3 -o" "-x 16 -y 16 -z 16 --inv"; do
        # shellcheck disable=SC2086 # several arguments
        provably_on_ours clFFT-client -c $options >output
        # Its exit status is 0 even when it fails.
        [[ $(<output) = *PASS* && $(<output) != *FAIL* ]] || fail "$options: $(cat output)"
    done
    ;;
apple)
    build "$sources"/{apple,support/harness,support/reference}.c -I"$prefix/include/morphofft/apple" "${installed[@]}" -lmorphofft
    silently_on_ours ../program
    ;;
twist)
    build "$sources"/{portability/twist,support/harness}.c -I"$prefix/include/morphofft/apple" "${installed[@]}" -lmorphofft
    silently_on_ours ../program
    ;;
modest_gpu)
    cc -O2 "${flags[@]}" -DKERNEL_LIMIT=4 -shared -fPIC -o as_gpu.so "$sources/portability/as_gpu.c" -Wl,--no-as-needed -lOpenCL
    cufft=$prefix/lib/morphofft/cufft
    build "$sources/portability/modest_gpu.c" "${support[@]}" "${installed[@]}" -lmorphofft -ldl \
        -I"$prefix/include/morphofft/cufft" -L"$cufft" -Wl,-rpath,"$cufft" -lcufft
    OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd OPENCL_DYLIB_PATH=$PWD/as_gpu.so silently_on_ours ../program
    ;;
run)
    tool=$prefix/bin/morphofft
    expect_status() {
        local expected=$1 status=0
        shift
        "$@" 2>../stderr || status=$?
        [[ $status = "$expected" ]] || fail "$*: exit status $status, not $expected: $(cat ../stderr)"
    }
    # The programs have an RPATH to their own copies: Debian's clFFT, and stand-ins for the other vendors' libraries.
    mkdir own
    cp "$(cc -print-file-name=libclFFT.so.2)" own
    rpath=-Wl,--disable-new-dtags,-rpath,$PWD/own
    for pair in libclFFT.so.2:clfftSetup libclAmdFft.Runtime.so.1:clAmdFftSetup libcufft.so.{10,11,12}:cufftCreate \
        libclFFT-bundled.so:clfftSetup libcufft-bundled.so:cufftCreate; do
        soname=${pair%:*} function=${pair#*:} versions=()
        [[ $soname != libcufft.so.* ]] || versions=("-Wl,--default-symver")
        [[ -f own/$soname ]] ||
            cc -shared -fPIC -x c - -o "own/$soname" -Wl,-soname,"$soname" "${versions[@]}" <<<"void $function(void) {}"
        ways=("own/$soname")
        [[ $soname = *bundled* ]] || ways+=("-DSONAME=\"$soname\"")
        for way in "${ways[@]}"; do
            build -fPIE -pie "$sources/launched.c" -DFUNCTION="$function" "$way" "$rpath" -ldl
            [[ $(on_ours ../program) = "$PWD/own/$soname" ]] || fail "$way: the RPATH is not followed"
            silently_on_ours "$tool" run -- ../program >found
            [[ $(<found) = "$prefix"/lib/* ]] || fail "$way: $function came from $(<found)"
        done
    done
    build "$sources/same_results.c" "${support[@]}" -lclFFT "$rpath"
    MORPHOFFT_LOG=1 "$tool" run -- sh -c '../program; exit' >output 2>../log || fail "failed: $(tail ../log)"
    grep -q 'morphofft: baked plan' ../log || fail "a program's child did not get Morpho FFT"

    [[ $("$tool" run printf '%s|' --help 'a b' '') = '--help|a b||' ]] || fail "the arguments were changed"
    [[ $(LD_PRELOAD=libm.so.6 "$tool" run -- printenv LD_PRELOAD) = libm.so.6:"$prefix"/* ]] || fail "LD_PRELOAD is lost"
    "$tool" run -- sh -c 'echo $$' >process &
    wait $!
    [[ $(<process) = "$!" ]] || fail "the program did not take over the tool's process"
    expect_status 7 "$tool" run -- sh -c 'exit 7'
    expect_status 141 "$tool" run -- sh -c 'kill -PIPE $$'
    expect_status 127 "$tool" run -- ./absent
    expect_status 126 "$tool" run -- ./output
    ln -s "$tool" linked
    expect_status 0 ./linked run -- true
    for moved in "a b" a:b; do
        cp -al "$prefix" "$moved"
        expect_status 125 "$moved/bin/morphofft" run -- true
        grep -q 'no space, colon' ../stderr
    done
    ;;
interfaces)
    "$prefix/bin/morphofft" bench c2c:f32:64:4 r2c:f32:16:64 --interface cufft-opencl --interface apple >table
    grep -q "^- Morpho cufft-opencl: $prefix/lib/" table
    grep -E '^\| r2c:f32:16:64 \| [0-9.]+ \| [0-9.]+ \| [0-9.]+ \| n/a ' table
    "$prefix/bin/morphofft" bench --host --fftw-seconds 0.01 c2c:f32:64:4 r2c:f32:16:64:inplace >table
    grep -E '^\| Less than 8 MiB( \| [0-9.]+ \(2\)){2} \|$' table
    ;;
cufft-*)
    # shellcheck source=cufft/tests.sh
    . "$sources/cufft/tests.sh"
    ;;
concurrency-*)
    # shellcheck source=concurrency/tests.sh
    . "$sources/concurrency/tests.sh"
    ;;
faults-*)
    # shellcheck source=faults/tests.sh
    . "$sources/faults/tests.sh"
    ;;
dlopen)
    build "$sources/dlopen.c" "$sources/support/harness.c" "${installed[@]}" -ldl
    silently_on_ours ../program
    ;;
*)
    build "$sources/$test.c" "${support[@]}" "${installed[@]}" -lclFFT
    if [[ $test = environment ]]; then
        localedef -i de_DE -f ISO-8859-1 ../de_DE.ISO-8859-1
        export LOCPATH=$folder
    fi
    silently_on_ours ../program
    ;;
esac
echo "passed: $test, in $SECONDS s"
