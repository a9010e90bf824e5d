/* From a run's options to a request that the launcher can take. */
#include "cli/options/run_options.h"
#include "cli/output/saving.h"

static int slots_in(const char *list, const char *file, const char *per_node)
{
    struct phrase problem = {""};
    g_autoptr(GArray) hosts = list ? hosts_parse(list, &problem) : hosts_read(file, &problem);
    refuse_if(problem);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    int64_t slots = 0;
    for (guint i = 0; i < hosts->len; i++) {
        const struct host_entry *host = &g_array_index(hosts, struct host_entry, i);
        slots += !per_node ? host->slots
                 : g_hash_table_add(names, (char *)host->name)
                     ? (int)whole_number("-N", per_node, 1, MOST_REAL_RANKS)
                     : 0;
    }

    return (int)MIN(slots, MOST_REAL_RANKS + 1);
}

/* As other launchers do, mpiexec fills the hosts that it is given. */
static int usual_ranks(const struct run_options *options, const struct program *program)
{
    const char *file = options->job.wanted.host_file ? options->job.wanted.host_file
                                                     : g_getenv("PBS_NODEFILE"),
               *tasks = g_getenv("SLURM_NTASKS"), *nodes = g_getenv("SLURM_JOB_NUM_NODES");
    if (options->purpose != FOR_MPIEXEC)
        return default_job_settings.size;
    if (program->hosts || file)
        return slots_in(program->hosts, file, options->job.wanted.per_node);
    if (options->job.wanted.per_node)
        return (int)MIN(
            whole_number("-N", options->job.wanted.per_node, 1, MOST_REAL_RANKS) *
                (nodes ? whole_number("SLURM_JOB_NUM_NODES", nodes, 1, MOST_REAL_RANKS) : 1),
            MOST_REAL_RANKS + 1);
    return tasks ? (int)whole_number("SLURM_NTASKS", tasks, 1, MOST_REAL_RANKS)
                 : default_job_settings.size;
}

static void check_together(const struct run_options *options)
{
    const struct job_settings *settings = &options->job.settings;
    if (options->purpose == FOR_CHECK && options->job.replay)
        refuse(phrase("--replay is for run and view"));
    if (settings->is_controlled && settings->real)
        refuse(phrase("check and --replay are for the simulator: leave out --real"));
    if (settings->is_controlled && settings->picks.count > 0)
        refuse(phrase("a replay token fixes every match, so no other can be picked"));
    if (settings->is_controlled && settings->size > MOST_CONTROLLED_RANKS)
        refuse(phrase("%d ranks are too many to check: the limit is %d", settings->size,
                      MOST_CONTROLLED_RANKS));
    int most_ranks = settings->real                                ? MOST_REAL_RANKS
                     : options->job.rank_kind == RANK_KIND_PROCESS ? MOST_LOCAL_PROCESSES
                                                                   : MOST_LIGHT_RANKS;
    if (settings->size > most_ranks)
        refuse(phrase("%d ranks are too many: the limit is %d", settings->size, most_ranks));
    if (options->job.rank_kind == RANK_KIND_LIGHT && options->purpose == FOR_CHECK)
        refuse(
            phrase("check uses processes, which show more mistakes: leave out --rank-kind light"));
    if (!settings->real && (options->job.launcher || options->job.launcher_flags))
        refuse(phrase("--launcher is for real runs: add --real"));
    const char *simulated = settings->seed ? "--seed"
                            : settings->system_buffer != default_job_settings.system_buffer
                                ? "--system-buffer"
                            : options->job.rank_kind == RANK_KIND_LIGHT ? "--rank-kind light"
                            : settings->standard_mode                   ? "--send-mode"
                            : settings->picks.count                     ? "--pick"
                            : options->job.wanted.platform              ? "--platform"
                            : options->job.coprocessor_program          ? "--native"
                            : options->job.debugged_rank >= 0           ? "--gdb"
                                                                        : NULL;
    if (settings->real && simulated)
        refuse(phrase("%s is for the simulator: leave out --real", simulated));
    if (options->job.debugged_rank >= 0 &&
        (options->job.debugged_rank >= settings->size || options->purpose == FOR_CHECK))
        refuse(phrase("--gdb takes a rank from 0 to %d, in run or view", settings->size - 1));
}

/* Any word that is given to the program or its compiler may name a file, also after an = sign. */
static void protect_word(const char *word, const char *folder)
{
    const char *const names[] = {word, strchr(word, '=') ? strchr(word, '=') + 1 : word};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = folder && !g_path_is_absolute(names[i])
                                    ? g_build_filename(folder, names[i], NULL)
                                    : g_strdup(names[i]);
        saving_protect(path);
    }
}

static void announce_outputs(const struct run_options *options)
{
    g_autoptr(GPtrArray) words = words_new();
    struct phrase problem = {""};
    words_read(words, "--cflags", options->job.build.flags, &problem);
    refuse_if(problem);
    for (guint i = 0; i < words->len; i++)
        protect_word(words->pdata[i], NULL);
    for (guint i = 0; i < options->job.programs->len; i++) {
        const struct program *program = program_at(&options->job, i);
        g_autofree char *on_path = g_find_program_in_path(program->arguments[0]);
        saving_protect(program->arguments[0]);
        saving_protect(on_path);
        for (char **argument = program->arguments + 1; *argument; argument++)
            protect_word(*argument, program->folder);
        for (guint j = 0; j < options->job.exports->len; j++)
            protect_word(options->job.exports->pdata[j], program->folder);
    }
    saving_protect(options->job.wanted.platform);
    saving_protect(options->job.wanted.host_file);
    saving_protect(options->job.coprocessor_program);
    saving_protect(g_getenv("PBS_NODEFILE"));
    saving_announce(options->trace_path);
    saving_announce(options->report_path);
    saving_announce(options->csv_path);
    saving_announce(options->svg_path);
}

void run_options_place(struct run_options *options)
{
    struct phrase problem = {""};
    if (!request_place(&options->job, &problem))
        refuse(problem);
}

/* The job starts out with the largest count, so that too many are refused before anything runs. */
static void take_largest_count(struct run_options *options)
{
    struct program *program = program_at(&options->job, 0);
    if (options->purpose == FOR_CHECK && (program->ranks || options->job.programs->len > 1))
        refuse(phrase("--ranks takes the place of -n, and is for one program"));
    program->ranks = g_array_index(options->rank_counts, int, options->rank_counts->len - 1);
}

void run_options_complete(struct run_options *options)
{
    struct launch_request *job = &options->job;
    struct job_settings *settings = &job->settings;
    if (options->rank_counts)
        take_largest_count(options);
    settings->size = 0;
    for (guint i = 0; i < job->programs->len && settings->size <= MOST_REAL_RANKS; i++) {
        struct program *program = program_at(job, i);
        program->ranks = program->ranks ? program->ranks : usual_ranks(options, program);
        settings->size += program->ranks;
    }
    settings->traced = job->has_keeper = options->trace_path != NULL;
    settings->output_is_piped = job->tags_output || settings->real;
    job->may_be_plain = options->purpose == FOR_MPIEXEC;
    job->build.is_instrumented = settings->is_controlled;
    job->build.counts_blocks = !settings->real && settings->compute == COMPUTE_COUNTED;
    check_together(options);
    announce_outputs(options);
    run_options_place(options);
}
