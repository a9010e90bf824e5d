/* What the files of the light ranks' module offer one another.
 *
 * A light rank is a coroutine with its own stack, heap, variables and C library state. All ranks
 * begin as copies of the process as it was just before the program's constructors. */
#pragma once

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "libmpi_sim/light_ranks.h"

/* Takes the place of the C library's function. */
#define REPLACEMENT __attribute__((visibility("default")))

#define REPLACED(function)                                                \
    __extension__({                                                       \
        static __typeof__(function) *replaced;                            \
        if (!replaced)                                                    \
            replaced = (__typeof__(replaced))dlsym(RTLD_NEXT, #function); \
        replaced;                                                         \
    })

struct span {
    uintptr_t start, end;
};

static inline bool span_holds(struct span span, uintptr_t address)
{
    return address - span.start < span.end - span.start;
}

struct light_rank {
    void *stack_pointer; /* while it is parked; NULL before it starts */
    char **saved;        /* see variables.c */
    struct guarded_pages *guarded;
    struct heap *heap;
    struct exit_handler *exit_handlers;
    struct libc_state *libc;
    struct option_scan *option_scan;
    char *held_output; /* see streams.c */
    uint32_t held_bytes;
    int number;
};

/* ranks.c */
/* Before rank 0 starts, this is the rank of which all will be copies. */
extern struct light_rank *running;
extern const struct light_library *library; /* NULL until the ranks are being set up */
extern int rank_count;

static inline bool is_rank_running(void)
{
    return running->number >= 0;
}

void light_try_repeating(struct phrase reason);
/* For what only a process of its own could do. */
_Noreturn void light_give_up(struct phrase reason);

/* context.c */
/* Parks the caller, and continues the coroutine whose stack pointer is `resumed`. */
void context_switch(void **parked, void *resumed);
/* Returns the stack pointer of a new coroutine. `entry` must not return. */
void *context_new(uintptr_t stack_top, void (*entry)(void));

/* stacks.c */
extern struct span all_stacks;
void stacks_reserve(void);
/* Guards it, and returns its top. */
uintptr_t stack_prepare(int rank);
struct span stack_of(int rank);
int stack_owner(uintptr_t address);
/* Each crashes the running rank if its stack has overflowed, or did so earlier. */
void stack_check_depth(void);
void stack_check_past(void);

/* heap.c */
extern struct span all_heaps;
/* Address space, which costs nothing until it is touched. */
struct span region_reserve(size_t bytes);
void heaps_reserve(void);
/* What was allocated before the ranks began, and so is among each one's variables. */
struct span heap_end_startup(struct span library_code);
/* Zeroed memory that is no rank's. */
void *heap_take_shared(size_t bytes);
/* And the running rank's, or NULL. */
void *heap_take_own(size_t bytes);
void heap_visit_own(span_visitor *visit, void *context);
/* Aborts if the running rank has written beyond a block. */
void heap_check(void);

/* variables.c */
extern struct span program_image;
/* Adds some that lie in a shared module. */
void variables_add(const void *start, size_t bytes);
/* Returns the code of the MPI library. */
struct span variables_find(void);
/* Their present values are those with which every rank starts. */
void variables_freeze(void);
void variables_switch(struct light_rank *from, struct light_rank *to);
void variables_visit(span_visitor *visit, void *context);
/* The program, and the libraries of which each rank has a copy. NULL after the last. */
const struct link_map *own_module(int index);

/* pointers.c */
void pointers_note_received(const void *data, uint64_t bytes, uint64_t call);
/* For a rank that has `guarded` pages, as it is resumed and as it is parked. */
void pointers_guard(void);
void pointers_unguard(void);

/* lifetime.c */
typedef int main_function(int argc, char **argv, char **environment);
struct program_start {
    main_function *main, *initialize; /* the second only before glibc 2.34 */
    int argc;
    char **argv;
};
void lifetime_prepare(struct program_start start);
/* Whether some name among its dynamic symbols contains this. */
bool program_names(const char *part);
_Noreturn void lifetime_run(void);

/* options.c */
void options_prepare(void);

/* libc_state.c */
void libc_state_visit(span_visitor *visit, void *context);

/* streams.c */
void streams_prepare(void);
/* Before the variables are switched. */
void streams_switch(struct light_rank *from, const struct light_rank *to);
/* Closes the files that the running rank has left open. */
void streams_close(void);
void streams_note_end(void);
