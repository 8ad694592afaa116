#!/bin/sh
# Usage: lay-out.sh VERSION FOLDER LIB [PREFIX]
# Fills FOLDER with all that an installation holds, with the libraries in FOLDER/LIB. PREFIX is where it will lie.
set -eu
version=$1 folder=$2 lib=$3 prefix=${4-}
build=target/release libraries=target/libraries
umask 022

# put MODE SUBFOLDER FILE...
put() {
    mode=$1 destination=$folder/$2
    shift 2
    mkdir -p "$destination"
    install -m "$mode" "$@" "$destination"
}

put 755 bin $build/morphofft
put 644 include include/*.h
put 644 include/morphofft/apple include/morphofft/apple/*.h
put 755 "$lib" "$build/libmorphofft.$SO" $libraries/libcl*
put 644 "$lib" $libraries/libmorphofft.a
for name in libclFFT libclAmdFft.Runtime; do
    ln -s "libmorphofft.$SO" "$folder/$lib/$name.$SO"
    ln -s libmorphofft.a "$folder/$lib/$name.a"
done

# Off the loader's and the compiler's search paths, so that installing never shadows NVIDIA's files.
put 644 include/morphofft/cufft include/morphofft/cufft/*.h
put 755 "$lib/morphofft/cufft" "$build/libmorphofft_cufft.$SO"
ln -s "libmorphofft_cufft.$SO" "$folder/$lib/morphofft/cufft/libcufft.$SO"
static_flags=
if [ "$SO" = so ]; then
    put 755 "$lib/morphofft/cufft" $libraries/cufft/*
    static_flags='-lm -ldl -lpthread -Wl,-z,nodelete'
fi

clfft_version=$(sed -n 's/^#define clfftVersion[A-Za-z]* //p' include/clFFT.version.h | paste -s -d . -)
up=$(echo "$lib" | sed 's|[^/][^/]*|..|g')
# pkg-config leaves out the system's own folders only if they are spelt plainly.
[ "$prefix" = /usr ] || prefix="\${pcfiledir}/../$up"

# fill TEMPLATE FILE VERSION [OLDEST]: OLDEST is the earliest version for which VERSION can stand in.
fill() {
    mkdir -p "$(dirname "$folder/$lib/$2")"
    sed -e "s|@VERSION@|$3|g; s|@OLDEST@|${4-}|g; s|@PREFIX@|$prefix|g; s|@LIB@|$lib|g; s|@UP@|$up|g" \
        -e "s|@SO@|$SO|g; s|@STATIC_FLAGS@|$static_flags|g" "packaging/$1" >"$folder/$lib/$2"
}

# describe NAME VERSION
describe() {
    case $2 in
    0.*) oldest=${2%.*} ;;
    *) oldest=${2%%.*} ;;
    esac
    fill "pkgconfig/$1.pc.in" "pkgconfig/$1.pc" "$2"
    fill "cmake/$1Config.cmake.in" "cmake/$1/$1Config.cmake" "$2"
    fill cmake/ConfigVersion.cmake.in "cmake/$1/$1ConfigVersion.cmake" "$2" "$oldest"
}

describe morphofft "$version"
describe clFFT "$clfft_version"
