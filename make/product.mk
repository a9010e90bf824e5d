# The library, its UCX device and the mpisim command.
LIB := $(BUILD)/lib/mpisim
INCLUDE := $(BUILD)/include/mpisim
GENERATED := $(BUILD)/generated

COMMA := ,
WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes $(if $(STRICT),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
# For the library's latency: see base/inlining.h. Vector copies of fields that were just stored
# stall, and so does clearing a small structure with a string instruction.
IS_GCC := $(if $(findstring clang,$(shell $(CC) --version)),,yes)
LATENCY_FLAGS := $(if $(SANITIZE),,$(if $(IS_GCC),-flto=auto -fno-tree-slp-vectorize -fno-plt \
	$(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),-mmemset-strategy=vector_loop:512:noalign$(COMMA)libcall:-1:noalign)))
# UCX's headers say asm, which is no keyword of standard C.
LANGUAGE_FLAGS := -std=c11 -fasm -D_GNU_SOURCE -I. -Ilibmpi_sim/include -I$(GENERATED) $(PACKAGE_FLAGS) \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_66 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_66 \
	-DBUILD_SANITIZERS='"$(SANITIZERS)"' $(if $(SANITIZE),-DCHECKS_INVARIANTS)
COMPILE = $(CC) $(LANGUAGE_FLAGS) $(WARNINGS) $(SANITIZERS) -fPIC -fvisibility=hidden \
	-ftls-model=initial-exec -MMD -MP $(TUNING) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(SANITIZERS) $(TUNING) $(CFLAGS) $(LDFLAGS)
