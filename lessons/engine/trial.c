#include "lessons/engine/trial.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/tools/folder.h"
#include "base/tools/words.h"
#include "base/units.h"
#include "launcher/build/kept_builds.h"
#include "tracer/file/trace_file.h"

#define REPORT_NAME ".report"
#define TRACE_NAME ".trace"

const struct limits usual_limits = {20, UINT64_C(1) << 30, 1 << 20};

char *trials_share_builds(void)
{
    char *folder = g_dir_make_tmp("mpisim-builds-XXXXXX", NULL);
    if (folder)
        g_setenv(KEPT_BUILDS_VARIABLE, folder, true);
    return folder;
}

void trials_end_sharing(char *folder)
{
    g_unsetenv(KEPT_BUILDS_VARIABLE);
    if (folder)
        folder_remove(folder);
    g_free(folder);
}

static void copy_into(struct trial *trial, const char *path)
{
    g_autofree char *name = g_path_get_basename(path),
                    *copy = g_build_filename(trial->folder, name, NULL);
    file_copy(path, copy, &trial->failure);
}

static void copy_lesson(struct trial *trial, const struct lesson *lesson)
{
    g_autoptr(GDir) listing = g_dir_open(lesson->folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = lesson_file(lesson, name);
        if (path && !g_str_has_suffix(name, ".md"))
            copy_into(trial, path);
    }
}

static void copy_answer(struct trial *trial, const struct trial_request *request)
{
    if (request->answer->folder)
        folder_copy(request->answer->folder, trial->folder, &trial->failure);
    for (guint i = 0; request->answer->files && i < request->answer->files->len; i++)
        copy_into(trial, request->answer->files->pdata[i]);
    FOR_EACH_POINTER (const char, name, request->given) {
        g_autofree char *path = lesson_file(request->lesson, name);
        copy_into(trial, path ? path : name);
    }
}

static const struct sandbox *sandbox_of(const struct trial_request *request)
{
    return request->answer ? request->answer->sandbox : NULL;
}

/* It works on copies, so that nothing that runs or is edited there can change the lesson. */
static struct trial *trial_new(const struct trial_request *request)
{
    struct trial *trial = g_new0(struct trial, 1);
    const char *around = sandbox_of(request) ? sandbox_of(request)->folder : g_get_tmp_dir();
    trial->limits = request->limits;
    trial->folder = g_build_filename(around, "mpisim-lesson-XXXXXX", NULL);
    if (!g_mkdtemp(trial->folder)) {
        fail(&trial->failure, phrase("cannot write '%s': %s", around, g_strerror(errno)));
        g_clear_pointer(&trial->folder, g_free);
        return trial;
    }
    if (request->answer)
        copy_answer(trial, request);
    else
        copy_lesson(trial, request->lesson);
    g_autofree char *examples = g_build_filename(course.share, "examples", NULL),
                    *link = g_build_filename(trial->folder, "examples", NULL);
    if (!sandbox_of(request) && symlink(examples, link) != 0 && errno != EEXIST)
        fail(&trial->failure, phrase("%s: %s", link, g_strerror(errno)));
    return trial;
}

static void add_file_name(GPtrArray *words, const char *name)
{
    words_add(words, "%s%s", *name == '-' ? "./" : "", name);
}

/* The viewer's editor should open the student's own file, and not a copy. */
static const char *original_of(const struct answer *answer, const char *name)
{
    for (guint i = 0; answer->files && i < answer->files->len; i++)
        if (strcmp(basename(answer->files->pdata[i]), name) == 0)
            return answer->files->pdata[i];
    return name;
}

/* What follows the command's name, as a student would type it. */
static GPtrArray *arguments_for(const struct trial_request *request, struct trial *trial,
                                bool uses_originals)
{
    const struct answer *answer = request->answer;
    g_autoptr(GPtrArray) written = words_new();
    GPtrArray *words = words_new();
    words_append(written, request->arguments);
    if (answer && answer->cflags)
        words_add(words, "--cflags=%s", answer->cflags);
    FOR_EACH_POINTER (const char, word, written) {
        g_autofree char *path = lesson_file(request->lesson, word);
        if (answer && strcmp(word, "@") == 0)
            for (char **name = answer->program; *name; name++)
                add_file_name(words, uses_originals ? original_of(answer, *name) : *name);
        else if (path)
            add_file_name(words, basename(path));
        else
            words_add(words, "%s", word);
        if (path && trial->folder)
            copy_into(trial, path);
    }
    return words;
}

