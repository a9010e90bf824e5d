/* A thread that gets the turn is woken on the core of the one that gives it up.
 *
 * The kernel would choose an idle core, and rousing that costs several times the switch itself.
 * The thread has its own cores back before it runs, so the program never sees the change. */
#include "libmpi_sim/sim/threads/threads.h"

#include <sched.h>
#include <sys/prctl.h>

enum { PARKED_SLOTS = 256 };

struct handover {
    pid_t pinned;
    cpu_set_t its_cores;
    /* A thread whose slot has been taken since is woken wherever the kernel likes. */
    struct parked_thread {
        uint32_t wakeup;
        pid_t kernel_id;
    } parked[PARKED_SLOTS];
};

static struct handover *handover(void)
{
    return arena_at(sim.shared->handover);
}

void threads_prepare_handover(void)
{
    /* A sandbox has this flag, and vets every call that names another thread, which is slow. */
    if (!sim.shared->handover && prctl(PR_GET_NO_NEW_PRIVS, 0L, 0L, 0L, 0L) == 0)
        sim.shared->handover = arena_ref(arena_take_zeroed(sizeof(struct handover)));
}

void threads_note_parking(uint32_t wakeup)
{
    if (sim.shared->handover && own_thread() && wakeup >= WAKEUP_FIRST_WAITER &&
        !threads_run_freely())
        handover()->parked[wakeup % PARKED_SLOTS] =
            (struct parked_thread){wakeup, own_thread()->kernel_id};
}

void threads_pin_next(uint32_t wakeup)
{
    struct parked_thread next = handover()->parked[wakeup % PARKED_SLOTS];
    cpu_set_t *cores = &handover()->its_cores, here;
    int core = sched_getcpu();
    if (next.wakeup != wakeup || core < 0 ||
        sched_getaffinity(next.kernel_id, sizeof *cores, cores) != 0 || CPU_COUNT(cores) == 1 ||
        !CPU_ISSET(core, cores))
        return;
    CPU_ZERO(&here);
    CPU_SET(core, &here);
    if (sched_setaffinity(next.kernel_id, sizeof here, &here) == 0)
        handover()->pinned = next.kernel_id;
}

void threads_unpin(void)
{
    if (!sim.shared->handover || !handover()->pinned)
        return;
    sched_setaffinity(handover()->pinned, sizeof handover()->its_cores, &handover()->its_cores);
    handover()->pinned = 0;
}
