/* `mpisim learn`: the list of lessons, and what can be done with one. */
#include "cli/learn/learn.h"

#include <sys/wait.h>
#include <unistd.h>

#include "base/tools/folder.h"
#include "checker/checker.h"
#include "cli/commands/commands.h"
#include "launcher/build/python.h"
#include "lessons/engine/reference.h"

enum { NAME_COLUMNS = 21 };

void course_open(void)
{
    course = (struct course){installed("bin/mpisim"), installed("share/mpisim"), language_in_use()};
}

char *lesson_folder_named(const char *name)
{
    struct phrase problem = {""};
    char *folder = lesson_find(name, &problem);
    refuse_if(problem);
    return folder;
}

struct lesson *lesson_open(const char *folder)
{
    struct phrase problem;
    struct lesson *lesson = lesson_read(folder, course.language, &problem);
    if (!lesson)
        refuse(problem);
    return lesson;
}

/* Returns the position of the first that is not finished, or past the last. Whoever has begun
 * lesson 1 is not sent back to the opening one. */
static guint print_list(const GPtrArray *folders, bool shows_progress)
{
    guint next = folders->len;
    for (guint i = 0; i < folders->len; i++) {
        struct lesson *lesson = lesson_open(folders->pdata[i]);
        struct lesson_progress progress =
            shows_progress ? progress_read(lesson) : (struct lesson_progress){0};
        const char *state = progress.is_finished  ? (progress.has_passed ? _("done") : _("read"))
                            : progress.steps_done ? _("begun")
                                                  : NULL;
        printf(state ? "%3d  %-*s%s (%s)\n" : "%3d  %-*s%s\n",
               lesson->number < 0 ? (int)i + 1 : lesson->number, NAME_COLUMNS, lesson->name,
               lesson->title, state);
        next = lesson->number == 1 && state ? folders->len : next;
        next = progress.is_finished ? next : MIN(next, i);
        lesson_free(lesson);
    }
    return next;
}

static int number_at(const GPtrArray *folders, guint position)
{
    return (int)g_ascii_strtoll(basename(folders->pdata[position]), NULL, 10);
}

/* Past the last if there is none. */
static guint position_of(const GPtrArray *folders, const char *typed)
{
    guint64 number = G_MAXUINT64;
    guint position = 0;
    bool is_number = g_ascii_string_to_unsigned(typed, 10, 0, INT_MAX, &number, NULL);
    while (position < folders->len && !(is_number && number_at(folders, position) == (int)number))
        position++;
    return position;
}

static bool has_file(const char *folder, bool (*is_wanted)(const char *file))
{
    g_autoptr(GPtrArray) files = folder_list(folder);
    FOR_EACH_POINTER (const char, file, files)
        if (is_wanted(file))
            return true;
    return false;
}

static bool is_compiled(const char *file)
{
    return language_of(file) != LANGUAGE_NONE;
}

/* Why the lesson's programs cannot run, if they are in Python; else it is empty. */
static struct phrase lack_of_python(const char *folder)
{
    struct phrase lack = {""};
    if (has_file(folder, is_python_source) && !has_file(folder, is_compiled))
        python_find(&lack);
    return lack;
}

static bool take(const char *folder, struct dialogue dialogue)
{
    struct lesson *lesson = lesson_open(folder);
    dialogue.lesson = lesson;
    bool has_ended = dialogue_run(&dialogue);
    if (!has_ended && !dialogue.is_presenting)
        console_say(EMPHASIS_NONE, phrase("mpisim learn brings you back to this point."));
    lesson_free(lesson);
    return has_ended;
}

static void offer_course(struct dialogue dialogue)
{
    g_autoptr(GPtrArray) folders = lesson_folders();
    console_say(
        EMPHASIS_STRONG,
        phrase("Learn MPI by predicting what programs do, watching them, and mending them."));
    guint next = print_list(folders, !dialogue.is_presenting);
    console_say(EMPHASIS_FAINT,
                phrase("The examples that the lessons name are in %s/examples.", course.share));
    for (bool goes_on = true; goes_on;) {
        g_autofree char *line = console_ask(
            next < folders->len ? phrase("Enter starts lesson %d; or give a number; q leaves:",
                                         number_at(folders, next))
                                : phrase("That was the last lesson. Give a number; q leaves:"));
        if (strcmp(line, "q") == 0)
            return;
        guint chosen = *line ? position_of(folders, line) : next;
        if (chosen == folders->len)
            continue;
        struct phrase lack = lack_of_python(folders->pdata[chosen]);
        if (failed(&lack)) {
            say(lack);
            continue;
        }
        goes_on = take(folders->pdata[chosen], dialogue);
        next = chosen + 1;
    }
}

static bool next_has_passed(void)
{
    int status = -1;
    wait(&status);
    return status == 0;
}