static GPtrArray *command_for(const struct trial_request *request, struct trial *trial,
                              const char *own_options, bool uses_originals)
{
    GPtrArray *command = words_new(), *arguments = arguments_for(request, trial, uses_originals);
    g_autofree char *typed = shell_line(arguments), *input = request->answer && request->input
                                                                 ? g_shell_quote(request->input)
                                                                 : NULL;
    trial->line = input ? g_strdup_printf("echo %s | mpisim %s %s", input, request->command, typed)
                        : g_strdup_printf("mpisim %s %s", request->command, typed);
    if (request->answer && request->answer->preparation) {
        g_autofree char *alone = trial->line;
        trial->line = g_strdup_printf("%s && %s", request->answer->preparation, alone);
    }
    words_add(command, "%s", course.mpisim);
    words_add(command, "%s", request->command);
    words_add(command, "--lang=%s", course.language);
    words_append(command, own_options);
    words_append(command, request->options);
    g_ptr_array_extend_and_steal(command, arguments);
    g_ptr_array_add(command, NULL);
    return command;
}

static int input_file(const char *input)
{
    int file = memfd_create("input", MFD_CLOEXEC);
    if (input)
        dprintf(file, "%s\n", input);
    lseek(file, 0, SEEK_SET);
    return file;
}

struct trial *trial_run(const struct trial_request *request)
{
    struct trial *trial = trial_new(request);
    g_autoptr(GPtrArray) command =
        command_for(request, trial,
                    request->is_traced ? "--report " REPORT_NAME " --trace " TRACE_NAME
                                       : "--report " REPORT_NAME,
                    false);
    if (failed(&trial->failure)) {
        trial->output = g_strdup("");
        trial->remarks = text_of(trial->failure.text);
        return trial;
    }
    g_autofree char *report = g_build_filename(trial->folder, REPORT_NAME, NULL),
                    *trace = g_build_filename(trial->folder, TRACE_NAME, NULL);
    /* An answer may have brought its own. */
    unlink(report);
    unlink(trace);
    struct command_result result =
        sandbox_run(sandbox_of(request), (char **)command->pdata, trial->folder, request->input,
                    request->limits, &trial->failure);
    trial->status = result.status;
    trial->output = result.output;
    trial->remarks = result.remarks;
    trial->excess = result.excess;
    trial->report = json_load_file(report, 0, NULL);
    trial->trace = request->is_traced ? trace_read(trace, &(struct phrase){""}) : NULL;
    return trial;
}

struct trial *trial_of_step(const struct lesson *lesson, const struct lesson_step *step, int index,
                            bool is_traced)
{
    const struct setting *command = step_command(step, index);
    if (!command)
        return NULL;
    bool can_trace = strcmp(command->name, "run") == 0 || strcmp(command->name, "check") == 0;
    return trial_run(&(struct trial_request){
        lesson, command->name, command->value, .input = step_setting(step, "input", 0),
        .is_traced = is_traced && can_trace, .limits = usual_limits});
}

void trial_show(const struct trial_request *request)
{
    struct trial *trial = trial_new(request);
    g_autoptr(GPtrArray) command = command_for(request, trial, NULL, true);
    int input = input_file(request->input);
    GPid child;
    fflush(stdout);
    if (!failed(&trial->failure) &&
        g_spawn_async_with_fds(trial->folder, (char **)command->pdata, NULL,
                               G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child, input, -1, -1, NULL))
        waitpid(child, NULL, 0);
    close(input);
    trial_free(trial);
}

void trial_remove_folder(struct trial *trial)
{
    if (trial->folder)
        folder_remove(trial->folder);
    g_clear_pointer(&trial->folder, g_free);
}

