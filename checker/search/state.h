/* What a check knows so far, which its parts share. */
#pragma once

#include "checker/search/check.h"
#include "checker/search/execution.h"
#include "checker/search/tree.h"

struct check {
    const struct check_request *request;
    struct launch_request job; /* the same for every execution */
    struct phrase *problem;
    struct tree *tree;
    struct workers *workers;     /* or NULL */
    uint64_t workers_rest_until; /* so many executions */
    struct trace *summary;
    GHashTable *sound_buffers;
    struct instrumentation_gaps gaps;
    double seconds, budget;
    double first_time_limit; /* the budget of all counts together */
    uint64_t executions;
    int status, stop_signal;
    uint32_t unchecked_parts;
    bool has_error, is_cut_short, is_unrepeatable, has_threads, has_free_threads, may_vary;
    bool stops_itself; /* in its first execution */
    bool uses_unset_value, is_python;

    /* What the others' output is compared with. */
    struct execution *baseline;
    struct timings timings; /* none until they are needed */
    bool compares_outputs, has_varying_output;
    bool compares_order;           /* of lines */
    bool has_varied[RESULT_KINDS]; /* by itself, so that it is no longer compared */
};

/* check.c: runs an execution, and charges it to the budget. With no time limit it gets a generous
 * one. */
struct execution *check_execute(struct check *check, struct plan plan);
double check_time_limit(const struct check *check);

/* fills.c: looks for a value that was never set, and that matters in the usual execution. */
void fills_compare(struct check *check, const struct execution *first);

/* races.c */
/* Runs the first execution again, to see whether it repeats and what it prints. */
void races_take_baseline(struct check *check, const struct execution *first);
/* Whether its output differs in a way that races_compare would look into. */
bool races_suspect(const struct check *check, const struct execution *execution);
void races_compare(struct check *check, const struct execution *execution);

/* notes.c: also sets whether the summary is complete, repeatable or unchecked. */
void notes_add(struct check *check);
