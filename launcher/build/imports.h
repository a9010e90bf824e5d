/* Whether a program can run as light ranks, from what it imports. */
#pragma once

#include <stdint.h>

#include "base/phrase.h"

/* Why it cannot, or an empty phrase. Also gives the size of its variables. */
struct phrase imports_obstacle(const char *path, uint64_t *variable_bytes);
