#!/bin/bash
# Usage: deb.sh VERSION TARGET FOLDER
# Writes to FOLDER a package for this release of Debian or its relative, which stands in for libclfft2 and libclfft-dev.
set -euo pipefail
version=$1 target=$2 folder=$(realpath "$3")
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/tmp
lib=lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)
doc=$root/usr/share/doc/morphofft

packaging/lay-out.sh "$version" "$root/usr" "$lib" /usr
mapfile -t binaries < <(find "$root/usr" -type f -perm -u+x)
strip --strip-unneeded "${binaries[@]}"
find "$root/usr/$lib" -type f -exec chmod 644 {} +

packaging/documents.sh "$target" "$doc"
mv "$doc/LICENSE" "$doc/copyright"
ln -s copyright "$doc/LICENSE"
install -D -m 644 packaging/debian/lintian-overrides "$root/usr/share/lintian/overrides/morphofft"
install -D -m 644 -t "$root/DEBIAN" packaging/debian/{shlibs,triggers}

maintainer="${DEBFULLNAME:-The Morpho FFT authors} <${DEBEMAIL:-packages@morphofft.invalid}>"
{ echo "Maintainer: $maintainer" && cat packaging/debian/control; } >"$work/debian/control"
printf '%s\n' "morphofft ($version) unstable; urgency=medium" '' '  * See CHANGELOG.md.' '' \
    " -- $maintainer  $(date --rfc-email)" >"$work/debian/changelog"
cd "$work"
gzip -9n <debian/changelog >"$doc/changelog.gz"

# Some packages, such as clfft-client, accept only the distribution's own revision of clFFT.
provides=$({
    sed -n 's/^Version: //p' "$root/usr/$lib/pkgconfig/clFFT.pc"
    apt-cache madison libclfft2 | cut -d '|' -f 2 | tr -d ' '
} | sort -u | sed 's/.*/libclfft2 (= &), libclfft-dev (= &)/' | paste -s -d ,)

# With this list, a package that is built against this one comes to depend on it.
dpkg-gensymbols -q -e"$root/usr/$lib/libmorphofft.so"
dpkg-shlibdeps "$root/usr/bin/morphofft" "$root/usr/$lib"/{,morphofft/cufft/}libmorphofft*.so
dpkg-gencontrol -Vclfft:Provides="$provides"
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build "$root" "$folder"
