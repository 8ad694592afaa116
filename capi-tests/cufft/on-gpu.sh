#!/bin/bash
# Usage: on-gpu.sh PREFIX
# Runs one binary on NVIDIA's cuFFT and on the library installed in PREFIX, and compares the transcripts,
# which it leaves in the working directory. It needs an NVIDIA GPU and the CUDA toolkit.
set -euo pipefail
here=$(dirname "$0") cuda=${CUDA_HOME:-/usr/local/cuda}
cc -std=gnu11 -O1 -o conformance "$here"/{arguments,conformance,cuda,data,shape,states,transcript,transforms}.c \
    "$here/../support/reference.c" -I"$cuda/include" -L"$cuda/lib64" -Wl,-rpath,"$cuda/lib64" -lcufft -lcudart -lm -pthread
./conformance 8 120 >conformance-nvidia.txt
"$1/bin/morphofft" run -- ./conformance "$(nproc)" 120 >conformance-morphofft.txt 2>conformance-stderr.txt
diff /dev/null conformance-stderr.txt
"$here/compare.sh" conformance-nvidia.txt conformance-morphofft.txt
echo "passed: $(wc -l <conformance-morphofft.txt) trials"
