/* Test and Iprobe loops: they move time on, let others run, and are caught if they never end. */
#include <sys/param.h>

#include "libmpi_sim/sim/helm.h"
#include "model/units.h"

enum {
    /* After this many polls a rank looks only now and then, which saves passing the turn. It then
     * notices news at most a sixteenth of its waiting time late. */
    ATTENTIVE_POLLS = 16,
    LATENESS_DIVISOR = 16,
    /* A long loop that waits for a sleeper, or watches the clock, is waiting for time to pass. */
    PATIENT_POLLS = 10000,
    PATIENT_POLL_NS = 10000,
    /* The budget is spent in sixteenths of a poll. One that follows real work costs only one, so
     * that a long search which looks for messages as it goes is not taken for a hang. */
    IDLE_POLL_COST = 16,
    WORK_NS = 8,
    /* Sleeping between polls counts too, and uses up the default budget in about 33 minutes. */
    SLEEP_NS_PER_POLL = 100000,
};

void polling_note_activity(void)
{
    sim.polls = sim.pauses = sim.unbilled_polling = 0;
    sim.read_clock_while_polling = false;
}

void polling_note_sleep(uint64_t ns)
{
    /* No single nap is proof of anything, however long. */
    uint64_t polls = MIN(ns / SLEEP_NS_PER_POLL, sim.settings->poll_budget / 256);
    if (sim.polls > 0 && !sim.paused_since_poll)
        sim.unbilled_polling += polls * IDLE_POLL_COST;
}

enum action polling_resume_action(void)
{
    /* One pause between two polls is part of the loop; a second means that the rank has left it. */
    bool still_polling = sim.polls > ATTENTIVE_POLLS && !sim.paused_since_poll;
    sim.paused_since_poll = true;
    return still_polling ? ACTION_RESUME_POLLER : ACTION_RESUME;
}

void polling_pause(enum action resume)
{
    /* A rank that pauses again and again may be waiting for one that awaits a decision. */
    if (sim.is_steered && ++sim.pauses > ATTENTIVE_POLLS)
        helm_idle();
    turn_yield(resume);
}

static void look(enum action resume)
{
    if (sim.is_steered)
        helm_idle();
    turn_yield(resume);
}

static void spend_budget(void)
{
    struct world *world = sim.world;
    uint64_t spent = sim.unbilled_polling;
    sim.unbilled_polling = 0;
    if (world->pending_work > 0 || sim.mailbox->finished.first || detention_end_all())
        return;
    world->vain_polling += spent;
    /* Loops that have outlasted the budget once need not do so again after a send is buffered. */
    uint64_t budget = sim.settings->poll_budget / (world->helm && course()->has_hung ? 16 : 1);
    if (world->vain_polling / IDLE_POLL_COST < budget)
        return;
    for (int rank = 0; rank < sim.settings->size; rank++) {
        const struct job_rank *slot = &sim.host->job->ranks[rank];
        if (!slot->ended && (slot->has_threads || slot->threads_inside == 0))
            return; /* code is running that the agenda knows nothing about */
    }
    if (world->helm && helm_end_hang()) {
        world->vain_polling = 0;
        return;
    }
    protocol_record_unreceived();
    job_stop(sim.host->job, JOB_POLLS_IN_VAIN);
    sim.host->stop();
}

void sim_poll(void)
{
    if (sim.polls++ == 0)
        sim.polling_since_ns = sim.next_look_ns = sim.last_poll_ns = sim.clock_ns;
    bool worked = sim.clock_ns - sim.last_poll_ns > WORK_NS && !sim.read_clock_while_polling;
    bool patient = sim.polls > PATIENT_POLLS &&
                   (sim.read_clock_while_polling || sim.clock_ns < sim.world->last_alarm_ns);
    sim.unbilled_polling += worked ? 1 : IDLE_POLL_COST;
    sim.clock_ns += patient ? PATIENT_POLL_NS : MAX(1, sim.platform->memory.overhead_ns);
    protocol_attend();
    sim.paused_since_poll = false;

    if (sim.polls <= ATTENTIVE_POLLS) {
        look(ACTION_RESUME);
    } else if (sim.clock_ns >= sim.next_look_ns) {
        look(ACTION_RESUME_POLLER);
        spend_budget();
        sim.next_look_ns = sim.clock_ns + (sim.clock_ns - sim.polling_since_ns) / LATENESS_DIVISOR;
    }
    sim.last_poll_ns = sim.clock_ns;
    sim_collect_finished();
}
