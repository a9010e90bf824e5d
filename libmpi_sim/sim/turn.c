/* The turn, among ranks that are processes: each parks on a futex until another passes it on.
 *
 * A rank keeps the turn while it runs its own code. Its other threads are parked meanwhile, unless
 * they run freely, and then any of them may enter. A thread whose rank does not have the turn (it
 * is starting, such a sibling gave the turn away, or the launcher lent it out) requests it, and is
 * put on the event queue. */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/single_threaded.h"
#include "libmpi_sim/light_ranks.h"
#include "libmpi_sim/sim/sim.h"

enum { SPINS_BEFORE_SLEEP = 150000, LARGEST_PENALTY = 1023 };

static bool take_turn_from(uint32_t state)
{
    return sim_thread()->holds_turn =
               atomic_compare_exchange_strong(&sim.job->turn, &state, TURN_IN_LIBRARY);
}

void turn_admit_requesters(void)
{
    if (!sim.job->is_turn_requested || !atomic_exchange(&sim.job->is_turn_requested, false))
        return;
    for (int rank = 0; rank < sim.settings->size; rank++)
        if (atomic_exchange(&sim.job->ranks[rank].requests_turn, false))
            event_queue_add(sim.shared->now_ns, rank, ACTION_RESUME, WAKEUP_FOR_REQUESTER);
}

void turn_pass(int rank, uint32_t wakeup)
{
    /* The next rank's lines must not overtake this one's in the launcher. */
    if (sim.settings->output_is_piped && rank != sim.rank)
        job_await_forwarded_output(sim.slot);
    if (UNLIKELY(sim.shared->handover))
        threads_pin_next(wakeup);
    atomic_store_explicit(&sim.job->turn_holder, rank, memory_order_relaxed);
    sim_thread()->holds_turn = false;
    job_send_wakeup(&sim.job->ranks[rank], wakeup);
}

bool turn_vacate(void)
{
    sim_thread()->holds_turn = false;
    sim.job->has_no_events = true;
    sim.job->turn = TURN_VACANT;
    return !sim.job->is_turn_requested || !take_turn_from(TURN_VACANT);
}

/* On a busy machine the next rank may need this very core, so each failure skips more tries. */
static bool spin_for_wakeup(uint32_t seen)
{
    struct sim_thread *thread = sim_thread();
    if (sim.settings->shares_cores)
        return false;
    if (thread->spins_to_skip > 0 && thread->spins_to_skip--)
        return false;
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (atomic_load_explicit(&sim.slot->wakeup, memory_order_relaxed) != seen) {
            thread->spin_penalty /= 2;
            return true;
        }
    }
    thread->spins_to_skip = thread->spin_penalty / 8;
    thread->spin_penalty = MIN(2 * thread->spin_penalty + 1, LARGEST_PENALTY);
    return false;
}

static uint32_t next_wakeup(uint32_t seen, uint32_t own_wakeup)
{
    if (spin_for_wakeup(seen))
        return sim.slot->wakeup;
    if (sim.slot->stop_now)
        sim.host->stop();
    if (light_ranks) {
        light_ranks_park();
    } else {
        job_await_wakeup(sim.slot, seen, own_wakeup);
        sim_thread()->measured_at_ns = 0;
    }
    return sim.slot->wakeup;
}

static OUT_OF_LINE void wait_for_turn(uint32_t own_wakeup)
{
    for (uint32_t wakeup = sim.slot->wakeup;; wakeup = next_wakeup(wakeup, own_wakeup)) {
        if ((wakeup != own_wakeup && wakeup != WAKEUP_TAKE_VACANT_TURN) ||
            !atomic_compare_exchange_strong(&sim.slot->wakeup, &(uint32_t){wakeup}, WAKEUP_NONE))
            continue;
        if (wakeup == own_wakeup || (take_turn_from(TURN_VACANT) && scheduler_run(own_wakeup)))
            return;
        wakeup = WAKEUP_NONE;
    }
}

static void park(uint32_t own_wakeup)
{
    wait_for_turn(own_wakeup);
    prefetch_for_turn();
    sim_thread()->holds_turn = true;
}

static void catch_up_clock(void)
{
    if (has_scheduled_threads())
        threads_resume();
    else
        sim.posts_ahead = 0;
    sim.clock_ns = MAX(sim.clock_ns, sim.shared->now_ns);
}

