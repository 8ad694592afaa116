#!/bin/bash
# Usage: compare.sh NVIDIA OURS [PATTERN]
# Succeeds if our transcript is NVIDIA's, but for the lines of differences.txt. PATTERN selects trials by name.
set -euo pipefail
[[ -s $2 ]]
PATTERN=${3:-.} awk -F ': ' '
    NR == FNR { if (!/^#/) ours[$1] = $0; next }
    $1 ~ ENVIRON["PATTERN"] { print ($1 in ours ? ours[$1] : $0) }
' "$(dirname "$0")/differences.txt" "$1" | diff - "$2"
