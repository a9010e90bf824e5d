/* Puts a run's options in the words of srun, mpirun or prterun. */
#include <unistd.h>

#include "cli/launch.h"
#include "cli/machine.h"

static void add_host_file(GPtrArray *command, const GArray *entries, const char *job_folder)
{
    g_autofree char *hosts = hosts_for_launcher(entries);
    char *clean_path = g_build_filename(job_folder, "hosts", NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(clean_path, hosts, -1, &error))
        refuse(phrase("%s", error->message));
    append_words(command, "", "--hostfile");
    g_ptr_array_add(command, clean_path);
}

/* Launchers differ in which variables they pass on, so each rank is started through env. */
static void add_program(GPtrArray *command, const struct options *options,
                        const struct program *program, const char *job_folder)
{
    g_auto(GStrv) own = g_get_environ(), passed = g_new0(char *, 1);
    for (char **variable = own; *variable; variable++) {
        g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);
        if (g_str_has_prefix(*variable, "UCX_") || g_str_has_prefix(*variable, "LD_LIBRARY_PATH="))
            passed = g_environ_setenv(passed, parts[0], parts[1], true);
    }
    passed = rank_environment(passed, options, program);
    g_ptr_array_add(command, g_strdup("-n"));
    g_ptr_array_add(command, g_strdup_printf("%d", program->ranks));
    g_ptr_array_add(command, g_strdup("env"));
    if (program->folder) {
        g_autofree char *folder = g_canonicalize_filename(program->folder, NULL);
        g_ptr_array_add(command, g_strconcat("--chdir=", folder, NULL));
    }
    for (char **variable = passed; *variable; variable++)
        g_ptr_array_add(command, g_strdup(*variable));
    g_ptr_array_add(command, g_strconcat(JOB_FOLDER_VARIABLE "=", job_folder, NULL));
    g_ptr_array_add(command, g_strdup_printf(TRACED_VARIABLE "=%d", options->settings.traced));
    g_ptr_array_add(command, g_strdup_printf(EAGER_LIMIT_VARIABLE "=%" G_GUINT64_FORMAT,
                                             options->settings.eager_limit));
    const int *shape = options->settings.shape;
    if (shape[0])
        g_ptr_array_add(command,
                        g_strdup_printf(SHAPE_VARIABLE "=%dx%dx%d", shape[0], shape[1], shape[2]));
    if (options->algorithms)
        g_ptr_array_add(command, g_strconcat(ALGORITHM_VARIABLE "=", options->algorithms, NULL));
    g_ptr_array_add(command, g_strdup(program->executable));
    for (char **argument = program->arguments + 1; *argument; argument++)
        g_ptr_array_add(command, g_strdup(*argument));
}

GPtrArray *launcher_command(const struct options *options, enum foreign_launcher launcher,
                            const char *job_folder)
{
    bool is_srun = launcher == LAUNCHER_SRUN;
    g_autoptr(GArray) hosts = hosts_named(options);
    if (!hosts && !is_srun && g_getenv("PBS_NODEFILE"))
        hosts = hosts_read(g_getenv("PBS_NODEFILE"));
    if (is_srun && (hosts || options->programs->len > 1))
        refuse(
            phrase("a host file or several programs need --launcher mpirun or prterun, not srun"));
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(command, launcher_path(launcher));

    append_words(command, "",
                 !options->may_oversubscribe ? NULL
                 : is_srun                   ? "--overcommit"
                                             : "--oversubscribe");
    if (options->wanted.per_node) {
        append_words(command, "", is_srun ? "--ntasks-per-node" : "-N");
        g_ptr_array_add(command, g_strdup(options->wanted.per_node));
    }
    append_words(command, "",
                 is_srun          ? "--mpi=pmix --kill-on-bad-exit"
                 : geteuid() == 0 ? "--allow-run-as-root"
                                  : NULL);
    append_words(command, "",
                 !options->tags_output         ? NULL
                 : is_srun                     ? "--label"
                 : launcher == LAUNCHER_MPIRUN ? "--tag-output"
                                               : "--output tag");
    append_words(command, "",
                 !options->is_unbound ? NULL
                 : is_srun            ? "--cpu-bind=none"
                                      : "--bind-to none");
    if (hosts)
        add_host_file(command, hosts, job_folder);
    append_words(command, "--launcher-flags", options->launcher_flags);
    for (guint i = 0; i < options->programs->len; i++) {
        append_words(command, "", i > 0 ? ":" : NULL);
        add_program(command, options, program_at(options, i), job_folder);
    }
    g_ptr_array_add(command, NULL);
    return command;
}
