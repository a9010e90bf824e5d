/* All that is known about a run once it is over: the ranks' journals and the launcher's view. */
#pragma once

#include "job/job.h"
#include "job/journal.h"
#include "job/search_records.h"
#include "tracer/trace.h"

struct rank_facts {
    bool is_known; /* false for a rank on which nobody reported */
    enum rank_phase phase;

    /* As in the job's slot. */
    int world_first, parent;
    bool in_call;
    struct call_site last_call;
    uint64_t clock_ns;
    int killed_by, exit_status;
    bool left_by_itself;

    const char *executable; /* where its program can be read, if not where the rank thinks */
    const struct host_record *host;
    const struct job_rank *slot;
    /* Of records that stay in the journal's memory. NULL where there are none. */
    GPtrArray *records[RECORD_KIND_COUNT];
};

struct facts {
    struct job_settings settings;
    const struct platform *platform;
    enum job_stop stop;
    double time_limit, seconds;
    int stop_signal; /* SIGPIPE if nobody reads the output, SIGKILL if the launcher died of any */
    int launcher_status;                                                /* of srun or mpirun */
    bool has_threads, has_free_threads, may_vary, has_measured_instead; /* as in the job */
    bool is_unrepeatable, events_were_dropped, output_was_dropped;
    struct rank_facts *ranks;
    GPtrArray *findings; /* in the order in which they were made */
    GPtrArray *events;   /* likewise; the tools may change them in place */

    GPtrArray *search_records[RECORD_KIND_COUNT]; /* likewise, from RECORD_DECISION on */
    const struct replay *replay;                  /* of a controlled run */
    struct replay_result result;
    int first_size;
    GHashTable *sound_buffers; /* that earlier executions have shown to be so; may be NULL */
};

#define FOR_EACH_RECORD(record, facts, rank, kind)                                               \
    for (guint record##_index = 0; ((record) = facts_record(facts, rank, kind, record##_index)); \
         record##_index++)

struct facts *facts_new(const struct job_settings *settings);
void facts_free(struct facts *facts);
/* Makes room for spawned ranks. */
void facts_resize(struct facts *facts, int size);

/* Where MPE_Finish_log asked for the trace to be saved, or NULL. */
const char *facts_log_path(const struct facts *facts);

uint64_t facts_eager_limit(const struct facts *facts, int from, int to);
/* Reads a job's memory, whose slots belong to the ranks from `first_rank` on. What the facts do
 * not refer to is unmapped. */
void facts_read(struct facts *facts, struct job_memory *memory, int first_rank, int slots);

static inline const void *facts_record(const struct facts *facts, int rank, enum record_kind kind,
                                       guint index)
{
    const GPtrArray *records = facts->ranks[rank].records[kind];
    return records && index < records->len ? records->pdata[index] : NULL;
}

/* The first position of a rank in that state, or NULL. */
const struct position_record *facts_position(const struct facts *facts, int rank,
                                             enum position_state state);

/* An address as an offset in its file of code, which is the same in every run. */
uint64_t facts_code_offset(const struct facts *facts, int rank, uint64_t address);

/* sites.c: turns the addresses in records into a trace's sites. */
struct site_resolver *site_resolver_new(const struct facts *facts, struct trace *trace);
void site_resolver_free(struct site_resolver *resolver);
uint32_t site_of_call(struct site_resolver *resolver, int rank, uint64_t return_address);
/* The debug information of the file of code or data at an address, or NULL. */
struct Dwarf *site_debug_information(struct site_resolver *resolver, int rank, uint64_t address,
                                     uint64_t *bias);

/* Another line of the same source. */
uint32_t site_at_line(struct site_resolver *resolver, uint32_t site, int line);

/* functions.c: the name of a function around the address, inlined or not, that matches the glob
 * pattern; or NULL. */
const char *function_around(struct site_resolver *resolver, int rank, uint64_t address,
                            const char *pattern);

/* The interned name of the innermost one that is the program's own, or NULL. */
const char *function_of_program(struct site_resolver *resolver, int rank, uint64_t address);

/* The innermost frame that lies in the program's own source. */
uint32_t site_of_position(struct site_resolver *resolver, const struct position_record *position);

/* assembly.c: moves the events into the trace, in order and with their sites. */
struct trace *trace_begin(const struct facts *facts, const char *program);
void trace_take_events(struct trace *trace, struct facts *facts, struct site_resolver *resolver);

/* real_events.c: pairs the ends of messages, and puts all ranks on one causal clock. */
void real_events_align(struct facts *facts);

/* communicators.c: gives every communicator of the run a context of its own. */
struct comm_numbering *numbering_new(struct trace *trace);
void numbering_note_join(struct comm_numbering *numbering, const struct event *join);
uint32_t numbering_context(const struct comm_numbering *numbering, int rank, uint32_t context);
void numbering_finish(struct comm_numbering *numbering, const struct facts *facts);

/* annotations.c: adds the program's output and MPE's labels, and points the events at them. */
struct annotations *annotations_new(const struct facts *facts, struct trace *trace);
/* Returns false for an event that has nothing to show. */
bool annotations_apply(struct annotations *annotations, struct event *event, uint32_t step);
void annotations_finish(struct annotations *annotations);

/* topologies.c */
void topology_take(struct communicator *communicator, const struct topology_record *record,
                   int size);
void topologies_count_messages(struct trace *trace);

/* The rest add values, once the events are in place. */

/* samples.c: those of buffers. `previous` is the cell before, or NULL. */
void samples_take(struct trace *trace, const struct facts *facts);
struct cell cell_from(const struct cell_record *record, const struct cell_record *previous,
                      struct memory_traits memory);

/* leftovers.c */
bool leftover_may_vary(const struct cell_record *cell, const struct cell_record *previous,
                       struct memory_traits memory);

/* window_samples.c */
struct sighting {
    struct event event; /* of kind EVENT_WINDOW_SEEN */
    uint32_t step;      /* that follows it */
};

void window_samples_take(struct trace *trace, const struct facts *facts, const GArray *sightings);

/* arrays.c */
void arrays_take(struct trace *trace, const struct facts *facts);

/* work.c: adds the samples of computing. */
void work_take(struct trace *trace, const struct facts *facts, struct site_resolver *resolver);
