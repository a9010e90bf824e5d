/* All that the simulator asks of the explorer (explore/), which takes over in a controlled run. */
#pragma once

#include "libmpi_sim/sim/shared_state.h"

/* Called once for the job, and then by each rank in its first turn. */
void explorer_open(void);
void explorer_join(void);
/* Called when the event queue is empty. Returns whether something can now happen. */
bool explorer_advance(void);
/* Likewise when the only events are time-outs. */
bool explorer_advance_in_time(void);
/* Parks the thread until the others have done all that they can. */
void explorer_idle(void);
void explorer_note_arrival(const struct message *message);
/* The message has been matched, buffered or withdrawn, so its send no longer waits for a choice. */
void explorer_note_send_settled(const struct message *message);
/* The receive has been taken out of the expected queue. */
void explorer_note_cancelled(const struct operation *receive);
/* Makes those matches at a rank that need no further decision. */
void explorer_match_what_is_decided(int rank);

/* See job/replay.h. */
int actor_of(int rank, int thread);
/* This thread has got the turn. With NO_THREAD, all of the rank's count as one from now on. */
void explorer_switch_thread(int thread);

/* A send, a receive, or a probe that has found something. */
struct message_step {
    struct envelope envelope;
    int to; /* ANY_RANK unless it is a send */
    struct call_site caller;
    const uint32_t *vector_clock; /* that travels with it, or NULL */
    bool only_looks;
};

/* These two return false if a sibling is to come first. The thread is woken after that. */
bool explorer_admits_message(const struct message_step *message);
bool explorer_admits_at_lock(uint32_t serial, const void *caller, ref *taken);
/* What the holder does under that lock can depend on who had it before. */
void explorer_note_lock_matters(ref taken);
/* The caller has to wait for it. */
void explorer_note_lock_wanted(ref taken);
