/* Keeps pace with a long simulation: makes room for its trace, and says that it is still going. */
#include <sys/param.h>
#include <unistd.h>

#include "base/units.h"
#include "launcher/local_job.h"

enum { FIRST_NOTICE_S = 5, LONGEST_SILENCE_S = 60 };

/* On another core, and in huge pages, so that the ranks do not stop at every page of it. */
static void prepare_journal(struct pacing *pacing, const struct job_memory *memory)
{
    enum { MOST_AHEAD_BYTES = 64 << 20 };
    const struct journal *journal = memory->journal;
    uint64_t used = journal->used, growth = used - pacing->journal_used,
             start = MAX(pacing->journal_ready, roundup(used, HUGE_PAGE_BYTES)),
             end = MIN(used + MIN(2 * growth, MOST_AHEAD_BYTES),
                       MIN(memory->journal_bytes, memory->job->usable_bytes));
    pacing->journal_used = used;
    if (growth < HUGE_PAGE_BYTES / 2 || start >= end)
        return;
    job_collapse_pages((char *)memory->journal + start, end - start);
    pacing->journal_ready = roundup(end, HUGE_PAGE_BYTES);
}

void pacing_tick(struct pacing *pacing, const struct launch *launch)
{
    prepare_journal(pacing, &launch->memory);
    struct job *job = launch->memory.job;
    double seconds = (double)(g_get_monotonic_time() - launch->started_at_us) / G_USEC_PER_SEC;
    if (seconds < MAX(pacing->next_notice_s, FIRST_NOTICE_S) || launch->request->isolation ||
        !isatty(STDERR_FILENO))
        return;
    pacing->next_notice_s = seconds + MIN(seconds, LONGEST_SILENCE_S);
    uint64_t clock_ns = 0;
    for (int rank = 0; rank < job->settings.size; rank++)
        clock_ns = MAX(clock_ns, job->ranks[rank].clock_ns);
    if (!watchdog_sees_reading(launch->pids[0]))
        say(phrase("still running after %d s, at virtual time %s; Ctrl-C says where each rank is",
                   (int)seconds, duration_phrase(clock_ns).text));
}
