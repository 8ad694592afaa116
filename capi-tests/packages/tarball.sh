# shellcheck shell=bash disable=SC2154 # run.sh sets the variables
# The tarball works where it is unpacked, and after a move.
name=morphofft-$version-$target
mkdir unpacked
tar --extract --file "$checkout/target/dist/$name.tar.gz" --directory unpacked
[[ $(cd unpacked && echo */*) = "$name/bin $name/include $name/lib $name/share" ]] || fail "it holds $(echo unpacked/*/*)"
prefix=$work/unpacked/$name

build unchanged -lclFFT
runs_on "$(cc -print-file-name=libclFFT.so)" ./unchanged
runs_on "$prefix/lib/libmorphofft.so" "$prefix/bin/morphofft" run -- ./unchanged

mv "$prefix" "moved here"
prefix="$work/moved here"
runs_on "$prefix/lib/libmorphofft.so" env LD_LIBRARY_PATH="$prefix/lib" ./unchanged
PKG_CONFIG_PATH=$prefix/lib/pkgconfig relinks "$prefix/lib"
builds_with_cmake "$prefix/lib" -DCMAKE_PREFIX_PATH="$prefix"

# The static library defines nothing that could clash with the program's other libraries.
defined() { nm --defined-only --extern-only --format=just-symbols "$@" | sort; }
diff <(defined --dynamic "$prefix/lib/libmorphofft.so") <(defined "$prefix/lib/libmorphofft.a")

# From 2.41 on, glibc refuses to dlopen a library that does not disclaim an executable stack.
for library in "$prefix"/lib/{,morphofft/cufft/}*.so* "$work/static"; do
    [[ $(readelf --wide --segments "$library" | grep GNU_STACK) = *" RW "* ]] || fail "$library asks for an executable stack"
done

licences=$prefix/share/doc/morphofft
cmp "$checkout/LICENSE" "$licences/LICENSE"
for words in '^opencl3 [0-9]' '^rustfft [0-9]' 'Apache License' 'Permission is hereby granted'; do
    grep -q "$words" "$licences/LICENSE-crates.txt" || fail "the crates' licences lack $words"
done
! grep -E '^(proptest|cbindgen) |: null$' "$licences/LICENSE-crates.txt" || fail "the list of crates is wrong"
