/* Says that a long simulation is still going. */
#include <unistd.h>

#include "base/units.h"
#include "launcher/local_job.h"

enum { FIRST_NOTICE_S = 5, LONGEST_SILENCE_S = 60 };

void pacing_tick(struct pacing *pacing, const struct launch *launch)
{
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
