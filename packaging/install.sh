#!/bin/sh
# Usage: install.sh VERSION ROOT/
# Installs under ROOT in place of any earlier version, and records what it adds for uninstall.sh.
set -eu
version=$1 root=$2
. packaging/manifest.sh
umask 022
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

packaging/lay-out.sh "$version" "$tree" lib "$PREFIX"
: >"$tree/$manifest"
entries() { (cd "$tree" && find . "$@") | sed 's|^\./||'; }
exists() { [ -e "$root$1" ] || [ -L "$root$1" ]; }

foreign=$(entries ! -type d | while read -r file; do
    ! exists "$file" || grep -qsxF "$file" "$root$manifest" || echo "  $root$file"
done)
if [ -n "$foreign" ]; then
    printf '%s\n' "These files were not put there by \`make install\`. Remove them, or choose another PREFIX:" "$foreign" >&2
    exit 1
fi

[ ! -f "$root$manifest" ] || packaging/uninstall.sh "$root"
entries | while read -r entry; do exists "$entry" || echo "$entry"; done >"$tree/$manifest"
entries -type d | while read -r folder; do mkdir -p "$root$folder"; done
# The manifest goes first, so that an installation that fails halfway can be removed.
cp "$tree/$manifest" "$root$manifest"
entries ! -type d | while read -r file; do cp -P "$tree/$file" "$root$file"; done
