/* The order in which a rank's threads take a lock, send to one rank, or receive.
 *
 * Each such step is a decision, whose usual outcome is that the thread which has come goes on. It
 * needs no stall. A later step of another thread is an alternative for it if nothing orders the two
 * and their order can matter. A deviation then holds up all threads but that other. */
#include "libmpi_sim/sim/explore/exploration.h"

enum { STEPS_COMPARED = 256, MOST_LOCK_STEPS = 2048, MOST_MESSAGE_STEPS = 4096 };

enum resource_kind { RESOURCE_LOCK = 1, RESOURCE_SENDS, RESOURCE_RECEIVES, RESOURCE_ANY_TAG };

struct thread_step {
    ref older, decision;
    ref clock; /* of a lock's taker, from before it took it */
    uint32_t actor, tick;
    struct envelope envelope;
    bool only_looks, matters;
    /* A bit for each thread that is an alternative once the step matters: for a lock, one that has
     * waited for it; for a send, one that has sent with another tag. */
    uint32_t rivals;
};

static struct shared_object *resource_of(enum resource_kind kind, int rank, uint64_t subject)
{
    return explorer_object(hash_pair(hash_pair(kind, (uint64_t)rank), subject));
}

static struct shared_object *sends_between(int from, int to, uint32_t context)
{
    return resource_of(RESOURCE_SENDS, from, (uint64_t)to << 32 | context);
}

/* NULL if the thread has to wait. */
static struct decision *decide(struct shared_object *resource, enum choice choice,
                               struct call_site caller)
{
    uint32_t actor = (uint32_t)own_actor();
    if (!resource->pending) {
        uint64_t key = hash_pair(resource->key, resource->grants++);
        resource->pending = arena_ref(decision_open(
            &(struct choice_point){choice, sim.rank, key, caller, &actor, 1, 1}, NULL));
        exploration()->pending++;
    }
    struct decision *decision = arena_at(resource->pending);
    if (decision->option != actor)
        return NULL;
    resource->pending = 0;
    exploration()->pending--;
    if (decision->option != decision->usual)
        scheduler_wake(sim.rank, WAKE_REGARDLESS);
    decision_resolve(decision, vector_clock_of(own_actor()), caller);
    return decision;
}

static struct thread_step *add_step(struct shared_object *resource, const struct decision *decision)
{
    struct thread_step *step = arena_take(sizeof *step);
    *step = (struct thread_step){.older = resource->decisions,
                                 .decision = arena_ref(decision),
                                 .actor = (uint32_t)own_actor(),
                                 .tick = vector_clock_of(own_actor())[own_actor()] + 1};
    resource->decisions = arena_ref(step);
    return step;
}

enum relation { UNRELATED, CONFLICTS, CONFLICTS_UNDER_ANY_TAG };
typedef enum relation relation_function(const struct thread_step *earlier,
                                        const struct thread_step *later);

static bool is_repeat(const struct thread_step *earlier, const struct thread_step *step)
{
    return earlier->actor == step->actor && earlier->only_looks == step->only_looks &&
           earlier->matters >= step->matters &&
           memcmp(&earlier->envelope, &step->envelope, sizeof step->envelope) == 0;
}

/* To come first, the step needs those before it that it depends on. So the alternative is the
 * thread of the oldest of these. */
static void compare(const struct thread_step *step, const uint32_t *clock,
                    relation_function *relation)
{
    uint32_t first = step->actor;
    int left = STEPS_COMPARED;
    for (struct thread_step *earlier = arena_at_or_null(step->older);
         earlier && !is_repeat(earlier, step); earlier = arena_at_or_null(earlier->older)) {
        bool is_before = earlier->actor == step->actor || clock[earlier->actor] >= earlier->tick;
        enum relation found = is_before ? UNRELATED : relation(earlier, step);
        first = is_before ? earlier->actor : first;
        if (found == CONFLICTS)
            decision_note_option(arena_at(earlier->decision), first);
        if (found == CONFLICTS_UNDER_ANY_TAG)
            earlier->rivals |= UINT32_C(1) << thread_of_actor((int)first);
        if (--left == 0)
            return;
    }
}

static void note_rivals(const struct thread_step *step, int rank)
{
    for (int thread = 0; thread <= MOST_THREADS_FOLLOWED; thread++)
        if (step->rivals >> thread & 1)
            decision_note_option(arena_at(step->decision), (uint32_t)actor_of(rank, thread));
}

static enum relation relate_holders(const struct thread_step *earlier,
                                    const struct thread_step *later)
{
    return earlier->matters || later->matters ? CONFLICTS : UNRELATED;
}

