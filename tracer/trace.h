/* A finished run, as the viewer and the reports see it. It refers to nothing outside itself. */
#pragma once

#include "base/tools/containers.h"
#include "base/tools/text.h"
#include "job/event.h"
#include "model/finding_kind.h"
#include "model/function.h"
#include "tracer/layout.h"
#include "tracer/table.h"
#include "tracer/values.h"

struct source {
    char *name;
    char **lines; /* printable; none if the file could not be read */
    int line_count;
};

/* Site 0 is an unknown place. */
struct site {
    uint32_t source;
    int line;
    const char *function; /* that it lies in, interned; known only where computing was sampled */
};

/* The texts in a place and in a finding are phrases, and never NULL. */
struct place {
    int rank;
    uint32_t site;
    char *call;
    GPtrArray *details;
    char *likewise; /* stands for the details when many places of one line are shown as one */
};

struct finding {
    enum finding_kind kind;
    enum severity severity;
    uint64_t time_ns;
    char *message, *why, *fix;
    const char *replay; /* an interned token, in the result of a check */
    GPtrArray *places;
    /* Where several numbers of ranks were tried: those on which it occurs, or else NULL, and the
     * one that its places and its token are for. They are not saved. */
    GArray *counts;
    int shown_count;
    const char *cause; /* its name, which is never freed; NULL if the facts single out none */
};

/* How the check of one among several numbers of ranks ended. */
struct count_result {
    int ranks, status;
    const char *verdict;
    uint64_t executions;
    bool is_complete, stops_itself;
};

struct rank_range {
    int first, count;
};

enum neighbourhood { NEIGHBOURS_BY_TRAFFIC, NEIGHBOURS_IN_GRID, NEIGHBOURS_IN_GRAPH };

/* Edges are kept for runs of up to so many ranks, and messages counted in so many steps. */
enum { MOST_DRAWN_RANKS = 64, MOST_PATTERN_STEPS = 1000000 };

struct axis {
    int size;
    bool is_periodic;
};

struct contact {
    int from, to, messages;
};

/* An event's context is twice its communicator's number, plus 1 for a collective's traffic. */
struct communicator {
    char *name;      /* a phrase */
    GArray *members; /* rank_ranges, in the order of their ranks; none for MPI_COMM_SELF */
    int first_group; /* in an intercommunicator, how many of them form its first group; else 0 */
    enum neighbourhood topology;
    GArray *axes;  /* of a grid */
    GArray *edges; /* of a graph, or with no topology the ways that messages took */
};

struct output {
    int rank;
    uint32_t step; /* at which it is known to have been printed; 0 for the end of the run */
    char *text;    /* valid UTF-8, but not yet printable */
};

struct trace {
    char *program;
    int size;
    bool has_light_ranks; /* not stored, since both kinds write the same file */
    bool is_real;
    uint64_t eager_limit, system_buffer, seed;
    uint64_t end_ns;
    bool is_partial;      /* events are missing at the end */
    bool is_cut_off;      /* the file is, though perhaps after its last event */
    bool is_unrepeatable; /* threads or a blocked rank made the order depend on real time */
    uint64_t executions;  /* of which this is the result */
    bool is_incomplete;
    bool is_unchecked; /* a check that has no right to call the program correct; not saved */
    int status;        /* of the command that made it; not saved */
    GArray *counts;    /* of count_result, or NULL; not saved */

    GPtrArray *sources;
    GArray *sites;
    GPtrArray *functions;           /* names, by an event's `function` */
    GArray *function_ids;           /* likewise, each one's enum function in this build */
    GPtrArray *findings;            /* the root cause first */
    GPtrArray *algorithms, *labels; /* printable, and numbered from 1 */
    GArray *threads;                /* how many each rank has, as guint */
    GArray *communicators, *outputs, *samples, *patches;
    GArray *work; /* see tracer/work.h */
    bool has_windows;
    bool has_output, lacks_some_output;
    enum send_mode standard_mode;
    struct layout *layout; /* may be NULL */