void turn_give_way(uint32_t own_wakeup)
{
    if (sim.concurrent_threads && !is_single_threaded())
        sim.slot->has_threads = true;
    sim.slot->clock_ns = sim.clock_ns;
    if (has_scheduled_threads())
        threads_note_parking(own_wakeup);
    int error = errno; /* which waiting would change at random */
    if (!scheduler_run(own_wakeup))
        park(own_wakeup);
    catch_up_clock();
    errno = error;
}

void turn_await(uint32_t own_wakeup)
{
    park(own_wakeup);
    catch_up_clock();
}

void turn_abandon(void)
{
    sim.slot->threads_inside--;
    scheduler_run(WAKEUP_NONE);
}

static void request_turn(void)
{
    /* One wakeup answers one request, so a rank's threads make theirs one after another. */
    while (atomic_flag_test_and_set(&this_rank()->is_requesting_turn)) {
        if (sim.slot->stop_now)
            sim.host->stop();
        sched_yield();
    }
    sim.slot->requests_turn = true;
    sim.job->is_turn_requested = true;
    if (!take_turn_from(TURN_VACANT) || !scheduler_run(WAKEUP_FOR_REQUESTER))
        park(WAKEUP_FOR_REQUESTER);
    atomic_flag_clear(&this_rank()->is_requesting_turn);
    catch_up_clock();
}

/* A process that a rank forks is no rank, and can at most read the time of its fork. */
static void leave_simulation(void)
{
    sim = (struct simulator){.mailbox = sim.mailbox, .clock_ns = sim.clock_ns};
}

void turn_prepare(void)
{
    pthread_atfork(NULL, NULL, leave_simulation);
}

void turn_await_first(void)
{
    sim_thread()->is_inside = true;
    sim.slot->threads_inside++;
    if (sim.rank == 0) {
        sim_thread()->holds_turn = true;
        scheduler_open();
        sim.job->turn = TURN_IN_LIBRARY;
    }
    if (sim.rank != 0 || !scheduler_run(WAKEUP_FOR_REQUESTER))
        park(WAKEUP_FOR_REQUESTER);
    catch_up_clock();
}

void turn_enter(void)
{
    sim_thread()->is_inside = true;
    sim.slot->threads_inside++;
    if (!take_turn_from(TURN_IN_PROGRAM + (uint32_t)sim.rank))
        request_turn();
    else if (has_scheduled_threads())
        threads_switch();
    atomic_store_explicit(&sim.job->turn_holder, sim.rank, memory_order_relaxed);
    atomic_store_explicit(&sim.job->calls_entered, sim.job->calls_entered + 1,
                          memory_order_relaxed);
}

/* A thread that leaves may go on to wait for that sibling, in a way that we do not see. */
static RARELY bool has_free_sibling_inside(void)
{
    return (!has_scheduled_threads() || sim.slot->threads_run_freely) &&
           sim.slot->threads_inside > sim.mailbox->blocked_threads;
}

void turn_leave(void)
{
    uint32_t in_program = TURN_IN_PROGRAM + (uint32_t)sim.rank;
    atomic_store_explicit(&sim.job->turn, in_program, memory_order_release);
    if (--sim.slot->threads_inside > 0 && has_free_sibling_inside() && take_turn_from(in_program)) {
        sim.job->unrepeatable = true;
        scheduler_run(WAKEUP_NONE);
    }
    sim_thread()->is_inside = sim_thread()->holds_turn = false;
}

bool turn_expects_signal(void)
{
    struct itimerval timer;
    return waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0 ||
           (getitimer(ITIMER_REAL, &timer) == 0 && timerisset(&timer.it_value));
}

bool turn_has_outside_activity(void)
{
    return (has_scheduled_threads() ? threads_have_moving_sibling() : !is_single_threaded()) ||
           turn_expects_signal();
}

/* Child processes, and threads that we did not see start, run as the system pleases. */
void turn_note_what_may_vary(void)
{
    struct rusage children;
    if (!is_single_threaded() && !has_scheduled_threads())
        sim.job->has_threads = sim.job->has_free_threads = true;
    if (!light_ranks && syscall(SYS_getrusage, RUSAGE_CHILDREN, &children) == 0 &&
        children.ru_minflt > 0)
        sim.job->may_vary = true;
}
