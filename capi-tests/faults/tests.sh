# shellcheck shell=bash disable=SC2154 # run.sh sets the variables
# The tests of failures and bad calls. run.sh reads this file for each name that starts with `faults-`.
here=$sources/faults
cufft=$prefix/lib/morphofft/cufft
front_ends=("${installed[@]}" -I"$prefix/include/morphofft/cufft" -L"$cufft" "-Wl,-rpath,$cufft" -lmorphofft -lcufft)
# The library's cache is the test's own, and PoCL keeps the common one.
export CUDA_VISIBLE_DEVICES='' POCL_CACHE_DIR=$XDG_CACHE_HOME/pocl/kcache XDG_CACHE_HOME=$PWD/cache

build_behind_loader() {
    cc -shared -fPIC "${flags[@]}" -o ../loader.so "$here/loader.c" -ldl
    build -rdynamic "$@" "$here"/{front_ends,references}.c "$sources"/support/{harness,reference}.c "${front_ends[@]}" -ldl
    export OPENCL_DYLIB_PATH=$folder/loader.so
}

case ${test%-all} in
faults-each-call)
    build_behind_loader "$here"/{each_call,host}.c
    limit=1500 silently_on_ours ../program "${test##*-}"
    ;;
faults-random-calls)
    build_behind_loader "$here"/{random_calls,pools}.c
    [[ $test = *-all ]] && amounts=(300000 30) || amounts=(30000 0)
    limit=1500 silently_on_ours ../program "${SEED:-1}" "${amounts[@]}"
    ;;
faults-limits)
    build "$here/limits.c" "$sources/support/harness.c" "${front_ends[@]}"
    silently_on_ours ../program
    ;;
faults-bake-cost)
    build "$here/bake_cost.c" "$sources/support/harness.c" "${front_ends[@]}"
    for bits in 20 22 24 26 28; do POCL_KERNEL_CACHE=0 silently_on_ours ../program $((1 << bits)); done | tee costs
    awk 'NR == 1 { first = $3 } $3 > first + 64 { exit 1 }' costs || fail "host memory grows with the length"
    ;;
faults-files)
    build_behind_loader "$here/files.c"
    silently_on_ours ../program
    ;;
esac
