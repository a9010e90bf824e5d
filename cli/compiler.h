/* The parts of a command that compiles against the library. */
#ifndef CLI_COMPILER_H
#define CLI_COMPILER_H

#include "cli/cli.h"

struct toolchain {
    const char *name, *compiler;
    const char *variable, *usual_variable; /* that name another compiler: ours, and make's */
    const char *example, *endings[13];
};

extern const struct toolchain toolchains[]; /* by language */

/* The compiler alone. The caller frees it. */
GPtrArray *compiler_command(enum language language);
/* Adds one word, made of the two. */
void command_add(GPtrArray *command, const char *start, const char *rest);
void command_add_compile_flags(GPtrArray *command, enum language language, bool for_clang);
void command_add_sanitizers(GPtrArray *command, bool links);
void command_add_library(GPtrArray *command, enum language language);

bool is_clang(const char *compiler);
_Noreturn void refuse_missing_compiler(const char *compiler, const char *cause);

#endif
