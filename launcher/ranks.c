/* A rank as a child process. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/resource_limits.h"
#include "base/tools/orphans.h"
#include "job/bulk_fork.h"
#include "launcher/build/linkage.h"
#include "launcher/confinement/confinement.h"
#include "launcher/fork_servers.h"
#include "launcher/isolation.h"
#include "launcher/local_job.h"

enum { STACK_BYTES = 8 << 20, STATUS_CANNOT_RUN = 126 };

char **rank_environment(char **environment, const struct launch_request *request,
                        const struct program *program)
{
    for (guint i = 0; i < request->exports->len; i++) {
        g_auto(GStrv) parts = g_strsplit(request->exports->pdata[i], "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], true);
    }
    environment = linkage_environment(environment, program, !request->settings.real);
    return request->isolation ? isolation_environment(request->isolation, environment)
                              : environment;
}

void ranks_add_world(struct launch *launch, int first, int size, int parent)
{
    struct job *job = launch->memory.job;
    cpu_set_t cores;
    for (struct job_rank *slot = &job->ranks[first]; slot < &job->ranks[first + size]; slot++) {
        slot->world_first = first;
        slot->world_size = size;
        slot->parent = parent;
        if (first > 0 && launch->request->machine)
            machine_fill_slot(launch->request->machine, job->ranks[parent].node, slot);
        launch->pids[slot - job->ranks] = 0;
    }
    sched_getaffinity(0, sizeof cores, &cores);
    job->settings.shares_cores = launch->running + size > CPU_COUNT(&cores);
    facts_resize(launch->facts, first + size);
    job->settings.size = first + size;

    struct rlimit files;
    if (job->settings.output_is_piped && getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE,
                  &(struct rlimit){MIN(files.rlim_max, files.rlim_cur + 4 * (rlim_t)size),
                                   files.rlim_max});
}

/* The rank's even share of the cores that the launcher may use. */
static cpu_set_t cores_for(const struct launch_request *request, int rank)
{
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    if (!request->settings.real || request->is_unbound || rank >= request->settings.size ||
        CPU_COUNT(&cores) < request->settings.size)
        return cores;
    int share = CPU_COUNT(&cores) / request->settings.size;
    for (size_t core = 0, seen = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &cores) && (int)seen++ / share != rank)
            CPU_CLR(core, &cores);
    return cores;
}

struct process_setup {
    const char *executable, *folder;
    char **arguments, **environment;
    int streams[3], job_file;
    int also_inherited; /* or 0 */
    bool is_debugger;
    cpu_set_t cores;
    pid_t launcher;
    struct confinement *confinement; /* or NULL */
};

static _Noreturn void become_rank(const struct process_setup *setup)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != setup->launcher ||
        (setup->confinement && !confinement_enter(setup->confinement)))
        _exit(STATUS_CANNOT_RUN);
    /* Ctrl-C is the launcher's, which then asks each rank where it is. */
    signal(SIGINT, setup->is_debugger ? SIG_DFL : SIG_IGN);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    signal(STOP_SIGNAL, SIG_DFL);
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < STACK_BYTES)
        setrlimit(RLIMIT_STACK, &(struct rlimit){MIN(STACK_BYTES, stack.rlim_max), stack.rlim_max});
    sched_setaffinity(0, sizeof setup->cores, &setup->cores);
    for (int stream = 0; stream < 3; stream++)
        dup2(setup->streams[stream], stream);
    fcntl(setup->job_file, F_SETFD, 0);
    if (setup->also_inherited)
        fcntl(setup->also_inherited, F_SETFD, 0);
    if (!setup->folder || chdir(setup->folder) == 0)
        execve(setup->executable, setup->arguments, setup->environment);
    _exit(STATUS_CANNOT_RUN);
}

static pid_t start_process(const struct process_setup *setup)
{
    pid_t pid = fork();
    if (pid == 0)
        become_rank(setup);
    return pid;
}

