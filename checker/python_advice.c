/* The findings whose reasons or cures are otherwise with mpi4py than in C. */
#include "checker/python.h"
#include "model/finding_messages.h"

struct side {
    struct place *place;
    const char *method;
    enum python_style style;
};

static struct side side_of(struct diagnosis *diagnosis, struct place *place)
{
    const struct python_site_record *site = python_site_of(diagnosis, place);
    return (struct side){place, site ? python_method_of(site) : "",
                         python_style_of(diagnosis, place)};
}

static const char *bare(const char *method)
{
    return strrchr(method, '.') ? strrchr(method, '.') + 1 : method;
}

static void explain_both_styles(struct finding *finding, const struct side sides[2])
{
    const struct side *buffer = &sides[sides[1].style == PYTHON_BUFFER],
                      *object = &sides[sides[0].style == PYTHON_BUFFER];
    explain(finding,
            phrase("%s, in lower case, moves a pickled object; %s, with a capital letter, moves an "
                   "array's bytes as they are. Neither understands the other.",
                   object->method, buffer->method),
            phrase("use the same kind of method on both sides: lower case for any object, or a "
                   "capital letter for NumPy arrays."));
}

static void explain_collectives(struct finding *finding, const struct side sides[2])
{
    if (strcmp(bare(sides[0].method), bare(sides[1].method)) == 0) {
        if (phrase_has_format(finding->message, MESSAGE_OTHER_AMOUNT) &&
            sides[0].style == PYTHON_BUFFER)
            finding_advise(
                finding, phrase("make the arrays' lengths and dtypes agree; in a gather or a "
                                "scatter, the root's large array holds one share for each rank."));
        return;
    }
    if (!phrase_has_format(finding->message, MESSAGE_OTHER_CALL))
        return;
    reword(finding, phrase(MESSAGE_OTHER_CALL, sides[0].place->rank, sides[0].method,
                           sides[1].place->rank, sides[1].method));
    if (g_ascii_strcasecmp(bare(sides[0].method), bare(sides[1].method)) == 0 && sides[0].style &&
        sides[1].style)
        explain_both_styles(finding, sides);
}

/* The first side receives. */
static void explain_message(struct finding *finding, const struct side sides[2])
{
    if (sides[0].style && sides[1].style &&
        (sides[0].style == PYTHON_BUFFER) != (sides[1].style == PYTHON_BUFFER) &&
        (finding->kind == FINDING_TYPE_MISMATCH || sides[0].style == PYTHON_BUFFER)) {
        reword(finding,
               phrase("a message from %s is received with %s", sides[1].method, sides[0].method));
        finding->kind = FINDING_TYPE_MISMATCH;
        explain_both_styles(finding, sides);
        for (int i = 0; i < 2; i++)
            if (sides[i].style != PYTHON_BUFFER)
                g_ptr_array_set_size(sides[i].place->details, 0);
    } else if (finding->kind == FINDING_TYPE_MISMATCH) {
        finding_advise(finding, phrase("give the arrays on both sides the same dtype. NumPy makes "
                                       "int64 of whole numbers, and float64 in zeros and empty."));
    } else if (sides[0].style == PYTHON_OBJECT) {
        explain(finding,
                phrase("%s cannot know the object's size beforehand, so it has a buffer of a fixed "
                       "size.",
                       sides[0].method),
                phrase("give it a larger one, as in comm.irecv(bytearray(1 << 20), source), or use "
                       "comm.recv."));
    } else {
        explain(finding,
                phrase("a receive takes no more than its array holds, and MPI never splits a "
                       "message between receives."),
                phrase("make the array at least as large as the one that is sent, and of the same "
                       "dtype; or learn the size first with comm.Probe and status.Get_count."));
    }
}

/* mpi4py reduces objects by messages of its own, whose tags and sizes say nothing to the user. */
static void hide_own_messages(struct diagnosis *diagnosis, struct finding *finding)
{
    bool is_first = true;
    FOR_EACH_POINTER (struct place, place, finding->places) {
        struct side side = side_of(diagnosis, place);
        if (side.style != PYTHON_OBJECT_COLLECTIVE ||
            !g_regex_match_simple("^MPI_(Send|Recv)", place->call, G_REGEX_RAW, 0))
            continue;
        g_ptr_array_set_size(place->details, 0);
        if (finding->kind == FINDING_LEAK) {
            finding->kind = FINDING_COLLECTIVE_MISMATCH;
            reword(finding, phrase("a collective call is not matched on every rank"));
        } else {
            add_detail(place, phrase("waits for another rank to do its part of %s", side.method));
        }
        if (is_first && finding->kind != FINDING_TIMEOUT && finding->kind != FINDING_INTERRUPTED)
            explain(finding,
                    phrase("%s is collective: it may wait until every rank of its communicator has "
                           "called it.",
                           side.method),
                    phrase("let every rank make the same collective calls in the same order."));
        is_first = false;
    }
}

