#!/bin/sh
# Usage: documents.sh TARGET FOLDER
# Fills FOLDER with the manual, and with the licences of all that is compiled into the binaries for TARGET.
set -eu
target=$1 folder=$2
umask 022

mkdir -p "$folder"
cp -R README.md CHANGELOG.md LICENSE docs examples "$folder"
packaging/crate-licences.sh "$target" >"$folder/LICENSE-crates.txt"
cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$folder/LICENSE-rust.html"
chmod -R u=rwX,go=rX "$folder"
