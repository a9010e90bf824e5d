/* The guard's process: it starts the command, holds it to its limits, and ends all of it. */
#include "launcher/confinement/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file_passing.h"
#include "base/tools/containers.h"
#include "base/tools/folder.h"
#include "base/tools/orphans.h"

enum {
    LOOK_EVERY_MS = 40,
    LAST_WORDS_SECONDS = 4,
    /* A command that gets less than this part of a processor will not be judged. */
    LEAST_SHARE = 50,
    /* Room for the job's memory, whose two halves must each be able to pass the limit. */
    FILE_BYTES_PER_MEMORY_BYTE = 4,
    STATUS_CANNOT_RUN = 126,
};
enum source { FROM_CALLER, FROM_OUTPUT, FROM_REMARKS, FROM_CHILDREN, FROM_KERNEL, SOURCE_COUNT };

struct guard {
    const struct guard_request *request;
    struct guard_report *report;
    pid_t command; /* and its process group */
    int rules, questions_socket[2];
    struct pollfd sources[SOURCE_COUNT];
    uint64_t printed_bytes, first_folder_bytes;
    guint first_machine_threads;
    double working_s, asleep_s, waited_s, building_s;
    bool has_seen_job;
    int requests_to_stop;
    gint64 looked_at_us;
};

static bool is_confined(const struct guard *self)
{
    return self->request->sandbox && self->request->sandbox->is_confined;
}

static void lower_limit(int resource, uint64_t most)
{
    rlim_t lowest = MIN(most, resource_limit(resource));
    setrlimit(resource, &(struct rlimit){lowest, lowest});
}

static bool change_user(const struct sandbox *sandbox)
{
    return !sandbox->user ||
           (setgroups(0, NULL) == 0 && setgid(sandbox->group) == 0 && setuid(sandbox->user) == 0);
}

static bool confine(const struct guard *self)
{
    int questions = landlock_enter(self->rules) ? refusals_enter() : -1;
    return questions >= 0 && files_send(self->questions_socket[1], "", 1, &questions, 1);
}

