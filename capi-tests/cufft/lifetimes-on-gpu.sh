#!/bin/bash
# Usage: lifetimes-on-gpu.sh PREFIX
# Runs each test of lifetimes.c on the library installed in PREFIX. It needs an NVIDIA GPU and the CUDA toolkit.
set -euo pipefail
here=$(dirname "$0") cuda=${CUDA_HOME:-/usr/local/cuda} library=$1/lib/morphofft/cufft
cc -std=gnu11 -O2 -o lifetimes "$here"/{lifetimes,../concurrency/sample}.c -I"$1/include/morphofft/cufft" \
    -I"$cuda/include" -L"$library" -L"$cuda/lib64" -L"$cuda/lib64/stubs" -Wl,-rpath,"$library:$cuda/lib64" \
    -lcufft -lcudart -lcuda -lm -pthread
status=0
for test in $(./lifetimes); do
    timeout 120 ./lifetimes "$test" 2>stderr.txt && diff /dev/null stderr.txt && echo "ok $test" && continue
    echo "FAILED $test: $(<stderr.txt)"
    status=1
done
exit $status
