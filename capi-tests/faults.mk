# Failing drivers, failing allocations, damaged files and bad calls. SEED chooses other random calls.
.PHONY: test-faults
capi-tests: $(addprefix capi-test-faults-,each-call random-calls limits files)
test-all: test-faults

test-faults: capi-test-faults-each-call-all capi-test-faults-random-calls-all capi-test-faults-bake-cost
	MORPHOFFT_TEST_FACTOR=20 cargo test --release --locked --lib -- damaged any_size
