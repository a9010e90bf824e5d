/* The simulator as a device. */
#include <pthread.h>

#include "libmpi_sim/sim/sim.h"

struct simulator sim;

uint32_t sim_choose(int rank, uint64_t time_ns, enum choice choice, uint32_t alternatives)
{
    uint32_t chosen = chooser_pick(&sim.world->chooser, choice, alternatives);
    if (alternatives > 1)
        host_trace(sim.host, &(struct event){.time_ns = time_ns,
                                             .bytes = alternatives,
                                             .rank = rank,
                                             .tag = (int32_t)chosen,
                                             .kind = EVENT_CHOICE,
                                             .detail = choice});
    return chosen;
}

uint64_t sim_noise_ns(void)
{
    /* Mostly small against the latency, and now and then large, so that far ranks reorder too. */
    if (sim.settings->seed == 0)
        return 0;
    struct chooser *chooser = &sim.world->chooser;
    return chooser_pick(chooser, CHOICE_DELAY, 64U << chooser_pick(chooser, CHOICE_DELAY, 9));
}

void sim_enter(void)
{
    turn_enter();
    clock_charge_computation();
}

void sim_leave(void)
{
    clock_resume_computation();
    sim.host->slot->clock_ns = sim.clock_ns;
    turn_leave();
}

static void start(bool concurrent_threads)
{
    sim.concurrent_threads = concurrent_threads;
}

static void finish(void)
{
    /* Messages already carry their data, so nobody needs this rank to stay. */
}

static void wait(int transfers)
{
    if (sim_collect_finished())
        return;
    /* With siblings about, one of them may collect what this thread is counting on. */
    turn_wait(sim.concurrent_threads && transfers > 1 ? 1 : transfers);
    sim_collect_finished();
}

static void wake(void)
{
    turn_wake_waiters(sim.rank, WAKE_REGARDLESS);
}

static void spend(uint64_t copied_bytes)
{
    sim.clock_ns += network_copy_ns(sim.platform, copied_bytes);
}

static uint32_t choose(enum choice choice, uint32_t alternatives)
{
    return sim_choose(sim.rank, sim.clock_ns, choice, alternatives);
}

static uint64_t now_ns(void)
{
    return sim.clock_ns;
}

static const char *processor_name(void)
{
    return "laptop";
}

static bool was_moving(void)
{
    /* The simulator finds its own deadlocks; any other stop catches ranks in mid-stride. */
    return sim.host->job->stop != JOB_DEADLOCKED && sim.host->job->stop != JOB_POLLS_IN_VAIN;
}

static void fail(int status)
{
    (void)status;
    /* This rank may have run ahead. The others get as far as the moment of its failure. */
    if (!turn_is_mine())
        sim_enter();
    sim.clock_ns++;
    turn_yield(ACTION_RESUME);
    job_stop(sim.host->job, JOB_FAILED);
}

static void record_unreceived(void)
{
    /* Done for all ranks at once, by whichever finds that the run is over. */
}

static void forget_simulation(void)
{
    sim.host = NULL;
}

const struct device *sim_open(const struct device_host *host)
{
    static const struct device device = {
        .start = start,
        .finish = finish,
        .enter = sim_enter,
        .leave = sim_leave,
        .send = sim_send,
        .receive = sim_receive,
        .probe = sim_probe,
        .cancel = sim_cancel,
        .poll = sim_poll,
        .wait = wait,
        .wake = wake,
        .spend = spend,
        .choose = choose,
        .now_ns = now_ns,
        .processor_name = processor_name,
        .was_moving = was_moving,
        .abort = fail,
        .exit = turn_exit,
        .record_unreceived = record_unreceived,
    };
    struct world *world = host->arena;

    sim = (struct simulator){
        .host = host,
        .settings = &host->job->settings,
        .platform = &laptop_platform,
        .world = world,
        .mailbox = &world->mailboxes[host->rank],
        .rank = host->rank,
        .spins = !host->job->settings.shares_cores,
    };
    pthread_atfork(NULL, NULL, forget_simulation);
    return &device;
}

void sim_await_first_turn(void)
{
    turn_open();
    clock_open();
}
