# Tests of the installed library, as its users meet it. `make capi-test-NAME` runs one on the current build.
CAPI_TESTS := gpyfft callbacks changes queues layouts environment same_results threads lifetime refusals plan_state \
	client legacy old_names dlopen headers symbols constants
CAPI_FOLDER := $(CURDIR)/target/capi-tests

.PHONY: capi-tests capi-prefix
capi-tests: $(CAPI_TESTS:%=capi-test-%)

capi-prefix:
	@rm -rf "$(CAPI_FOLDER)/prefix"
	@$(MAKE) --silent install-built DESTDIR= PREFIX="$(CAPI_FOLDER)/prefix"

capi-test-%: capi-prefix
	@XDG_CACHE_HOME="$(TEST_CACHE)" capi-tests/run.sh "$(CAPI_FOLDER)/prefix" "$(CAPI_FOLDER)/$*" $*
