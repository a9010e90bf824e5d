/* Between the library and the module in light/, which mpisim preloads for light ranks.
 *
 * The module makes one process look like many to the program, and knows nothing of MPI. The library
 * says which rank runs next. */
#pragma once

#include "base/prefetch.h"
#include "job/job.h"

typedef void span_visitor(void *context, uintptr_t start, uintptr_t end);

/* The module's side. */
struct light_ranks {
    /* Starts or resumes another rank, and returns when this one is resumed. */
    void (*switch_to)(int rank);
    /* Fetches what switching to the rank needs: first its entry, and later what that leads to. */
    void (*prefetch)(int rank, bool is_later);
    /* The running rank has got these bytes from a call of another's. */
    void (*note_received)(const void *data, uint64_t bytes, uint64_t call);
    /* The running rank's variables and heap, and its stack from `stack` up. */
    void (*visit_memory)(uintptr_t stack, span_visitor *visit, void *context);
    /* Zeroed memory on its heap, or NULL. */
    void *(*allocate)(size_t bytes);
    /* Ends the process so that the run is repeated with processes, or returns if it cannot be. */
    void (*try_repeating)(struct phrase reason);
};

/* The library's side. */
struct light_library {
    struct job *job;
    /* Switches to rank 0. */
    void (*run)(void);
    /* A rank's first call, which returns in its first turn. */
    void (*start_rank)(uintptr_t stack_top);
    /* Below the caller: see sim/libc/stack.c. */
    void (*wipe_stack)(void);
    /* A rank's last call. */
    void (*end_rank)(int status);
    void (*give_up)(struct phrase problem);
};

/* init/light_ranks.c, for the rest of the library. NULL where ranks are processes. */
extern const struct light_ranks *light_ranks;
/* Lets the rank run that has been given the turn, or that is next to stop. */
void light_ranks_park(void);
/* For a rank that may run soon; the second a little later than the first. */
void light_ranks_prefetch_state(int rank);
void light_ranks_prefetch_work(int rank);

/* Called once, after the constructors of all shared libraries. */
const struct light_library *MPIX_Sim_host_light_ranks(const struct light_ranks *module);
