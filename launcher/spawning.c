/* The launcher's side of MPI_Comm_spawn. */
#include "launcher/build/python.h"
#include "launcher/local_job.h"

void spawned_program_free(void *freed)
{
    struct program *program = freed;
    g_strfreev(program->arguments);
    g_strfreev(program->sources);
    g_free(program->executable);
    g_free(program->folder);
    g_free(program);
}

static const char *next_word(const char **text)
{
    const char *word = *text;
    *text += strlen(word) + 1;
    return word;
}

static struct program *read_program(const char **text)
{
    struct program *program = g_new0(struct program, 1);
    program->ranks = (int)g_ascii_strtoll(next_word(text), NULL, 10);
    program->folder = g_strdup(next_word(text));
    program->executable = g_strdup(next_word(text));
    size_t count = g_ascii_strtoull(next_word(text), NULL, 10);
    program->arguments = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        program->arguments[i] = g_strdup(next_word(text));
    return program;
}

static bool is_built_from(const struct program *built, const char *source)
{
    g_autofree char *one = g_canonicalize_filename(built->arguments[0], NULL),
                    *other = g_canonicalize_filename(source, NULL);
    return built->is_compiled_here && strcmp(one, other) == 0;
}

/* A student who runs source files has no executables, so NAME may also mean NAME.c. */
static bool build_from_source(struct launch *launch, struct program *program)
{
    static const char *const endings[] = {"", ".c", ".cpp", ".cc", ".cxx"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *name = g_strconcat(program->arguments[0], endings[i], NULL);
        g_autofree char *source = g_file_test(name, G_FILE_TEST_IS_REGULAR)
                                      ? g_strdup(name)
                                      : g_canonicalize_filename(name, program->folder);
        if (language_of(source) == LANGUAGE_NONE || !g_file_test(source, G_FILE_TEST_IS_REGULAR))
            continue;
        g_free(program->arguments[0]);
        program->arguments[0] = g_steal_pointer(&source);
        program->is_compiled_here = true;
        for (int rank = 0; rank < launch->started && !program->executable; rank++)
            if (is_built_from(launch->programs[rank], program->arguments[0]))
                program->executable = g_strdup(launch->programs[rank]->executable);
        if (!program->executable)
            program_prepare(program, &launch->request->build, NULL, &launch->problem);
        return true;
    }
    return false;
}

/* Returns the error for MPI_Comm_spawn to give, or an empty phrase. */
static struct phrase prepare_world(struct launch *launch, int *size)
{
    struct job *job = launch->memory.job;
    const char *text = job->spawn_request.text;
    int first = job->settings.size;
    for (int application = 0;
         application < job->spawn_request.command_count && !failed(&launch->problem);
         application++) {
        struct program *program = read_program(&text);
        g_ptr_array_add(launch->spawned_programs, program);
        if (program->ranks > job->most_processes - first - *size)
            return phrase("a job may have at most %d processes", job->most_processes);
        if (!*program->executable)
            g_clear_pointer(&program->executable, g_free);
        else if (python_is_meant(program->executable))
            python_prepare(program, g_intern_string(program->executable), &launch->request->build,
                           &launch->problem);
        else if (executable_inspect(program, &launch->problem))
            twin_substitute(program, &launch->request->build);
        if (!program->executable && !build_from_source(launch, program))
            return phrase("there is no executable '%s'", program->arguments[0]);
        for (int i = 0; i < program->ranks; i++, ++*size) {
            launch->programs[first + *size] = program;
            job->ranks[first + *size].application = application;
        }
    }
    const char *problem = launch->server ? launch->server->add_world(first, *size) : NULL;
    return problem ? phrase("%s", problem) : (struct phrase){""};
}

bool spawning_answer(struct launch *launch)
{
    struct job *job = launch->memory.job;
    struct spawn_request *asked = &job->spawn_request;
    int size = 0;
    if (asked->state != SPAWN_ASKED ||
        (launch->started < job->settings.size && job->stop == JOB_RUNNING) ||
        failed(&launch->problem))
        return true;
    asked->problem = prepare_world(launch, &size);
    if (failed(&launch->problem))
        return false;
    if (!*asked->problem.text) {
        asked->first = job->settings.size;
        ranks_add_world(launch, asked->first, size, asked->parent);
    }
    asked->state = SPAWN_ANSWERED;
    return true;
}