static void set_up_command(void *context)
{
    const struct guard *self = context;
    uint64_t bytes =
        MIN(self->request->limits.memory_bytes, UINT64_MAX / FILE_BYTES_PER_MEMORY_BYTE);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    /* A sanitizer's shadow memory is far beyond any limit. */
    if (!*BUILD_SANITIZERS)
        lower_limit(RLIMIT_DATA, bytes);
    lower_limit(RLIMIT_FSIZE, FILE_BYTES_PER_MEMORY_BYTE * bytes);
    lower_limit(RLIMIT_CORE, 0);
    if ((self->request->sandbox && !change_user(self->request->sandbox)) ||
        (is_confined(self) && !confine(self))) {
        fail(&self->report->problem,
             phrase("the system refuses to confine a program: %s", failure_cause(errno).text));
        _exit(STATUS_CANNOT_RUN);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Gives the folder's files to the command's user, and lets their owner read them. A link or a pipe
 * would lead the caller astray. */
static void tidy_folder(const struct sandbox *sandbox)
{
    g_autoptr(GPtrArray) names = folder_list(sandbox->folder);
    g_ptr_array_add(names, g_strdup(""));
    FOR_EACH_POINTER (const char, name, names) {
        g_autofree char *path = g_build_filename(sandbox->folder, name, NULL);
        struct stat file;
        if (lstat(path, &file) != 0 || !(S_ISREG(file.st_mode) || S_ISDIR(file.st_mode)) ||
            (sandbox->user && chown(path, sandbox->user, sandbox->group) != 0))
            unlink(path);
        else
            chmod(path, file.st_mode | (S_ISDIR(file.st_mode) ? S_IRWXU : S_IRUSR));
    }
}

/* The user's other variables may hold secrets, and would make marks depend on the user. */
static char **environment_in(const struct sandbox *sandbox)
{
    g_auto(GStrv) names = g_listenv();
    char **kept = NULL;
    for (char **name = names; *name; name++)
        if (g_regex_match_simple("^(PATH|LANG|LANGUAGE|LC_\\w+|LD_LIBRARY_PATH|[A-Z]+SAN_OPTIONS|"
                                 "MPISIM_(CC|CXX|FC|WIDTH))$",
                                 *name, G_REGEX_RAW, 0))
            kept = g_environ_setenv(kept, *name, g_getenv(*name), true);
    if (sandbox->python.interpreter) {
        kept = g_environ_setenv(kept, "MPISIM_PYTHON", sandbox->python.interpreter, true);
        kept = g_environ_setenv(kept, "PYTHONPATH", sandbox->python.packages, true);
    }
    kept = g_environ_setenv(kept, "HOME", sandbox->folder, true);
    return g_environ_setenv(kept, "TMPDIR", sandbox->folder, true);
}

static bool start(struct guard *self)
{
    const struct guard_request *request = self->request;
    int output[2], remarks[2];
    if (pipe2(output, O_CLOEXEC) != 0 || pipe2(remarks, O_CLOEXEC) != 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, self->questions_socket) != 0 ||
        self->sources[FROM_CHILDREN].fd < 0 ||
        (is_confined(self) && (self->rules = landlock_rules(request->sandbox)) < 0))
        return fail(&self->report->problem,
                    phrase("cannot start a process: %s", failure_cause(errno).text));
    g_auto(GStrv) environment = request->sandbox ? environment_in(request->sandbox) : NULL;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_fds(request->working_folder, request->words, environment,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, set_up_command,
                                self, &self->command, request->streams[STDIN_FILENO], output[1],
                                remarks[1], &error))
        return fail(&self->report->problem,
                    phrase("cannot start a process: %s", error->code == G_SPAWN_ERROR_FORK
                                                             ? failure_cause(EAGAIN).text
                                                             : error->message));
    close(output[1]);
    close(remarks[1]);
    close(self->questions_socket[1]);
    self->sources[FROM_OUTPUT].fd = output[0];
    self->sources[FROM_REMARKS].fd = remarks[0];
    if (is_confined(self))
        files_receive(self->questions_socket[0], &(char){0}, 1, &self->sources[FROM_KERNEL].fd, 1);
    return true;
}

/* Returns false: the command cannot go on. */
static bool exceed(struct guard *self, enum excess excess)
{
    if (!self->report->excess)
        self->report->excess = excess;
    return false;
}

/* Returns false once the stream has ended, or there is too much. */
static bool take_output(struct guard *self, enum source source)
{
    char bytes[BUFSIZ];
    ssize_t count = read(self->sources[source].fd, bytes, sizeof bytes);
    if (count <= 0) {
        self->sources[source].fd = -1;
        return false;
    }
    if (write(self->request->streams[source], bytes, (size_t)count) != count)
        return fail(&self->report->problem,
                    phrase("cannot keep a program's output: %s", failure_cause(errno).text));
    self->printed_bytes += (uint64_t)count;
    return self->printed_bytes <= self->request->limits.output_bytes || exceed(self, EXCESS_OUTPUT);
}

/* Processes that multiply would leave the guard no time to count them, so they wait meanwhile. */
static struct usage measure(const struct guard *self)
{
    bool is_swarming = usage_threads_on_machine() > self->first_machine_threads + MOST_THREADS;
    if (is_swarming)
        kill(-self->command, SIGSTOP);
    struct usage usage = usage_measure();
    if (is_swarming && usage.threads <= MOST_THREADS)
        kill(-self->command, SIGCONT);
    uint64_t on_disk = self->request->sandbox ? folder_bytes(self->request->sandbox->folder) : 0;
    usage.memory_bytes += on_disk - MIN(on_disk, self->first_folder_bytes);
    return usage;
}

/* Returns by how much the command has overrun its time. */
static double count_time(struct guard *self, struct usage usage)
{
    double interval_s = LOOK_EVERY_MS / 1e3;
    if (!self->has_seen_job)
        self->building_s = self->working_s + self->asleep_s;
    self->has_seen_job |= usage.has_job;
    /* Threads are seen one after another, so a turn that passes between two may be missed. */
    if (usage.is_asleep && usage.seconds - self->working_s < interval_s / 10)
        self->asleep_s += interval_s;
    self->working_s = MAX(self->working_s, usage.seconds);
    self->waited_s += interval_s;
    return self->working_s + self->asleep_s -
           (self->has_seen_job ? self->building_s + self->request->limits.seconds
                               : BUILDING_SECONDS);
}

