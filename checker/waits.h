/* Who waits for whom when a run is stopped. */
#pragma once

#include "checker/diagnosis.h"

enum wait_state {
    WAIT_FREE,     /* it is running, or may yet be released */
    WAIT_FINISHED, /* it will make no more MPI calls */
    WAIT_BEHIND,   /* stuck, but only because others are */
    WAIT_CAUSE,    /* in a cycle, or waiting for a rank that has finished */
};

/* The first nodes are the ranks. The rest each stand for a set of ranks, such as those missing
 * from one collective call, so that n ranks waiting for n make 2n edges and not n squared. */
struct wait_node {
    GArray *targets;
    bool is_wildcard; /* any one target would do */
    enum wait_state state;
    int component;
};

struct wait_graph {
    const struct facts *facts;
    GArray *nodes;
    GHashTable *sets;
};

static inline struct wait_node *wait_node(const struct wait_graph *graph, int node)
{
    return &g_array_index(graph->nodes, struct wait_node, node);
}

static inline bool is_awaited(const struct operation_record *operation)
{
    return operation->awaited && operation->kind <= OPERATION_COLLECTIVE;
}

#define FOR_EACH_AWAITED(operation, facts, rank)               \
    FOR_EACH_RECORD (operation, facts, rank, RECORD_OPERATION) \
        if (is_awaited(operation))

/* wait_graph.c */
void wait_graph_build(struct wait_graph *graph, const struct facts *facts);
void wait_graph_clear(struct wait_graph *graph);
/* The node that an operation waits for. */
int wait_graph_target(struct wait_graph *graph, const struct operation_record *operation);
/* The ranks that a node stands for. */
const int *wait_graph_ranks(const struct wait_graph *graph, const int *node, guint *count);

/* positions.c: adds a place for each of the rank's threads, saying what it waits for. */
void positions_add(struct diagnosis *diagnosis, struct wait_graph *graph, struct finding *finding,
                   int rank);

/* Of an OPERATION_PARTITION. */
struct phrase unready_phrase(const struct operation_record *send);

/* thread_waits.c */
bool thread_waits_are_in(const struct facts *facts, int rank);
/* Of a thread that is blocked outside MPI. */
struct phrase thread_wait_phrase(struct diagnosis *diagnosis,
                                 const struct position_record *position);
/* Returns whether the threads of these ranks explain the hang, and then has said why. */
bool thread_waits_explain(const struct facts *facts, const GArray *ranks, bool has_mpi_waits,
                          struct finding *finding);

/* near_misses.c: adds the sends that a stuck receive almost takes. Returns whether one of them
 * explains the hang, and then has said why. */
bool near_misses_add(struct diagnosis *diagnosis, const GArray *ranks, struct finding *finding);
