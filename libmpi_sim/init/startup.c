/* Joins the job before main, so that even a rank's first printf happens in its turn. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>

#include "base/resource_limits.h"
#include "base/units.h"
#include "job/bulk_fork.h"
#include "job/fork_server.h"
#include "libmpi_sim/coll/executor.h"
#include "libmpi_sim/init/ending.h"
#include "libmpi_sim/init/environment.h"
#include "libmpi_sim/init/modules.h"
#include "libmpi_sim/objects/info.h"
#include "libmpi_sim/python/start.h"

/* For trouble that comes before there is a journal to write it in. */
static _Noreturn void refuse_to_start(struct phrase problem)
{
    fputs("mpisim: ", stderr);
    phrase_print(stderr, problem.text);
    fputc('\n', stderr);
    _exit(STATUS_USAGE);
}

/* UCX takes over these signals as it loads; our handlers name the rank and the line. */
static void *load_keeping_handlers(const char *path)
{
    enum { COUNT = 5 };
    const int signals[COUNT] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGHUP};
    struct sigaction ours[COUNT];
    for (int i = 0; i < COUNT; i++)
        sigaction(signals[i], NULL, &ours[i]);
    void *module = dlopen(path, RTLD_NOW);
    for (int i = 0; i < COUNT; i++)
        sigaction(signals[i], &ours[i], NULL);
    return module;
}

void process_open_real_device(void)
{
    char path[PATH_MAX];
    process_installed_path(path, REAL_DEVICE_FILE);
    if (access(path, F_OK) != 0)
        ending_give_up(phrase("this mpisim was built without real mode; mpisim doctor says why"));
    setenv("UCX_LOG_FILE", "stderr", false); /* standard output is the program's */
    void *module = load_keeping_handlers(path);
    if (!module)
        ending_give_up(phrase("cannot load the UCX device: %s", dlerror()));
    device_open_function *open_device = (device_open_function *)dlsym(module, REAL_DEVICE_SYMBOL);
    process->device = open_device(&process->host);
}

static long environment_number(const char *name)
{
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

static void join_launched_job(const char *description)
{
    char *comma;
    process->host.rank = (int)strtol(description, &comma, 10);
    int file = (int)strtol(comma + (*comma == ','), NULL, 10);
    const char *binding = getenv(BINDING_VARIABLE);
    if (binding && strcmp(binding, OUR_BINDING) == 0)
        unsetenv(BINDING_VARIABLE);
    if (getenv(FORK_SERVER_VARIABLE)) {
        lifecycle_predefine();
        file = fork_server_wait_for_request(getenv(FORK_SERVER_VARIABLE));
    }
    if (!job_attach(&process->memory, file))
        refuse_to_start(errno == EPROTO
                            ? phrase("the program's MPI library and the mpisim command "
                                     "come from different builds")
                            : phrase("cannot join the job: %s", failure_cause(errno).text));
    close(file);
    unsetenv(JOB_VARIABLE);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    process->launcher = LAUNCHED_BY_MPISIM;
    process->host.slot = &process->memory.job->ranks[process->host.rank];
}

static long debugger_pid(void)
{
    char line[64];
    long pid = 0;
    FILE *status = fopen("/proc/self/status", "re");
    while (status && fgets(line, sizeof line, status) && sscanf(line, "TracerPid: %ld", &pid) != 1)
        continue;
    if (status)
        fclose(status);
    return pid;
}

/* A command typed in the shell of "srun --pty bash" inherits that task's variables, PMIx's among
 * them, but is no task. It has a terminal, unlike the tasks of a step started from there, and a
 * process group of its own, unlike a script's commands. If the task is a debugger, the program
 * under it has both, and is the rank. */
static bool is_typed_in_step(void)
{
    const char *namespace = getenv("PMIX_NAMESPACE");
    long task = environment_number("SLURM_TASK_PID");
    if (!getenv("SLURM_PTY_PORT") || getpgrp() == task || debugger_pid() == task ||
        (namespace && strncmp(namespace, "slurm.", strlen("slurm.")) != 0))
        return false;
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    return terminal >= 0 && close(terminal) == 0;
}

static struct job_settings settings_from_environment(void)
{
    struct job_settings own = default_job_settings;
    const char *limit = getenv(EAGER_LIMIT_VARIABLE), *algorithm = getenv(ALGORITHM_VARIABLE);
    struct phrase problem;
    if (limit && !size_parse(limit, &own.eager_limit))
        refuse_to_start(phrase("%s is '%s', which is not a size", EAGER_LIMIT_VARIABLE, limit));
    if (algorithm && !algorithm_choice_parse(&own.algorithms, algorithm, &problem))
        refuse_to_start(problem);
    if (getenv(SHAPE_VARIABLE) &&
        sscanf(getenv(SHAPE_VARIABLE), "%dx%dx%d", own.shape, own.shape + 1, own.shape + 2) != AXES)
        refuse_to_start(phrase("%s is '%s', which is not a shape such as 4x4x2", SHAPE_VARIABLE,
                               getenv(SHAPE_VARIABLE)));
    own.size = 1;
    own.real = getenv("PMIX_RANK") && !is_typed_in_step();
    own.traced = environment_number(TRACED_VARIABLE) != 0;
    own.compute = COMPUTE_MEASURED;
    return own;
}

static struct job_rank place_among_processes(void)
{
    struct job_rank slot = {.world_size = 1, .block_ps = USUAL_BLOCK_PS, .host_name = "localhost"};
    const char *spawned = getenv(SPAWNED_VARIABLE), *namespace = getenv("PMIX_NAMESPACE");
    int length = 0;
    if (!spawned || !namespace ||
        sscanf(spawned, "%d,%d,%n", &slot.parent, &slot.world_first, &length) != 2)
        return slot;
    process->host.first_namespace = strdup(spawned + length);
    if (slot.world_first < 0)
        slot.world_first = spawn_first_process_in(namespace);
    return slot;
}

static void create_own_job(void)
{
    struct job_settings own = settings_from_environment();
    const char *folder = getenv(JOB_FOLDER_VARIABLE);
    /* Without these checks every copy would quietly run as rank 0 of 1. */
    if (!own.real && environment_number("SLURM_STEP_NUM_TASKS") > 1 && !is_typed_in_step())
        refuse_to_start(phrase("srun started this program without PMIx: use srun --mpi=pmix"));
    if (!own.real && environment_number("PMI_SIZE") > 1 && !is_typed_in_step())
        refuse_to_start(phrase("this launcher does not speak PMIx: use mpisim run --real"));

    struct job_rank slot = place_among_processes();
    process->host.rank = slot.world_first + (int)environment_number("PMIX_RANK");
    process->host.job_folder = folder ? strdup(folder) : NULL;
    process->launcher = folder ? LAUNCHED_FOR_MPISIM : LAUNCHED_ALONE;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%d", folder ? folder : "", process->host.rank);
    process->job_file = folder ? open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)
                               : memfd_create("mpisim-job", MFD_CLOEXEC);
    if (process->job_file < 0 || !job_create(&process->memory, process->job_file, &own))
        refuse_to_start(phrase("cannot create the job's memory in %s: %s", folder ? path : "RAM",
                               failure_cause(errno).text));
    unsetenv(JOB_FOLDER_VARIABLE);
    unsetenv(SPAWNED_VARIABLE);
    process->host.slot = &process->memory.job->ranks[0];
    *process->host.slot = slot;
    process->memory.job->platform.memory.eager_limit = own.eager_limit;
}

