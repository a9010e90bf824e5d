/* Puts mpi4py's names in the place of MPI's, so that no finding has to be worded twice. */
#include "checker/python.h"

const struct python_site_record *python_site_of(struct diagnosis *diagnosis,
                                                const struct place *place)
{
    const struct python_site_record *site;
    if (place->rank < 0 || place->rank >= diagnosis->facts->settings.size)
        return NULL;
    FOR_EACH_RECORD (site, diagnosis->facts, place->rank, RECORD_PYTHON_SITE)
        if (strcmp(function_name(site->caller.function), place->call) == 0 &&
            site_of_call(diagnosis->resolver, place->rank, site->caller.return_address) ==
                place->site)
            return site;
    return NULL;
}

enum python_style python_style_of(struct diagnosis *diagnosis, const struct place *place)
{
    const struct python_site_record *site = python_site_of(diagnosis, place);
    return site ? MIN(python_style_at(site->caller.return_address), PYTHON_OBJECT_COLLECTIVE)
                : PYTHON_UNKNOWN;
}

struct vocabulary {
    GHashTable *methods; /* that the finding's places call, by MPI's name */
    GHashTable *hidden; /* those of them that are no form of that function, as recv of MPI_Mprobe */
    bool is_for_objects;
};

/* Advice names what the program should call, and the other texts what it does call. */
static void rename_in(char **text, const struct vocabulary *vocabulary, bool is_advice)
{
    g_autoptr(GString) names = g_string_new("");
    for (const char *at = *text; (at = strstr(at, "MPI_")); at += phrase_word_length(at)) {
        g_autofree char *word = g_strndup(at, phrase_word_length(at));
        const char *method = g_hash_table_lookup(
                       is_advice ? vocabulary->hidden : vocabulary->methods, word),
                   *name = method ? method : python_name_of(word, vocabulary->is_for_objects),
                   *dtype = python_dtype_of(word);
        g_string_append_printf(names, dtype && !is_advice ? "%s=%s (%s);" : "%s=%s;", word, name,
                               dtype);
    }
    struct phrase renamed = phrase_renaming(*text, names->str);
    if (names->len == 0 || strlen(renamed.text) + 1 == sizeof renamed.text)
        return;
    g_free(*text);
    *text = g_strdup(renamed.text);
}

static void reword_finding(struct diagnosis *diagnosis, struct finding *finding)
{
    g_autoptr(GHashTable) methods = g_hash_table_new(g_str_hash, g_str_equal),
                          hidden = g_hash_table_new(g_str_hash, g_str_equal);
    struct vocabulary vocabulary = {methods, hidden, false};
    bool is_python = false;
    for (guint i = finding->places->len; i-- > 0;) {
        const struct place *place = finding->places->pdata[i];
        const struct python_site_record *site = python_site_of(diagnosis, place);
        enum python_style style = python_style_of(diagnosis, place);
        is_python |= site || !place->site;
        if (site)
            g_hash_table_insert(methods, (char *)function_name(site->caller.function),
                                (char *)python_method_of(site));
        if (style == PYTHON_OBJECT_COLLECTIVE ||
            (style == PYTHON_OBJECT &&
             python_function_for_objects(python_method_of(site)) == FUNCTION_RECV))
            g_hash_table_insert(hidden, (char *)function_name(site->caller.function),
                                (char *)python_method_of(site));
        if (style)
            vocabulary.is_for_objects = style != PYTHON_BUFFER;
    }
    if (!is_python && finding->places->len > 0)
        return;
    python_explain(diagnosis, finding);
    /* An exception's text and its traceback are the program's own. */
    bool quotes_program = finding->kind == FINDING_CRASH;
    if (!quotes_program)
        rename_in(&finding->message, &vocabulary, false);
    rename_in(&finding->why, &vocabulary, false);
    rename_in(&finding->fix, &vocabulary, true);
    FOR_EACH_POINTER (struct place, place, finding->places) {
        const struct python_site_record *site = python_site_of(diagnosis, place);
        /* With no line, it is mpi4py that has made the call, as the program ends. */
        const char *call = site          ? python_method_of(site)
                           : place->site ? g_intern_string(place->call)
                                         : "";
        if (site)
            g_hash_table_insert(methods, (char *)function_name(site->caller.function),
                                (char *)call);
        for (guint i = 0; i < place->details->len && !quotes_program; i++)
            rename_in((char **)&place->details->pdata[i], &vocabulary, false);
        g_free(place->call);
        place->call = g_strdup(call);
    }
}

void python_reword(struct diagnosis *diagnosis)
{
    if (!facts_are_of_python(diagnosis->facts))
        return;
    python_drop_aftermath(diagnosis);
    FOR_EACH_POINTER (struct finding, finding, diagnosis->trace->findings)
        reword_finding(diagnosis, finding);
}
