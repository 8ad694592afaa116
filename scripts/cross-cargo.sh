#!/bin/sh
# Usage: cross-cargo.sh COMMAND --target TARGET [OPTION]...
# Runs cargo for another system. It builds that system's standard library from the sources
# that `set-up.sh windows` fetches, so the toolchain needs no further target.
set -eu
# In the usual folder, this variable would make the next native build start afresh.
export RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=target/cross
__CARGO_TESTS_ONLY_SRC_ROOT=$PWD/target/rust-src-$(rustc --version | cut -d ' ' -f 2)/lib/rustlib/src/rust/library
export __CARGO_TESTS_ONLY_SRC_ROOT
command=$1
shift
exec cargo "$command" -Zbuild-std=std,panic_unwind --release --locked "$@"