# Before glibc 2.34 these are not in libc itself.
SYSTEM_LIBRARIES := -pthread -ldl -lrt

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard $(1)))
sources_under = $(sort $(shell find $(wildcard $(1)) -name '*.c'))
SHARED_OBJECTS := $(call objects,base/*.c model/*.c model/algorithms/*.c job/*.c) $(GENERATED)/function_table.o
DEVICE_OBJECTS := $(call objects,libmpi_sim/ucx/*.c)
OPENMP_OBJECTS := $(call objects,libmpi_sim/openmp/*.c)
LIBRARY_OBJECTS := $(GENERATED)/bindings.o $(call objects,$(filter-out \
	$(addprefix libmpi_sim/,ucx/% openmp/% light/% instrumentation/% bindings/fortran/% stand_ins/%),$(call sources_under,libmpi_sim)))
SERVER_OBJECTS := $(call objects,launcher/pmix/*.c)
ASSEMBLER_OBJECTS := $(call objects,launcher/assembler/*.c)
ARCHIVER_OBJECTS := $(call objects,lessons/engine/grading/libarchive/*.c)
TOOL_OBJECTS := $(filter-out $(SERVER_OBJECTS) $(ARCHIVER_OBJECTS) $(ASSEMBLER_OBJECTS),$(call objects, \
	$(call sources_under,base/tools model/tools tracer launcher checker visualizer lessons/engine cli)))
GENERATED_HEADERS := $(GENERATED)/function_ids.h $(GENERATED)/mpi_functions.h

PRODUCT := $(BUILD)/bin/mpisim $(LIB)/libmpi_abi.so.1 $(LIB)/libmpi_abi.so $(LIB)/openmp.so $(LIB)/archiver.so \
	$(addprefix $(INCLUDE)/,mpi.h mpe.h mpi_constants.h mpi_functions.h mpi_watch.h mpi_watched_calls.h) \
	$(patsubst po/%.po,$(BUILD)/share/locale/%/LC_MESSAGES/mpisim.mo,$(wildcard po/*.po)) \
	$(addprefix $(BUILD)/share/mpisim/,platforms lessons examples) \
	$(if $(HAS_REAL_MODE),$(LIB)/device-ucx.so $(LIB)/server-pmix.so)

.PHONY: all
all: $(PRODUCT)

$(addprefix $(GENERATED)/,bindings.c link_stub.c function_table.c mpi_watched_calls.h) $(GENERATED_HEADERS): \
		libmpi_sim/bindings/generate_bindings.py libmpi_sim/bindings/functions.def libmpi_sim/bindings/roles.def | $(BUILD)/libraries
	@mkdir -p $(@D)
	$(PYTHON) $< $(@F) >$@

$(BUILD)/objects/%.o: %.c $(BUILD)/libraries | $(GENERATED_HEADERS) $(GENERATED)/optional_parts.h
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(GENERATED)/%.o: $(GENERATED)/%.c | $(GENERATED_HEADERS)
	$(COMPILE) -c -o $@ $<

# The browser's part of `export --format html` goes into mpisim as the bytes of two arrays.
PAGE := visualizer/export/page
PAGE_SCRIPTS := $(addprefix $(PAGE)/,data.js elements.js documents.js listings.js navigation.js \
	timeline.js shapes.js gestures.js controls.js page.js)
$(GENERATED)/page_script.inc: $(PAGE_SCRIPTS)
$(GENERATED)/page_styles.inc: $(PAGE)/page.css
# Likewise for `learn --site`.
SITE := lessons/engine/site/assets
SITE_SCRIPTS := $(addprefix $(SITE)/,lesson.js search.js)
$(GENERATED)/page_site_script.inc: $(SITE_SCRIPTS)
$(GENERATED)/page_site_styles.inc: $(SITE)/site.css
$(call objects,lessons/engine/site/publication.c) $(BUILD)/tidy/lessons/engine/site/publication.ok: \
	$(GENERATED)/page_site_script.inc $(GENERATED)/page_site_styles.inc
$(GENERATED)/page_%.inc:
	@mkdir -p $(@D)
	od -An -v -tu1 $^ | sed 's/[0-9][0-9]*/&,/g' >$@
$(call objects,visualizer/export/html.c) $(BUILD)/tidy/visualizer/export/html.ok: \
	$(GENERATED)/page_script.inc $(GENERATED)/page_styles.inc

$(call objects,model/schedule.c model/algorithms/*.c): private TUNING := $(filter-out -flto%,$(LATENCY_FLAGS))
$(LIBRARY_OBJECTS) $(DEVICE_OBJECTS) $(LIB)/libmpi_sim.so $(LIB)/device-ucx.so: \
	private TUNING := $(LATENCY_FLAGS)
$(BUILD)/objects/libmpi_sim/coll/op_loops.o: private TUNING :=
$(BUILD)/objects/libmpi_sim/coll/op_loops.o: override CFLAGS += -O3

# The unwinder is linked in, because a crash handler cannot load it.
$(LIB)/libmpi_sim.so: $(LIBRARY_OBJECTS) $(SHARED_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared -static-libgcc -Wl,-soname,libmpi_abi.so.1,-z,nodelete,-z,now -o $@ $^ $(SYSTEM_LIBRARIES)

$(LIB)/libmpi_abi.so.1: $(LIB)/libmpi_sim.so
	ln -sf $(<F) $@

# Programs link against MPI's names alone, so that they run on any library with the standard ABI.
$(LIB)/libmpi_abi.so: $(GENERATED)/link_stub.c
	@mkdir -p $(@D)
	$(CC) -shared -fPIC -Wl,-soname,libmpi_abi.so.1 -o $@ $<

# A program's RPATH may lead to another UCX. A RUNPATH here turns it off for the libraries named here.
$(LIB)/device-ucx.so: $(DEVICE_OBJECTS) $(SHARED_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared -o $@ $^ $(SYSTEM_LIBRARIES) -Wl,--no-as-needed,--enable-new-dtags,-rpath,'$$ORIGIN' \
		$(call libraries_of,$(REAL_PACKAGES))

# It is preloaded, and so comes ahead of any sanitizer's runtime.
$(OPENMP_OBJECTS) $(LIB)/openmp.so: private SANITIZERS :=
$(LIB)/openmp.so: $(OPENMP_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-z,now -o $@ $^ $(SYSTEM_LIBRARIES)

$(LIB)/server-pmix.so: $(SERVER_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared -o $@ $^ $(SYSTEM_LIBRARIES) $(call libraries_of,pmix glib-2.0)

$(LIB)/archiver.so: $(ARCHIVER_OBJECTS) $(SHARED_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared -o $@ $^ $(SYSTEM_LIBRARIES) $(call libraries_of,libarchive glib-2.0)

$(BUILD)/bin/mpisim: $(TOOL_OBJECTS) $(SHARED_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(SYSTEM_LIBRARIES) $(call libraries_of,$(filter-out libarchive,$(TOOL_PACKAGES))) -lm

$(BUILD)/share/locale/%/LC_MESSAGES/mpisim.mo: po/%.po
	@mkdir -p $(@D)
	$(TOOLS)msgfmt --check -o $@ $<

$(BUILD)/share/mpisim/%:
	@mkdir -p $(@D)
	ln -sfnr $* $@

$(INCLUDE)/%.h: libmpi_sim/include/%.h
	install -D -m 644 $< $@

$(INCLUDE)/%.h: $(GENERATED)/%.h
	install -D -m 644 $< $@

-include $(shell find $(BUILD)/objects $(GENERATED) -name '*.d' 2>/dev/null)