/* Each in a process of its own, as many at once as there are cores. */
static int verify(const GPtrArray *folders, bool are_ours)
{
    guint passed = 0, running = 0;
    for (guint i = 0; i < folders->len; i++, running++) {
        if (running == g_get_num_processors()) {
            passed += next_has_passed();
            running--;
        }
        fflush(stdout);
        if (fork() != 0)
            continue;
        int faults = lesson_verify(folders->pdata[i], are_ours, stdout);
        g_autofree char *name = g_path_get_basename(folders->pdata[i]),
                        *line = text_of((faults ? phrase("%s: faults: %d", name, faults)
                                                : phrase("%s: proved", name))
                                            .text);
        puts(line);
        fflush(stdout);
        _exit(faults > 0);
    }
    while (running-- > 0)
        passed += next_has_passed();
    console_say(EMPHASIS_NONE, phrase("Lessons proved: %d of %d.", (int)passed, (int)folders->len));
    return passed == folders->len && passed > 0 ? 0 : STATUS_ERROR_FOUND;
}

static bool can_compile_fortran(void)
{
    struct phrase problem = {""};
    g_autoptr(GPtrArray) command = compiler_command(LANGUAGE_FORTRAN, &problem);
    g_autofree char *path = g_find_program_in_path(command->pdata[0]);
    return path && !*problem.text;
}

static bool is_fortran(const char *file)
{
    return language_of(file) == LANGUAGE_FORTRAN;
}

/* Fortran and mpi4py are optional, and the rest of the course does without them. */
static void leave_out_unrunnable(GPtrArray *folders)
{
    for (guint i = folders->len; i-- > 0;) {
        const char *folder = folders->pdata[i];
        struct phrase lack = lack_of_python(folder);
        if (failed(&lack))
            say(phrase("the lesson %s is left out: %s", basename(folder), lack.text));
        else if (has_file(folder, is_fortran) && !can_compile_fortran())
            say(phrase("the lesson %s is left out, because it needs gfortran", basename(folder)));
        else
            continue;
        g_ptr_array_remove_index(folders, i);
    }
}

int command_learn(char **words)
{
    bool lists = false, verifies = false, presents = false;
    const char *handout = NULL, *site = NULL, *pack = NULL, *work_folder = NULL;
    const struct option table[] = {
        {"--list", NULL, N_("list the lessons"), .target = &lists},
        {"--folder", "FOLDER", N_("where your exercises are kept (~/mpisim-course)"),
         .target = &work_folder},
        {"--present", NULL, N_("for a lecture: needs no answers and keeps no progress"),
         .target = &presents},
        {"--handout", "FOLDER", N_("write the lesson as a page with figures"), .target = &handout},
        {"--site", "FOLDER", N_("write the course and the reference as pages for a browser"),
         .target = &site},
        {"--pack", "FOLDER", N_("write the students' copy of the lesson, without its solution"),
         .target = &pack},
        {"--verify", NULL, N_("prove the lessons' claims and exercises by running them"),
         .target = &verifies},
        {0}};
    int count = options_parse(
        words, table,
        N_("Usage: mpisim learn [OPTIONS] [LESSON]\n\nThe course. LESSON is a number, a name, or "
           "the folder of your own lesson.\n\nExample: mpisim learn --lang ja 3\n"));
    course_open();
    g_autoptr(GPtrArray) folders =
        count ? g_ptr_array_new_with_free_func(g_free) : lesson_folders();
    for (int i = 0; i < count; i++)
        g_ptr_array_add(folders, lesson_folder_named(words[i]));
    if (pack && (count != 1 || lists || verifies || handout || site))
        refuse(phrase(
            "--pack takes a folder and one lesson, as in: mpisim learn --pack students heat"));
    if (pack) {
        pack_write(folders->pdata[0], pack);
        return 0;
    }
    if (site && (lists || verifies || handout))
        refuse(
            phrase("--site takes a folder, and lessons or none, as in: mpisim learn --site pages"));
    if (count == 0 && (site || handout || verifies))
        leave_out_unrunnable(folders);
    for (int i = 0; i < count && !lists; i++)
        refuse_if(lack_of_python(folders->pdata[i]));
    if (site && count == 0)
        g_ptr_array_extend_and_steal(folders, reference_pages());
    if (site) {
        site_write(folders, count == 0, site);
        return 0;
    }
    g_autofree char *width = g_strdup_printf("%d", console_width() - 2);
    if (!verifies)
        g_setenv(WIDTH_VARIABLE, width, true);
    struct dialogue dialogue = {.work_folder = work_folder, .is_presenting = presents};
    if (verifies)
        return verify(folders, count == 0);
    if (lists)
        print_list(folders, true);
    else if (!count && !handout)
        offer_course(dialogue);
    if (handout)
        handouts_write(folders, handout);
    for (int i = 0; i < count && !lists && !handout && take(folders->pdata[i], dialogue); i++)
        continue;
    return 0;
}
