/* From the name that the user gave to an executable that can be started. */
#pragma once

#include "launcher/build/compiler.h"

/* See python.h. Its texts are interned. */
struct python_program {
    const char *module; /* mpi4py's; NULL if the program is not in Python */
    const char *script; /* may be NULL */
    bool is_simulated, is_checked, samples_lines;
};

/* One program of a job, and how many ranks run it. */
struct program {
    int ranks;
    char **arguments; /* the first is its name, as the user gave it */
    char **sources;   /* if it was given as several; all but the first have left the arguments */
    char *executable;
    const char *own_descriptor; /* a path, for this process, to one that mpisim built */
    const char *hosts;          /* as given to -host */
    char *folder;               /* in which it starts */
    bool is_compiled_here;
    bool is_linked_with_us;          /* and so is not a script that starts the real program */
    bool is_built_by_us;             /* and so names no MPI function that this library lacks */
    bool has_fixed_library_path;     /* which outranks LD_LIBRARY_PATH */
    const struct stand_in *stand_in; /* for the other MPI that it was built for, or NULL */
    bool needs_preloading, needs_redirection; /* see linkage.c */
    bool may_start_threads, suits_our_openmp; /* see threading.h */
    struct python_program python;
};

static inline const char *program_name(const struct program *program)
{
    return program->python.script ? program->python.script : program->arguments[0];
}

/* The memory accesses that instrumentation misses, in all the source files compiled so far. */
struct instrumentation_gaps {
    bool has_cxx, lacks_arguments, keeps_wildcards;
    const char *complaint;  /* the compiler's, if it would not instrument one of them */
    GHashTable *unfollowed; /* a set of interned names of library functions and compiled files */
    GHashTable *copying;    /* likewise, of functions that take or return a structure by value */
};

/* How source files are compiled. */
struct build_request {
    const char *flags; /* the user's, or NULL */
    bool is_sanitized;
    bool is_instrumented;              /* so that the library sees every access to memory */
    bool counts_blocks;                /* so that computing takes virtual time */
    bool weighs_instructions;          /* in each block, as the platform asks */
    struct instrumentation_gaps *gaps; /* where to note them, or NULL */
    bool samples_lines; /* where it counts, so that a profile can tell which lines compute */
    bool is_real;       /* and not for the simulator */
};

/* What tells one kept build of the same sources and flags from another. The caller frees it. */
static inline char *build_request_kind(const struct build_request *request)
{
    return g_strdup_printf("%d %d %d %d %d", request->is_instrumented, request->is_sanitized,
                           request->counts_blocks, request->weighs_instructions,
                           request->samples_lines);
}

/* program.c: finds or compiles it. A compiled one is written to `output`, or with NULL to memory.
 */
bool program_prepare(struct program *program, const struct build_request *request,
                     const char *output, struct phrase *problem);

/* source.c: compiles the program's source file into its `executable`. */
bool source_compile(const struct program *program, const struct build_request *request,
                    struct phrase *problem);

/* source_list.c: the same. If that source does not link alone, those that follow it among the
 * arguments are part of the program. */
bool sources_compile(struct program *program, const struct build_request *request,
                     struct phrase *problem);

/* twin.c: puts an instrumented rebuild in the place of an executable that has been inspected, if
 * the request needs one. Where there can be none, the executable stays, and the user is told why.
 */
void twin_substitute(struct program *program, const struct build_request *request);

/* executable.c */
/* Notes how the program is linked. Fails if it is with an MPI that we cannot stand in for. */
bool executable_inspect(struct program *program, struct phrase *problem);
/* The texts of its dynamic section's entries with this tag. The caller frees them. */
GPtrArray *executable_dynamic_entries(const char *path, int tag);
bool executable_holds(const char *path, const char *section, const char *text);
/* Whether an MPI library is part of the file itself. */
bool executable_holds_an_mpi(const char *path);
/* Adds the chosen names that it needs from other files, and that it offers them, to two sets of
 * interned names. */
void executable_list_symbols(const char *path, bool (*is_chosen)(const char *name),
                             GHashTable *wanted, GHashTable *defined);
/* Ranks have random addresses, so a program that prints one does not repeat. */
bool executable_prints_addresses(const char *path);
/* Adds the library functions that it calls, and whose accesses the instrumentation does not follow.
 */
void executable_list_unfollowed(const char *path, GHashTable *names);
/* gcc does not instrument the copy of a structure that a function takes or returns by value. */
void executable_list_copying(const char *path, GHashTable *names);
