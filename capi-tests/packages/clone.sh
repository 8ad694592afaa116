# shellcheck shell=bash disable=SC2154 # run.sh sets the variables
# A fresh clone builds, runs its demo, installs and packs, and the installation outlives it.
prefix=$work/prefix
git clone --quiet "$url" "a clone"
refused "has not been built" make --directory "a clone" install-built PREFIX="$prefix"
CARGO_TARGET_DIR=$work/elsewhere quietly make --directory "a clone" demo install dist PREFIX="$prefix"
[[ -z $(git -C "a clone" status --porcelain) ]] || fail "the build changed the source"
[[ -s "a clone/target/dist/morphofft-$version-$target.tar.gz" ]] || fail "there is no tarball"

mv "a clone" moved
PKG_CONFIG_PATH=$prefix/lib/pkgconfig relinks "$prefix/lib"
quietly make --directory moved clean uninstall PREFIX="$prefix"
[[ ! -e $prefix ]] || fail "left behind: $(find "$prefix")"
