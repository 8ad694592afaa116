#!/bin/bash
# Usage: crate-licences.sh TARGET
# Prints the crates that are compiled into the binaries for TARGET, and then each of their licence texts once.
set -euo pipefail
target=$1
export LC_ALL=C

linked=$(cargo tree --locked --workspace --target "$target" --edges normal,no-proc-macro --prefix none | cut -d ' ' -f 1,2)
crates=$(cargo metadata --locked --format-version 1 --filter-platform "$target" | jq --arg linked "$linked" '
    .packages[] | select(.source and ("\(.name) v\(.version)" | IN($linked | split("\n")[])))')

echo "Morpho FFT's binaries contain these Rust crates, unmodified. Each one's source is at the address given."
jq --raw-output '"", "\(.name) \(.version)", "  Licence: \(.license)", "  Source: \(.repository)",
    (.authors[] | "  Author: \(.)")' <<<"$crates"

declare -A users
texts=()
while read -r name manifest; do
    while read -r hash file; do
        [[ -v users[$hash] ]] || texts+=("$hash $file")
        users[$hash]+=" $name"
    done < <(find "${manifest%/*}" -maxdepth 2 -type f -regextype posix-extended \
        -iregex '.*/((un)?licen[cs]e[^/]*|copy(ing|right)[^/]*|notice[^/]*|licenses/[^/]*)' -exec sha256sum {} + | sort -k 2)
done < <(jq --raw-output '"\(.name) \(.manifest_path)"' <<<"$crates")

for text in "${texts[@]}"; do
    printf '\n======== %s, from:%s\n\n' "${text##*/}" "${users[${text%% *}]}" | fold --spaces --width=100
    cat "${text#* }"
done
