# Tests of the installed library, as its users meet it. `make capi-test-NAME` runs one on the current build.
CAPI_TESTS := gpyfft callbacks apple changes queues layouts environment same_results threads lifetime refusals plan_state \
	client run interfaces legacy old_names dlopen headers symbols constants
CAPI_FOLDER := $(CURDIR)/target/capi-tests

.PHONY: capi-tests capi-prefix lint-python
capi-tests: lint-python $(CAPI_TESTS:%=capi-test-%)

# frameworks.py needs an NVIDIA GPU, so here it is only linted.
lint-python:
	target/python/bin/ruff check --quiet capi-tests
	target/python/bin/ruff format --quiet --diff capi-tests

capi-prefix:
	@rm -rf "$(CAPI_FOLDER)/prefix"
	@$(MAKE) --silent install-built DESTDIR= PREFIX="$(CAPI_FOLDER)/prefix"

capi-test-%: capi-prefix
	@XDG_CACHE_HOME="$(TEST_CACHE)" capi-tests/run.sh "$(CAPI_FOLDER)/prefix" "$(CAPI_FOLDER)/$*" $*