static pid_t start_by_fork_server(struct fork_servers *all, int rank,
                                  const struct process_setup *setup)
{
    struct fork_server *fork_server = &all->ranks[rank];
    if (fork_server->pid <= 0) {
        struct process_setup own = *setup;
        own.job_file = fork_server_connect(fork_server);
        own.also_inherited = all->reports[1];
        own.streams[STDIN_FILENO] = own.streams[STDOUT_FILENO] = own.streams[STDERR_FILENO];
        g_autofree char *description = g_strdup_printf("%d,%d", own.job_file, own.also_inherited);
        own.environment = g_environ_setenv(g_strdupv(setup->environment), FORK_SERVER_VARIABLE,
                                           description, true);
        fork_server->pid = own.job_file < 0 ? -1 : start_process(&own);
        orphans_spare(fork_server->pid);
        g_strfreev(own.environment);
        close(own.job_file);
    }
    return fork_server->pid < 0
               ? -1
               : fork_server_fork(fork_server, (int[]){setup->streams[0], setup->streams[1],
                                                       setup->streams[2], setup->job_file});
}

/* Returns the child's id, or -1 with errno set. */
static pid_t start_with_streams(struct launch *launch, int rank, struct process_setup *setup)
{
    setup->streams[STDIN_FILENO] = rank == MAX(0, launch->request->debugged_rank)
                                       ? STDIN_FILENO
                                       : open("/dev/null", O_RDONLY | O_CLOEXEC);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        setup->streams[stream] = launch->forwarder && !setup->is_debugger
                                     ? forwarder_open(launch->forwarder, rank, stream)
                                     : stream;
    int isolated = !launch->request->isolation ? 0 : launch->request->is_quiet ? 3 : 1;
    for (int stream = 0; stream < isolated; stream++)
        setup->streams[stream] =
            isolation_stream(launch->request->isolation, rank, stream, setup->streams[stream]);
    bool has_fork_server = launch->request->fork_servers &&
                           rank < MIN(launch->request->settings.size, MOST_FORK_SERVERS) &&
                           launch->programs[rank]->is_linked_with_us;
    pid_t pid = setup->streams[0] < 0 || setup->streams[1] < 0 || setup->streams[2] < 0 ? -1
                : has_fork_server ? start_by_fork_server(launch->request->fork_servers, rank, setup)
                                  : start_process(setup);
    int error = errno;
    for (int stream = 0; stream < 3; stream++)
        if (setup->streams[stream] > STDERR_FILENO)
            close(setup->streams[stream]);
    errno = error;
    return pid;
}

static void adopt(struct launch *launch, int rank, pid_t pid)
{
    if (launch->programs[rank]->is_compiled_here || launch->programs[rank]->own_descriptor)
        launch->facts->ranks[rank].executable = g_intern_string(launch->programs[rank]->executable);
    launch->pids[rank] = pid;
    g_hash_table_insert(launch->ranks_by_pid, GINT_TO_POINTER(pid), GINT_TO_POINTER(rank + 1));
    launch->running++;
}

/* The stop signal is the launcher's way of asking where the rank is. */
static void put_under_debugger(struct process_setup *setup, char ***arguments)
{
    GPtrArray *command = words_new();
    words_append(command, "gdb -q -ex 'handle SIGUSR2 nostop noprint pass' "
                          "-ex 'set breakpoint pending on' -ex 'tbreak main' -ex run --args");
    words_add(command, "%s", setup->executable);
    for (char **argument = *arguments + 1; *argument; argument++)
        words_add(command, "%s", *argument);
    g_ptr_array_add(command, NULL);
    g_strfreev(*arguments);
    setup->arguments = *arguments = (char **)g_ptr_array_free(command, false);
    g_autofree char *path = g_find_program_in_path("gdb");
    setup->executable = g_intern_string(path);
    setup->is_debugger = true;
}

