# Threads, lifetimes and leaks.
capi-tests: capi-test-concurrency-stress capi-test-concurrency-moments capi-test-concurrency-leaks
test-all: capi-test-concurrency-long-stress capi-test-concurrency-long-leaks