/* The first was mpi4py's own, which may have no line. */
static void explain_second_start(struct finding *finding)
{
    for (guint i = finding->places->len; i-- > 0;)
        if (!((const struct place *)finding->places->pdata[i])->site)
            g_ptr_array_remove_index(finding->places, i);
    explain(finding, phrase("importing MPI from mpi4py has initialised it already."),
            phrase("leave this call out, or set mpi4py.rc.initialize = False before the import."));
}

void python_explain(struct diagnosis *diagnosis, struct finding *finding)
{
    struct side sides[2] = {{.method = ""}, {.method = ""}};
    for (guint i = 0; i < MIN(2, finding->places->len); i++)
        sides[i] = side_of(diagnosis, finding->places->pdata[i]);
    if (finding->kind == FINDING_COLLECTIVE_MISMATCH && *sides[0].method && *sides[1].method)
        explain_collectives(finding, sides);
    else if ((finding->kind == FINDING_TYPE_MISMATCH || finding->kind == FINDING_TRUNCATION) &&
             sides[1].place && !phrase_has_format(finding->message, MESSAGE_OTHER_DTYPE))
        explain_message(finding, sides);
    else if (finding->kind == FINDING_LIFECYCLE &&
             phrase_has_format(finding->message, MESSAGE_SECOND_INIT) &&
             python_style_of(diagnosis, finding->places->pdata[finding->places->len - 1]) ==
                 PYTHON_UNKNOWN)
        explain_second_start(finding);
    else if (finding->kind == FINDING_LEAK &&
             phrase_has_format(finding->message, MESSAGE_NEVER_COMPLETED))
        explain(finding,
                phrase("until a wait or a test says so, the operation may not have happened. "
                       "Python frees the data of a request that is dropped, even while MPI still "
                       "uses it."),
                phrase("keep the request that %s returns, and complete it with MPI_Wait or "
                       "MPI_Waitall.",
                       sides[0].method));
    else if (finding->kind == FINDING_LEAK || finding->kind == FINDING_DEADLOCK ||
             finding->kind == FINDING_TIMEOUT || finding->kind == FINDING_INTERRUPTED)
        hide_own_messages(diagnosis, finding);
}

static bool begin_alike(const struct finding *one, const struct finding *other)
{
    const struct place *first = one->places->len ? one->places->pdata[0] : NULL,
                       *second = other->places->len ? other->places->pdata[0] : NULL;
    return first && second && first->site == second->site;
}

/* An array that is received as an object cannot be unpickled, which is no second mistake. */
static bool fails_to_unpickle(struct diagnosis *diagnosis, const struct finding *crash,
                              const struct finding *cause)
{
    const struct place *raised = crash->places->len ? crash->places->pdata[0] : NULL,
                       *receive = cause->places->len ? cause->places->pdata[0] : NULL;
    return crash->kind == FINDING_CRASH && cause->kind == FINDING_TYPE_MISMATCH && raised &&
           receive && raised->rank == receive->rank && cause->time_ns <= crash->time_ns &&
           python_style_of(diagnosis, receive) == PYTHON_OBJECT;
}

/* A returned error is noted at once, before it is known whether the program catches it. */
static bool is_note_on(const struct finding *note, const struct finding *error)
{
    return note->severity == SEVERITY_NOTE && error->severity == SEVERITY_ERROR &&
           note->kind == error->kind && begin_alike(note, error);
}

/* mpi4py may give an array of int64 either MPI_LONG or MPI_LONG_LONG, which the program cannot
 * tell. */
static bool differs_only_in_name(const struct finding *finding)
{
    const char *first = NULL;
    bool has_other = false;
    FOR_EACH_POINTER (const struct place, place, finding->places)
        FOR_EACH_POINTER (const char, detail, place->details)
            for (const char *at = detail; (at = strstr(at, "MPI_")); at += phrase_word_length(at)) {
                g_autofree char *name = g_strndup(at, phrase_word_length(at));
                first = first ? first : g_intern_string(name);
                if (!python_dtype_of(name) ||
                    strcmp(python_dtype_of(name), python_dtype_of(first)) != 0)
                    return false;
                has_other |= strcmp(name, first) != 0;
            }
    return finding->kind == FINDING_TYPE_MISMATCH && has_other;
}

void python_drop_aftermath(struct diagnosis *diagnosis)
{
    GPtrArray *findings = diagnosis->trace->findings;
    for (guint i = findings->len; i-- > 0;) {
        bool is_aftermath = false;
        FOR_EACH_POINTER (struct finding, cause, findings) {
            if (fails_to_unpickle(diagnosis, findings->pdata[i], cause) ||
                is_note_on(findings->pdata[i], cause)) {
                cause->severity = SEVERITY_ERROR;
                is_aftermath = true;
            }
        }
        if (is_aftermath || differs_only_in_name(findings->pdata[i]))
            g_ptr_array_remove_index(findings, i);
    }
}
