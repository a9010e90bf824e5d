/* Test and Iprobe loops: they move time on, let others run, and are caught if they never end.
 *
 * Once the budget of fruitless polls is spent, each polling rank examines its loop. One that only a
 * message could end then waits for one, so a deadlock is found as any other is. */
#include "libmpi_sim/sim/sim.h"

enum {
    /* After this many polls a rank looks only now and then, which saves passing the turn. It then
     * notices news at most a sixteenth of its waiting time late. */
    ATTENTIVE_POLLS = 16,
    LATENESS_DIVISOR = 16,
    /* A long loop that waits for a sleeper, or watches the clock, is waiting for time to pass. */
    PATIENT_POLLS = 10000,
    PATIENT_POLL_NS = 10000,
    /* Sleeping between polls counts too, and uses up the default budget in about 33 minutes. */
    SLEEP_NS_PER_POLL = 100000,
    /* Loops that have outlasted the budget once need not do so again after a send is buffered. */
    BUDGET_DIVISOR_AFTER_HANG = 16,
    /* A poll takes about so many times as long in Python. */
    INTERPRETED_POLL_COST = 100,
};

void polling_wake_stuck_ranks(void)
{
    if (sim.shared->stuck_pollers == 0)
        return;
    sim.shared->vain_polling = 0;
    for (int rank = 0; rank < sim.settings->size; rank++)
        if (mailbox_of(rank)->is_stuck_polling)
            scheduler_wake(rank, WAKE_REGARDLESS);
}

void polling_note_activity(void)
{
    sim.polls = sim.pauses = sim.unbilled_polling = 0;
    sim.read_clock_while_polling = sim.is_watching_loop = false;
    polling_wake_stuck_ranks();
}

void polling_note_sleep(uint64_t ns)
{
    /* No single nap is proof of anything, however long. */
    if (sim.polls > 0 && !sim.paused_since_poll)
        sim.unbilled_polling += MIN(ns / SLEEP_NS_PER_POLL, sim.settings->poll_budget / 256);
}

enum action polling_resume_action(void)
{
    /* One pause between two polls is part of the loop; a second means that the rank has left it. */
    bool still_polling = sim.polls > ATTENTIVE_POLLS && !sim.paused_since_poll;
    sim.paused_since_poll = true;
    return still_polling ? ACTION_RESUME_POLLER : ACTION_RESUME;
}

static void look(enum action resume, bool may_idle)
{
    if (sim.is_controlled && may_idle)
        explorer_idle();
    scheduler_yield(resume);
}

void polling_pause(enum action resume)
{
    /* A rank that pauses again and again may be waiting for one that awaits a decision. */
    look(resume, ++sim.pauses > ATTENTIVE_POLLS);
}

static void spend_budget(void)
{
    uint64_t spent = sim.unbilled_polling;
    sim.unbilled_polling = 0;
    if (sim.shared->pending_work == 0 && !sim.mailbox->finished.first && !delay_end(0))
        sim.shared->vain_polling += spent;
}

static bool is_budget_spent(void)
{
    return sim.shared->vain_polling >=
           sim.settings->poll_budget / (sim.shared->exploration && sim.job->result.has_hung
                                            ? BUDGET_DIVISOR_AFTER_HANG
                                            : 1);
}

static void wait_for_news(void)
{
    if (sim.mailbox->finished.first)
        return;
    sim.shared->stuck_pollers++;
    sim.mailbox->is_stuck_polling = true;
    scheduler_wait(0);
    sim.mailbox->is_stuck_polling = false;
    sim.shared->stuck_pollers--;
}

static RARELY void examine_loop(void)
{
    bool is_first = !sim.is_watching_loop;
    if (is_first)
        sim.has_looked_outside = false;
    /* Python reads the clock in every sleep, so its helper has the last word on that. */
    bool has_looked_outside = sim.has_looked_outside && !sim.host->interpreter;
    enum loop_outlook outlook = (is_first && turn_has_outside_activity()) || has_looked_outside
                                    ? LOOP_MAY_END
                                    : loop_watch_poll(is_first);
    sim.is_watching_loop = outlook == LOOP_UNDECIDED;
    if (outlook == LOOP_ENDLESS)
        wait_for_news();
    if (outlook == LOOP_MAY_END) {
        sim.shared->vain_polling = 0;
        polling_wake_stuck_ranks();
    }
}

void sim_poll(void)
{
    if (sim.polls++ == 0)
        sim.polling_since_ns = sim.next_look_ns = sim.clock_ns;
    bool patient = sim.polls > PATIENT_POLLS &&
                   (sim.read_clock_while_polling || sim.clock_ns < sim.shared->last_alarm_ns);
    sim.polls_ever++;
    sim.unbilled_polling += sim.host->interpreter ? INTERPRETED_POLL_COST : 1;
    sim.clock_ns += patient ? PATIENT_POLL_NS : MAX(1, sim.platform->memory.overhead_ns);
    protocol_progress();
    sim.paused_since_poll = false;

    if (sim.polls <= ATTENTIVE_POLLS) {
        look(ACTION_RESUME, true);
    } else if (is_budget_spent()) {
        examine_loop();
    } else if (sim.clock_ns >= sim.next_look_ns) {
        look(ACTION_RESUME_POLLER, true);
        spend_budget();
        sim.is_watching_loop = false;
        sim.next_look_ns = sim.clock_ns + (sim.clock_ns - sim.polling_since_ns) / LATENESS_DIVISOR;
    }
    sim_collect_finished();
}
