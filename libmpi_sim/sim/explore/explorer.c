/* What happens next when no controlled rank can go on by itself. */
#include "libmpi_sim/sim/explore/exploration.h"

enum {
    STALLS_BETWEEN_POLLS = 64, /* so that a stream of decisions starves no polling rank */
    PATIENT_STALLS = 64,       /* before a deviation is helped along while others still move */
    HOPELESS_STALLS = 2 * MOST_DECISIONS,
};

static uint64_t bucket_of(uint64_t key)
{
    return hash_pair(key, 0) % SHARED_BUCKETS;
}

static ref *link_to(uint64_t key)
{
    ref *link = &exploration()->buckets[bucket_of(key)];
    while (*link && ((struct shared_object *)arena_at(*link))->key != key)
        link = arena_at(*link);
    return link;
}

struct shared_object *explorer_object(uint64_t key)
{
    ref *link = link_to(key);
    if (!*link) {
        struct shared_object *object = arena_take_zeroed(sizeof *object);
        object->key = key;
        *link = arena_ref(object);
    }
    return arena_at(*link);
}

struct shared_object *explorer_object_after(const struct shared_object *previous)
{
    ref next = previous ? previous->next : 0;
    for (uint64_t bucket = previous ? bucket_of(previous->key) + 1 : 0;
         !next && bucket < SHARED_BUCKETS; bucket++)
        next = exploration()->buckets[bucket];
    return arena_at_or_null(next);
}

void explorer_forget(struct shared_object *object)
{
    *link_to(object->key) = object->next;
    arena_give(object, sizeof *object);
}

static uint32_t *shared_clock(uint64_t key)
{
    struct shared_object *object = explorer_object(key);
    if (!object->clock)
        object->clock = arena_ref(arena_take_zeroed(vector_clock_bytes()));
    return arena_at(object->clock);
}

static bool enter_collective(const struct collective_entry *entry, int members,
                             struct collective_entry *earlier)
{
    struct shared_object *object = explorer_object(~entry->key);
    bool is_first = object->arrived++ == 0;
    if (is_first)
        object->entry = arena_ref(memcpy(arena_take(sizeof *entry), entry, sizeof *entry));
    *earlier = *(struct collective_entry *)arena_at(object->entry);
    if (object->arrived == members) {
        arena_give(arena_at(object->entry), sizeof *entry);
        explorer_forget(object);
    }
    return !is_first;
}

static const struct explorer calls = {
    .offer = offer_make,
    .resolve = offer_resolve,
    .note_late_option = offer_note_late_option,
    .list_senders = wildcard_list_senders,
    .poll_succeeds = offer_poll_succeeds,
    .await_access = access_order_await,
    .join_barrier = buffering_join_barrier,
    .enter_collective = enter_collective,
    .await = buffering_await,
    .release = buffering_release,
    .observe = wildcard_observe,
    .shared_clock = shared_clock,
};

void explorer_open(void)
{
    int ranks = sim.shared->ranks_followed = ranks_followed(sim.slot->world_size);
    sim.shared->exploration = arena_ref(arena_take_zeroed(
        sizeof(struct exploration) + (size_t)ranks * sizeof(struct explorer_rank)));
    sim.shared->clock_width = clock_width(sim.slot->world_size, sim.settings->thread_room);
    actors_open();
}

void explorer_join(void)
{
    sim.is_controlled = sim.rank < sim.shared->ranks_followed;
    if (!sim.is_controlled) {
        sim.job->result.unchecked_parts |= UNCHECKED_DECISIONS;
        return;
    }
    this_rank()->explorer = calls;
    actors_join();
    this_rank()->device.explorer = &this_rank()->explorer;
}

void explorer_idle(void)
{
    if (sim.mailbox->finished.first)
        return;
    explorer_rank_of(sim.rank)->idle_threads++;
    scheduler_wait(0);
    explorer_rank_of(sim.rank)->idle_threads--;
}

static bool wake_idle_ranks(void)
{
    bool has_woken = false;
    for (int rank = 0; rank < controlled_ranks(); rank++) {
        if (explorer_rank_of(rank)->idle_threads == 0 || !mailbox_of(rank)->waiters.first)
            continue;
        scheduler_wake(rank, WAKE_REGARDLESS);
        has_woken = true;
    }
    return has_woken;
}

