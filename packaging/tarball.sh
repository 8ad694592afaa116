#!/bin/sh
# Usage: tarball.sh VERSION TARGET FOLDER
# Writes to FOLDER an archive of an installation that works wherever it is unpacked.
set -eu
version=$1 target=$2 folder=$3
name=morphofft-$version-$target
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

packaging/lay-out.sh "$version" "$work/$name" lib
packaging/documents.sh "$target" "$work/$name/share/doc/morphofft"
tar --create --gzip --owner=0 --group=0 --numeric-owner --file "$folder/$name.tar.gz" --directory "$work" "$name"
