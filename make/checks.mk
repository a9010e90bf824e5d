# Tests, linters, benchmarks and the catalogue of messages.
PYTEST ?= pytest-3
JOBS ?= $(shell nproc)
TESTS ?= tests
MPISIM := $(BUILD)/bin/mpisim
TEST_PROGRAMS := $(patsubst tests/library/%.c,$(BUILD)/tests/%, \
	$(filter-out %/harness.c,$(wildcard tests/library/*.c)))
PRODUCT_SOURCES := $(sort $(shell find base checker cli job launcher lessons/engine libmpi_sim model platforms tracer \
	visualizer -name '*.[ch]'))
# The programs in tests/cases are wrong on purpose, and their line numbers matter.
C_FILES := $(PRODUCT_SOURCES) $(wildcard examples/*/*.c lessons/*/*.c lessons/reference/*/*.c tests/library/*.[ch] tests/search/*.c \
	tests/light/*.c tests/random/*.c tests/files/*.c tests/cluster/*.c tests/projects/student.c bench/workloads/*.c)
BENCHMARKS := $(wildcard bench/time-* bench/compare-*)
PYTHON_SOURCES := $(wildcard libmpi_sim/bindings/*.py libmpi_sim/python/helper/*.py launcher/build/*.py \
	packaging/*.py) tests/score-cases $(BENCHMARKS)
PYTHON_FILES := $(PYTHON_SOURCES) $(sort $(shell find tests examples lessons bench -name '*.py'))

# UCX and PMIx keep memory until the process ends. The leak checker can crash on the thread-local
# storage of modules such as theirs, unless it is told not to follow it.
TEST_ENVIRONMENT := BUILD=$(BUILD) SANITIZE=$(SANITIZE) \
	$(if $(SANITIZE),ASAN_OPTIONS=intercept_tls_get_addr=0 \
		LSAN_OPTIONS=suppressions=$(CURDIR)/tests/leaks.txt:print_suppressions=0)
RUN_PYTEST = $(TEST_ENVIRONMENT) $(PYTEST) -q -ra -p no:cacheprovider $(PYTEST_FLAGS)

.PHONY: test-programs test test-cluster test-systems lint bench

test-programs: all $(TEST_PROGRAMS) $(BUILD)/mpisim.pot

test: test-programs
	$(RUN_PYTEST) -n $(JOBS) $(TESTS) --ignore tests/cluster --ignore tests/systems

test-cluster: all $(TEST_PROGRAMS)
	$(RUN_PYTEST) tests/cluster

# Each of these ways of installing is tried on each system. `./quickstart test` runs SYSTEM_TESTS there.
SYSTEMS ?= bullseye trixie testing
WAYS ?= gcc clang login
SYSTEM_TESTS ?= tests/test_optional_parts.py
test-systems:
	SYSTEMS='$(SYSTEMS)' WAYS='$(WAYS)' SYSTEM_TESTS='$(SYSTEM_TESTS)' PATH="$$PATH:/usr/sbin" $(RUN_PYTEST) tests/systems

bench: all
	status=0; for script in $(BENCHMARKS); do MPISIM=$(MPISIM) $$script || status=1; done; exit $$status

# Debian's eslint needs NODE_PATH if node itself is not Debian's.
lint: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
	clang-format --dry-run --Werror $(C_FILES)
	flake8 $(PYTHON_FILES)
	mypy --strict --scripts-are-modules --cache-dir $(BUILD)/mypy $(PYTHON_SOURCES)
	NODE_PATH=/usr/share/nodejs eslint --format unix $(PAGE_SCRIPTS) $(SITE_SCRIPTS)
	tsc --project $(PAGE)
	tsc --project $(SITE)
	shellcheck quickstart make/install-packages .ci/* $(addprefix packaging/,stage install build-deb completion.bash) \
		examples/*/*.sh

# The analyser's default budget, 225,000 nodes a function, would take half of CI's time.
$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) $(GENERATED_HEADERS) | $(GENERATED)/optional_parts.h
	@clang-tidy --quiet $< -- $(LANGUAGE_FLAGS) $(WARNINGS) -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=10000
	@install -D /dev/null $@

$(BUILD)/tests/%: tests/library/%.c tests/library/harness.c tests/library/harness.h $(INCLUDE)/mpi_functions.h | all
	@mkdir -p $(@D)
	$(MPISIM) cc -std=c11 -D_GNU_SOURCE -O1 -pthread -Wl,-z,lazy $(WARNINGS) -o $@ $(filter %.c,$^)

$(BUILD)/mpisim.pot: $(PRODUCT_SOURCES) $(GENERATED)/reference_rows.h
	@mkdir -p $(@D)
	$(TOOLS)xgettext --from-code=UTF-8 --package-name=mpisim -k_ -kN_ -kphrase -kfail:2 -kfail_describe \
		-kfail_as:3 -kfail_suggest -kfortran_give_up -o - $^ | sed 's/charset=CHARSET/charset=UTF-8/' >$@
