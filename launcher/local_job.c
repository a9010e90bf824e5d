/* A job on this machine: its memory before the run, and its facts afterwards. */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/resource_limits.h"
#include "launcher/isolation.h"
#include "launcher/keeper.h"
#include "launcher/local_job.h"
#include "tracer/frames.h"

/* Keeping their output for a trace takes two pipes each. */
enum { MOST_RANKS_WITH_OUTPUT = 256 };

static void assign_programs(struct launch *launch)
{
    int rank = 0;
    launch->programs = g_new(const struct program *, (size_t)launch->memory.job->most_processes);
    launch->spawned_programs = g_ptr_array_new_with_free_func(spawned_program_free);
    for (guint application = 0; application < launch->request->programs->len; application++) {
        const struct program *program = program_at(launch->request, application);
        for (int i = 0; i < program->ranks; i++, rank++) {
            const struct machine *machine = launch->request->machine;
            launch->programs[rank] =
                machine && launch->request->native.executable && unit_of(machine->nodes[rank])
                    ? &launch->request->native
                    : program;
            if (machine)
                machine_fill_slot(machine, machine->nodes[rank], &launch->memory.job->ranks[rank]);
            launch->memory.job->ranks[rank].application = (int32_t)application;
        }
    }
}

static int thread_room_for(const struct launch_request *request)
{
    for (guint i = 0; request->settings.is_controlled && i < request->programs->len; i++)
        if (program_at(request, i)->may_start_threads)
            return MIN(MOST_THREADS_FOLLOWED, THREADS_FOLLOWED_IN_ALL / request->settings.size);
    return 0;
}

static bool create_job(struct launch *launch, struct phrase *problem)
{
    struct job_settings settings = launch->request->settings;
    if (settings.size > MOST_LOCAL_PROCESSES && !settings.is_light)
        return fail(problem, phrase("%d ranks are too many for one machine: the limit is %d",
                                    settings.size, MOST_LOCAL_PROCESSES));

    settings.keeps_output =
        settings.traced && settings.size <= MOST_RANKS_WITH_OUTPUT && !launch->request->isolation;
    settings.output_is_piped |= settings.keeps_output;
    launch->facts->settings.keeps_output = settings.keeps_output;
    launch->facts->settings.thread_room = settings.thread_room = thread_room_for(launch->request);

    launch->job_file = memfd_create(JOB_FILE_NAME, MFD_CLOEXEC);
    if (launch->job_file < 0 || !job_create(&launch->memory, launch->job_file, &settings))
        return fail(problem, phrase("cannot create the job's memory in %s: %s", "RAM",
                                    failure_cause(errno).text));
    launch->memory.job->launcher_pid = getpid();
    if (launch->request->machine)
        launch->memory.job->platform = launch->request->machine->platform;
    launch->memory.job->turn = TURN_IN_LIBRARY;
    if (launch->request->replay)
        replay_copy(&launch->memory.job->replay, launch->request->replay);
    struct job *job = launch->memory.job;
    for (guint i = 0; job->replay.fill.is_on && i < launch->request->programs->len; i++)
        frames_list_variables(program_at(launch->request, i)->executable, &job->replay.variables);
    job_use_huge_pages(job, job, offsetof(struct job, replay));
    job_use_huge_pages(job, job->ranks, (size_t)settings.size * sizeof *job->ranks);
    job_use_huge_pages(job, launch->memory.journal, sizeof(struct journal));
    assign_programs(launch);
    launch->pids = g_new(pid_t, (size_t)job->most_processes);
    ranks_add_world(launch, 0, settings.size, 0);
    if (settings.is_light)
        light_job_prepare(launch);
    return true;
}

/* In the keeper, which knows of the run only what is in the job's memory. */
static void await_ranks(struct launch *launch)
{
    const struct job *job = launch->memory.job;

    facts_resize(launch->facts,
                 MIN(job->settings.size, MAX(launch->facts->first_size, MOST_LOCAL_PROCESSES)));
    gint64 deadline_us = g_get_monotonic_time() + G_USEC_PER_SEC;
    for (int rank = 0; rank < launch->facts->settings.size; rank++) {
        keeper_await_end(job->ranks[rank].pid, deadline_us);
        if (rank < launch->facts->first_size)
            launch->facts->ranks[rank].executable = launch->programs[rank]->own_descriptor;
    }
}

int launch_locally(const struct launch_request *request, struct run *run, struct phrase *problem)
{
    struct facts *facts = run->facts;
    struct launch *launch = &(struct launch){.request = request, .facts = facts, .job_file = -1};
    if (!create_job(launch, problem))
        return launch->job_file;
    if (request->has_keeper && keeper_takes_over(facts))
        await_ranks(launch);
    else
        launch_supervise(launch);
    if (!isolation_problem(request->isolation))
        fail(problem, launch->problem);
    /* For the keeper, an earlier trace is worth more than an empty one. */
    run->is_empty = launch->runs_plain_program ||
                    (keeper_has_taken_over() && launch->memory.job->ranks[0].phase == RANK_ABSENT);
    run->status = launch->plain_status;
    g_free(launch->pids);
    g_free((void *)launch->programs);
    g_ptr_array_unref(launch->spawned_programs);
    facts_read(facts, &launch->memory, 0, facts->settings.size);
    g_array_append_val(run->memories, launch->memory);
    /* A signal to the whole process group reaches the ranks too. */
    for (int rank = 0; rank < facts->settings.size && facts->stop_signal; rank++) {
        if (facts->ranks[rank].killed_by == facts->stop_signal) {
            facts->ranks[rank].killed_by = 0;
            facts->stop = JOB_INTERRUPTED;
        }
    }
    return launch->job_file;
}