/* With a `bulk_count`, the process only forks so many ranks. Returns its id, or -1. */
static pid_t start_program(struct launch *launch, int rank, int bulk_count)
{
    const struct program *program = launch->programs[rank];
    int first = launch->memory.job->ranks[rank].world_first;
    g_autofree char *description = g_strdup_printf("%d,%d", rank, launch->job_file),
                    *count = g_strdup_printf("%d", bulk_count);
    g_auto(GStrv) environment =
        g_environ_setenv(rank_environment(g_get_environ(), launch->request, program), JOB_VARIABLE,
                         description, true);
    environment = linkage_describe_rank(environment, program, bulk_count ? -1 : rank - first,
                                        launch->memory.job->ranks[rank].world_size);
    g_auto(GStrv) arguments = g_strdupv(program->arguments);
    if (bulk_count)
        environment = g_environ_setenv(environment, BULK_FORK_VARIABLE, count, true);
    if ((bulk_count || launch->request->fork_servers || launch->request->settings.traced) &&
        program->is_built_by_us)
        environment = g_environ_setenv(environment, BINDING_VARIABLE, OUR_BINDING, false);
    bool is_light = launch->request->settings.is_light;
    if (is_light) /* such a job preloads nothing else */
        environment =
            g_environ_setenv(g_environ_setenv(environment, "LD_PRELOAD", LIGHT_RANKS_FILE, true),
                             BINDING_VARIABLE, OUR_BINDING, false);
    if (program->is_compiled_here)
        *strrchr(arguments[0], '.') = '\0';
    const char *problem =
        launch->server ? launch->server->admit(first, rank - first, &environment) : NULL;
    struct process_setup setup = {program->executable,
                                  program->folder,
                                  arguments,
                                  environment,
                                  .job_file = launch->job_file,
                                  .cores = cores_for(launch->request, rank),
                                  .launcher = getpid(),
                                  .confinement = isolation_confinement(launch->request->isolation)};
    if (is_light && launch->forwarder)
        launch->memory.job->light.output_socket = setup.also_inherited =
            forwarder_open_packets(launch->forwarder);
    if (rank == launch->request->debugged_rank)
        put_under_debugger(&setup, &arguments);
    pid_t pid = problem ? -1 : start_with_streams(launch, rank, &setup);
    if (setup.also_inherited)
        close(setup.also_inherited);
    if (pid < 0)
        launch->problem =
            phrase("cannot start rank %d: %s", rank, problem ? problem : failure_cause(errno).text);
    return pid;
}

static int bulk_fork_from(const struct launch *launch, int first)
{
    const struct launch_request *request = launch->request;
    /* An interpreter takes long to start, and its ranks never see each other's addresses. */
    bool is_python = launch->programs[first]->python.script;
    int end = first;
    if ((first == 0 && !is_python) || launch->has_failed_bulk_fork || request->forbids_bulk_fork ||
        launch->forwarder || request->isolation || request->debugged_rank >= 0 ||
        !launch->programs[first]->is_linked_with_us)
        return 0;
    while (end < launch->memory.job->settings.size &&
           launch->programs[end] == launch->programs[first])
        end++;
    return end - first >= (is_python ? 2 : LEAST_FOR_BULK_FORK - 1) ? end - first : 0;
}

bool ranks_start_next(struct launch *launch)
{
    int first = launch->started, bulk_count = bulk_fork_from(launch, first);
    pid_t pid = start_program(launch, first, bulk_count);
    if (pid < 0)
        return false;
    if (!bulk_count) {
        adopt(launch, launch->started++, pid);
        for (; launch->request->settings.is_light && launch->started < launch->facts->first_size;
             launch->started++)
            launch->facts->ranks[launch->started].executable = launch->facts->ranks[0].executable;
        return true;
    }
    TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    for (; launch->started < first + bulk_count && launch->memory.job->ranks[launch->started].pid;
         launch->started++)
        adopt(launch, launch->started, launch->memory.job->ranks[launch->started].pid);
    launch->has_failed_bulk_fork = launch->started < first + bulk_count;
    return true;
}
