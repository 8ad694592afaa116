# shellcheck shell=sh disable=SC2034 # install.sh and uninstall.sh read this file after setting `root`.
# The list of the files and folders that an installation added, relative to its root.
manifest=lib/morphofft/installed-files

# Only some shells expand the tilde in `make install PREFIX=~/folder`.
case $root in
\~/*) root=$HOME${root#?} ;;
esac
