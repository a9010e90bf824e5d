/* The scheduler: works through the event queue until an event resumes a thread.
 *
 * It has no thread of its own. Whichever rank has to wait runs it, and then passes the turn on. An
 * empty queue while every rank waits is a deadlock. */
#include "libmpi_sim/sim/sim.h"

void scheduler_open(void)
{
    struct shared_state *shared = sim.shared;
    shared->arena_used = sizeof *shared + (size_t)sim.job->most_processes * sizeof(struct mailbox);
    shared->hosts =
        arena_ref(arena_take((size_t)platform_host_count(sim.platform) * sizeof(struct host_load)));
    arena_use_huge_pages(0, sizeof *shared + (size_t)sim.settings->size * sizeof(struct mailbox));
    shared->next_wakeup = WAKEUP_FIRST_WAITER;
    for (int rank = 0; rank < sim.slot->world_size; rank++)
        event_queue_add(chooser_noise_ns(), rank, ACTION_RESUME, WAKEUP_FOR_REQUESTER);
    if (sim.settings->is_controlled)
        explorer_open();
}

bool scheduler_has_free_thread(void)
{
    for (int rank = 0; rank < sim.settings->size; rank++) {
        const struct job_rank *slot = &sim.job->ranks[rank];
        const struct mailbox *mailbox = mailbox_of(rank);
        bool all_wait = mailbox->live_threads > 0 &&
                        mailbox->waiters.count + mailbox->blocked_threads >= mailbox->live_threads;
        if (!slot->ended &&
            (slot->requests_turn || (!all_wait && (slot->has_threads || !mailbox->waiters.first))))
            return true;
    }
    return false;
}

/* For an empty event queue. */
static void detect_deadlock(void)
{
    if (scheduler_has_free_thread())
        return;
    matching_record_unreceived();
    for (int rank = 0; rank < sim.settings->size; rank++)
        if (!sim.job->ranks[rank].ended)
            job_stop(sim.job, sim.shared->stuck_pollers > 0 ? JOB_POLLS_IN_VAIN : JOB_DEADLOCKED);
    if (!sim.slot->ended)
        sim.host->stop();
}

static RARELY void time_out(const struct scheduled_event *due)
{
    sim.shared->time_outs--;
    event_queue_add(due->time_ns, due->rank, ACTION_RESUME, due->subject);
}

/* Time plays no part in a controlled run, so a wait gives up only when nothing else can happen. */
static bool forestalls_time_out(void)
{
    return sim.shared->time_outs > 0 && sim.shared->exploration &&
           sim.shared->time_outs == sim.shared->event_queue_count && explorer_advance_in_time();
}

static void perform(const struct scheduled_event *due)
{
    sim.shared->vain_polling = 0;
    if (due->action == ACTION_ALARM)
        scheduler_wake(due->rank, WAKE_REGARDLESS);
    else if (due->action == ACTION_POST)
        matching_post(arena_at(due->subject));
    else if (due->action == ACTION_ARRIVE)
        matching_arrive(arena_at(due->subject));
    else if (due->action == ACTION_TIME_OUT)
        time_out(due);
    else
        protocol_perform(due);
}

bool scheduler_run(uint32_t own_wakeup)
{
    while (sim.job->stop == JOB_RUNNING) {
        struct scheduled_event next;
        turn_admit_requesters();
        if (forestalls_time_out())
            continue;
        if (!event_queue_take(&next)) {
            if (delay_end(0) || (sim.shared->exploration && explorer_advance()))
                continue;
            detect_deadlock();
            if (turn_vacate())
                return false;
        } else if (next.action != ACTION_RESUME && next.action != ACTION_RESUME_POLLER) {
            perform(&next);
        } else if (next.rank == sim.rank && next.subject == own_wakeup && own_wakeup) {
            return true;
        } else if (!sim.job->ranks[next.rank].ended) {
            turn_pass(next.rank, next.subject);
            return false;
        }
    }
    return false;
}

uint32_t scheduler_new_wakeup(void)
{
    if (++sim.shared->next_wakeup < WAKEUP_FIRST_WAITER)
        sim.shared->next_wakeup = WAKEUP_FIRST_WAITER;
    return sim.shared->next_wakeup;
}

void scheduler_yield(enum action resume)
{
    uint32_t wakeup = scheduler_new_wakeup();
    event_queue_add(sim.clock_ns, sim.rank, resume, wakeup);
    turn_give_way(wakeup);
}

void scheduler_wait(int transfers)
{
    uint32_t wakeup = scheduler_new_wakeup();
    protocol_progress();
    struct waiter *waiter = arena_take(sizeof *waiter);
    *waiter = (struct waiter){{0}, wakeup, transfers, transfers == 0, sim.clock_ns};
    queue_append(&sim.mailbox->waiters, waiter);
    turn_give_way(wakeup);
}

void scheduler_wake(int rank, enum wake_cause cause)
{
    struct queue *waiters = &mailbox_of(rank)->waiters;
    FOR_EACH_QUEUED (struct waiter, waiter, waiters) {
        bool satisfied = cause == WAKE_REGARDLESS || waiter->wants_arrivals ||
                         (cause == WAKE_TRANSFER_DONE && --waiter->transfers_left <= 0);
        if (!satisfied)
            continue;
        queue_remove(waiters, waiter);
        event_queue_add(MAX(waiter->since_ns, sim.shared->now_ns) + chooser_noise_ns(), rank,
                        ACTION_RESUME, waiter->wakeup);
        arena_give(waiter, sizeof *waiter);
    }
}

void scheduler_exit(void)
{
    if (has_scheduled_threads())
        threads_finish();
    sim.slot->clock_ns = sim.clock_ns;
    sim.slot->ended = true;
    protocol_progress();
    polling_wake_stuck_ranks();
    scheduler_run(WAKEUP_NONE);
}
