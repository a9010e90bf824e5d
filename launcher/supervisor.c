/* The launcher's event loop for a job on this machine. */
#include <dlfcn.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/tools/orphans.h"
#include "launcher/fork_servers.h"
#include "launcher/isolation.h"
#include "launcher/keeper.h"
#include "launcher/local_job.h"

enum {
    TICK_US = 50000,
    /* After a real rank leaves early, the others may still be printing their last words. */
    LAST_WORDS_US = 700000,
    /* A rank that has not answered the request to stop by then is killed. */
    ANSWER_US = 1000000,
    MANY_RANKS = 128,
    PATIENCE_PER_RANK_US = 4,
};

struct supervision {
    struct launch *launch;
    struct watchdog watchdog;
    struct pacing pacing;
    bool left_before_init;
};

static void ask_to_stop(struct launch *launch, int rank)
{
    struct job_rank *slot = &launch->memory.job->ranks[rank];
    if (!launch->pids[rank] || slot->ended || atomic_exchange(&slot->stop_now, true))
        return;
    job_send_wakeup(slot, WAKEUP_WITHOUT_TURN);
    /* A rank in gdb is not our child, and gdb stays until the user leaves it. */
    bool is_debugged = rank == launch->request->debugged_rank && slot->pid;
    kill(is_debugged ? slot->pid : launch->pids[rank],
         slot->phase == RANK_ABSENT ? SIGKILL : STOP_SIGNAL);
}

/* Simulated ranks stop one at a time, so that their last output has a repeatable order. */
static void go_on_stopping(struct launch *launch, bool is_impatient)
{
    struct job *job = launch->memory.job;
    gint64 now_us = g_get_monotonic_time();
    if (!launch->stopping_since_us)
        launch->stopping_since_us = now_us;
    for (; launch->next_to_stop < launch->started; launch->next_to_stop++) {
        bool was_asked =
            job->ranks[launch->next_to_stop].stop_now || job->ranks[launch->next_to_stop].ended;
        ask_to_stop(launch, launch->next_to_stop);
        if (!was_asked)
            launch->stopping_since_us = now_us;
        if (launch->pids[launch->next_to_stop] && !job->settings.real && !is_impatient)
            return;
    }
    for (int rank = 0; rank < launch->started && now_us > launch->stopping_since_us + ANSWER_US;
         rank++)
        if (launch->pids[rank] && rank != launch->request->debugged_rank)
            kill(launch->pids[rank], SIGKILL);
}

static void note_closed_output(struct launch *launch)
{
    launch->facts->stop_signal = SIGPIPE;
    job_stop(launch->memory.job, JOB_INTERRUPTED);
}

