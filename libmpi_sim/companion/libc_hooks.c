/* The C library is not instrumented, so the linker sends the program's calls through these. */
#include "libmpi_sim/companion/watch_hooks.h"

#include <printf.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#pragma weak MPIX_Sim_touch

/* NOLINTBEGIN: the linker chose the names */
#define READS(address, bytes) MPIX_Sim_touch(address, bytes, false, __builtin_return_address(0))
#define WRITES(address, bytes) MPIX_Sim_touch(address, bytes, true, __builtin_return_address(0))
#define WRAP(type, name, parameters, arguments, touches) \
    type __real_##name parameters;                       \
    type __wrap_##name parameters                        \
    {                                                    \
        type result = __real_##name arguments;           \
        touches;                                         \
        return result;                                   \
    }
#define LENGTH(text) (__real_strlen(text) + 1)

enum { MOST_ARGUMENTS = 32 };

WRAP(size_t, strlen, (const char *text), (text), READS(text, result + 1))
WRAP(void *, memset, (void *to, int value, size_t bytes), (to, value, bytes), WRITES(to, bytes))
WRAP(void *, memcpy, (void *to, const void *from, size_t bytes), (to, from, bytes),
     READS(from, bytes);
     WRITES(to, bytes))
WRAP(void *, memmove, (void *to, const void *from, size_t bytes), (to, from, bytes),
     READS(from, bytes);
     WRITES(to, bytes))
WRAP(int, memcmp, (const void *one, const void *other, size_t bytes), (one, other, bytes),
     READS(one, bytes);
     READS(other, bytes))
WRAP(int, strcmp, (const char *one, const char *other), (one, other), READS(one, 1);
     READS(other, 1))
WRAP(char *, strcpy, (char *to, const char *from), (to, from), READS(from, LENGTH(to));
     WRITES(to, LENGTH(to)))
WRAP(char *, strncpy, (char *to, const char *from, size_t bytes), (to, from, bytes),
     READS(from, strnlen(to, bytes));
     WRITES(to, bytes))
WRAP(int, puts, (const char *text), (text), READS(text, LENGTH(text)))
WRAP(int, fputs, (const char *text, FILE *out), (text, out), READS(text, LENGTH(text)))
WRAP(char *, fgets, (char *to, int room, FILE *in), (to, room, in),
     WRITES(to, result ? LENGTH(to) : 0))
WRAP(size_t, fread, (void *to, size_t size, size_t count, FILE *in), (to, size, count, in),
     WRITES(to, size *result))
WRAP(size_t, fwrite, (const void *from, size_t size, size_t count, FILE *out),
     (from, size, count, out), READS(from, size *result))

static void read_strings(const char *format, va_list arguments, const void *code)
{
    int types[MOST_ARGUMENTS];
    size_t count = parse_printf_format(format, MOST_ARGUMENTS, types);
    for (size_t i = 0; i < count && i < MOST_ARGUMENTS; i++) {
        if (types[i] == PA_STRING)
            MPIX_Sim_touch(va_arg(arguments, char *), 1, false, code);
        else if (types[i] == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE))
            va_arg(arguments, long double);
        else if ((types[i] & ~PA_FLAG_MASK) == PA_DOUBLE)
            va_arg(arguments, double);
        else
            va_arg(arguments, long);
    }
}

#define WRAP_FORMATTING(name, parameters, call, touches)              \
    int __wrap_##name parameters                                      \
    {                                                                 \
        va_list arguments;                                            \
        va_start(arguments, format);                                  \
        read_strings(format, arguments, __builtin_return_address(0)); \
        va_end(arguments);                                            \
        va_start(arguments, format);                                  \
        int result = call;                                            \
        va_end(arguments);                                            \
        touches;                                                      \
        return result;                                                \
    }

WRAP_FORMATTING(printf, (const char *format, ...), vprintf(format, arguments), )
WRAP_FORMATTING(fprintf, (FILE * out, const char *format, ...), vfprintf(out, format, arguments), )
WRAP_FORMATTING(sprintf, (char *to, const char *format, ...), vsprintf(to, format, arguments),
                WRITES(to, LENGTH(to)))
WRAP_FORMATTING(snprintf, (char *to, size_t room, const char *format, ...),
                vsnprintf(to, room, format, arguments), WRITES(to, room ? LENGTH(to) : 0))
/* NOLINTEND */
