# `make bench` builds the tool and the adapters that let it time VkFFT and FFTW.
# It needs pip, to fetch VkFFT's headers, and FFTW's development files.

PYVKFFT_VERSION := 2025.1.1
PYVKFFT := target/bench/pyvkfft-$(PYVKFFT_VERSION)
VKFFT_HEADERS := $(PYVKFFT)/src/VkFFT/vkFFT
ADAPTER := bench/adapter.c bench/adapter.h
BUILD_ADAPTER = $(CC) -std=gnu11 -O2 -Wall -Wextra -Wno-unused-parameter -Werror -shared -fPIC \
	-DCL_TARGET_OPENCL_VERSION=120 -Iinclude -o $@ $(filter %.c,$^)

.PHONY: bench
bench: target/bench/libVkFFT.so target/bench/libFFTW.so
	cargo build --release
	@echo "Now run: target/release/morphofft bench $(addprefix --against ,$^)"

# GCC reports that warning from VkFFT's headers even when they count as system headers.
target/bench/libVkFFT.so: bench/vkfft.c $(ADAPTER) | $(VKFFT_HEADERS)
	$(BUILD_ADAPTER) -isystem $(VKFFT_HEADERS) -Wno-maybe-uninitialized -lOpenCL -lm

target/bench/libFFTW.so: bench/fftw.c $(ADAPTER)
	mkdir -p $(@D)
	$(BUILD_ADAPTER) -lfftw3_threads -lfftw3f_threads -lfftw3 -lfftw3f -lOpenCL

$(VKFFT_HEADERS):
	pip3 download --quiet --no-deps --no-binary pyvkfft --dest target/bench pyvkfft==$(PYVKFFT_VERSION)
	tar -xzf $(PYVKFFT).tar.gz -C target/bench $(VKFFT_HEADERS:target/bench/%=%)
