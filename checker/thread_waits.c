/* Threads that a stopped run has left waiting for their siblings. */
#include "checker/waits.h"

static const struct position_record *position_of(const struct facts *facts, int rank, int thread)
{
    const struct position_record *position;
    FOR_EACH_RECORD (position, facts, rank, RECORD_POSITION)
        if (position->thread == thread)
            return position;
    return NULL;
}

static struct phrase lock_phrase(struct diagnosis *diagnosis,
                                 const struct position_record *position)
{
    int holder = position->other_thread;
    bool is_critical = position->awaits == AWAITS_CRITICAL;
    if (holder == NO_THREAD)
        return phrase("waits for a lock");
    struct phrase wait =
        holder == position->thread
            ? (is_critical ? phrase("waits to enter a critical section that it is already in")
                           : phrase("waits for a lock that it holds itself"))
        : is_critical ? phrase("waits to enter a critical section that thread %d is in", holder)
                      : phrase("waits for a lock that thread %d holds", holder);
    uint32_t site = site_of_call(diagnosis->resolver, position->rank, position->lock_taken_at);
    struct phrase location = trace_location(diagnosis->trace, site);
    return *location.text ? phrase("%s (since %s)", wait.text, location.text) : wait;
}

struct phrase thread_wait_phrase(struct diagnosis *diagnosis,
                                 const struct position_record *position)
{
    switch (position->awaits) {
    case AWAITS_CONDITION:
        return phrase("waits for another thread to signal a condition");
    case AWAITS_SEMAPHORE:
        return phrase("waits for another thread to post a semaphore");
    case AWAITS_BARRIER:
        return phrase("waits for the other threads at a barrier");
    case AWAITS_THREAD:
        return phrase("waits for thread %d to end", position->other_thread);
    case AWAITS_TASKS:
        return phrase("waits for tasks to end");
    case AWAITS_ORDERED:
        return phrase("waits for the earlier iterations of an ordered loop");
    case AWAITS_FUTEX:
    case AWAITS_REGION:
        return phrase("waits for another thread to set a value");
    default:
        return lock_phrase(diagnosis, position);
    }
}

static bool awaits_lock(const struct position_record *position)
{
    return position && position->state == POSITION_BLOCKED &&
           thread_wait_is_for_lock(position->awaits) && position->other_thread != NO_THREAD;
}

/* Why a thread does not get its lock, the worst last. */
enum holding { HOLDER_NONE, HOLDER_IS_BLOCKED, HOLDER_HAS_LEFT, HOLDER_IS_IN_MPI, HOLDER_IN_CYCLE };

static enum holding last_holder_for(const struct facts *facts, const struct position_record *waiter)
{
    if (!awaits_lock(waiter))
        return HOLDER_NONE;
    for (guint left = facts->ranks[waiter->rank].records[RECORD_POSITION]->len; left > 0; left--) {
        waiter = position_of(facts, waiter->rank, waiter->other_thread);
        if (!awaits_lock(waiter))
            return !waiter                             ? HOLDER_HAS_LEFT
                   : waiter->state == POSITION_BLOCKED ? HOLDER_IS_BLOCKED
                                                       : HOLDER_IS_IN_MPI;
    }
    return HOLDER_IN_CYCLE;
}

bool thread_waits_explain(const struct facts *facts, const GArray *ranks, bool has_mpi_waits,
                          struct finding *finding)
{
    enum holding worst = HOLDER_NONE;
    bool has_barrier = false, has_blocked = false;
    FOR_EACH_IN (const int, rank, ranks) {
        const struct position_record *position;
        FOR_EACH_RECORD (position, facts, *rank, RECORD_POSITION) {
            worst = MAX(worst, last_holder_for(facts, position));
            has_blocked |= position->state == POSITION_BLOCKED;
            has_barrier |=
                position->state == POSITION_BLOCKED && position->awaits == AWAITS_BARRIER;
        }
    }
    if (worst == HOLDER_IN_CYCLE)
        explain(finding, phrase("a thread that waits for a lock keeps those that it has."),
                phrase("let every thread take its locks in the same order, and none twice."));
    else if (worst == HOLDER_IS_IN_MPI)
        explain(finding,
                phrase("a thread waits in MPI while it holds a lock, so the threads that need that "
                       "lock cannot make their own calls."),
                phrase("use a nonblocking call, and release the lock between tests; or wait "
                       "without the lock, under MPI_THREAD_MULTIPLE."));
    else if (worst == HOLDER_HAS_LEFT)
        explain(finding,
                phrase("a thread has ended, or left its region, with the lock still held."),
                phrase("release the lock on every path."));
    else if (worst == HOLDER_IS_BLOCKED)
        explain(finding,
                phrase("a thread waits for the others while it holds a lock that they need."),
                phrase("release the lock before the barrier, the join or the wait."));
    else if (has_barrier && !has_mpi_waits)
        explain(finding, phrase("a barrier opens only when all of its threads have reached it."),
                phrase("let every thread pass the same barriers, loops and single blocks."));
    else if (has_blocked && !has_mpi_waits)
        explain(finding, phrase("every thread waits, so none is left to wake another."),
                phrase("check that the signal is given on every path. A condition forgets a signal "
                       "that comes before the wait, so test a flag under its mutex."));
    return *finding->why;
}

bool thread_waits_are_in(const struct facts *facts, int rank)
{
    return facts_position(facts, rank, POSITION_BLOCKED);
}