static bool has_lost_reader(void)
{
    struct pollfd streams[] = {{.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    return poll(streams, G_N_ELEMENTS(streams), 0) > 0;
}

static void note_death(struct launch *launch, int rank, int number)
{
    struct job *job = launch->memory.job;
    if (number == SIGPIPE && has_lost_reader())
        note_closed_output(launch);
    else if (!job->ranks[rank].stop_now && !(job->stop != JOB_RUNNING && number == SIGKILL))
        job->ranks[rank].killed_by = (uint8_t)number;
    job_stop(job, JOB_FAILED);
}

static void note_exit(struct supervision *self, int rank, int status)
{
    struct launch *launch = self->launch;
    struct job *job = launch->memory.job;
    struct job_rank *slot = &job->ranks[rank];
    if (!slot->ended && job->stop != JOB_RUNNING)
        return;
    if (rank == launch->request->debugged_rank && !slot->ended) {
        job_stop(job, JOB_INTERRUPTED);
        return;
    }
    if (slot->phase == RANK_ABSENT && launch->request->may_be_plain &&
        job->ranks[0].phase == RANK_ABSENT) {
        launch->runs_plain_program = true;
        launch->plain_status = launch->plain_status ? launch->plain_status : status;
        return;
    }
    if (slot->phase == RANK_ABSENT) {
        launch->problem = phrase("%s ended (status %d) without loading this MPI library; build it "
                                 "with mpisim cc, or give the source file",
                                 launch->programs[rank]->arguments[0], status);
        job_stop(job, JOB_FAILED);
        return;
    }
    slot->left_by_itself = true;
    slot->exit_status = (uint8_t)status;
    if (!job->settings.real && !atomic_exchange(&slot->ended, true))
        watchdog_free_turn(launch, rank); /* it left by _exit, and passed nothing on */
    self->left_before_init |= job->settings.real && slot->phase == RANK_LOADED;
    if (job->settings.real && slot->phase == RANK_INITIALIZED && !launch->stop_at_us)
        launch->stop_at_us = g_get_monotonic_time() + LAST_WORDS_US;
}

static pid_t rank_being_stopped(const struct launch *launch)
{
    return launch->stopping_since_us && launch->next_to_stop < launch->started
               ? launch->pids[launch->next_to_stop]
               : 0;
}

static void reap(struct supervision *self, pid_t wanted)
{
    struct launch *launch = self->launch;
    int status;
    for (pid_t pid; (pid = fork_servers_reap(launch->request->fork_servers, &status)) > 0 ||
                    (pid = waitpid(wanted, &status, WNOHANG)) > 0;) {
        int rank = (int)number_under(launch->ranks_by_pid, (guint)pid) - 1;
        if (rank < 0 || launch->pids[rank] != pid)
            continue;
        launch->pids[rank] = 0;
        launch->running--;
        if (launch->request->settings.is_light &&
            (!WIFSIGNALED(status) || WTERMSIG(status) != SIGPIPE))
            light_job_note_end(launch, status);
        else if (WIFSIGNALED(status))
            note_death(launch, rank, WTERMSIG(status));
        else
            note_exit(self, rank, WEXITSTATUS(status));
    }
}

/* A wait for any child looks at every one, which among thousands must not happen at each ending. */
static void reap_sparingly(struct supervision *self, bool is_tick)
{
    const struct launch *launch = self->launch;
    bool is_crowded = !is_tick && launch->running >= MANY_RANKS;
    pid_t expected = is_crowded ? rank_being_stopped(launch) : 0;
    if (is_crowded && !expected)
        g_usleep((gulong)launch->running * PATIENCE_PER_RANK_US);
    reap(self, expected ? expected : -1);
}

/* Rank 0 goes first, so that a program which is not ours runs once and is refused once. */
static void start_others(struct launch *launch)
{
    struct job *job = launch->memory.job;
    while (launch->started < job->settings.size &&
           (job->ranks[0].phase != RANK_ABSENT || launch->request->fork_servers ||
            launch->runs_plain_program) &&
           job->stop == JOB_RUNNING)
        if (!ranks_start_next(launch))
            job_stop(job, JOB_FAILED);
}

/* Nothing of such a run is believed, so the ranks are not asked where they are. */
static void abandon(struct launch *launch)
{
    job_stop(launch->memory.job, JOB_INTERRUPTED);
    for (int rank = 0; rank < launch->started; rank++)
        if (launch->pids[rank])
            kill(launch->pids[rank], SIGKILL);
}

static void review(struct supervision *self, bool is_tick)
{
    struct launch *launch = self->launch;
    if (isolation_problem(launch->request->isolation))
        abandon(launch);
    start_others(launch);
    reap_sparingly(self, is_tick);
    if (!spawning_answer(launch))
        abandon(launch);
    start_others(launch);
    if (launch->memory.job->stop != JOB_RUNNING && launch->request->settings.is_light)
        light_job_stop(launch);
    else if (launch->memory.job->stop != JOB_RUNNING)
        go_on_stopping(launch,
                       is_tick && launch->stopping_since_us &&
                           g_get_monotonic_time() > launch->stopping_since_us + ANSWER_US / 4);
    if (launch->running == 0)
        event_base_loopbreak(launch->events);
}

static void on_signal(evutil_socket_t number, short what, void *context)
{
    (void)what;
    struct supervision *self = context;
    bool is_debuggers = number == SIGINT && self->launch->request->debugged_rank >= 0;
    if (number != SIGCHLD && number != HELLO_SIGNAL && !is_debuggers &&
        !self->launch->facts->stop_signal) {
        self->launch->facts->stop_signal = number;
        job_stop(self->launch->memory.job, JOB_INTERRUPTED);
    }
    review(self, false);
}

static void on_fork_server_report(evutil_socket_t pipe, short what, void *context)
{
    (void)pipe, (void)what;
    review(context, false);
}

static void on_tick(evutil_socket_t unused, short what, void *context)
{
    (void)unused, (void)what;
    struct supervision *self = context;
    struct launch *launch = self->launch;
    struct job *job = launch->memory.job;
    gint64 now_us = g_get_monotonic_time();
    if (launch->request->isolation && isatty(STDIN_FILENO) &&
        watchdog_sees_reading(launch->pids[0]))
        launch->started_at_us += TICK_US; /* typing costs no budget */
    double limit = launch->request->time_limit;
    if (limit > 0 && (double)(now_us - launch->started_at_us) >= limit * G_USEC_PER_SEC)
        job_stop(job, JOB_TIMED_OUT);
    for (int rank = 0; self->left_before_init && !launch->stop_at_us && rank < launch->started;
         rank++)
        if (launch->pids[rank] && job->ranks[rank].last_call.function)
            launch->stop_at_us =
                now_us + LAST_WORDS_US; /* it waits in MPI_Init for one that has gone */
    if (launch->forwarder && !forwarder_tick(launch->forwarder))
        note_closed_output(launch);
    if (launch->stop_at_us && now_us > launch->stop_at_us)
        job_stop(job, JOB_FAILED);
    if (!job->settings.real && job->stop == JOB_RUNNING && launch->request->debugged_rank < 0) {
        watchdog_tick(&self->watchdog, launch);
        pacing_tick(&self->pacing, launch);
    }
    review(self, true);
}

GPtrArray *watch_signals(struct event_base *events, event_callback_fn handler, void *context)
{
    const int numbers[] = {SIGCHLD, HELLO_SIGNAL, SIGINT, SIGTERM, SIGHUP};
    GPtrArray *watches = g_ptr_array_new_with_free_func((GDestroyNotify)event_free);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction present;
        if (numbers[i] == SIGHUP && sigaction(SIGHUP, NULL, &present) == 0 &&
            present.sa_handler == SIG_IGN)
            continue; /* started by nohup */
        struct event *watch = evsignal_new(events, numbers[i], handler, context);
        event_add(watch, NULL);
        g_ptr_array_add(watches, watch);
    }
    return watches;
}

static bool start_server(struct launch *launch, int size)
{
    void *module = dlopen(installed(PMIX_SERVER_FILE), RTLD_NOW);
    if (!module)
        return fail(&launch->problem, phrase("cannot load the PMIx server: %s", dlerror()));
    launch->server = dlsym(module, PMIX_SERVER_SYMBOL);
    const char *cause = launch->server->start(size);
    if (cause)
        return fail(&launch->problem, phrase("cannot start the PMIx server: %s", cause));
    /* Ranks on one machine need no network, unless the user asks for one. */
    if (!g_getenv("UCX_NET_DEVICES"))
        g_setenv("UCX_TLS", "sm,self", false);
    return true;
}

static bool prepare(struct launch *launch)
{
    const struct job_settings *settings = &launch->memory.job->settings;
    struct isolation *isolation = launch->request->isolation;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGPIPE, SIG_IGN);
    if (settings->real && !start_server(launch, settings->size))
        return false;
    launch->events = event_base_new();
    if (isolation && !isolation_begin(isolation, launch->events, &launch->problem)) {
        event_base_free(launch->events);
        return false;
    }
    launch->forwarder = settings->output_is_piped ? forwarder_new(launch) : NULL;
    launch->ranks_by_pid = g_hash_table_new(NULL, NULL);
    launch->started_at_us = g_get_monotonic_time();
    return true;
}

