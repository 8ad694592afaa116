# shellcheck shell=bash disable=SC2154 # run.sh sets the variables
# The tool works without the shared libraries, and says how to get them where it cannot.
quietly cargo install --git "$url" --root tool morphofft
for command in demo devices "explain c2c:f32:64" "check c2c:f32:64" "bench c2c:f32:64"; do
    # shellcheck disable=SC2086 # several arguments
    quietly tool/bin/morphofft $command
done
refused 'make install PREFIX=' tool/bin/morphofft run -- true
