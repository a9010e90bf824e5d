/* What verify/ is told of windows, so that the checker can find races: each access, and the order
 * that synchronisation gives. Outside a check these do nothing. */
#pragma once

#include "libmpi_sim/rma/access.h"

/* `unit` is the basic datatype of an accumulating call. */
void verify_access_issued(struct window *window, const struct access_call *call, uint32_t unit,
                          const struct stretch_list *stretches, struct request *request);
/* The transfers to the members from `first` up to `end` are complete. */
void verify_accesses_complete(struct window *window, enum reach reach, int first, int end);
void verify_exposure_ends(const struct window *window);
void verify_access_request_complete(struct window *window, int rank, uint32_t issued_at);

/* What happened before a release of a signal happens before whatever follows a later acquire. */
enum signal {
    SIGNAL_UNLOCK_SHARED,
    SIGNAL_UNLOCK_EXCLUSIVE,
    SIGNAL_COMPLETE,
    SIGNAL_ATOMIC,
    SIGNAL_FIRST_POST
};
/* SIGNAL_FIRST_POST plus an origin's rank is the post to that origin. */
void verify_release(const struct window *window, int rank, int signal);
void verify_acquire(const struct window *window, int rank, int signal);
void verify_lock_wanted(const struct window *window, int rank, bool is_exclusive);
void verify_lock_granted(struct window *window, int rank);
void verify_window_polled(struct window *window);

/* These two let the checker hold a transfer's datatype against what the target's window holds. */
void verify_window_made(const struct window *window);
void verify_target(const struct window *window, const struct access_call *call, MPI_Count bytes);

/* Starts (1) or ends (-1) the watch on memory of a window. */
void verify_window_memory(const struct window *window, uintptr_t start, MPI_Aint bytes, int change);
/* Reports a window whose memory has gone. */
void verify_window_used(const struct window *window);

void verify_fence(struct window *window, int assertion);
void verify_no_store(const struct window *window, int assertion);
/* For every call that synchronises the window. */
void verify_window_synchronised(struct window *window);
void verify_not_locked_and_exposed(const struct window *window);
/* This rank's entry in its vector clock, or 0. */
/* The calling thread as an actor, and below that its tick. */
uint64_t verify_own_stamp(void);
bool verify_start_may_precede(const struct post *post);
