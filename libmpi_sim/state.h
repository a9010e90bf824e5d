/* Where the library's state hangs: a rank's from one pointer, and a thread's from another.
 *
 * No other file of the library has a variable that changes, so switching these two pointers changes
 * the rank and the thread that the library acts for. */
#pragma once

#include "libmpi_sim/device.h"

/* See runtime/process.h. It begins with the device's part, which is all that a device sees. */
extern struct process *process;

static inline struct device_host *this_host(void)
{
    return (struct device_host *)process;
}

enum { MOST_NEEDED_NEXT = 10 };

/* A thread starts with zeros. */
struct thread_state {
    struct call *call;     /* the innermost that it is in */
    void *fortran_caller;  /* where the program called the Fortran binding that will call us */
    void *stand_in_caller; /* likewise, a stand-in for another MPI */
    int number_from_one;
    uint64_t fruitless_polls; /* in a row */
    bool is_ending, holds_device_for_tool;
    bool is_switching; /* to or from another light rank */

    /* What it will read when its wait ends, for sim/prefetching.c. */
    const void *needed_next[MOST_NEEDED_NEXT];

    /* verify/'s. */
    bool is_in_heap_table;
    int buffer_note_count;
    /* What the compiler saw of an argument of the call that is about to be made. */
    struct buffer_note {
        const void *buffer;
        int pointee;
        size_t array_bytes;
    } buffer_notes[4];
    void *const *request_variable, *request_before; /* of the present call */

    /* The simulator's. */
    struct sim_thread {
        bool is_main, is_inside, holds_turn;
        bool has_ended, is_operating; /* the second: on a lock or the like */
        uint8_t streams_locked;
        struct thread *scheduled; /* NULL unless the rank has started threads */
        unsigned spin_penalty, spins_to_skip;
        uint64_t computed_before_ns, last_skew_ns;
        uint64_t measured_ns, measured_at_ns; /* processor time, and the wall clock then; or 0 */
        uint64_t helper_ns;                   /* the clock of a thread that may not take the turn */
    } sim;
};

extern _Thread_local struct thread_state own_thread_state;
/* NULL for the thread's own, since a thread-local pointer cannot start as its address. */
extern _Thread_local struct thread_state *switched_thread_state;

static inline struct thread_state *this_thread(void)
{
    return switched_thread_state ? switched_thread_state : &own_thread_state;
}
