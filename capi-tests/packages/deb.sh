# shellcheck shell=bash disable=SC2154,SC2164 # run.sh sets the variables, and stops at any failure
# The .deb takes the place of Debian's clFFT, and gives it back. That happens on overlays in a private
# mount namespace, so the system itself never changes.
deb=$checkout/target/dist/morphofft_${version}_$(dpkg --print-architecture).deb
lib=/usr/lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)

apt_get() { quietly env DEBIAN_FRONTEND=noninteractive apt-get --yes "$@"; }
installed() { dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort; }

on_overlays() {
    mount -t tmpfs layers layers
    for folder in etc usr var; do
        mkdir -p layers/$folder/{upper,work}
        mount -t overlay overlay -o "lowerdir=/$folder,upperdir=layers/$folder/upper,workdir=layers/$folder/work" /$folder
    done
    # All that root writes goes with the namespace.
    cp program.c harness.[ch] CMakeLists.txt unchanged layers
    cd layers
    work=$PWD
    export XDG_CACHE_HOME=$work/cache

    installed >before
    apt_get install --no-install-recommends "$deb"
    ! grep ldconfig: log || fail "ldconfig objects to the libraries"
    [[ $(comm -3 before <(installed) | xargs) = "libclfft-dev libclfft2 morphofft" ]] ||
        fail "other packages came or went: $(diff before <(installed))"
    apt_get check
    [[ -z $(dpkg --verify morphofft) ]] || fail "the checksums are wrong"
    [[ $(ldconfig --print-cache) = *libclAmdFft.Runtime.so.1* ]] || fail "ldconfig has not run"
    [[ $(ldconfig --print-cache) != *"/morphofft/cufft/"* ]] || fail "NVIDIA's cuFFT is shadowed"

    runs_on "$lib/libmorphofft.so" ./unchanged
    runs_on "$lib/libmorphofft.so" morphofft run -- ./unchanged
    [[ $(pkg-config --cflags --libs clFFT | xargs) = -lclFFT ]] || fail "pkg-config names the system's own folders"
    relinks "$lib"
    builds_with_cmake "$lib"
    MORPHOFFT_LOG=1 quietly clFFT-client -c -x 1024
    [[ $(<log) = *'morphofft: baked plan'* && $(<log) = *PASS* ]] || fail "clFFT-client: $(cat log)"
    MORPHOFFT_LOG=1 quietly /usr/bin/python3 -m unittest gpyfft.test.test_batched
    grep -q 'morphofft: baked plan' log || fail "gpyfft did not load Morpho FFT"

    mkdir debian
    touch debian/control
    [[ $(dpkg-shlibdeps -O relinked 2>log) = *"morphofft (>= $version)"* ]] || fail "a relinked package would not depend on this one"
    refused "has put nothing in" make --directory "$checkout" uninstall PREFIX=/usr

    apt_get install --no-install-recommends libclfft2 libclfft-dev
    diff before <(installed)
    runs_on "$lib/libclFFT.so.2" ./unchanged
}

quietly lintian --fail-on error,warning "$deb"
build unchanged -lclFFT
runs_on "$lib/libclFFT.so.2" ./unchanged

mkdir layers
as_root=()
[[ $(id -u) = 0 ]] || as_root=(sudo)
{
    declare -p test version checkout work deb lib
    declare -f
    echo on_overlays
} >on_overlays.sh
"${as_root[@]}" unshare --mount --propagation private bash -euo pipefail on_overlays.sh
