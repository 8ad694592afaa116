# shellcheck shell=bash disable=SC2154 # run.sh sets the variables
# Tests of threads, lifetimes and leaks. run.sh reads this file for each name that starts with `concurrency-`.
here=$sources/concurrency
common=("$here/sample.c" "$sources/support/harness.c" "${installed[@]}" -I"$prefix/include/morphofft/cufft")
export LD_LIBRARY_PATH=$prefix/lib/morphofft/cufft${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
# Freed blocks that glibc keeps for a thread would count as a leak.
if [[ $test == *leaks ]]; then export GLIBC_TUNABLES=glibc.malloc.tcache_count=0; fi

build_on_front_ends() {
    build "$here/$1.c" "$here/front_ends.c" "${common[@]}" -L"$prefix/lib/morphofft/cufft" -lmorphofft -lcufft
}

case ${test#concurrency-} in
stress)
    build_on_front_ends stress
    silently_on_ours ../program 21000
    ;;
long-stress)
    build_on_front_ends stress
    silently_on_ours ../program 1000000
    ;;
leaks)
    build_on_front_ends leaks
    silently_on_ours ../program 1000
    ;;
long-leaks)
    build_on_front_ends leaks
    silently_on_ours ../program 100000 20
    ;;
moments)
    build_on_front_ends moments
    for moment in $(on_ours ../program); do
        echo "$moment"
        silently_on_ours ../program "$moment"
    done
    build "$here/reload.c" "${common[@]}" -ldl
    silently_on_ours ../program
    ;;
*)
    fail "there is no such test"
    ;;
esac