void trial_free(struct trial *trial)
{
    if (!trial)
        return;
    trial_remove_folder(trial);
    g_free(trial->line);
    g_free(trial->output);
    g_free(trial->remarks);
    json_decref(trial->report);
    g_clear_pointer(&trial->trace, trace_free);
    g_free(trial);
}

const char *trial_verdict(const struct trial *trial)
{
    const char *verdict = json_string_value(json_object_get(trial->report, "verdict"));
    return verdict ? verdict : trial->report ? "ok" : "";
}

struct phrase trial_complaint(const struct trial *trial)
{
    g_auto(GStrv) lines = text_split_lines(trial->remarks);
    const char *found = "";
    for (char **line = lines; *line && !strstr(found, "error"); line++)
        found = **line ? *line : found;
    return phrase("%s", found);
}

char *trial_remarks_shown(const struct trial *trial)
{
    /* By default the byte 0x85 ends a line too, and many letters have it. */
    g_autoptr(GRegex) advice = g_regex_new(
        "^.*mpisim view .*\\n", G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    return g_regex_replace_literal(advice, trial->remarks, -1, 0, "", 0, NULL);
}

double trial_seconds(const struct trial *trial)
{
    json_t *first_row = json_array_get(json_object_get(trial->report, "rows"), 0);
    return json_number_value(first_row ? json_object_get(first_row, "seconds")
                                       : json_object_get(trial->report, "virtual_seconds"));
}

static bool has_error(const struct trial *trial)
{
    const char *severity = json_string_value(
        json_object_get(json_array_get(json_object_get(trial->report, "findings"), 0), "severity"));
    return g_strcmp0(severity, "error") == 0;
}

char *prediction_answer(const struct lesson_step *step, const struct trial *const trials[2])
{
    const char *ask = step_setting(step, "ask", 0);
    if (!trials[0]->report || (trials[1] && !trials[1]->report))
        return NULL;
    if (trials[1])
        return trial_seconds(trials[0]) == trial_seconds(trials[1])
                   ? NULL
                   : g_strdup(trial_seconds(trials[0]) < trial_seconds(trials[1]) ? "1" : "2");
    if (!g_str_has_prefix(ask, "value "))
        return g_strdup(strcmp(ask, "ends") != 0 ? trial_verdict(trials[0])
                        : has_error(trials[0])   ? "no"
                                                 : "yes");
    g_autoptr(GRegex) pattern = g_regex_new(ask + strlen("value "), G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, trials[0]->output, 0, &match) ? g_match_info_fetch(match, 1)
                                                                : NULL;
}

const char *answer_as_shown(const struct lesson_step *step, const char *answer)
{
    return strcmp(step_setting(step, "ask", 0), "ends") != 0 ? answer
           : *answer == 'y'                                  ? _("yes")
                                                             : _("no");
}

struct phrase prediction_times(const struct trial *const trials[2])
{
    return phrase("Virtual time: %s for the first, and %s for the second.",
                  duration_phrase((uint64_t)(1e9 * trial_seconds(trials[0]))).text,
                  duration_phrase((uint64_t)(1e9 * trial_seconds(trials[1]))).text);
}

static char **words_of(const char *answer)
{
    g_autofree char *valid = g_utf8_make_valid(answer, -1),
                    *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC),
                    *folded = g_utf8_casefold(plain, -1);
    return g_regex_split_simple("[\\s,]+", g_strstrip(folded), 0, 0);
}

bool answers_agree(const char *one, const char *other)
{
    g_auto(GStrv) first = words_of(one), second = words_of(other);
    bool agree = g_strv_length(first) == g_strv_length(second);
    for (int i = 0; agree && first[i]; i++) {
        char *ends[2];
        double difference =
            g_ascii_strtod(first[i], &ends[0]) - g_ascii_strtod(second[i], &ends[1]);
        agree = strcmp(first[i], second[i]) == 0 ||
                (*first[i] && *second[i] && !*ends[0] && !*ends[1] && difference == 0);
    }
    return agree;
}
