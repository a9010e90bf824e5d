/* The simulator as a device. */
#include <stdlib.h>

#include "libmpi_sim/light_ranks.h"
#include "libmpi_sim/sim/sim.h"

/* So many unreceived messages are worth a word when a run is cut short. */
enum { LEAST_BACKLOG = 1000 };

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
    polling_wake_stuck_ranks();
    if (has_scheduled_threads())
        threads_note_communication();
    /* With siblings about, one of them may collect what this thread is counting on. */
    scheduler_wait(sim.concurrent_threads && transfers > 1 ? 1 : transfers);
    sim_collect_finished();
}

static void wake(void)
{
    scheduler_wake(sim.rank, WAKE_REGARDLESS);
}

static void spend(uint64_t copied_bytes)
{
    sim.clock_ns += copy_ns(copied_bytes);
}

static void spend_on_file(uint64_t accesses, uint64_t bytes)
{
    scheduler_yield(ACTION_RESUME);
    sim.clock_ns = sim.shared->disk_busy_until_ns =
        MAX(sim.clock_ns, sim.shared->disk_busy_until_ns) +
        accesses * sim.platform->file_access_ns + time_for_ns(bytes, sim.platform->file_bandwidth);
}

static void serve_while_away(bool is_wanted)
{
    sim.has_windows = is_wanted;
}

static int spawn(int count, const struct spawn_command commands[], struct phrase *problem)
{
    if (light_ranks) {
        light_ranks->try_repeating(phrase("a rank starts other processes"));
        *problem = phrase("light ranks cannot start other processes: use --rank-kind process");
        return -1;
    }
    *problem = phrase("a program that was started directly cannot start others: use mpisim run");
    int first = sim.job->launcher_pid
                    ? spawn_ask_launcher(sim.job, sim.rank, count, commands, problem)
                    : -1;
    for (int rank = first; rank >= 0 && rank < sim.settings->size; rank++)
        event_queue_add(sim.clock_ns + chooser_noise_ns(), rank, ACTION_RESUME,
                        WAKEUP_FOR_REQUESTER);
    return first;
}

static enum name_outcome use_name(enum name_action action, const char *name,
                                  char value[NAMED_VALUE_BYTES])
{
    scheduler_yield(ACTION_RESUME);
    return names_apply(&sim.job->names, action, name, value);
}

static uint32_t choose(enum choice choice, uint32_t alternatives)
{
    return chooser_pick(sim.rank, sim.clock_ns, choice, alternatives);
}

static uint64_t now_ns(void)
{
    return sim.clock_ns;
}

static const char *processor_name(void)
{
    return sim.slot->host_name;
}

static bool was_moving(void)
{
    /* The simulator finds its own deadlocks; any other stop catches ranks in mid-stride. */
    return sim.job->stop != JOB_DEADLOCKED && sim.job->stop != JOB_POLLS_IN_VAIN;
}

/* A signal can end a rank even while it is parked. It then acts as if it had the turn. */
static void leave_job(int status)
{
    (void)status;
    turn_note_what_may_vary();
    sim_thread()->holds_turn = true;
    scheduler_exit();
}

static void fail(int status)
{
    (void)status;
    turn_note_what_may_vary();
    /* This rank may have run ahead. The others get as far as the moment of its failure. */
    if (!sim_thread()->is_inside)
        clock_enter();
    sim_thread()->holds_turn = true; /* as in leave_job */
    sim.clock_ns++;
    scheduler_yield(ACTION_RESUME);
    job_stop(sim.job, JOB_FAILED);
}

static void record_unreceived(void)
{
    turn_note_what_may_vary();
    /* Done once for all ranks. In any other stop the queues may be half changed. */
    if (sim.job->stop == JOB_DEADLOCKED)
        matching_record_unreceived();
    uint32_t count = sim.mailbox->unexpected.count;
    const struct message *oldest = queue_after(&sim.mailbox->unexpected, NULL);
    if (!was_moving() || count < LEAST_BACKLOG || !oldest)
        return;
    struct operation_record backlog = {
        .rank = sim.rank, .peer = oldest->from, .kind = OPERATION_BACKLOG, .bytes = count};
    journal_append(&sim.host->journal, RECORD_OPERATION, &backlog, sizeof backlog);
}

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
    .spend_on_file = spend_on_file,
    .serve_while_away = serve_while_away,
    .backlog = sim_backlog,
    .spawn = spawn,
    .use_name = use_name,
    .share = sharing_take,
    .unshare = sharing_give,
    .choose = choose,
    .now_ns = now_ns,
    .processor_name = processor_name,
    .note_timer = computing_note_timer,
    .was_moving = was_moving,
    .abort = fail,
    .exit = leave_job,
    .record_unreceived = record_unreceived,
    .note_stop = threads_note_stop,
    .record_threads = threads_record_positions,
};

const struct device *sim_open(const struct device_host *host)
{
    /* Not on the heap, which loops.c takes for the program's state. */
    static struct sim_rank only_rank;
    this_host()->device_state = &only_rank;
    only_rank.device = device;
    sim = (struct simulator){.host = host,
                             .job = host->job,
                             .slot = host->slot,
                             .settings = &host->job->settings,
                             .platform = &host->job->platform,
                             .shared = host->arena};
    turn_prepare();
    computing_prepare();
    return &only_rank.device;
}

const struct device *sim_open_copy(struct device_host *host)
{
    struct sim_rank *copy = malloc(sizeof *copy);
    if (!copy)
        abort();
    host->device_state = memcpy(copy, host->device_state, sizeof *copy);
    copy->simulator.host = host;
    return &device;
}

void sim_await_first_turn(void)
{
    /* A bulk fork may have changed these two. */
    sim.rank = sim.host->rank;
    sim.slot = sim.host->slot;
    sim.mailbox = mailbox_of(sim.rank);
    turn_await_first();
    if (sim.shared->exploration)
        explorer_join();
    turn_leave();
    clock_open();
}
