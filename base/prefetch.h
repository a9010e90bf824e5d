#pragma once

#include <stddef.h>

#include "base/inlining.h"

/* Asks the processor to bring memory into its cache. Any address will do. */
static ALWAYS_INLINE void prefetch_bytes(const void *start, size_t bytes)
{
    enum { LINE_BYTES = 64 };
    /* Unrolled, as the compiler would drop a loop that has no other effect. */
#pragma GCC unroll 32
    for (size_t offset = 0; offset < bytes; offset += LINE_BYTES)
        __builtin_prefetch((const char *)start + offset);
}