    struct table events;       /* by time; step n is event n - 1 */
    struct trace_index *index; /* NULL until it is needed */
    int file;                  /* that the tables are read from, or 0 */
};

struct trace *trace_new(void);
void trace_free(struct trace *trace);

/* `text` may be NULL. Returns the source's number. */
uint32_t trace_add_source(struct trace *trace, const char *name, const char *text);
/* NULL for an unknown site. */
const struct source *trace_source_at(const struct trace *trace, uint32_t site, int *line);
/* "ring.c:17", or "" for an unknown site. */
struct phrase trace_location(const struct trace *trace, uint32_t site);
/* The program's own function, or NULL. */
const char *trace_function_at(const struct trace *trace, uint32_t site);
/* As the program names it, which in Python is by a method. */
const char *trace_function(const struct trace *trace, unsigned function);
const char *trace_mpi_function(const struct trace *trace, unsigned function);
/* FUNCTION_NONE if this build does not know the event's function. A large-count form counts as the
 * usual one. */
enum function event_function(const struct trace *trace, const struct event *event);
const struct function_row *event_function_row(const struct trace *trace, const struct event *event);
/* Each gives "" for a number that is not there. */
const char *trace_label(const struct trace *trace, uint64_t number);
const char *trace_algorithm(const struct trace *trace, unsigned number);

/* For the texts that many samples and nodes share. */
const char *interned_printable(const char *text);

uint64_t trace_eager_limit(const struct trace *trace, int from, int to);

/* Step 0 is the start and the last step the end. They frame the run, and are no events. */
static inline uint32_t trace_last_step(const struct trace *trace)
{
    return (uint32_t)trace->events.count + 1;
}

static inline bool trace_has_event(const struct trace *trace, uint32_t step)
{
    return step > 0 && step < trace_last_step(trace);
}

/* Of kind EVENT_KIND_COUNT at a step that has none. */
static inline struct event trace_event(const struct trace *trace, uint32_t step)
{
    if (!trace_has_event(trace, step))
        return (struct event){
            .time_ns = step ? trace->end_ns : 0, .peer = ANY_RANK, .kind = EVENT_KIND_COUNT};
    struct event event = *(const struct event *)table_at(&trace->events, step - 1);
    /* It was sound when the file was opened, but the file may have been written over since. */
    event.rank = CLAMP(event.rank, 0, trace->size - 1);
    event.peer = CLAMP(event.peer, ANY_RANK, trace->size - 1);
    return event;
}

/* For sorting steps, or structures that begin with one. */
int compare_steps(const void *first, const void *second);

/* The last step that is not later. */
uint32_t trace_step_at(const struct trace *trace, uint64_t time_ns);

struct communicator *trace_add_communicator(struct trace *trace, const char *name);
/* Never NULL. */
const struct communicator *trace_communicator(const struct trace *trace, uint32_t context);
int communicator_size(const struct communicator *communicator);
/* Each returns -1 if there is none. */
int communicator_member(const struct communicator *communicator, int rank);
int communicator_rank_of(const struct communicator *communicator, int process);

/* Each returns NULL if there is none. A note is no cause. */
const struct finding *trace_first_finding(const struct trace *trace);
const struct finding *trace_root_cause(const struct trace *trace);
/* Whether it has a finding that is an error. */
bool trace_has_failed(const struct trace *trace);

struct finding *trace_add_finding(struct trace *trace, enum finding_kind kind,
                                  enum severity severity, uint64_t time_ns, const char *message);
void finding_explain(struct finding *finding, const char *why, const char *fix);
void finding_add_count(struct finding *finding, int ranks);
struct place *finding_add(struct finding *finding, int rank, uint32_t site, const char *call);
/* An empty detail is left out. */
void place_add_detail(struct place *place, const char *detail);
void place_set_likewise(struct place *place, const char *likewise);

extern const char *const finding_kind_names[FINDING_KIND_COUNT];
extern const char *const severity_names[SEVERITY_COUNT];
