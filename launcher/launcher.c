/* The steps from a request to a run. */
#include "launcher/launcher.h"

#include <sys/wait.h>
#include <unistd.h>

#include "base/tools/optional.h"
#include "base/tools/values.h"
#include "launcher/handover.h"
#include "launcher/local_job.h"
#include "launcher/rank_kind.h"

bool request_place(struct launch_request *request, struct phrase *problem)
{
    struct job_settings *settings = &request->settings;
    const struct machine_request *wanted = &request->wanted;
    if (settings->real) {
        if (wanted->eager_limit)
            settings->eager_limit = parse_size("--eager-limit", wanted->eager_limit, problem);
        if (wanted->shape)
            shape_parse("--shape", wanted->shape, settings->shape, problem);
        return !failed(problem);
    }
    guint count = request->programs->len;
    g_autofree struct application *applications = g_new(struct application, count);
    for (guint i = 0; i < count; i++)
        applications[i] =
            (struct application){program_at(request, i)->ranks, program_at(request, i)->hosts};
    g_clear_pointer(&request->machine, machine_free);
    const struct machine *machine = request->machine =
        machine_new(wanted, (int)count, applications, problem);
    request->build.weighs_instructions = machine->platform.work_unit == UNIT_INSTRUCTION;
    memcpy(settings->shape, machine->shape, sizeof settings->shape);
    settings->eager_limit = g_hash_table_size(machine->loads) > 1
                                ? machine->platform.network.eager_limit
                                : machine->platform.memory.eager_limit;
    return !failed(problem);
}

bool request_is_possible(const struct launch_request *request, struct phrase *problem)
{
    g_autofree char *debugger =
        request->debugged_rank >= 0 ? g_find_program_in_path("gdb") : g_strdup("");
    if (!debugger)
        fail(problem,
             phrase("--gdb needs gdb, which is not on PATH; on Debian: sudo apt install gdb"));
    for (enum optional part = OPTIONAL_UCX; request->settings.real && part <= OPTIONAL_PMIX; part++)
        fail(problem, optional_lack(part));
    return !failed(problem);
}

/* Intel MPI's scripts name it by an ending for the program's name. */
static const char *native_program_of(const struct launch_request *request)
{
    const struct program *first = program_at(request, 0);
    g_auto(GStrv) environment = rank_environment(g_get_environ(), request, first);
    const char *ending = g_environ_getenv(environment, "I_MPI_MIC_POSTFIX");
    g_autofree char *name = ending ? g_strconcat(first->arguments[0], ending, NULL) : NULL;
    return request->coprocessor_program ? request->coprocessor_program : g_intern_string(name);
}

bool request_build(struct launch_request *request, struct phrase *problem)
{
    for (guint i = 0; i < request->programs->len; i++)
        if (!program_at(request, i)->executable &&
            !program_prepare(program_at(request, i), &request->build, NULL, problem))
            return false;
    for (guint i = 0; i < request->programs->len; i++)
        if (request->debugged_rank >= 0 && program_at(request, i)->python.module)
            return fail(problem, phrase("--gdb is for compiled programs; in Python, call "
                                        "breakpoint() on rank 0, which has the terminal"));
    bool uses_coprocessors = false;
    for (int rank = 0; request->machine && rank < request->settings.size; rank++)
        uses_coprocessors |= unit_of(request->machine->nodes[rank]) > 0;
    struct program *native = &request->native;
    if (native->executable || !uses_coprocessors || !native_program_of(request))
        return true;
    native->folder = g_strdup(request->working_folder);
    native->arguments = g_strdupv(program_at(request, 0)->arguments);
    g_free(native->arguments[0]);
    native->arguments[0] = g_strdup(native_program_of(request));
    return program_prepare(native, &request->build, NULL, problem);
}

bool request_prints_addresses(const struct launch_request *request)
{
    /* Every interpreter can print one, which says nothing of its program. */
    for (guint i = 0; i < request->programs->len; i++)
        if (!program_at(request, i)->python.module &&
            executable_prints_addresses(program_at(request, i)->executable))
            return true;
    return false;
}

struct run run_new(const struct launch_request *request)
{
    struct run run = {facts_new(&request->settings),
                      .memories = g_array_new(false, false, sizeof(struct job_memory))};
    g_array_set_clear_func(run.memories, (GDestroyNotify)job_detach);
    run.facts->time_limit = request->time_limit;
    return run;
}

void run_clear(struct run *run)
{
    facts_free(run->facts);
    g_array_unref(run->memories);
}

bool launch_job(struct launch_request *request, struct run *run, struct phrase *problem)
{
    *run = run_new(request);
    if (!request_is_possible(request, problem))
        return false;
    enum launcher_kind launcher = launcher_for(request, problem);
    if (launcher != LAUNCHER_LOCAL)
        return !failed(problem) && launch_elsewhere(request, launcher, run, problem);
    if (failed(problem) || !request_build(request, problem) || !rank_kind_choose(request, problem))
        return false;
    run->facts->settings.is_light = request->settings.is_light;
    run->facts->may_vary = !request->settings.real && request_prints_addresses(request);
    if (request->settings.is_light)
        launch_light_ranks(request, run, problem);
    else
        close(launch_locally(request, run, problem));
    return !failed(problem);
}

int shell_status(int wait_status)
{
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
                                  : STATUS_SIGNALLED + WTERMSIG(wait_status);
}
