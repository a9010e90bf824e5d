/* A run of light ranks that crashed, or met what they cannot do, is repeated with processes.
 *
 * Runs are deterministic, so the second begins with the output that the first has shown already. */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "launcher/keeper.h"
#include "launcher/rank_kind.h"

static void show_rest(int stream, int kept, struct stream_tally shown)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(kept, false, NULL);
    const char *output = file ? g_mapped_file_get_contents(file) : NULL;
    uint64_t bytes = file ? g_mapped_file_get_length(file) : 0;
    struct stream_tally start = {0};
    stream_tally_add(&start, output, MIN(bytes, shown.bytes));
    bool goes_on = start.bytes == shown.bytes && start.hash == shown.hash;
    if (!goes_on)
        say(phrase("the output above came from light ranks, and processes give this instead:"));
    uint64_t from = goes_on ? shown.bytes : 0;
    FILE *out = stream == STDOUT_FILENO ? stdout : stderr;
    if (bytes > from)
        fwrite(output + from, 1, bytes - from, out);
    fflush(out);
}

static void repeat(struct launch_request *request, const struct light_run *first, struct run *run,
                   struct phrase *problem)
{
    int own[2], kept[2];
    for (int i = 0; i < 2; i++) {
        own[i] = fcntl(STDOUT_FILENO + i, F_DUPFD_CLOEXEC, 0);
        kept[i] = first->written[i].bytes > 0 ? memfd_create("output", MFD_CLOEXEC) : -1;
        if (kept[i] >= 0)
            dup2(kept[i], STDOUT_FILENO + i);
    }
    request->settings.is_light = false;
    request->forbids_bulk_fork = true;
    *run = run_new(request);
    close(launch_locally(request, run, problem));
    for (int i = 0; i < 2; i++) {
        dup2(own[i], STDOUT_FILENO + i);
        close(own[i]);
    }
    for (int i = 0; i < 2; i++) {
        if (kept[i] < 0)
            continue;
        show_rest(STDOUT_FILENO + i, kept[i], first->written[i]);
        close(kept[i]);
    }
}

void launch_light_ranks(struct launch_request *request, struct run *run, struct phrase *problem)
{
    off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    close(launch_locally(request, run, problem));
    if (failed(problem) || run->facts->stop_signal || keeper_has_taken_over())
        return;
    const struct light_run first = g_array_index(run->memories, struct job_memory, 0).job->light;
    if (!*first.reason_to_repeat.text)
        return;
    if (request->rank_kind == RANK_KIND_LIGHT)
        say(phrase("the run is repeated with processes, because %s", first.reason_to_repeat.text));
    bool may_vary = run->facts->may_vary;
    run_clear(run);
    keeper_dismiss();
    lseek(STDIN_FILENO, input_start, SEEK_SET);
    repeat(request, &first, run, problem);
    run->facts->may_vary |= may_vary;
}
