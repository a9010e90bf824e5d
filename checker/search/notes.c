/* What a check says that it has left out, and whether that makes it incomplete. */
#include "checker/diagnosis.h"
#include "checker/search/state.h"
#include "launcher/isolation.h"

#define SMALLER N_("check with a smaller problem.")

/* A choice that was not tried, or a limit that was reached, makes the check incomplete. */
static const struct {
    enum unchecked_part part;
    bool is_incomplete;
    const char *message, *why, *fix;
} unchecked_parts[] = {
    {UNCHECKED_DECISIONS, true, N_("the program makes too many choices to try them all"), "",
     SMALLER},
    {UNCHECKED_THREADS, true, N_("not all threads were told apart"),
     N_("the program has too many, or starts them from a library or an imported module."), ""},
    {UNCHECKED_THREAD_MEMORY, true, N_("the threads use too much memory to follow it all"), "",
     SMALLER},
    {UNCHECKED_ACCESSES, true,
     N_("the program has too many pending buffers or window accesses to follow them all"), "",
     SMALLER},
    {UNCHECKED_OUTPUT, true, N_("the executions' outputs were not compared"),
     N_("which lines the program prints depends on the clock, or on something outside MPI."), ""},
    {UNCHECKED_MEMBERS, true, N_("a datatype has too many parts to compare all their types"), "",
     ""},
    {UNCHECKED_WINDOWS, true,
     N_("the program makes too many windows to compare the types in them all"), "", SMALLER},
    {UNCHECKED_FREED_MEMORY, true,
     N_("the program frees too much memory for every later use of it to be noticed"), "", SMALLER},
    {UNCHECKED_CANCELLING, true, N_("only one outcome of MPI_Cancel was tried"),
     N_("with other timing, the operation may be cancelled or may complete."), ""},
    {UNCHECKED_FILE_ORDER, true,
     N_("only one order of accesses at a shared file pointer was tried"), "", ""},
    {UNCHECKED_UNSET, false, N_("values that were never set were not looked for"),
     N_("that takes two more executions, and they did not end in time."), SMALLER},
    {UNCHECKED_LOCK_PROMISES, false, N_("MPI_MODE_NOCHECK on a lock was taken on trust"), "", ""},
};

static void add_note(struct check *check, struct phrase message, struct phrase why,
                     struct phrase fix)
{
    explain(trace_add_finding(check->summary, FINDING_UNCHECKED, SEVERITY_NOTE, 0, message.text),
            why, fix);
}

static void note_confinement(struct check *check)
{
    const struct phrase *problem = isolation_problem(check->job.isolation);
    if (problem)
        add_note(check,
                 phrase("the check has stopped, because the program could not be given private "
                        "files; yours are unchanged"),
                 *problem,
                 phrase("copy the folder, and check there with --unconfined, which lets the "
                        "program change real files."));
    check->summary->is_unchecked = problem || check->executions == 0;
}

/* The first few in order, or NULL if there are none. */
static char *list_of(GHashTable *set)
{
    enum { MOST_LISTED = 6 };
    if (g_hash_table_size(set) == 0)
        return NULL;
    GList *names = g_list_sort(g_hash_table_get_keys(set), (GCompareFunc)strcmp);
    GString *list = g_string_new(names->data);
    int count = 1;
    for (const GList *name = names->next; name && count++ <= MOST_LISTED; name = name->next)
        g_string_append_printf(list, ", %s", count > MOST_LISTED ? "..." : (char *)name->data);
    g_list_free(names);
    return g_string_free(list, false);
}

static void add_note_on_threads(struct check *check)
{
    if (check->has_threads && !check->has_free_threads &&
        (check->is_python || check->unchecked_parts & UNCHECKED_MEMORY))
        add_note(
            check, phrase("what the threads do side by side was checked only in part"),
            phrase("without seeing loads and stores, the checker cannot tell what orders them. "
                   "It tried the orders of their sends and receives."),
            (struct phrase){""});
}

