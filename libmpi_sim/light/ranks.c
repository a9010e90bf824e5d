/* Takes the process over before the program's constructors, and switches between its ranks. */
#include <errno.h>
#include <sys/syscall.h>

#include "libmpi_sim/light/light.h"

static struct light_rank model = {.number = -1}, *ranks;
struct light_rank *running = &model;
const struct light_library *library;
int rank_count;

void light_try_repeating(struct phrase reason)
{
    if (!library->job->light.is_repeatable)
        return;
    library->job->light.reason_to_repeat = reason;
    syscall(SYS_exit_group, EXIT_FAILURE);
}

_Noreturn void light_give_up(struct phrase reason)
{
    light_try_repeating(reason);
    library->give_up(phrase("light ranks cannot go on, because %s; use --rank-kind process, "
                            "with at most %d ranks",
                            reason.text, MOST_LOCAL_PROCESSES));
    abort();
}

static void switch_to(int rank)
{
    struct light_rank *from = running, *to = &ranks[rank];
    if (is_rank_running())
        stack_check_depth();
    if (from->guarded)
        pointers_unguard();
    streams_switch(from, to);
    if (!to->stack_pointer) {
        to->number = rank;
        to->exit_handlers = model.exit_handlers;
        to->stack_pointer = context_new(stack_prepare(rank), lifetime_run);
    }
    variables_switch(from, to);
    running = to;
    context_switch(&from->stack_pointer, to->stack_pointer);
    if (running->guarded)
        pointers_guard();
}

static void prefetch(int rank, bool is_later)
{
    enum { FRAME_BYTES = 640 };
    const struct light_rank *coming = &ranks[rank];
    if (!is_later) {
        __builtin_prefetch(coming);
    } else if (coming->stack_pointer) {
        prefetch_bytes(coming->stack_pointer, FRAME_BYTES);
        __builtin_prefetch((const void *)coming->saved);
    }
}

static void visit_memory(uintptr_t stack, span_visitor *visit, void *context)
{
    visit(context, stack, stack_of(running->number).end);
    if (running->libc)
        libc_state_visit(visit, context);
    variables_visit(visit, context);
    heap_visit_own(visit, context);
}

/* NOLINTBEGIN: the C library chose the name */
int __libc_start_main(main_function *main, int argc, char **argv, main_function *initialize);

REPLACEMENT int __libc_start_main(main_function *main, int argc, char **argv,
                                  main_function *initialize)
{
    static const struct light_ranks module = {switch_to,    prefetch,      pointers_note_received,
                                              visit_memory, heap_take_own, light_try_repeating};
    streams_prepare();
    lifetime_prepare((struct program_start){main, initialize, argc, argv});
    struct span startup = heap_end_startup(variables_find());
    variables_add((void *)startup.start, startup.end - startup.start);
    options_prepare();
    unsetenv("LD_PRELOAD"); /* a process would not see it */

    library = ((__typeof__(MPIX_Sim_host_light_ranks) *)dlsym(
        RTLD_DEFAULT, "MPIX_Sim_host_light_ranks"))(&module);
    rank_count = library->job->settings.size;
    ranks = heap_take_shared((size_t)rank_count * sizeof *ranks);
    heaps_reserve();
    stacks_reserve();
    errno = 0;
    variables_freeze();
    library->run();
    abort();
}
/* NOLINTEND */
