PREFIX ?= /usr/local
BUILD := target/release
# The tests' compiled kernels, and PoCL's, stay out of the user's own cache.
TEST_CACHE := $(CURDIR)/target/test-cache

# The file names that programs built against the vendors' libraries ask the loader for.
# They stay out of $(BUILD), where cargo's tests would find them before the real clFFT.
STUBS := target/stubs/libclFFT.so.2 target/stubs/libclAmdFft.Runtime.so.1
CUFFT_STUBS := target/stubs/libcufft.so.10 target/stubs/libcufft.so.11 target/stubs/libcufft.so.12
# Off the loader's and the compiler's search paths, so that installing never shadows NVIDIA's files.
CUFFT_LIB = $(DESTDIR)$(PREFIX)/lib/morphofft/cufft
CUFFT_INCLUDE = $(DESTDIR)$(PREFIX)/include/morphofft/cufft

.PHONY: build demo test test-all install install-built headers examples clean

build:
	@scripts/set-up.sh build
	cargo build --release --locked

demo: build
	@scripts/set-up.sh device $(BUILD)/morphofft
	$(BUILD)/morphofft demo

test: export XDG_CACHE_HOME := $(TEST_CACHE)
test: export MORPHOFFT_NVRTC := $(CURDIR)/target/nvrtc/nvidia/cuda_nvrtc/lib/libnvrtc.so.12
test:
	@scripts/set-up.sh build
	@scripts/set-up.sh test
	cargo fmt --all --check
	cargo clippy --release --locked --all-targets -- -D warnings
	cargo build --release --locked --all-targets
	cargo test --release --locked
	$(MAKE) --no-print-directory --jobs=2 --output-sync capi-tests

# Each file of rules in capi-tests adds its long parts, which may rely on the build that `test` leaves.
test-all: export XDG_CACHE_HOME := $(TEST_CACHE)
test-all: test

install: build
	$(MAKE) --no-print-directory install-built

# Needs no Rust toolchain, so it also suits `make && sudo make install-built`.
install-built: $(STUBS) $(CUFFT_STUBS)
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(PREFIX)/lib"
	install -m 755 $(BUILD)/morphofft "$(DESTDIR)$(PREFIX)/bin"
	install -m 644 include/*.h "$(DESTDIR)$(PREFIX)/include"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/include/morphofft/apple" include/morphofft/apple/*.h
	install -m 755 $(BUILD)/libmorphofft.so $(STUBS) "$(DESTDIR)$(PREFIX)/lib"
	ln -sf libmorphofft.so "$(DESTDIR)$(PREFIX)/lib/libclFFT.so"
	ln -sf libmorphofft.so "$(DESTDIR)$(PREFIX)/lib/libclAmdFft.Runtime.so"
	install -D -m 644 -t "$(CUFFT_INCLUDE)" include/morphofft/cufft/*.h
	install -D -m 755 -t "$(CUFFT_LIB)" $(BUILD)/libmorphofft_cufft.so $(CUFFT_STUBS)
	ln -sf libmorphofft_cufft.so "$(CUFFT_LIB)/libcufft.so"

# Empty libraries that load the real one. Unlike links, they have the sonames that ldconfig indexes.
LINK_STUB = $(CC) -shared -nostdlib -o $@ -Wl,-soname,$(@F),-rpath,'$$ORIGIN',--no-as-needed $<
$(STUBS): $(BUILD)/libmorphofft.so
	@mkdir -p $(@D)
	$(LINK_STUB)

# Programs built against cuFFT also ask for a symbol version that is named like the file.
$(CUFFT_STUBS): $(BUILD)/libmorphofft_cufft.so
	@mkdir -p $(@D)
	echo '$(@F) {};' >$@.map
	$(LINK_STUB) -Wl,--version-script=$@.map

headers:
	MORPHOFFT_WRITE_HEADERS=1 cargo test --release --test headers

examples: $(patsubst examples/%.c,target/examples/%,$(wildcard examples/*.c))

target/examples/lucas_lehmer: $(wildcard examples/lucas_lehmer/*)

target/examples/%: examples/%.c build
	@mkdir -p $(@D)
	$(CC) -O2 -Iinclude -o $@ $< -L$(BUILD) -Wl,-rpath,'$$ORIGIN/../release' -lmorphofft -lOpenCL -lm

# It loads NVIDIA's driver by name, so it needs no CUDA toolkit.
target/examples/cufft_%: examples/cufft_%.c build
	@mkdir -p $(@D)
	$(CC) -O2 -Iinclude/morphofft/cufft -o $@ $< -L$(BUILD) -Wl,-rpath,'$$ORIGIN/../release' -lmorphofft_cufft -ldl -lm

clean:
	cargo clean

include capi-tests/tests.mk $(filter-out %/tests.mk,$(wildcard capi-tests/*.mk))
-include bench/bench.mk
