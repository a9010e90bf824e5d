/* The comments in a lesson's code, which a translation may replace. */
#pragma once

#include "base/tools/problem.h"
#include <glib.h>

/* Adds a block's pairs to the table, which it makes if need be. `line` is the block's, and becomes
 * that of the problem which it returns, if any. */
struct phrase comments_read(GHashTable **comments, const char *block, int *line);

/* By its name. */
bool has_known_comments(const char *file);

/* The caller frees what these return. `comments` may be NULL, and `file` tells the language. */

/* The code with as many lines as before. */
char *comments_translate(GHashTable *comments, const char *file, const char *code);
/* The texts of those that have words, but no translation. */
GPtrArray *comments_lacking(GHashTable *comments, const char *file, const char *code);
/* Without its comments and spaces. */
char *code_bare(const char *file, const char *code);
