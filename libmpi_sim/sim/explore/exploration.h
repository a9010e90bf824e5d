/* The explorer's state, and what its files offer one another. libmpi_sim/explorer.h has the method.
 *
 * Ranks run until none can go on without a choice: a stall. One decision is then taken, and they
 * run again. Time plays no part. A decision is pending until its option has become possible. */
#pragma once

#include "libmpi_sim/sim/sim.h"

struct decision {
    ref older; /* of the same rank or resource */
    uint32_t number, option, usual;
    int32_t observer;     /* an actor */
    uint32_t observed_at; /* the observer's first tick that can depend on it; 0 until then */
    uint32_t needs;       /* see chooser_needed_tick */
    bool is_exclusive, is_by_envelope;
    struct envelope wanted;
    uint64_t noted[]; /* a bit for each rank or actor that is known as an option */
};

/* A thread's state in a controlled run. */
struct actor {
    ref clock, offer, offer_decision;
    uint32_t answer;
    bool is_offering;
};

/* And a rank's. */
struct explorer_rank {
    ref decisions;
    int32_t idle_threads;
    int32_t last_thread;                /* the highest that has run, of those that are followed */
    uint32_t lock_steps, message_steps; /* see thread_order.c */
    struct queue awaited_sends;         /* their operations, as long as buffering could end them */
    /* Its last message was compared with the decisions up to this one. */
    struct {
        int32_t to;
        struct envelope envelope;
        ref newest;
    } compared;
};

/* What ranks share under one key: a barrier, a lock, a vector clock or a collective call. */
struct shared_object {
    ref next;
    uint64_t key;
    int32_t arrived;
    uint32_t grants;
    struct queue waiting;
    ref clock, decisions, pending, entry;
};

enum { SHARED_BUCKETS = 1024, MOST_CLOCK_WIDTH = MOST_CONTROLLED_RANKS + SPAWNED_RANKS_FOLLOWED };

struct exploration {
    uint32_t stalls, stalls_while_pending, pending;
    ref buckets[SHARED_BUCKETS];
    struct queue contenders; /* ranks that wait at resources, in the order of their coming */
    ref actors;
    struct explorer_rank ranks[];
};

static inline struct exploration *exploration(void)
{
    return arena_at(sim.shared->exploration);
}
static inline struct explorer_rank *explorer_rank_of(int rank)
{
    return &exploration()->ranks[rank];
}
static inline struct actor *actor_at(int actor)
{
    return (struct actor *)arena_at(exploration()->actors) + actor;
}
static inline uint32_t *vector_clock_of(int actor)
{
    return arena_at(actor_at(actor)->clock);
}
static inline int own_actor(void)
{
    return this_rank()->explorer.actor;
}
static inline int thread_of_actor(int actor)
{
    int among_threads = actor - sim.shared->ranks_followed;
    return among_threads < 0 ? 0 : among_threads % sim.settings->thread_room + 1;
}
/* Ranks that are spawned beyond the clocks' width run uncontrolled. */
static inline int controlled_ranks(void)
{
    return MIN(sim.settings->size, sim.shared->ranks_followed);
}

#define FOR_EACH_ACTOR(actor, rank)                             \
    for (int actor = (rank), thread_##actor = 0;                \
         thread_##actor <= explorer_rank_of(rank)->last_thread; \
         actor = actor_of(rank, ++thread_##actor))

/* explorer.c */
struct shared_object *explorer_object(uint64_t key);
/* With NULL, gives the first. */
struct shared_object *explorer_object_after(const struct shared_object *previous);
void explorer_forget(struct shared_object *object);

/* actors.c: once for the job, and then in each rank. */
void actors_open(void);
void actors_join(void);

/* decisions.c */
/* Puts it at the head of `list`, unless that is NULL. Its option may not be possible yet. */
struct decision *decision_open(const struct choice_point *point, ref *list);
void decision_note_option(struct decision *decision, uint32_t option);
void decision_resolve(const struct decision *decision, const uint32_t *vector_clock,
                      struct call_site partner);
void decision_observe(struct decision *decision, int observer);
bool decision_precedes(const struct decision *decision, const uint32_t *vector_clock);

/* wildcards.c */
bool wildcard_decide(int rank);
void wildcard_list_senders(struct offer *offer);
void wildcard_note_waiting_senders(struct decision *decision, int rank, struct envelope wanted);
void wildcard_observe(const struct transfer *receive);

/* offers.c */
uint32_t offer_make(const struct offer *offer);
void offer_resolve(const uint32_t *vector_clock, struct call_site partner);
void offer_note_late_option(uint32_t option, uint32_t since, const uint32_t *vector_clock);
bool offer_poll_succeeds(struct call_site caller);
bool offer_decide(int rank, bool even_if_empty);

/* access_order.c */
void access_order_await(uint64_t resource, bool is_exclusive, struct call_site caller);
bool access_order_decide(void);

/* buffering.c */
void buffering_join_barrier(struct transfer *transfer, uint64_t key, int members);
void buffering_await(struct transfer *transfer);
void buffering_release(struct transfer *transfer);
/* Fills in the ranks that MPI could let go on, and returns their number. */
int buffering_list(uint32_t ranks[]);
void buffering_release_rank(int rank);
