# shellcheck shell=bash disable=SC2154 # run.sh sets the variables
# `make install` and `make uninstall` touch nothing but their own files.
destination="$work/it's staged" prefix="$work/opt/morpho fft"
root=$destination$prefix
staged() { make --silent --directory "$checkout" DESTDIR="$destination" PREFIX="$prefix" "$1"; }
listing() { find "$destination" -printf '%y %p\n' | sort; }

mkdir -p "$root"/{bin,include}
echo theirs >"$root/include/clFFT.h"
listing >before
refused "$root/include/clFFT.h" staged install-built
refused "has put nothing in" staged uninstall
diff before <(listing)

mv "$root"/include/{clFFT,other}.h
listing >before
(umask 077 && staged install-built)
[[ ! -e $prefix ]] || fail "DESTDIR was ignored"
[[ -z $(find "$root" ! -perm -o+r) ]] || fail "not all users can read the files"
! grep -rlF "$work" "$root/lib"/{pkgconfig,cmake} || fail "these files name the folder that they were put in"
listing >installed

# A file that only an earlier version had goes with that version.
touch "$root/lib/libold.so"
echo lib/libold.so >>"$root/lib/morphofft/installed-files"
staged install-built
diff installed <(listing)

touch "$root/lib/theirs.so"
staged uninstall
rm "$root/lib/theirs.so"
rmdir "$root/lib"
diff before <(listing)

for goal in install-built uninstall; do
    # shellcheck disable=SC2088 # as a shell that leaves the tilde passes it
    HOME=$work make --silent --directory "$checkout" PREFIX='~/fresh' $goal
    [[ $goal = uninstall || -x fresh/bin/morphofft ]] || fail "the tilde was not expanded"
done
[[ ! -e fresh ]] || fail "left behind: $(find fresh)"
