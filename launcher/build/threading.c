#include "launcher/build/threading.h"

#include "base/tools/folder.h"
#include "job/openmp_module.h"
#include "launcher/build/flags.h"

static bool is_about_threads(const char *name)
{
    return g_str_has_prefix(name, "GOMP_") || g_str_has_prefix(name, "omp_fulfill_event") ||
           g_str_equal(name, "pthread_create") || g_str_equal(name, "thrd_create") ||
           g_str_has_prefix(name, "_ZNSt6thread15_M_start_thread");
}

/* libgomp can go on serving those that know nothing of teams. */
static bool is_served(const char *name, GHashTable *ours)
{
    return word_matches(name, "GOMP_alloc GOMP_free GOMP_error GOMP_warning") ||
           (g_hash_table_contains(ours, name) && !word_matches(name, ABSENT_FROM_OPENMP_MODULE));
}

static bool mentions_threads(const char *script)
{
    g_autofree char *text = NULL;
    return script && g_file_get_contents(script, &text, NULL, NULL) &&
           (strstr(text, "thread") || strstr(text, "Thread"));
}

void threading_inspect(struct program *program)
{
    if (program->python.module) {
        program->may_start_threads = mentions_threads(program->python.script);
        return;
    }
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL),
                          ours = g_hash_table_new(NULL, NULL);
    executable_list_symbols(program->executable, is_about_threads, wanted, ours);
    program->may_start_threads = g_hash_table_size(wanted) > 0;
    if (!program->may_start_threads)
        return;
    executable_list_symbols(installed("lib/mpisim/" OPENMP_MODULE), is_about_threads, ours, ours);
    bool uses_openmp = false, lacks_some = false;
    g_autoptr(GList) names = g_hash_table_get_keys(wanted);
    for (const GList *name = names; name; name = name->next) {
        bool is_openmp = word_matches(name->data, "GOMP_* omp_*");
        uses_openmp |= is_openmp;
        lacks_some |= is_openmp && !is_served(name->data, ours);
    }
    program->suits_our_openmp = uses_openmp && !lacks_some;
}
