# Installing, and the packages, as seen from outside the checkout. `make package-test-NAME` runs one on the current build.
.PHONY: test-packages
capi-tests: package-test-install package-test-tarball
test-all: test-packages
test-packages: package-test-deb package-test-clone package-test-cargo-install package-test-crates

package-test-%: libraries
	@XDG_CACHE_HOME="$(TEST_CACHE)" capi-tests/packages/run.sh $* $(BUILT_VERSION) $(RUST_HOST)

package-test-tarball: dist-tarball
package-test-deb: dist-deb test-all-set-up
package-test-clone package-test-cargo-install package-test-crates: test-all-set-up