/* Returns whether the command may go on. */
static bool look(struct guard *self)
{
    struct limits limits = self->request->limits;
    struct usage usage = measure(self);
    self->looked_at_us = g_get_monotonic_time();
    if (usage.threads > MOST_THREADS)
        return exceed(self, EXCESS_THREADS);
    if (usage.memory_bytes > limits.memory_bytes && !*BUILD_SANITIZERS)
        return exceed(self, EXCESS_MEMORY);
    double over_s = count_time(self, usage);
    /* Each second, since a check that has been stopped runs once more for its trace. */
    if (over_s > self->requests_to_stop) {
        exceed(self, self->has_seen_job ? EXCESS_TIME : EXCESS_BUILDING);
        kill(self->command, SIGTERM);
        self->requests_to_stop++;
    }
    if (self->waited_s > LEAST_SHARE * (limits.seconds + BUILDING_SECONDS))
        return fail(&self->report->problem, phrase("the machine is too busy to run a program"));
    return over_s < LAST_WORDS_SECONDS;
}

/* The command itself is not waited for, so that its number goes on naming its group. */
static bool has_ended(const struct guard *self)
{
    struct signalfd_siginfo taken;
    siginfo_t ended = {0};
    if (read(self->sources[FROM_CHILDREN].fd, &taken, sizeof taken) < 0)
        return false;
    while (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid &&
           ended.si_pid != self->command)
        waitpid(ended.si_pid, NULL, 0);
    return ended.si_pid == self->command;
}

static void watch(struct guard *self)
{
    struct pollfd *sources = self->sources;
    self->looked_at_us = g_get_monotonic_time();
    for (bool goes_on = true; goes_on && !failed(&self->report->problem);) {
        gint64 left_ms = LOOK_EVERY_MS - (g_get_monotonic_time() - self->looked_at_us) / 1000;
        if (left_ms <= 0) {
            goes_on = look(self);
            continue;
        }
        poll(sources, SOURCE_COUNT, (int)left_ms);
        for (enum source source = FROM_OUTPUT; source <= FROM_REMARKS; source++)
            if (sources[source].revents)
                take_output(self, source);
        if (sources[FROM_KERNEL].revents & POLLIN)
            question_answer(sources[FROM_KERNEL].fd, self->command, self->request->sandbox->folder);
        goes_on = !sources[FROM_CALLER].revents &&
                  self->printed_bytes <= self->request->limits.output_bytes &&
                  !(sources[FROM_CHILDREN].revents && has_ended(self));
    }
}

void guard_run(const struct guard_request *request, struct guard_report *report)
{
    /* It outlives a caller that is killed with its whole group, to end the command. */
    setsid();
    prctl(PR_SET_NAME, "mpisim-guard");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    struct guard self = {request, report, .first_machine_threads = usage_threads_on_machine()};
    if (request->sandbox) {
        tidy_folder(request->sandbox);
        self.first_folder_bytes = folder_bytes(request->sandbox->folder);
    }
    for (enum source source = 0; source < SOURCE_COUNT; source++)
        self.sources[source] = (struct pollfd){-1, POLLIN, 0};
    self.sources[FROM_CALLER].fd = request->caller;
    self.sources[FROM_CHILDREN].fd = signalfd(-1, &signals, SFD_CLOEXEC);
    if (!start(&self))
        return;
    watch(&self);
    int status;
    kill(-self.command, SIGKILL);
    waitpid(self.command, &status, 0);
    report->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    orphans_sweep();
    if (request->sandbox)
        tidy_folder(request->sandbox);
    for (enum source source = FROM_OUTPUT; source <= FROM_REMARKS; source++)
        while (take_output(&self, source))
            continue;
}
