/* The exceptions that ended ranks of a Python program. */
#include "checker/python.h"

static void explain_exception(struct finding *finding, enum exception_kind kind, const char *method)
{
    g_autofree char *for_objects = g_strdup(method);
    char *name = strrchr(for_objects, '.') ? strrchr(for_objects, '.') + 1 : for_objects;
    *name = g_ascii_tolower(*name);
    if (kind == EXCEPTION_NO_BUFFER && python_has_form_for_objects(method))
        explain(finding,
                phrase("%s, with a capital letter, takes a buffer such as a NumPy array, and no "
                       "number, list or None.",
                       method),
                phrase("pass an array, or use %s, which takes any object.", for_objects));
    else if (kind == EXCEPTION_HAS_GAPS)
        explain(finding,
                phrase("%s takes one stretch of memory, and a column or a slice with a step has "
                       "gaps.",
                       method),
                phrase("send a copy made by numpy.ascontiguousarray; receive into an array of its "
                       "own, and assign that to the slice."));
    else if (kind == EXCEPTION_ITEM_COUNT)
        explain(finding, phrase("%s takes a list with exactly one item for each rank.", method),
                phrase("cut the data into as many parts as there are ranks, as numpy.array_split "
                       "does."));
    else if (kind == EXCEPTION_ONLY_ON_ROOT)
        explain(finding,
                phrase("comm.gather and comm.reduce return their result on the root, and None on "
                       "every other rank."),
                phrase("use the result on the root alone, or call comm.allgather or "
                       "comm.allreduce."));
    else if (kind == EXCEPTION_DTYPES_DIFFER)
        explain(
            finding,
            phrase(
                "%s needs the same dtype in the array that it reads and in the one that it fills.",
                method),
            phrase("make the second with numpy.empty_like."));
    else if (kind == EXCEPTION_NO_RESULT)
        explain(finding,
                phrase("a method with a capital letter fills the array that it is given, and "
                       "returns None."),
                phrase("use that array, and do not assign what the method returns."));
    else
        explain(finding,
                phrase("nothing caught this exception, so the rank ends here. Under mpiexec, the "
                       "ranks that wait for it would hang."),
                (struct phrase){""});
}

static const struct exception_record *exception_of(const struct facts *facts, int rank)
{
    return facts_record(facts, rank, RECORD_EXCEPTION, 0);
}

/* Their messages may differ, as two wrong indices do. */
static bool are_alike(const struct exception_record *one, const struct exception_record *other)
{
    return one->place.word == other->place.word &&
           strncmp(one->summary, other->summary, strcspn(one->summary, ":") + 1) == 0;
}

static void add_traceback(struct place *place, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(*line);
        place_add_detail(place, printable);
    }
    place_set_likewise(place, phrase("each raises it too").text);
}

static void report_exception(struct diagnosis *diagnosis, int first, bool is_reported[])
{
    const struct facts *facts = diagnosis->facts;
    const struct exception_record *exception = exception_of(facts, first);
    struct finding *finding =
        trace_add_finding(diagnosis->trace, FINDING_CRASH, SEVERITY_ERROR, exception->time_ns, "");
    g_autoptr(GArray) ranks = ARRAY_OF(int);
    bool is_same = true;
    for (int rank = first; rank < facts->settings.size; rank++) {
        const struct exception_record *own = exception_of(facts, rank);
        if (!own || !are_alike(exception, own))
            continue;
        is_reported[rank] = true;
        is_same &= strncmp(own->summary, exception->summary, sizeof own->summary) == 0;
        g_array_append_val(ranks, rank);
        finding->time_ns = MIN(finding->time_ns, own->time_ns);
        add_traceback(diagnosis_add_call(diagnosis, finding, rank, own->place), own->traceback);
    }
    g_autofree char *summary = g_strndup(
        exception->summary, is_same ? sizeof exception->summary : strcspn(exception->summary, ":"));
    reword(finding, phrase("%s raised %s", named_ranks_phrase((int *)ranks->data, ranks->len).text,
                           interned_printable(summary)));
    const struct python_site_record *site =
        python_site_at(facts, first, exception->place.return_address, FUNCTION_NONE);
    explain_exception(finding, exception->kind, site ? python_method_of(site) : "");
}

void diagnose_exceptions(struct diagnosis *diagnosis)
{
    int size = diagnosis->facts->settings.size;
    g_autofree bool *is_reported = g_new0(bool, (size_t)size);
    for (int rank = 0; rank < size; rank++)
        if (exception_of(diagnosis->facts, rank) && !is_reported[rank])
            report_exception(diagnosis, rank, is_reported);
}
