/* Where `mpisim grade` works: its temporary folder, and the sandbox. */
#include <errno.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/tools/folder.h"
#include "cli/learn/learn.h"
#include "lessons/engine/grading/marks.h"

/* Here so that its files are removed however the command ends. */
static struct grading grading;

void grading_close(void)
{
    g_clear_pointer(&grading.exercise, exercise_free);
    if (grading.scratch)
        folder_remove(grading.scratch);
    sigprocmask(SIG_UNBLOCK, &grading.stop_signals, NULL);
}

static void make_scratch(void)
{
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction present;
    sigemptyset(&grading.stop_signals);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (sigaction(numbers[i], NULL, &present) == 0 && present.sa_handler != SIG_IGN)
            sigaddset(&grading.stop_signals, numbers[i]);
    sigprocmask(SIG_BLOCK, &grading.stop_signals, NULL);
    at_quick_exit(grading_close);
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("mpisim-grade-XXXXXX", &error),
                    *real = folder ? realpath(folder, NULL) : NULL;
    if (!real)
        refuse(phrase("cannot make a folder for the program's files: %s",
                      error ? error->message : strerror(errno)));
    grading.scratch = g_intern_string(real);
    if (grading.sandbox.user)
        chmod(real, S_IRWXU | S_IXOTH);
}

struct phrase grading_try_sandbox(void)
{
    struct phrase problem = sandbox_lack();
    if (failed(&problem))
        return problem;
    struct command_result result =
        sandbox_run(&(struct sandbox){grading.scratch, .is_confined = true},
                    (char *[]){(char *)course.mpisim, "--version", NULL}, grading.scratch, NULL,
                    usual_limits, &problem);
    if (result.status != 0)
        fail(&problem, phrase("mpisim does not start in its sandbox: %s", result.remarks));
    g_free(result.output);
    g_free(result.remarks);
    return problem;
}

static void choose_user(const char *name)
{
    const struct passwd *user = getpwnam(name);
    if (!user || user->pw_uid == 0 || geteuid() != 0)
        refuse(phrase("--as-user is for root, and takes the name of another user"));
    grading.sandbox.user = user->pw_uid;
    grading.sandbox.group = user->pw_gid;
}

void grading_insist_on_sandbox(const char *lesson_folder, const char *hand_ins)
{
    const char *const secrets[] = {lesson_folder, installed("share/mpisim/lessons"), hand_ins,
                                   grading.scratch};
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++)
        if (sandbox_exposes(&grading.sandbox, secrets[i]))
            refuse(phrase("%s lies among the system's programs and libraries, which hand-ins can "
                          "read; move it",
                          secrets[i]));
    struct phrase lack = grading_try_sandbox();
    if (failed(&lack))
        refuse(
            phrase("cannot confine the hand-ins: %s. --unconfined runs them with your own rights",
                   lack.text));
}

struct grading *grading_open(bool is_confined, const char *user)
{
    grading.sandbox.is_confined = is_confined;
    if (user)
        choose_user(user);
    make_scratch();
    return &grading;
}
