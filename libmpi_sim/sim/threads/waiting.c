/* A thread that waits for a sibling is parked, with no event but that of its time limit. */
#include "libmpi_sim/sim/threads/threads.h"

#include <sys/syscall.h>
#include <unistd.h>

enum { NAP_NS = 1000000 };

static void trace_for(const struct thread *thread, enum thread_change change, struct event event)
{
    event.time_ns = sim.clock_ns;
    event.site = (uintptr_t)thread->caller;
    event.rank = sim.rank;
    event.peer = ANY_RANK;
    event.thread = thread->number;
    event.kind = EVENT_THREAD;
    event.detail = change;
    host_trace(sim.host, &event);
}

void thread_trace(enum thread_change change, struct event event)
{
    trace_for(own_thread(), change, event);
}

/* A lane's events must be in the order of time, so none may be ahead of what the waiter can do. */
void threads_trace_new_holder(const struct sync_object *lock)
{
    if (!sim.settings->traced || threads_slack_ns() > 0)
        return;
    FOR_EACH_THREAD(thread)
    {
        struct thread_wait_state *wait = &thread->wait;
        if (wait->object != lock->address || !wait->is_traced || wait->other == lock->holder ||
            wait->deadline_ns != FOREVER || thread->activity.simulator.clock_ns > sim.clock_ns)
            continue;
        wait->other = lock->holder;
        trace_for(
            thread, THREAD_WAITS,
            (struct event){.mode = wait->kind, .tag = lock->holder, .bytes = lock->shown_number});
    }
}

static void begin_wait(const void *object, enum thread_wait_kind kind, int other)
{
    struct thread_wait_state *wait = &own_thread()->wait;
    bool has_new_holder =
        thread_wait_is_for_lock(kind) && other != NO_THREAD && other != wait->other;
    wait->kind = kind;
    wait->other = other;
    if ((wait->is_traced && !has_new_holder) || !sim.settings->traced || kind == AWAITS_REGION ||
        own_thread()->is_in_callback)
        return;
    wait->is_traced = true;
    struct sync_object *lock = thread_wait_is_for_lock(kind) ? sync_object_at(object) : NULL;
    if (lock && !lock->shown_number)
        lock->shown_number = ++threads()->objects_shown;
    thread_trace(
        THREAD_WAITS,
        (struct event){.mode = kind, .tag = other, .bytes = lock ? lock->shown_number : 0});
}

void threads_end_wait(void)
{
    struct thread_wait_state *wait = &own_thread()->wait;
    if (wait->is_traced)
        thread_trace(THREAD_GOES_ON, (struct event){.mode = wait->kind, .tag = wait->other});
    wait->is_traced = false;
}

void threads_wait_until(uint64_t time_ns, const void *object, enum thread_wait_kind kind, int other)
{
    if (time_ns <= sim.clock_ns)
        return;
    begin_wait(object, kind, other);
    sim.clock_ns = time_ns;
}

static void set_blocked(struct thread *thread, bool is_blocked)
{
    threads()->blocked += is_blocked - (thread->phase == THREAD_BLOCKED);
    thread->phase = is_blocked ? THREAD_BLOCKED : THREAD_READY;
    threads_publish();
}

static void block_until(uint64_t deadline_ns)
{
    struct thread *self = own_thread();
    self->wait.deadline_ns = deadline_ns;
    self->wakeup = scheduler_new_wakeup();
    set_blocked(self, true);
    if (deadline_ns != FOREVER) {
        event_queue_add(deadline_ns, sim.rank, ACTION_TIME_OUT, self->wakeup);
        sim.shared->time_outs++;
    }
    turn_give_way(self->wakeup);
    set_blocked(self, false);
}

/* Threads that run freely take real time, so a wait for them gets as much of that. */
static void nap_for(uint64_t timeout_ns)
{
    struct thread *self = own_thread();
    uint64_t deadline_ns = sim.clock_ns + timeout_ns;
    self->phase = THREAD_NAPPING;
    for (uint64_t left_ns = timeout_ns; left_ns > 0 && !self->wait.is_woken;) {
        struct timespec nap = timespec_of(MIN(left_ns, NAP_NS));
        left_ns -= MIN(left_ns, NAP_NS);
        sim_leave();
        syscall(SYS_nanosleep, &nap, NULL);
        clock_enter();
    }
    self->phase = THREAD_READY;
    if (!self->wait.is_woken)
        sim.clock_ns = MAX(sim.clock_ns, deadline_ns);
}

bool threads_wait(const void *object, enum thread_wait_kind kind, int other, uint64_t timeout_ns)
{
    struct thread *self = own_thread();
    bool may_nap = timeout_ns != FOREVER && !self->is_in_callback;
    uint64_t since_ns = sim.clock_ns;
    begin_wait(object, kind, other);
    threads_note_communication();
    self->wait.object = object;
    self->wait.serial = threads()->waits++;
    self->wait.is_woken = false;
    sim.polls = sim.pauses = 0;
    polling_wake_stuck_ranks();
    if (!may_nap || !threads_run_freely())
        block_until(timeout_ns == FOREVER ? FOREVER : sim.clock_ns + timeout_ns);
    if (may_nap && threads_run_freely() && !self->wait.is_woken)
        nap_for(timeout_ns);
    self->wait.object = NULL;
    this_rank()->clock.slept_ns += sim.clock_ns - since_ns;
    return self->wait.is_woken;
}

void thread_wake(struct thread *thread)
{
    thread->wait.is_woken = true;
    thread->wait.object = NULL;
    thread->wait.other = own_thread()->number;
    if (thread->phase != THREAD_BLOCKED)
        return;
    if (thread->wait.deadline_ns != FOREVER)
        event_queue_remove(thread->wakeup);
    uint64_t *clock_ns = &thread->activity.simulator.clock_ns;
    *clock_ns = MAX(*clock_ns, sim.clock_ns + WAKING_NS) + chooser_noise_ns();
    set_blocked(thread, false);
    event_queue_add(*clock_ns, sim.rank, ACTION_RESUME, thread->wakeup);
}

int threads_wake(const void *object, int most)
{
    int count = 0;
    for (struct thread *oldest; count < most; count++) {
        oldest = NULL;
        FOR_EACH_THREAD(thread)
        if (thread->wait.object == object && (!oldest || thread->wait.serial < oldest->wait.serial))
            oldest = thread;
        if (!oldest)
            break;
        thread_wake(oldest);
    }
    return count;
}
