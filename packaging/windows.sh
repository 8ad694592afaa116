#!/bin/bash
# Usage: windows.sh BUILD FOLDER
# Lays out the Windows build in FOLDER, with the DLLs that have the vendors' names and all import libraries.
set -euo pipefail
build=$1 folder=$2
rm -rf "$folder"
mkdir -p "$folder"/{bin,lib,include/morphofft}
cp "$build"/morphofft.{dll,exe} "$folder/bin"
cp include/*.h "$folder/include"
cp -r include/morphofft/apple "$folder/include/morphofft"
packaging/documents.sh x86_64-pc-windows-gnu "$folder/doc"
cd "$folder"

# Rust's own linker writes import libraries in Microsoft's format, which MinGW reads too.
lld() { "$(rustc --print target-libdir)/../bin/rust-lld" -flavor link "$@" /machine:x64; }

# exports LIBRARY PATTERN FORMAT: lists the headers' functions that start with PATTERN.
exports() {
    printf 'LIBRARY "%s.dll"\nEXPORTS\n' "$1"
    grep -ohE "\b($2)[A-Za-z1]+\(" include/{,morphofft/apple/}*.h | tr -d '(' | sort -u | sed "s/.*/$3/"
}

import_library() {
    exports "$1" "$2" '&' >exports.def
    lld /lib /def:exports.def "/out:lib/$1.lib"
}

# A DLL without code, whose functions are those of morphofft.dll. It also imports one of them,
# so that morphofft.dll is searched for in the same places as the DLL itself.
forwarder() {
    exports "$1" "$2" '& = morphofft.&' >exports.def
    lld /dll /noentry /noimplib /def:exports.def "/out:bin/$1.dll" /include:__imp_morphofftGetLastError lib/morphofft.lib
    import_library "$1" "$2"
}

import_library morphofft 'clfft|clAmdFft|clFFT_|morphofft'
forwarder clFFT clfft
forwarder clAmdFft.Runtime clAmdFft
rm exports.def
