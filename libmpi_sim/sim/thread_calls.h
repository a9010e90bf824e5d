/* All that the rest of the simulator asks of the scheduler of threads (threads/). */
#pragma once

#include "base/inlining.h"
#include "libmpi_sim/sim/rank_state.h"

static inline bool has_scheduled_threads(void)
{
    return __builtin_expect(this_rank()->threads != NULL, false);
}

/* As the device's `note_stop` and `record_threads`. */
void threads_note_stop(void);
bool threads_record_positions(void);
/* Whether a thread's steps can come in another order than its siblings'. */
bool threads_are_concurrent(void);
/* The caller communicates or waits, so the order at the locks that it holds matters. */
void threads_note_communication(void);
/* The turn is about to pass to whoever waits for this wakeup. Only if the job has a `handover`. */
OUT_OF_LINE void threads_pin_next(uint32_t wakeup);

/* The rest is only for a rank that has scheduled threads. */

/* The caller, which still has the turn, is going to wait for this wakeup. */
OUT_OF_LINE void threads_note_parking(uint32_t wakeup);
/* The calling thread has got the turn, and the rank's clock becomes its own. */
OUT_OF_LINE void threads_switch(void);
/* Likewise, when it has got it from the event queue. */
OUT_OF_LINE void threads_resume(void);
/* Before an MPI call. */
OUT_OF_LINE void threads_enter_call(void);
/* The process is ending. Lets OpenMP's workers go back to their pool. */
void threads_finish(void);
/* After the turn has been left. */
OUT_OF_LINE void threads_after_leaving(void);
/* How long so much computing takes, when the threads are more than the rank's cores. */
OUT_OF_LINE uint64_t threads_crowded_ns(uint64_t ns);
/* Whether a long computation can let others run now. */
bool threads_may_pause(void);
/* Lets its siblings do so, or else returns true: it is the other ranks' turn too. */
bool threads_pause(void);
/* Whether a sibling is running, or will without any message. */
bool threads_have_moving_sibling(void);
