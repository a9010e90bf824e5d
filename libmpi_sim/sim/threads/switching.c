/* Which of a rank's threads runs: the one that is furthest behind in virtual time. */
#include "libmpi_sim/sim/threads/threads.h"

#include <dlfcn.h>
#include <errno.h>

enum {
    /* A switch costs microseconds. After so many, a thread may therefore get ahead of its siblings,
     * by a nanosecond more for each further one. */
    EXACT_CATCH_UPS = 4096,
    MOST_SLACK_NS = 20000,
    OPERATIONS_PER_PAUSE = 256,
    /* A check steers only the first pieces of work that any thread may take. */
    MOST_PRECEDENCES = 4096,
    SHARING_ROUNDS = 4,
    FUNNELED_ROUNDS = 32,
};

static void copy_own_part(struct simulator *to, const struct simulator *from)
{
    to->clock_ns = from->clock_ns;
    to->polls = from->polls;
    to->polling_since_ns = from->polling_since_ns;
    to->next_look_ns = from->next_look_ns;
    to->unbilled_polling = from->unbilled_polling;
    to->pauses = from->pauses;
    to->read_clock_while_polling = from->read_clock_while_polling;
    to->paused_since_poll = from->paused_since_poll;
    to->is_watching_loop = false;
}

void threads_switch(void)
{
    if (!own_thread() && !sim_thread()->has_ended)
        thread_adopt();
    struct thread *old = threads()->current, *self = own_thread();
    if (old == self || !self)
        return;
    if (old) {
        copy_own_part(&old->activity.simulator, &sim);
        old->activity.last_call = sim.slot->last_call;
        old->activity.in_call = sim.slot->in_call;
        old->activity.slept_ns = this_rank()->clock.slept_ns;
    }
    copy_own_part(&sim, &self->activity.simulator);
    if (self->activity.last_call.word)
        sim.slot->last_call = self->activity.last_call;
    sim.slot->in_call = self->activity.in_call;
    this_rank()->clock.slept_ns = self->activity.slept_ns;
    threads()->current = self;
    sim.slot->running_thread = self->kernel_id;
    if (threads_run_freely())
        sim.clock_ns = MAX(sim.clock_ns, sim.shared->now_ns);
    if (thread_observer())
        thread_observer()->will_switch();
    if (sim.is_controlled)
        explorer_switch_thread(threads_run_freely() ? NO_THREAD : self->number);
}

void threads_resume(void)
{
    threads_unpin();
    threads_switch();
    /* A sibling may have posted receives further ahead. */
    if (sim.shared->now_ns > sim.last_start_ns)
        sim.posts_ahead = 0;
}

void threads_publish(void)
{
    sim.mailbox->live_threads = (uint16_t)threads()->live;
    sim.mailbox->blocked_threads = (uint16_t)threads()->blocked;
    bool has_time_limit = false;
    FOR_EACH_THREAD(thread)
    has_time_limit |= thread->phase == THREAD_BLOCKED && thread->wait.deadline_ns != FOREVER;
    sim.slot->has_ready_sibling = threads()->live - threads()->blocked > 1 || has_time_limit;
}

/* The earliest that a sibling can do anything without the caller's help. */
static uint64_t earliest_sibling_ns(void)
{
    uint64_t earliest_ns = FOREVER;
    FOR_EACH_THREAD(thread)
    {
        if (thread != own_thread() && thread->phase == THREAD_READY)
            earliest_ns = MIN(earliest_ns, thread->activity.simulator.clock_ns);
        else if (thread->phase == THREAD_BLOCKED)
            earliest_ns = MIN(earliest_ns, thread->wait.deadline_ns);
    }
    return MAX(earliest_ns, sim.shared->now_ns);
}

uint64_t threads_slack_ns(void)
{
    return MIN(threads()->catch_ups - MIN(threads()->catch_ups, EXACT_CATCH_UPS), MOST_SLACK_NS);
}

static bool is_ahead(void)
{
    return sim.clock_ns - MIN(sim.clock_ns, threads_slack_ns()) > earliest_sibling_ns();
}

void threads_catch_up(void)
{
    if (!own_thread() || own_thread()->is_in_callback || threads_run_freely() || !is_ahead())
        return;
    threads()->catch_ups++;
    scheduler_yield(ACTION_RESUME);
}

void threads_approach(void)
{
    struct thread *self = own_thread();
    if (++self->operations % OPERATIONS_PER_PAUSE == 0 && sim.is_controlled &&
        !self->is_in_callback && threads_are_concurrent())
        polling_pause(ACTION_RESUME);
    else
        threads_catch_up();
    if (sim.is_controlled) {
        threads()->digest = hash_pair(threads()->digest + (uint64_t)sim.rank, self->number);
        sim.job->result.thread_digest += threads()->digest;
    }
}

void threads_enter_call(void)
{
    threads_catch_up();
    sim.clock_ns = MAX(sim.clock_ns, sim.last_start_ns);
}

