#include "checker/outputs.h"

#include "model/hash.h"

#include <string.h>

/* A line as its numbers, and what is left without them and without spaces. */
struct parsed_line {
    uint64_t shape;
    GArray *numbers; /* of their hashes */
};

static struct parsed_line parse(const char *line)
{
    struct parsed_line parsed = {0, g_array_new(false, false, sizeof(uint64_t))};
    for (const char *at = line; *at;) {
        char *end = (char *)at;
        if (g_ascii_isdigit(at[*at == '-']) || g_str_has_prefix(at + (*at == '-'), "inf") ||
            g_str_has_prefix(at + (*at == '-'), "nan"))
            g_ascii_strtod(at, &end);
        if (end == at) {
            parsed.shape = *at == ' ' ? parsed.shape : hash_pair(parsed.shape, (uint64_t)*at);
            at++;
            continue;
        }
        uint64_t number = 0;
        while (at < end)
            number = hash_pair(number, (uint64_t)*at++);
        g_array_append_val(parsed.numbers, number);
        parsed.shape = hash_pair(parsed.shape, 0);
    }
    return parsed;
}

static void *place_of(const struct parsed_line *line, guint number)
{
    return GSIZE_TO_POINTER(hash_pair(line->shape, number));
}

bool outputs_learn_timings(GHashTable *timings, const char *output, const char *repeated)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", 0), others = g_strsplit(repeated, "\n", 0);
    bool is_alike = g_strv_length(lines) == g_strv_length(others);
    for (guint i = 0; is_alike && lines[i]; i++) {
        struct parsed_line line = parse(lines[i]), other = parse(others[i]);
        is_alike = line.shape == other.shape;
        for (guint j = 0; is_alike && j < line.numbers->len; j++)
            if (g_array_index(line.numbers, uint64_t, j) !=
                g_array_index(other.numbers, uint64_t, j))
                g_hash_table_add(timings, place_of(&line, j));
        g_array_unref(line.numbers);
        g_array_unref(other.numbers);
    }
    return is_alike;
}

static void *essence_of(GHashTable *timings, const char *text)
{
    struct parsed_line line = parse(text);
    uint64_t essence = line.shape;
    for (guint i = 0; i < line.numbers->len; i++)
        if (!g_hash_table_contains(timings, place_of(&line, i)))
            essence = hash_pair(essence, g_array_index(line.numbers, uint64_t, i));
    g_array_unref(line.numbers);
    return GSIZE_TO_POINTER(essence);
}

static const char *first_surplus(GHashTable *timings, char **lines, char **others)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (char **line = others; *line; line++) {
        void *essence = essence_of(timings, *line);
        g_hash_table_insert(
            counts, essence,
            GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, essence)) + 1));
    }
    for (char **line = lines; *line; line++) {
        void *essence = essence_of(timings, *line);
        int left = GPOINTER_TO_INT(g_hash_table_lookup(counts, essence));
        if (left == 0 && **line)
            return *line;
        g_hash_table_insert(counts, essence, GINT_TO_POINTER(MAX(left - 1, 0)));
    }
    return "";
}

bool outputs_differ(GHashTable *timings, const char *first, const char *second, char *lines[2])
{
    bool is_same = strcmp(first, second) == 0;
    g_auto(GStrv) one = g_strsplit(is_same ? "" : first, "\n", 0),
                  other = g_strsplit(is_same ? "" : second, "\n", 0);
    lines[0] = g_strdup(first_surplus(timings, one, other));
    lines[1] = g_strdup(first_surplus(timings, other, one));
    return *lines[0] || *lines[1];
}
