/* What a thread can wait for outside MPI. */
#pragma once

#include <stdbool.h>

/* Stored in traces: add at the end. */
enum thread_wait_kind {
    AWAITS_MUTEX, /* or any other lock of one holder */
    AWAITS_SHARED_LOCK,
    AWAITS_CRITICAL,
    AWAITS_CONDITION,
    AWAITS_SEMAPHORE,
    AWAITS_BARRIER,
    AWAITS_THREAD,
    AWAITS_FUTEX, /* as a C++ future, latch or atomic variable does */
    AWAITS_TASKS,
    AWAITS_ORDERED,
    AWAITS_REGION, /* an OpenMP worker that is in none */
    AWAITS_KIND_COUNT
};

enum { NO_THREAD = -1 };

static inline bool thread_wait_is_for_lock(enum thread_wait_kind kind)
{
    return kind <= AWAITS_CRITICAL;
}
