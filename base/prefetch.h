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

/* One line, which is taken from the other cores' caches. */
static ALWAYS_INLINE void prefetch_to_write(const void *address)
{
#if defined(__x86_64__)
    __asm__("prefetchw (%0)" : : "r"(address)); /* the built-in needs -mprfchw to give this */
#else
    __builtin_prefetch(address, 1);
#endif
}
