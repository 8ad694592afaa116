#!/bin/sh
# Usage: uninstall.sh ROOT/
# Removes the files that install.sh put under ROOT, and the folders that it made unless they hold something else.
set -eu
root=$1
. packaging/manifest.sh
if [ ! -f "$root$manifest" ]; then
    echo "\`make install\` has put nothing in $root. Give the same PREFIX and DESTDIR as when installing." >&2
    exit 1
fi

remove() {
    while read -r entry; do
        if [ -L "$root$entry" ] || [ -f "$root$entry" ]; then
            rm -f "$root$entry"
        elif [ -d "$root$entry" ] && [ -z "$(ls -A "$root$entry")" ]; then
            rmdir "$root${entry#.}"
        fi
    done
}

# Contents come before their folder. The manifest outlasts the first round, so that a failure can be retried.
entries=$(LC_ALL=C sort -r "$root$manifest")
echo "$entries" | grep -vxF "$manifest" | remove
echo "$entries" | remove