/* The rank that is asked first changes, so that none starves. */
static bool decide(void)
{
    int size = controlled_ranks(),
        first = (int)(exploration()->stalls / STALLS_BETWEEN_POLLS % (uint32_t)size);
    for (int i = 0; i < size; i++)
        if (wildcard_decide((first + i) % size) || offer_decide((first + i) % size, false))
            return true;
    if (access_order_decide())
        return true;
    for (int rank = 0; rank < size; rank++)
        if (offer_decide(rank, true))
            return true;
    return false;
}

static bool is_short_of(ref pending, uint32_t rank)
{
    const struct decision *decision = arena_at_or_null(pending);
    FOR_EACH_ACTOR(actor, (int)rank)
    if (decision &&
        vector_clock_of(actor)[actor] < chooser_needed_tick(decision->needs, (uint32_t)actor))
        return true;
    return false;
}

/* Whether a pending decision needs this rank to get further. */
static bool is_needed(uint32_t rank)
{
    for (int other = 0; other < controlled_ranks(); other++) {
        FOR_EACH_ACTOR(actor, other)
        if (actor_at(actor)->is_offering && is_short_of(actor_at(actor)->offer_decision, rank))
            return true;
        FOR_EACH_QUEUED (const struct operation, receive, &mailbox_of(other)->expected)
            if (is_short_of(receive->decision, rank))
                return true;
    }
    for (const struct shared_object *object = NULL; (object = explorer_object_after(object));)
        if (is_short_of(object->pending, rank))
            return true;
    return false;
}

static bool buffer_for_deviation(void)
{
    uint32_t ranks[MOST_CLOCK_WIDTH];
    int count = buffering_list(ranks), needed = 0;
    if (count == 0)
        return false;
    while (chooser_repeats_recording() && needed < count && !is_needed(ranks[needed]))
        needed++;
    /* An execution that repeats a recording takes the last of the certain options. */
    int certain = needed < count ? needed + 1 : 1;
    struct choice_point point = {CHOICE_BUFFERING, (int)ranks[0], 0, {{0}}, ranks, certain, count};
    sim.job->result.buffered_for_deviation = true;
    buffering_release_rank((int)decision_open(&point, NULL)->option);
    return true;
}

static bool release_all(void)
{
    uint32_t ranks[MOST_CLOCK_WIDTH];
    int count = buffering_list(ranks);
    for (int i = 0; i < count; i++)
        buffering_release_rank((int)ranks[i]);
    return count > 0;
}

static bool leave_replay(void)
{
    job_stop(sim.job, JOB_REPLAY_DIVERGED);
    if (!sim.slot->ended)
        sim.host->stop();
    return true;
}

/* Early returns would let a loop reduce for ever to a root that has finished. */
static bool floods_finished_rank(void)
{
    enum { MOST_NEVER_RECEIVED = 1000 };
    for (int rank = 0; rank < controlled_ranks(); rank++)
        if (sim.job->ranks[rank].phase == RANK_FINALIZED &&
            matching_has_collective_backlog(rank, MOST_NEVER_RECEIVED))
            return true;
    return false;
}

static bool end_hang(void)
{
    if (exploration()->pending > 0)
        return buffer_for_deviation() || leave_replay();
    uint32_t ranks[MOST_CLOCK_WIDTH];
    if (buffering_list(ranks) == 0)
        return false;
    sim.job->result.hang_ns =
        sim.job->result.has_hung ? sim.job->result.hang_ns : sim.shared->now_ns;
    sim.job->result.has_hung = true;
    return chooser_buffers_at_hang() && !floods_finished_rank() && release_all();
}

/* Returns whether something can now happen, short of ending a hang. */
static bool move_on(void)
{
    struct exploration *self = exploration();
    self->stalls_while_pending = self->pending > 0 ? self->stalls_while_pending + 1 : 0;
    if (self->stalls_while_pending > HOPELESS_STALLS) {
        sim.job->result.unchecked_parts |= UNCHECKED_DECISIONS;
        return leave_replay();
    }
    if (self->stalls_while_pending % PATIENT_STALLS == PATIENT_STALLS - 1 && buffer_for_deviation())
        return true;
    return (++self->stalls % STALLS_BETWEEN_POLLS == 0 && wake_idle_ranks()) || decide();
}

bool explorer_advance_in_time(void)
{
    return move_on() || wake_idle_ranks() || (exploration()->pending > 0 && end_hang());
}

bool explorer_advance(void)
{
    if (move_on())
        return true;
    /* A thread outside MPI may be about to end the wait, so there is no telling a hang. */
    if (scheduler_has_free_thread())
        return release_all() || wake_idle_ranks();
    return wake_idle_ranks() || end_hang();
}
