/* Which Python files are scripts, and which are modules of another. */
#pragma once

#include "launcher/build/python.h"

/* Whether the code imports that file, or the package that holds it. */
bool python_imports(const char *code, const char *file);
/* The name of the first Python file among these paths that none of the others imports, or NULL. */
const char *python_script_among(const GPtrArray *paths);
