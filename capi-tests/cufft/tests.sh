# shellcheck shell=bash disable=SC2154 # run.sh sets the variables
# The tests of the cuFFT library. run.sh reads this file for each name that starts with `cufft-`.
here=$sources/cufft
library=$prefix/lib/morphofft/cufft
headers=$prefix/include/morphofft/cufft
nvidia_headers=$sources/../target/cuda-headers/nvidia/cu13/include
relinked=(-I"$headers" -L"$library" "-Wl,-rpath,$library" -lcufft)
sweep=("$here"/{arguments,conformance,data,shape,states,transcript,transforms}.c "$sources/support/reference.c")
export CUDA_VISIBLE_DEVICES=

exported() { nm -D --defined-only --format=just-symbols "$1" | sort; }

case $test in
cufft-headers)
    for compiler in "cc -x c -std=c99" "c++ -x c++ -std=c++11"; do
        compile() { $compiler -pedantic "${flags[@]}" -I"$headers" -fsyntax-only "$@"; }
        for header in "$headers"/*.h; do
            printf '#include "%s"\n' "$header" "$header" | compile -
            printf '#include "%s"\n' "$header" cuda_runtime.h cuComplex.h | compile -isystem "$nvidia_headers" -
            printf '#include "%s"\n' cuda_runtime.h cuComplex.h "$header" | compile -isystem "$nvidia_headers" -
        done
        printf '#include "%s"\n' CL/cl.h morphofft_cufft.h | compile -Wno-pedantic -
        printf '#include "%s"\n' morphofft_cufft.h CL/cl.h | compile -Wno-pedantic -
    done
    cc "${flags[@]}" -I"$headers" -isystem "$nvidia_headers" -fsyntax-only "$here"/{cuda,lifetimes}.c
    # The types that stand in for CUDA's are laid out and numbered as CUDA's are.
    {
        printf '#include <%s>\n' cufft.h stdio.h
        echo 'int main(void) {'
        for value in CUDA_{R,C}_{16F,16BF,32F,64F} {MAJOR,MINOR}_VERSION PATCH_LEVEL \
            {sizeof,_Alignof}\({cufftComplex,cufftDoubleComplex,cudaStream_t,cudaDataType}\); do
            printf 'printf("%s %%d\\n", (int)%s);\n' "$value" "$value"
        done
        echo '}'
    } >values.c
    build values.c -I"$headers"
    ../program >ours
    build values.c -I"$headers" -isystem "$nvidia_headers"
    diff ours <(../program)
    ;;
cufft-symbols)
    grep -ohE '^[a-z].*[ *](cufft|morphofft)[A-Za-z0-9]+\(' "$headers"/*.h | grep -oE '\w+\($' | tr -d '(' >declared
    printf '%s\n' cufftDebug cufftXtMakePlanGuru64 >>declared
    diff <(sort declared) <(exported "$library/libcufft.so")
    [[ $(grep -c ^cufft declared) = 58 ]] || fail "cuFFT has 58 functions"
    for file in "$prefix"/lib/*.so*; do
        names=$(nm -D --quiet "$file"; readelf -d "$file" | grep NEEDED)
        [[ $names != *cufft* ]] || fail "$file brings cuFFT's names"
    done
    ;;
cufft-loading)
    # A stand-in for each of NVIDIA's files has its soname and its symbol version, and gives another answer.
    mkdir vendor
    printf '%s\n' '#include <cufft.h>' 'int main(void) { int v = 0; return cufftGetVersion(&v) || v != 12000; }' >main.c
    for file in libcufft.so.{10,11,12}; do
        cc -shared -fPIC -x c - -o "vendor/$file" -Wl,-soname,$file,--default-symver <<<'int cufftGetVersion(void) { return 1; }'
        build main.c -I"$headers" "vendor/$file"
        LD_LIBRARY_PATH=$library silently_on_ours ../program
        build main.c -I"$headers" "vendor/$file" -Wl,--disable-new-dtags,-rpath,"$PWD/vendor"
        ! LD_LIBRARY_PATH=$library ../program || fail "the RPATH is not followed"
        silently_on_ours env LD_PRELOAD="$library/$file" ../program
    done
    # The example gets as far as it can without a GPU.
    build "$sources/../examples/cufft_benchmark.c" "${relinked[@]}" -ldl
    ! ../program 2>../stderr || fail "the example ran without a GPU"
    grep -qE "needs NVIDIA's driver|^initialise.0. failed" ../stderr
    ;;
cufft-binding)
    build "$here/binding.c" "$sources/support/harness.c" "${relinked[@]}"
    silently_on_ours ../program
    provably_on_ours ../program >output
    ;;
cufft-conformance)
    # PoCL needs minutes to compile every plan of the sweep. CUFFT_TRIALS=. asks for that.
    quick='^(library|states|property|again|exec|work area|null|zero|make|get size|estimate|plan|data types|form|sides)'
    quick+='|^packed, (c2r|d2z) (1|15) |^embedded, (c2c|c2r) 6x10|^narrow, .* (12|64) |^unusual, c2c 6x10'
    pattern=${CUFFT_TRIALS:-$quick}
    build "${sweep[@]}" "$here/opencl.c" "$sources/support/harness.c" "${relinked[@]}"
    silently_on_ours ../program 2 480 "$pattern" >transcript
    # OpenCL has no streams, graphs or pointers, and whether 32 GiB fit depends on the device.
    for file in transcript "$here/nvidia.txt"; do
        grep -vE '^(stream|graph|pointer|thread)|c2c 1024 batch 4194304' "$file" >"comparable-${file##*/}"
    done
    "$here/compare.sh" comparable-nvidia.txt comparable-transcript "$pattern"
    ;;
*)
    fail "there is no such test"
    ;;
esac
