/* A message's latency is partly the library's own instructions, so its path is inlined whole. */
#pragma once

/* Inlines everything that the function calls, across files, except the two kinds below. */
#define HOT __attribute__((flatten))
#define OUT_OF_LINE __attribute__((noinline))
#define RARELY __attribute__((cold, noinline))
/* Keeps what the condition guards off the straight path. */
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Passing a structure through memory that was just stored field by field would stall. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
