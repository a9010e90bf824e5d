/* What the simulator offers the OpenMP runtime (openmp/), which is a module of its own. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "job/openmp_module.h"
#include "model/thread_wait.h"

enum thread_entry { ENTRY_REFUSED, ENTRY_FROM_PROGRAM, ENTRY_FROM_CALLBACK };

struct thread_services {
    /* The rest is called between these two, by one thread at a time. `caller` is where the program
     * called the runtime. */
    enum thread_entry (*enter)(const void *caller);
    void (*leave)(enum thread_entry entry);

    /* The modelled cores that the rank has to itself, or 0 for any number. */
    int (*cores)(void);
    /* Returns an error number. A `stack_bytes` of 0 is the usual size. */
    int (*start)(void *(*routine)(void *), void *argument, size_t stack_bytes);
    /* Ends the job for an entry point that the runtime lacks or, with NULL, for want of memory. */
    void (*give_up)(const char *name);
    /* The thread becomes member `number` of a team. */
    void (*begin_region)(int size, int number, const void *caller);
    void (*end_region)(int size, int number);

    /* Lets the threads run that are behind in virtual time. */
    void (*catch_up)(void);
    /* Likewise before work that any thread may take. A check also steers that: away from the main
     * thread if only that may call MPI, and else away from the thread that had the last. */
    void (*approach_work)(bool had_last);
    /* A check lets the main thread go first, lest a lock put its MPI calls after the others' work
     * by luck. */
    void (*leave_barrier)(void);
    void (*wait)(const void *object, enum thread_wait_kind kind);
    void (*wake_all)(const void *object);
    /* All that the caller has done comes before whatever follows a later acquire of the key, in
     * virtual time and for the checker. */
    void (*release)(const void *key);
    void (*acquire)(const void *key, enum thread_wait_kind kind);
    void (*forget)(const void *key);

    /* The word is 0 while the lock is free. */
    bool (*lock)(int *word, enum thread_wait_kind kind, bool waits);
    void (*unlock)(int *word);
};

#define THREAD_SERVICES_SYMBOL "MPIX_Sim_thread_services"
typedef const struct thread_services *thread_services_function(void);