static void add_notes_on_memory(struct check *check)
{
    struct phrase none = {""}, in_part = phrase("memory was checked only in part");
    if (check->is_python) {
        add_note(check, in_part,
                 phrase("not checked in Python: what libraries and comprehensions read from "
                        "pending buffers; loads and stores in windows; the size and dtype of an "
                        "array that the call's line does not name; whether ranks agree on the op "
                        "of a method in lower case."),
                 none);
        return;
    }
    if (check->unchecked_parts & UNCHECKED_MEMORY) {
        add_note(check, in_part,
                 phrase("this program was not compiled for checking. Not checked: reads of pending "
                        "buffers, the size and type of allocated memory, loads and stores in "
                        "windows, values that were never set, and a source of -1."),
                 check->gaps.complaint
                     ? phrase("remove the cause of this message, which the compiler gave when it "
                              "compiled for checking: %s",
                              check->gaps.complaint)
                     : phrase("give the source files, or build the program from them with mpisim's "
                              "mpicc; use no sanitizer of your own."));
        return;
    }
    if (check->unchecked_parts & UNCHECKED_FORTRAN)
        add_note(
            check, in_part,
            phrase("not checked in Fortran: what input and library routines such as "
                   "matmul do to pending buffers and windows; the size and type of variables in "
                   "COMMON or EQUIVALENCE; in optimised code, the type of allocated arrays; the "
                   "type and early use of a section with gaps in a collective call or with a "
                   "derived datatype."),
            none);
    if (check->gaps.has_cxx)
        add_note(check, in_part,
                 phrase("not checked in C++: what streams, strings and other compiled library code "
                        "do to pending buffers and windows; with g++, objects passed by value; in "
                        "optimised code, the type of allocated memory and a vector's size."),
                 none);
    if (check->gaps.lacks_arguments)
        add_note(check, in_part,
                 phrase("the program does not compile when MPI's functions are macros, as happens "
                        "if it defines one, or has a list in braces among a call's arguments. Not "
                        "checked in optimised code: the type of allocated memory, and the size and "
                        "type of variable-length arrays."),
                 none);
    if (check->gaps.keeps_wildcards)
        add_note(check, phrase("a source that is -1 by accident was not looked for"),
                 phrase("the program is linked with compiled files or libraries of its own, in "
                        "which MPI_ANY_SOURCE is -1."),
                 none);
    if (!(check->unchecked_parts & UNCHECKED_LIBRARIES))
        return;
    g_autofree char *unfollowed = list_of(check->gaps.unfollowed),
                    *copying = list_of(check->gaps.copying);
    if (unfollowed)
        add_note(check, in_part,
                 phrase("not checked: what this library code does to pending buffers and windows: "
                        "%s.",
                        unfollowed),
                 none);
    if (copying)
        add_note(check, in_part,
                 phrase("not checked with gcc: structures in pending buffers and windows that are "
                        "passed by value to or from these functions: %s.",
                        copying),
                 phrase("pass pointers, or check with MPISIM_CC=clang."));
}

static void add_notes_on_repeating(struct check *check)
{
    if (check->has_free_threads)
        add_note(check, phrase("the order of threads, and their use of memory, were not checked"),
                 phrase("they wait for one another in a way that the simulator cannot schedule, so "
                        "the system decides which runs when, and the run is not repeatable."),
                 phrase("it schedules pthreads, C++ threads and gcc's OpenMP, but not clang's, nor "
                        "a thread that waits for another through a pipe or a signal."));
    else if ((check->is_unrepeatable || check->has_varying_output) && !check->uses_unset_value)
        add_note(check,
                 check->is_unrepeatable ? phrase("the program is not repeatable: it communicates "
                                                 "differently when given the same choices")
                                        : phrase("the program's output is not repeatable: it "
                                                 "differs when given the same choices"),
                 phrase("it depends on something outside MPI, such as a process id, an address, "
                        "/dev/urandom or a variable that was never set."),
                 phrase("seed random numbers with a constant while checking."));
    check->summary->is_incomplete |= check->has_free_threads || check->is_unrepeatable;
    check->summary->is_unrepeatable = check->has_free_threads || check->is_unrepeatable ||
                                      check->has_varying_output || check->may_vary;
}

static struct phrase phrase_of(const char *text)
{
    return *text ? phrase(text, "") : (struct phrase){""};
}

void notes_add(struct check *check)
{
    struct tree_progress progress = tree_progress(check->tree);
    check->unchecked_parts |= progress.has_dropped_some ? UNCHECKED_DECISIONS : 0;
    if (check->has_free_threads)
        check->unchecked_parts &= ~(uint32_t)UNCHECKED_THREADS;
    check->summary->executions = check->executions;
    check->summary->is_incomplete = progress.waiting > 0 || check->is_cut_short;
    note_confinement(check);
    add_notes_on_repeating(check);
    add_note_on_threads(check);
    add_notes_on_memory(check);
    for (size_t i = 0; i < G_N_ELEMENTS(unchecked_parts); i++) {
        if (!(check->unchecked_parts & unchecked_parts[i].part))
            continue;
        add_note(check, phrase_of(unchecked_parts[i].message), phrase_of(unchecked_parts[i].why),
                 phrase_of(unchecked_parts[i].fix));
        check->summary->is_incomplete |= unchecked_parts[i].is_incomplete;
    }
}
