# `make` builds into build/ and installs nothing. See README.md for the other targets.
BUILD ?= build
CFLAGS ?= -O2 -g

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules

include make/libraries.mk
include make/product.mk
include make/instrumentation.mk
include make/light.mk
include make/fortran.mk
include make/stand_ins.mk
include make/checks.mk
include make/install.mk

.PHONY: clean
clean:
	rm -rf $(BUILD)