static void join_job(void)
{
    const char *description = getenv(JOB_VARIABLE);
    modules_find();
    ending_prepare();
    if (description)
        join_launched_job(description);
    else
        create_own_job();

    struct device_host *host = &process->host;
    struct job *job = host->job = process->memory.job;
    job_shrink_for_valgrind(&process->memory);
    host->journal = (struct journal_writer){process->memory.journal,
                                            MIN(job->journal_bytes, job->usable_bytes)};
    host->arena = process->memory.arena;
    host->serve = progress_serve;
    host->has_background_work = progress_has_work;
    host->use_idle_time = agreement_catch_up;
    host->stop = ending_stop_here;
    host->give_up = ending_give_up;
    host->sender_of = comm_sender_of;
    host->thread_number = thread_number;
    host->number_thread = thread_take_number;
    host->take_frames = position_take_frames;
    process->main_thread = pthread_self();
    process->algorithms = job->settings.algorithms;
    process->phase = RANK_LOADED;
    process->last_error_code = MPI_ERR_LASTCODE;
    process->any_source = MPI_ANY_SOURCE;
    process->any_tag = MPI_ANY_TAG;
    TAILQ_INIT(&process->requests);
    TAILQ_INIT(&process->background);
    TAILQ_INIT(&process->abandoned);

    /* Lines come out whole and in the order of the run, even into a file or before a crash. */
    if (process->launcher != LAUNCHED_ALONE)
        setvbuf(stdout, NULL, _IOLBF, 0);
    modules_record();
    if (!job->settings.real)
        process->device = sim_open(host);
    /* As late as can be: each page that a copy touches costs it a fault. */
    if (getenv(BULK_FORK_VARIABLE)) {
        lifecycle_predefine();
        info_predefine();
        host->rank = bulk_fork(job, host->rank, (int)environment_number(BULK_FORK_VARIABLE));
        host->slot = &job->ranks[host->rank];
    }
    host->slot->pid = process->pid = own_process_id();
    host->slot->phase = RANK_LOADED;
    if (process->launcher == LAUNCHED_BY_MPISIM && host->rank == 0 && !job->settings.is_light)
        kill(job->launcher_pid, HELLO_SIGNAL);
    if (job->settings.real || job->settings.is_light)
        return;
    sim_await_first_turn();
    verify_open();
}

__attribute__((constructor)) static void join_job_in_time(void)
{
    if (!python_postpone(join_job))
        join_job();
}