static void tidy_up(struct launch *launch)
{
    keeper_note_end(launch->facts);
    orphans_sweep();
    if (launch->forwarder)
        forwarder_finish(launch->forwarder);

    if (launch->request->isolation)
        isolation_end(launch->request->isolation);
    event_base_free(launch->events);
    g_hash_table_unref(launch->ranks_by_pid);
}

void launch_supervise(struct launch *launch)
{
    struct supervision self = {.launch = launch};
    const struct launch_request *request = launch->request;
    if (!prepare(launch))
        return;
    GPtrArray *watches = watch_signals(launch->events, on_signal, &self);
    struct event *tick = event_new(launch->events, -1, EV_PERSIST, on_tick, &self);
    event_add(tick, &(struct timeval){0, TICK_US});
    if (request->fork_servers) {
        struct event *reports = event_new(launch->events, request->fork_servers->reports[0],
                                          EV_READ | EV_PERSIST, on_fork_server_report, &self);
        event_add(reports, NULL);
        g_ptr_array_add(watches, reports);
    }
    /* A check holds signals back between its executions. */
    sigset_t none, held;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, &held);
    if (ranks_start_next(launch)) {
        start_others(launch);
        event_base_dispatch(launch->events);
    }
    sigprocmask(SIG_SETMASK, &held, NULL);
    if (request->isolation)
        event_base_loop(launch->events, EVLOOP_NONBLOCK);
    event_free(tick);
    g_ptr_array_unref(watches);
    tidy_up(launch);
    launch->facts->seconds =
        (double)(g_get_monotonic_time() - launch->started_at_us) / G_USEC_PER_SEC;
}
