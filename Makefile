PREFIX ?= /usr/local
BUILD := target/release
# The tests' compiled kernels, and PoCL's, stay out of the user's own cache.
TEST_CACHE := $(CURDIR)/target/test-cache

# STUBS are the file names that programs built against the vendors' libraries ask the loader for.
# They stay out of $(BUILD), where cargo's tests would find them before the real clFFT.
ifeq ($(shell uname -s),Darwin)
SO := dylib
ORIGIN := @loader_path
OPENCL := -framework OpenCL
STUBS := target/stubs/libclFFT.2.dylib
CUFFT_STUBS :=
LINK_STUB = $(CC) -dynamiclib -o $@ -Wl,-install_name,@rpath/$(@F),-rpath,$(ORIGIN),-reexport_library,$<
else
SO := so
ORIGIN := '$$ORIGIN'
OPENCL := -lOpenCL
STUBS := target/stubs/libclFFT.so.2 target/stubs/libclAmdFft.Runtime.so.1
CUFFT_STUBS := target/stubs/libcufft.so.10 target/stubs/libcufft.so.11 target/stubs/libcufft.so.12
LINK_STUB = $(CC) -shared -nostdlib -o $@ -Wl,-soname,$(@F),-rpath,$(ORIGIN),--no-as-needed $<
endif

# Off the loader's and the compiler's search paths, so that installing never shadows NVIDIA's files.
CUFFT_LIB = $(DESTDIR)$(PREFIX)/lib/morphofft/cufft
CUFFT_INCLUDE = $(DESTDIR)$(PREFIX)/include/morphofft/cufft

.PHONY: build demo test test-all windows install install-built headers examples clean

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
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/include/morphofft/apple" "$(CUFFT_INCLUDE)" "$(CUFFT_LIB)"
	install -m 755 $(BUILD)/morphofft "$(DESTDIR)$(PREFIX)/bin"
	install -m 644 include/*.h "$(DESTDIR)$(PREFIX)/include"
	install -m 644 include/morphofft/apple/*.h "$(DESTDIR)$(PREFIX)/include/morphofft/apple"
	install -m 755 $(BUILD)/libmorphofft.$(SO) $(STUBS) "$(DESTDIR)$(PREFIX)/lib"
	ln -sf libmorphofft.$(SO) "$(DESTDIR)$(PREFIX)/lib/libclFFT.$(SO)"
	ln -sf libmorphofft.$(SO) "$(DESTDIR)$(PREFIX)/lib/libclAmdFft.Runtime.$(SO)"
	install -m 644 include/morphofft/cufft/*.h "$(CUFFT_INCLUDE)"
	install -m 755 $(BUILD)/libmorphofft_cufft.$(SO) $(CUFFT_STUBS) "$(CUFFT_LIB)"
	ln -sf libmorphofft_cufft.$(SO) "$(CUFFT_LIB)/libcufft.$(SO)"

# Empty libraries that load the real one. Unlike links, they have the sonames that ldconfig indexes.
$(STUBS): $(BUILD)/libmorphofft.$(SO)
	@mkdir -p $(@D)
	$(LINK_STUB)

# Programs built against cuFFT also ask for a symbol version that is named like the file.
$(CUFFT_STUBS): $(BUILD)/libmorphofft_cufft.so
	@mkdir -p $(@D)
	echo '$(@F) {};' >$@.map
	$(LINK_STUB) -Wl,--version-script=$@.map

windows:
	@scripts/set-up.sh build
	@scripts/set-up.sh windows
	scripts/cross-cargo.sh build --target x86_64-pc-windows-gnu --package morphofft
	scripts/package-windows.sh target/cross/x86_64-pc-windows-gnu/release target/windows

headers:
	MORPHOFFT_WRITE_HEADERS=1 cargo test --release --test headers

examples: $(patsubst examples/%.c,target/examples/%,$(wildcard examples/*.c))

target/examples/lucas_lehmer: $(wildcard examples/lucas_lehmer/*)

target/examples/%: examples/%.c build
	@mkdir -p $(@D)
	$(CC) -O2 -Iinclude -o $@ $< -L$(BUILD) -Wl,-rpath,$(ORIGIN)/../release -lmorphofft $(OPENCL) -lm

# It loads NVIDIA's driver by name, so it needs no CUDA toolkit.
target/examples/cufft_%: examples/cufft_%.c build
	@mkdir -p $(@D)
	$(CC) -O2 -Iinclude/morphofft/cufft -o $@ $< -L$(BUILD) -Wl,-rpath,$(ORIGIN)/../release -lmorphofft_cufft -ldl -lm

clean:
	cargo clean

include capi-tests/tests.mk $(filter-out %/tests.mk,$(wildcard capi-tests/*.mk))
-include bench/bench.mk
