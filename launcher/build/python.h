/* A program that is a Python script, or an interpreter with one among its arguments. */
#pragma once

#include "base/tools/python_installation.h"
#include "launcher/build/program.h"

bool is_python_source(const char *path);

/* In a compiled language, or in Python. */
static inline bool is_program_source(const char *path)
{
    return language_of(path) != LANGUAGE_NONE || is_python_source(path);
}

/* Whether the program is either. `path` is where its first word was found. */
bool python_is_meant(const char *path);
/* Finds the interpreter and its mpi4py, and checks the script's syntax. The arguments then
 * begin with the interpreter. A program that does without mpi4py may be left as it is. */
bool python_prepare(struct program *program, const char *path, const struct build_request *request,
                    struct phrase *problem);
/* The interpreter that a script would get, or NULL with the reason. It is interned. */
const char *python_find(struct phrase *problem);
/* What a command that has none of the user's environment needs, to use that interpreter. */
struct python_installation python_locate(struct phrase *problem);
/* Adds the variables that make the interpreter a rank. */
char **python_environment(char **environment, const struct python_program *program);
