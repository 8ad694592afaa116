# shellcheck shell=bash disable=SC2154,SC2164 # run.sh sets the variables, and stops at any failure
# Each package of the workspace builds from its own archive, which has its licence.
git clone --quiet "$url" clone
cd clone
quietly cargo package --workspace --locked
for name in morphofft morphofft-cufft; do
    tar --extract --to-stdout --file "target/package/$name-$version.crate" "$name-$version/LICENSE" | cmp - LICENSE
done
