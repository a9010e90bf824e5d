/* How a program starts threads, from what it imports. */
#pragma once

#include "launcher/build/program.h"

/* Notes whether it may, and whether the simulator's OpenMP has all that it needs. */
void threading_inspect(struct program *program);
