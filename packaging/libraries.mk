# The libraries that are made from cargo's. They stay out of $(BUILD), where cargo's tests would find them
# before the real clFFT. STUBS are the file names that programs built against the vendors' libraries ask the loader for.
LIBRARIES := target/libraries

ifeq ($(SYSTEM),Darwin)
SO := dylib
STUBS := $(LIBRARIES)/libclFFT.2.dylib
CUFFT_STUBS :=
LINK_STUB = $(CC) -dynamiclib -o $@ -Wl,-install_name,@rpath/$(@F),-rpath,$(ORIGIN),-reexport_library,$<
ARCHIVE = cp $< $@
else
SO := so
STUBS := $(LIBRARIES)/libclFFT.so.2 $(LIBRARIES)/libclAmdFft.Runtime.so.1
CUFFT_STUBS := $(addprefix $(LIBRARIES)/cufft/libcufft.so.,10 11 12)
LINK_STUB = $(CC) -shared -o $@ -Wl,-soname,$(@F),-rpath,$(ORIGIN),--no-as-needed $<
ARCHIVE = packaging/static-library.sh $^ $@
endif

.PHONY: libraries
libraries: $(STUBS) $(CUFFT_STUBS) $(LIBRARIES)/libmorphofft.a

# Empty libraries that load the real one. Unlike links, they have the sonames that ldconfig indexes.
$(STUBS): $(BUILD)/libmorphofft.$(SO)
	@mkdir -p $(@D)
	$(LINK_STUB)

# Programs built against cuFFT also ask for a symbol version that is named like the file.
$(CUFFT_STUBS): $(BUILD)/libmorphofft_cufft.so
	@mkdir -p $(@D)
	echo '$(@F) {};' >$@.map
	$(LINK_STUB) -Wl,--version-script=$@.map
	rm $@.map

$(LIBRARIES)/libmorphofft.a: $(BUILD)/libmorphofft.a $(BUILD)/libmorphofft.$(SO)
	@mkdir -p $(@D)
	$(ARCHIVE)

$(BUILD)/libmorphofft.a $(BUILD)/libmorphofft.$(SO) $(BUILD)/libmorphofft_cufft.so:
	@echo "$@ has not been built. Run \`make\` first." >&2; exit 1
