#!/bin/sh
# Usage: set-up.sh demo|test
# Installs what that goal lacks from Debian's packages, or names it on other systems.
set -eu

if ! command -v cargo >/dev/null; then
    echo "Morpho FFT needs Rust 1.88 or later. Install it with rustup (https://rustup.rs), then try again." >&2
    exit 1
fi

missing=
# need PACKAGE COMMAND...: the package is missing if the command fails.
need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}
has_header() { echo "#include <$1>" | cc -E -; }
has_library() { PATH="$PATH:/sbin" ldconfig -p | grep -F "$1"; }
has_driver() { cat "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*"$1"*.icd; }
# A driver may be installed without its hardware, so only a listed device counts.
has_device() { clinfo --list | grep 'Device #'; }

install_missing() {
    [ -n "$missing" ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalents of these Debian packages, then try again:$missing" >&2
        exit 1
    fi
    echo "Installing what is missing from Debian's packages:$missing"
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # one argument for each package
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
    missing=
}

need build-essential command -v cc
need ocl-icd-libopencl1 has_library libOpenCL.so.1
need clinfo command -v clinfo
if [ "$1" = test ]; then
    need g++ command -v c++
    need ocl-icd-opencl-dev has_header CL/cl.h
    # The tests of several devices need PoCL even beside a GPU.
    need pocl-opencl-icd has_driver pocl
    need libclfft-dev has_header clFFT.h
    need clfft-client command -v clFFT-client
    need python3-gpyfft /usr/bin/python3 -c 'import gpyfft'
    need python3-parameterized /usr/bin/python3 -c 'import parameterized'
    need locales test -f /usr/share/i18n/locales/de_DE
fi
install_missing

need pocl-opencl-icd has_device
install_missing