bool explorer_admits_at_lock(uint32_t serial, const void *caller, ref *taken)
{
    uint32_t *count = &explorer_rank_of(sim.rank)->lock_steps;
    if (*count >= MOST_LOCK_STEPS)
        return true;
    struct shared_object *resource = resource_of(RESOURCE_LOCK, sim.rank, serial);
    struct decision *decision = decide(resource, CHOICE_THREAD_LOCK, call_site_at(caller, 0));
    if (!decision)
        return false;
    ++*count;
    struct thread_step *step = add_step(resource, decision);
    step->clock = vector_clock_copy(vector_clock_of(own_actor()));
    compare(step, arena_at(step->clock), relate_holders);
    *taken = arena_ref(step);
    return true;
}

void explorer_note_lock_matters(ref taken)
{
    struct thread_step *step = arena_at_or_null(taken);
    if (!step && explorer_rank_of(sim.rank)->lock_steps >= MOST_LOCK_STEPS &&
        threads_are_concurrent())
        sim.job->result.unchecked_parts |= UNCHECKED_DECISIONS;
    if (!step || step->matters)
        return;
    step->matters = true;
    compare(step, arena_at(step->clock), relate_holders);
    note_rivals(step, sim.rank);
}

/* The thread may never get the lock, and so never take a step to compare. */
void explorer_note_lock_wanted(ref taken)
{
    struct thread_step *step = arena_at_or_null(taken);
    if (!step || step->actor == (uint32_t)own_actor() ||
        vector_clock_of(own_actor())[step->actor] >= step->tick)
        return;
    step->rivals |= UINT32_C(1) << this_rank()->explorer.thread;
    if (step->matters)
        note_rivals(step, sim.rank);
}

static enum relation relate_sends(const struct thread_step *earlier,
                                  const struct thread_step *later)
{
    return earlier->envelope.tag == later->envelope.tag || later->matters ? CONFLICTS
                                                                          : CONFLICTS_UNDER_ANY_TAG;
}

static enum relation relate_receives(const struct thread_step *earlier,
                                     const struct thread_step *later)
{
    struct envelope one = earlier->envelope, other = later->envelope;
    bool overlap =
        (one.source == other.source || one.source == ANY_RANK || other.source == ANY_RANK) &&
        (one.tag == other.tag || one.tag == ANY_TAG || other.tag == ANY_TAG);
    return overlap && !(earlier->only_looks && later->only_looks) ? CONFLICTS : UNRELATED;
}

/* From now on the order of sends to this rank matters whatever their tags. */
static void note_any_tag(uint32_t context)
{
    struct shared_object *mark = resource_of(RESOURCE_ANY_TAG, sim.rank, context);
    if (mark->arrived)
        return;
    mark->arrived = true;
    for (int rank = 0; rank < controlled_ranks(); rank++) {
        if (explorer_rank_of(rank)->message_steps == 0)
            continue;
        for (const struct thread_step *step =
                 arena_at_or_null(sends_between(rank, sim.rank, context)->decisions);
             step; step = arena_at_or_null(step->older))
            note_rivals(step, rank);
    }
}

bool explorer_admits_message(const struct message_step *message)
{
    struct envelope envelope = message->envelope;
    if (sim.settings->thread_room == 0 || envelope_is_collective(envelope) ||
        envelope_is_partitioned(envelope) || envelope.context == CONTEXT_BOOTSTRAP)
        return true;
    if (message->to == ANY_RANK && envelope.tag == ANY_TAG)
        note_any_tag(envelope.context);
    uint32_t *count = &explorer_rank_of(sim.rank)->message_steps;
    if (!threads_are_concurrent() || !sim.concurrent_threads)
        return true;
    if (*count >= MOST_MESSAGE_STEPS) {
        sim.job->result.unchecked_parts |= UNCHECKED_DECISIONS;
        return true;
    }
    bool is_send = message->to != ANY_RANK;
    struct shared_object *resource =
        is_send ? sends_between(sim.rank, message->to, envelope.context)
                : resource_of(RESOURCE_RECEIVES, sim.rank, envelope.context);
    struct decision *decision =
        decide(resource, is_send ? CHOICE_THREAD_SEND : CHOICE_THREAD_RECEIVE, message->caller);
    if (!decision)
        return false;
    ++*count;
    struct thread_step *step = add_step(resource, decision);
    step->envelope = envelope;
    step->only_looks = message->only_looks;
    step->matters =
        is_send && resource_of(RESOURCE_ANY_TAG, message->to, envelope.context)->arrived;
    if (message->vector_clock)
        step->tick = message->vector_clock[step->actor];
    compare(step, vector_clock_of(own_actor()), is_send ? relate_sends : relate_receives);
    return true;
}
