/* The library's side of light ranks: the state of each, and which runs next.
 *
 * Every rank's state starts as a copy of what the library's constructor left. With no launcher to
 * ask them, the ranks of a job that stops are asked here, in the same order. */
#include "libmpi_sim/light_ranks.h"

#include <stdlib.h>

#include "libmpi_sim/init/environment.h"
#include "libmpi_sim/runtime/call.h"

struct light_state {
    struct thread_state thread;
    struct process process;
};

const struct light_ranks *light_ranks;
static struct light_state model, **states;
static int first_unended;

static struct light_state *new_state(int rank)
{
    struct light_state *self = allocate_unset(sizeof *self);
    *self = model;
    struct process *own = &self->process;
    own->host.rank = rank;
    own->host.slot = &own->host.job->ranks[rank];
    own->host.slot->pid = own->pid;
    own->host.slot->phase = RANK_LOADED;
    own->device = sim_open_copy(&own->host);
    TAILQ_INIT(&own->requests);
    TAILQ_INIT(&own->background);
    TAILQ_INIT(&own->abandoned);
    /* The signal to stop must not be answered in the middle of a switch. */
    self->thread.is_switching = true;
    return self;
}

static void switch_to(int rank)
{
    this_thread()->is_switching = true;
    if (!states[rank])
        states[rank] = new_state(rank);
    switched_thread_state = &states[rank]->thread;
    process = &states[rank]->process;
    light_ranks->switch_to(rank);
    this_thread()->is_switching = false;
}

/* -1 once all have ended. */
static int next_rank(void)
{
    struct job *job = process->host.job;
    if (job->stop == JOB_RUNNING && job->ranks[job->turn_holder].wakeup != WAKEUP_NONE)
        return job->turn_holder;
    while (first_unended < job->settings.size && job->ranks[first_unended].is_gone)
        first_unended++;
    if (first_unended == job->settings.size)
        return -1;
    job_stop(job, JOB_DEADLOCKED);
    job->ranks[first_unended].stop_now = true;
    return first_unended;
}

void light_ranks_park(void)
{
    int next = next_rank();
    if (next != process->host.rank)
        switch_to(next);
}

void light_ranks_prefetch_state(int rank)
{
    const struct light_state *state = states[rank];
    if (!state)
        return;
    prefetch_bytes(state, offsetof(struct light_state, process.memory));
    __builtin_prefetch(&state->process.background);
    __builtin_prefetch(&state->process.byte);
    light_ranks->prefetch(rank, false);
}

void light_ranks_prefetch_work(int rank)
{
    enum { NEEDED_BYTES = 192 };
    const struct light_state *state = states[rank];
    if (!state)
        return;
    light_ranks->prefetch(rank, true);
    prefetch_bytes(state->process.host.device_state, NEEDED_BYTES);
    for (int i = 0; i < MOST_NEEDED_NEXT && state->thread.needed_next[i]; i++)
        prefetch_bytes(state->thread.needed_next[i], NEEDED_BYTES);
}

static void run(void)
{
    switch_to(0);
}

static void start_rank(uintptr_t stack_top)
{
    process->host.stack_top = stack_top;
    sim_await_first_turn();
    this_thread()->is_switching = false;
}

/* As the launcher does for a process. Returns after the last rank. */
static void end_rank(int status)
{
    struct job_rank *slot = process->host.slot;
    this_thread()->is_switching = true;
    if (!slot->ended && process->host.job->stop == JOB_RUNNING) {
        process->device->enter();
        process->device->exit(status);
    }
    slot->is_gone = true;
    slot->left_by_itself = slot->ended;
    slot->exit_status = slot->ended ? (uint8_t)status : 0;
    int next = next_rank();
    if (next >= 0)
        switch_to(next);
    process->host.job->light.has_finished = true;
}

HOOK const struct light_library *MPIX_Sim_host_light_ranks(const struct light_ranks *module)
{
    static struct light_library library = {NULL,           run,      start_rank,
                                           sim_wipe_stack, end_rank, ending_give_up};
    library.job = process->host.job;
    light_ranks = module;
    lifecycle_predefine_shared();
    model = (struct light_state){*this_thread(), *process};
    states = (struct light_state **)allocate((size_t)settings()->size, sizeof(void *));
    return &library;
}