bool threads_may_pause(void)
{
    return own_thread() && sim_thread()->streams_locked == 0;
}

/* In a controlled run the thread may be spinning until a sibling gets its decision. */
bool threads_pause(void)
{
    if (sim.settings->compute != COMPUTE_COUNTED)
        sim.clock_ns += CREATION_NS; /* or it might never be ahead */
    if (++own_thread()->pauses % (1 << THREAD_TURN_SHIFT) == 0 ||
        (sim.is_controlled && sim.slot->has_ready_sibling) || sim.host->interpreter)
        return true;
    if (!threads_run_freely() && is_ahead())
        scheduler_yield(ACTION_RESUME);
    return false;
}

bool threads_have_moving_sibling(void)
{
    int ready = 0;
    FOR_EACH_THREAD(thread)
    {
        if (thread->phase == THREAD_BLOCKED && thread->wait.deadline_ns != FOREVER)
            return true;
        ready += thread != own_thread() && thread->phase == THREAD_READY;
    }
    return threads_run_freely() || ready > (int)sim.mailbox->waiters.count;
}

bool threads_are_concurrent(void)
{
    return has_scheduled_threads() && threads()->concurrent > 0 && !threads_run_freely();
}

/* A sibling that has blocked since the computation began has had its share of the cores. */
uint64_t threads_crowded_ns(uint64_t ns)
{
    struct thread *self = own_thread();
    uint32_t cores = sim.slot->cores, busy = 1;
    if (!self || cores == 0 || (uint32_t)threads()->live <= cores)
        return ns;
    FOR_EACH_THREAD(thread)
    busy += thread != self && (thread->phase == THREAD_READY ||
                               thread->activity.simulator.clock_ns > sim.clock_ns + ns / 2);
    return busy > cores ? ns * busy / cores : ns;
}

static void give_precedence(int rounds)
{
    own_thread()->is_giving_precedence = true;
    for (int round = 0; round < rounds; round++) {
        bool is_awaited = false;
        FOR_EACH_THREAD(thread)
        {
            if (thread == own_thread() || thread->phase != THREAD_READY)
                continue;
            is_awaited |= !thread->is_giving_precedence;
            sim.clock_ns = MAX(sim.clock_ns, thread->activity.simulator.clock_ns);
        }
        if (round > 0 && !is_awaited)
            break;
        sim.clock_ns += CREATION_NS;
        scheduler_yield(ACTION_RESUME);
    }
    own_thread()->is_giving_precedence = false;
}

void threads_approach_work(bool had_last)
{
    if (sim.is_controlled && threads_are_concurrent() && !own_thread()->is_in_callback &&
        (thread_observer()->is_funneled() ? own_thread()->number == 0 : had_last) &&
        threads()->precedences++ < MOST_PRECEDENCES)
        give_precedence(thread_observer()->is_funneled() ? FUNNELED_ROUNDS : SHARING_ROUNDS);
    threads_approach();
}

void threads_yield(void)
{
    sim.clock_ns += WAKING_NS;
    polling_pause(polling_resume_action());
}

/* The library is inside already when it calls a function of the program's. It is without the turn
 * if that is a signal handler in a parked thread. */
enum thread_entry threads_enter_slowly(const void *caller)
{
    struct sim_thread *own = sim_thread();
    if (own->has_ended || own->is_operating || sim.slot->ended || this_thread()->is_in_heap_table ||
        this_thread()->is_ending || (own->is_inside && !own->holds_turn))
        return ENTRY_REFUSED;
    enum thread_entry entry = own->is_inside ? ENTRY_FROM_CALLBACK : ENTRY_FROM_PROGRAM;
    own->is_operating = true;
    int error = errno;
    if (entry == ENTRY_FROM_PROGRAM)
        clock_enter();
    own_thread()->kept_errno = error;
    own_thread()->is_in_callback = entry == ENTRY_FROM_CALLBACK;
    own_thread()->caller = caller;
    sim.clock_ns += entry == ENTRY_FROM_PROGRAM ? OPERATION_NS : 0;
    return entry;
}

void threads_leave(enum thread_entry entry)
{
    if (entry == ENTRY_REFUSED)
        return;
    own_thread()->is_in_callback = false;
    sim_thread()->is_operating = false;
    int error = own_thread()->kept_errno;
    if (entry == ENTRY_FROM_PROGRAM)
        sim_leave();
    errno = error;
}

/* A thread that was cancelled while it was parked is told only now, when it may unwind. */
void threads_after_leaving(void)
{
    static int (*cancel)(pthread_t);
    struct thread *self = own_thread();
    if (!self || !self->is_cancelled || this_thread()->call || sim_thread()->is_operating)
        return;
    self->is_cancelled = false;
    if (!cancel)
        cancel = (int (*)(pthread_t))dlsym(RTLD_NEXT, "pthread_cancel");
    cancel(pthread_self());
}
