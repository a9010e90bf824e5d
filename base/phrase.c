#include "base/phrase.h"

#include <stdlib.h>
#include <string.h>

/* A phrase is stored as OPEN format (NEXT argument)* CLOSE. */
#define OPEN "\002"
#define CLOSE "\003"
#define NEXT "\037"
/* The format of a phrase_renaming. */
#define RENAMING "%s\032%s"

enum { MOST_PARTS = 12, DEEPEST_NESTING = 8, MOST_EXPANSIONS = 256, FIRST_ROOM = 32 };

static int keeps_english;

void phrase_keep_english(bool is_on)
{
    keeps_english += is_on ? 1 : -1;
}

static void append(struct phrase *result, const char *text)
{
    size_t used = strlen(result->text), length = strnlen(text, sizeof result->text - 1 - used);
    memcpy(result->text + used, text, length);
    result->text[used + length] = '\0';
}

static const char *conversion_letter(const char *percent)
{
    return percent + 1 + strspn(percent + 1, "0123456789$lz");
}

struct phrase phrase_from_list(const char *format, va_list arguments)
{
    struct phrase result = {OPEN};
    append(&result, format);
    for (const char *at = strchr(format, '%'); at; at = strchr(at + 1, '%')) {
        at = conversion_letter(at);
        char number[32] = "";
        const char *argument = number;
        if (*at == '%')
            continue;
        if (*at == 's')
            argument = va_arg(arguments, const char *);
        else if (*at == 'g')
            snprintf(number, sizeof number, "%g", va_arg(arguments, double));
        else if (*at == 'd')
            snprintf(number, sizeof number, "%ld",
                     at[-1] == 'l' ? va_arg(arguments, long) : va_arg(arguments, int));
        else
            snprintf(number, sizeof number, *at == 'x' ? "%lx" : "%lu",
                     va_arg(arguments, unsigned long));
        append(&result, NEXT);
        append(&result, argument);
    }
    append(&result, CLOSE);
    return result;
}

struct phrase phrase(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct phrase result = phrase_from_list(format, arguments);
    va_end(arguments);
    return result;
}

bool phrase_has_format(const char *text, const char *format)
{
    size_t length = strlen(format);
    return *text == *OPEN && strncmp(text + 1, format, length) == 0 &&
           (text[length + 1] == *NEXT || text[length + 1] == *CLOSE);
}

struct phrase phrase_renaming(const char *text, const char *names)
{
    struct phrase result = {OPEN RENAMING NEXT};
    append(&result, text);
    append(&result, NEXT);
    append(&result, names);
    append(&result, CLOSE);
    return result;
}

size_t phrase_word_length(const char *text)
{
    return strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
}

/* Cuts a phrase's body, in place, into its format and arguments. */
static int split_parts(char *body, char *parts[MOST_PARTS])
{
    int count = 0, depth = 0;
    parts[count++] = body;
    for (char *at = body; *at; at++) {
        depth += (*at == *OPEN) - (*at == *CLOSE);
        if (depth < 0) {
            *at = '\0';
            break;
        }
        if (depth == 0 && *at == *NEXT && count < MOST_PARTS) {
            *at = '\0';
            parts[count++] = at + 1;
        }
    }
    return count;
}

struct translation {
    char *text;
    size_t length, room;
    int expansions;
};

static void put(struct translation *out, const char *text, size_t length)
{
    if (out->length + length >= out->room) {
        out->room = 2 * (out->length + length) + FIRST_ROOM;
        char *grown = realloc(out->text, out->room);
        if (!grown)
            abort();
        out->text = grown;
    }
    memcpy(out->text + out->length, text, length);
    out->text[out->length += length] = '\0';
}

static void put_renamed(struct translation *out, const char *text, const char *names)
{
    for (size_t length; *text; text += length) {
        length = phrase_word_length(text) ? phrase_word_length(text) : 1;
        const char *entry = names, *end;
        while ((end = strchr(entry, ';')) &&
               (strncmp(entry, text, length) != 0 || entry[length] != '='))
            entry = end + 1;
        if (end && end > entry + length)
            put(out, entry + length + 1, (size_t)(end - entry) - length - 1);
        else
            put(out, text, length);
    }
}

/* The limits keep a damaged phrase from expanding without end. */
static void translate(struct translation *out, const char *text, int depth)
{
    put(out, text, *text == *OPEN ? 0 : strlen(text));
    if (*text != *OPEN || depth > DEEPEST_NESTING || ++out->expansions > MOST_EXPANSIONS)
        return;
    struct phrase body = {""};
    char *parts[MOST_PARTS];
    append(&body, text + 1);
    long count = split_parts(body.text, parts), next = 1;
    if (count == 3 && strcmp(parts[0], RENAMING) == 0) {
        struct translation inner = {.expansions = out->expansions};
        translate(&inner, parts[1], depth + 1);
        out->expansions = inner.expansions;
        put_renamed(out, inner.text, parts[2]);
        free(inner.text);
        return;
    }
    for (const char *at = *parts[0] && !keeps_english ? _(parts[0]) : parts[0];; at++) {
        const char *percent = strchrnul(at, '%');
        put(out, at, (size_t)(percent - at));
        if (!*percent || !*(at = conversion_letter(percent)))
            return;
        if (*at == '%') {
            put(out, at, 1);
            continue;
        }
        char *after_digits;
        long position = strtol(percent + 1, &after_digits, 10);
        if (*after_digits != '$')
            position = next++;
        if (position > 0 && position < count)
            translate(out, parts[position], depth + 1);
    }
}

char *phrase_translate(const char *text)
{
    struct translation out = {0};
    translate(&out, text, 0);
    return out.text;
}

void phrase_print(FILE *out, const char *text)
{
    char *translated = phrase_translate(text);
    fputs(translated, out);
    free(translated);
}
