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
    cc "${flags[@]}" -I"$headers" -isystem "$nvidia_headers" -fsyntax-only "$here/cuda.c"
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
        [[ $(nm -D "$file" 2>&1; ldd "$file" | awk '{print $1}') != *cufft* ]] || fail "$file brings cuFFT's names"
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
    # Compiling every plan of the sweep takes PoCL several minutes: CUFFT_TRIALS=. asks for that.
    build "${sweep[@]}" "$here/opencl.c" "$sources/support/harness.c" "${relinked[@]}"
    silently_on_ours ../program 2 480 "${CUFFT_TRIALS:-$(paste -sd '|' "$here/quick.patterns")}" >morphofft
    grep -E "${CUFFT_TRIALS:-$(paste -sd '|' "$here/quick.patterns")}" "$here/nvidia.txt" >nvidia
    ;;
esac
