#!/bin/bash
# Usage: device.sh PREFIX FOLDER DEVICE
# Runs every kind of kernel, and tests of the C interfaces, on a device that only the environment chooses.
set -euo pipefail
prefix=$1 folder=$2 device=$3
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$folder"
mapfile -t cases <"$here/cases.txt"
export MORPHOFFT_TUNING=
unset MORPHOFFT_DEVICE OCL_ICD_FILENAMES

# A driver reports on stderr what its checks and its compiler find.
check() {
    "$prefix/bin/morphofft" check --jobs 1 --device "$platform" "$@" 2>"$folder/stderr" && [[ ! -s $folder/stderr ]] && return
    echo "$device: check $* failed: $(head -40 "$folder/stderr")" >&2
    exit 1
}

c_tests() { for test; do "$here/../run.sh" "$prefix" "$folder/$test" "$test"; done; }

case $device in
pocl-*)
    platform=portable
    export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_MAX_WORK_GROUP_SIZE=${device#pocl-}
    # A CPU's kernels have one work-item in a group, so only the least limit could hinder them.
    [[ $device != pocl-1 ]] || check "${cases[@]}"
    cc -O2 -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=120 -shared -fPIC -o "$folder/as_gpu.so" "$here/as_gpu.c" \
        -Wl,--no-as-needed -lOpenCL
    export OPENCL_DYLIB_PATH=$folder/as_gpu.so
    check "${cases[@]}" c2c:f32:256x256 c2c:f32:8209 --random 5 --seed "$POCL_MAX_WORK_GROUP_SIZE"
    c_tests twist old_names cufft-binding native-host
    ;;
oclgrind*)
    platform=oclgrind
    export OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so OCLGRIND_CHECK_API=1 OCLGRIND_DATA_RACES=1
    # The check of uninitialised values cannot follow optimised code.
    export OCLGRIND_UNINITIALIZED=1 OCLGRIND_BUILD_OPTIONS='-Werror -cl-std=CL1.2 -cl-opt-disable'
    [[ $device != oclgrind-16k ]] || export OCLGRIND_LOCAL_MEM_SIZE=16384
    # It reports itself as a CPU and as a GPU, and gets a GPU's kernels.
    check "${cases[@]}"
    c_tests twist old_names
    # That check crashes on any kernel that joins two vectors, as a CPU's do.
    unset OCLGRIND_UNINITIALIZED
    [[ $device != oclgrind-16k ]] || OCLGRIND_BUILD_OPTIONS=-Werror check "${cases[@]}" --limits small-cpu
    ;;
intel)
    platform=intel
    runtime=$here/../../target/intel-opencl
    export OCL_ICD_VENDORS=$runtime/etc/OpenCL/vendors LD_LIBRARY_PATH=$runtime/lib:$runtime/lib/intel-ocl-cpu
    check "${cases[@]}" c2c:f{32,64}:8209 --random 20
    check "${cases[@]}" --random 20 --seed 2 --limits small-gpu
    c_tests apple old_names layouts callbacks cufft-binding spectrum_search
    ;;
*)
    echo "There is no device $device." >&2
    exit 1
    ;;
esac
echo "passed: $device, in $SECONDS s"
