# Installing and packaging, and what makes the build a stand-in for another MPI.
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*MPISIM_VERSION "\(.*\)"/\1/p' base/version.h)

# Only `mpisim env` brings these into view, so the system's MPI is never shadowed. Meson asks
# pkg-config for Open MPI before it looks at PATH, and some Makefiles ask it for mpi or mpich.
COMMAND_NAMES := mpisim mpicc mpicxx mpic++ mpifort mpif90 mpif77 mpiexec mpirun mpisim-record
PACKAGE_NAMES := mpi mpi-c mpi-cxx mpich ompi ompi-c ompi-cxx
FORTRAN_PACKAGE_NAMES := mpi-fort ompi-fort

all: $(addprefix $(LIB)/bin/,$(COMMAND_NAMES)) $(BUILD)/lib/pkgconfig/mpisim.pc \
	$(patsubst %,$(LIB)/pkgconfig/%.pc,$(PACKAGE_NAMES) $(FORTRAN_PACKAGE_NAMES))

$(LIB)/bin/%: | $(BUILD)/bin/mpisim
	@mkdir -p $(@D)
	ln -sf ../../../bin/mpisim $@

# The library's helper in a Python rank, and what the launcher asks an interpreter beforehand.
all: $(patsubst libmpi_sim/python/helper/%,$(LIB)/python/%,$(wildcard libmpi_sim/python/helper/*.py)) $(LIB)/probe.py

$(LIB)/python/%.py: libmpi_sim/python/helper/%.py
	install -D -m 644 $< $@

$(LIB)/probe.py: launcher/build/probe.py
	install -D -m 644 $< $@

# The argument leads from the file's folder to the top of the installation.
define write_package_file
@mkdir -p $(@D)
sed 's|@TOP@|$(1)|; s|@VERSION@|$(VERSION)|; s|@LIBRARIES@|$(PACKAGE_LIBRARIES)|' $< >$@
endef
PACKAGE_LIBRARIES := -lmpi_abi
$(FORTRAN_PACKAGE_NAMES:%=$(LIB)/pkgconfig/%.pc): PACKAGE_LIBRARIES := -lmpi_fortran -lmpi_abi

$(BUILD)/lib/pkgconfig/mpisim.pc: packaging/mpisim.pc.in base/version.h
	$(call write_package_file,../..)

$(LIB)/pkgconfig/%.pc: packaging/mpisim.pc.in base/version.h
	$(call write_package_file,../../..)

.PHONY: install uninstall dist deb

# Through the environment, since a folder's name may hold anything.
install uninstall: export DESTDIR := $(DESTDIR)
install uninstall: export PREFIX := $(PREFIX)

install: all
	PYTHON=$(PYTHON) packaging/install add $(BUILD)

uninstall:
	packaging/install remove

# Holds what is committed.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=mpisim-$(VERSION)/ -o $(BUILD)/mpisim-$(VERSION).tar.gz HEAD

deb: all
	PYTHON=$(PYTHON) packaging/build-deb $(BUILD) $(VERSION)
