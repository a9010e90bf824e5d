# The libraries that stand in for Open MPI's and MPICH's. Each is our whole library, with entry
# points that convert the arguments. They lie where only the ranks of a run look for libraries.
STAND_INS := open_mpi mpich
STAND_IN_GENERATOR := $(addprefix libmpi_sim/bindings/,generate_stand_ins.py generate_bindings.py functions.def roles.def abis.def \
	fortran_arguments.py) libmpi_sim/include/mpi_constants.h
STAND_IN_SOURCES := $(filter-out $(STAND_INS:%=libmpi_sim/stand_ins/%.c),$(wildcard libmpi_sim/stand_ins/*.c)) \
	libmpi_sim/stand_ins/fortran/values.c
open_mpi_FORTRAN := calls adapters attributes callbacks conversions
mpich_FORTRAN := $(open_mpi_FORTRAN) f08/copies f08/sections
names_of_stand_in = $(shell tr -d '\n"' <job/stand_ins.h | sed 's/.*libmpisim_$(1)\.so,\([^,]*\),.*/\1/')
flags_of_stand_in = -I$(GENERATED)/$(1) -DSTAND_IN_FILE='"libmpisim_$(1).so"' \
	-DSTAND_IN_NAME='"$(firstword $(call names_of_stand_in,$(1)))"'

all: $(LIB)/redirection.so

# The loader gives it a C library of its own, beside which no sanitizer can run.
$(LIB)/redirection.so: libmpi_sim/stand_ins/redirection/redirection.c job/stand_ins.h
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE -I. $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -fPIC -shared -o $@ $< -ldl

# See redirection.c.
$(LIB)/%.so.user: $(LIB)/%.so
	$(CC) $(LDFLAGS) -shared -nostdlib -Wl,--no-as-needed -o $@ $<

# Optimised once for both stand-ins, with our own entry points under other names. The
# library's own link gives the optimiser's warnings; this one knows less, and would give false ones.
$(GENERATED)/library.o: private TUNING := $(LATENCY_FLAGS)
$(GENERATED)/library.o: $(LIBRARY_OBJECTS) $(SHARED_OBJECTS) $(GENERATED)/open_mpi/renaming
	$(CC) $(TUNING) $(CFLAGS) -fPIC -w -r -nostdlib $(if $(filter -flto%,$(TUNING)),-flinker-output=nolto-rel) -o $@ $(filter %.o,$^)
	objcopy --redefine-syms $(lastword $^) --wildcard --localize-symbol 'our_alias_*' $@

define stand_in_rules
$(1)_OBJECTS := $(GENERATED)/$(1)/entry_points.o \
	$(patsubst libmpi_sim/stand_ins/%.c,$(GENERATED)/$(1)/%.o,$(STAND_IN_SOURCES) libmpi_sim/stand_ins/$(1).c)
$(1)_FORTRAN_OBJECTS := $($(1)_FORTRAN:%=$(GENERATED)/$(1)/fortran/%.o)
$(1)_NAMES := $(call names_of_stand_in,$(1))

all: $$(addprefix $(LIB)/,$$($(1)_NAMES) libmpisim_$(1).so.user)

$(addprefix $(GENERATED)/$(1)/,their_constants.h entry_points.c renaming): $(STAND_IN_GENERATOR) | $(BUILD)/libraries
	@mkdir -p $$(@D)
	$(PYTHON) -B $$< $(1) $$(@F) >$$@

$$($(1)_OBJECTS): | $(GENERATED)/$(1)/their_constants.h $(GENERATED_HEADERS)
$$($(1)_OBJECTS): private TUNING := $(call flags_of_stand_in,$(1)) $(filter-out -flto%,$(LATENCY_FLAGS))
$(GENERATED)/$(1)/%.o: libmpi_sim/stand_ins/%.c
	@mkdir -p $$(@D)
	$$(COMPILE) -c -o $$@ $$<

$(addprefix $(GENERATED)/$(1)/fortran/,mpi.h calls.c): libmpi_sim/bindings/generate_fortran_stand_ins.py \
		libmpi_sim/bindings/generate_f08.py $(FORTRAN_INPUTS) $(STAND_IN_GENERATOR) | $(BUILD)/libraries
	@mkdir -p $$(@D)
	$(PYTHON) -B $$< $(1) $$(@F) >$$@

$$($(1)_FORTRAN_OBJECTS): $(GENERATED)/$(1)/fortran/mpi.h $(GENERATED_HEADERS)
$$($(1)_FORTRAN_OBJECTS): private COMPILE_INSTRUMENTATION += -I$(GENERATED)/$(1)/fortran -Ilibmpi_sim/stand_ins/fortran -MMD -MP
# It only passes arguments on, and optimising it fully would take long.
$(GENERATED)/$(1)/fortran/calls.o: $(GENERATED)/$(1)/fortran/calls.c
	$$(COMPILE_BINDINGS) -Og
$(GENERATED)/$(1)/fortran/%.o: libmpi_sim/bindings/fortran/%.c
	@mkdir -p $$(@D)
	$$(COMPILE_BINDINGS)

# Its own calls of the clocks must reach its own, even if it is loaded after the C library.
$(LIB)/libmpisim_$(1).so: $(GENERATED)/library.o $$($(1)_OBJECTS) $$($(1)_FORTRAN_OBJECTS) \
		libmpi_sim/stand_ins/hidden.map
	@mkdir -p $$(@D)
	$$(LINK) -shared -static-libgcc -Wl,-soname,$$(firstword $$($(1)_NAMES)),-z,nodelete,-z,now,-Bsymbolic-functions \
		-Wl,--version-script,$$(lastword $$^) -o $$@ $$(filter %.o,$$^) $(SYSTEM_LIBRARIES)

$$(addprefix $(LIB)/,$$($(1)_NAMES)): $(LIB)/libmpisim_$(1).so
	ln -sf $$(<F) $$@
endef
$(foreach name,$(STAND_INS),$(eval $(call stand_in_rules,$(name))))

# The linter sees the shared files as Open MPI's.
STAND_IN_LINTS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(STAND_IN_SOURCES) $(STAND_INS:%=libmpi_sim/stand_ins/%.c))
$(STAND_IN_LINTS): $(STAND_INS:%=$(GENERATED)/%/their_constants.h)
$(STAND_IN_LINTS): private LANGUAGE_FLAGS += $(call flags_of_stand_in,$(if $(filter %/mpich.ok,$@),mpich,open_mpi))

# The library's cases as the other MPIs' wrappers compile them. `make test` takes only a few.
.PHONY: test-stand-ins
test-stand-ins: all
	STAND_IN_CASES=all $(RUN_PYTEST) -n $(JOBS) tests/test_stand_in_library.py -k test_case
