#!/bin/sh
# Usage: static-library.sh ARCHIVE SHARED OUTPUT
# Reduces cargo's ARCHIVE to one object that exports what SHARED does. As it comes, it also defines Rust's run time
# and some of libm's functions, which would clash with another Rust library or replace the program's own.
set -eu
archive=$1 shared=$2 output=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

nm --dynamic --defined-only --format=just-symbols "$shared" >"$work/exports"
sed 's/^/--require-defined=/' "$work/exports" >"$work/roots"
# A section that stayed in its group could be dropped for another library's, leaving references to a local symbol.
ld --relocatable --gc-sections --force-group-allocation --strip-debug @"$work/roots" "$archive" -o "$work/morphofft.o"
objcopy --keep-global-symbols="$work/exports" --strip-unneeded --remove-section='.llvm*' "$work/morphofft.o"
ar rcsD "$work/archive.a" "$work/morphofft.o"
mv "$work/archive.a" "$output"
