/* Text whose language is chosen when it is shown, not when it is made.
 *
 * A phrase keeps its English format and its formatted arguments apart, so a finding stored in a
 * trace can be read later in another language. An argument may itself be a phrase. */
#pragma once

#include "base/inlining.h"
#include <libintl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#define TEXT_DOMAIN "mpisim"
#define _(text) dgettext(TEXT_DOMAIN, text)
#define N_(text) text
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { PHRASE_BYTES = 768 };

struct phrase {
    char text[PHRASE_BYTES];
};

/* Understands %s, %d, %ld, %zu, %lu, %lx, %g and %%. What does not fit is cut off. */
struct phrase phrase(const char *format, ...) PRINTF_LIKE(1);
struct phrase phrase_from_list(const char *format, va_list arguments);
bool phrase_has_format(const char *text, const char *format);

/* A phrase in whose translation whole words are replaced. `names` is a list of "WORD=NEW;". */
struct phrase phrase_renaming(const char *text, const char *names);
/* Of the name, as C would read it, with which the text begins. */
size_t phrase_word_length(const char *text);

/* Writes the translation. Safe on any bytes; a string that is no phrase is written as it is. */
void phrase_print(FILE *out, const char *text);

/* The translation as a string, which the caller frees. */
char *phrase_translate(const char *text);

/* While this is on, phrases are not translated. Such stretches may nest. */
void phrase_keep_english(bool is_on);
