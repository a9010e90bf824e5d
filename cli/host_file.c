/* Host files: `host`, `host:N` or `host slots=N` on each line, and comments after #. */
#include <string.h>

#include "cli/launch.h"

static bool is_this_machine(const char *host)
{
    return g_ascii_strcasecmp(host, "localhost") == 0 || strcmp(host, "127.0.0.1") == 0 ||
           g_ascii_strcasecmp(host, g_get_host_name()) == 0;
}

char *host_file_read(const char *path, bool *has_remote_hosts)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error))
        refuse(phrase("cannot read the host file: %s", error->message));
    g_auto(GStrv) lines = text_split_lines(text);
    g_autoptr(GRegex) form =
        g_regex_new("^([A-Za-z0-9_][A-Za-z0-9_.@-]*)(?:(?:\\s*:|\\s+slots\\s*=)\\s*([1-9][0-9]{0,5}"
                    "))?(?:\\s+max[-_]slots\\s*=\\s*[0-9]+)?$",
                    G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GPtrArray) hosts = g_ptr_array_new();
    g_autoptr(GHashTable) slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    *has_remote_hosts = false;
    for (int i = 0; lines[i]; i++) {
        g_autofree char *typed = g_strndup(lines[i], strcspn(lines[i], "#"));
        g_autofree char *line = g_utf8_normalize(typed, -1, G_NORMALIZE_NFKC);
        g_autoptr(GMatchInfo) match = NULL;
        if (!*g_strstrip(line))
            continue;
        if (!g_regex_match(form, line, 0, &match))
            refuse(phrase("%s:%d: '%s' is not host, host:N or host slots=N", path, i + 1, line));
        g_autofree char *count = g_match_info_fetch(match, 2);
        char *host = g_match_info_fetch(match, 1);
        gsize before = GPOINTER_TO_SIZE(g_hash_table_lookup(slots, host));
        *has_remote_hosts |= !is_this_machine(host);
        if (!before)
            g_ptr_array_add(hosts, host);
        g_hash_table_insert(
            slots, host,
            GSIZE_TO_POINTER(before + (count && *count ? g_ascii_strtoull(count, NULL, 10) : 1)));
    }
    if (hosts->len == 0)
        refuse(phrase("%s names no host", path));
    GString *result = g_string_new("");
    for (guint i = 0; i < hosts->len; i++)
        g_string_append_printf(result, "%s slots=%zu\n", (char *)hosts->pdata[i],
                               GPOINTER_TO_SIZE(g_hash_table_lookup(slots, hosts->pdata[i])));
    return g_string_free(result, false);
}
