#include "libmpi_sim/runtime/call.h"
#include "libmpi_sim/verify.h"

#include <stdlib.h>

#include "libmpi_sim/instrumentation/caller_hook.h"
#include "libmpi_sim/runtime/errhandler.h"
#include "libmpi_sim/runtime/tracing.h"

HOOK void MPIX_Sim_called_from(void *return_address)
{
    this_thread()->fortran_caller = return_address;
}

HOOK _Noreturn void MPIX_Sim_give_up(const char *format, va_list arguments)
{
    struct call call;
    call_begin(&call, FUNCTION_ABORT, CALL_ANYTIME, __builtin_return_address(0));
    ending_give_up(phrase_from_list(format, arguments));
}

static uint16_t number_of(struct thread_state *thread)
{
    if (!thread->number_from_one)
        thread->number_from_one = ++process->threads_seen;
    return (uint16_t)(thread->number_from_one - 1);
}

uint16_t thread_number(void)
{
    return number_of(this_thread());
}

void thread_take_number(uint16_t number)
{
    this_thread()->number_from_one = number + 1;
    if (process->threads_seen <= number)
        process->threads_seen = number + 1;
}

bool startup_lock(void)
{
    return !current_call && settings()->real && pthread_mutex_lock(&process->startup_lock) == 0;
}

void startup_unlock(const bool *is_locked)
{
    if (*is_locked)
        pthread_mutex_unlock(&process->startup_lock);
}

static bool is_traced(const struct call *call)
{
    return UNLIKELY(settings()->traced) && call->flags & (CALL_TRACED | CALL_POLLS) &&
           call->holds_device && !process->is_trace_paused;
}

static _Noreturn RARELY void refuse_untimely_call(const struct call *call)
{
    const char *name = function_name(call->caller.function);
    bool too_early = process->phase == RANK_LOADED;
    struct finding_record finding =
        finding_here(FINDING_LIFECYCLE, SEVERITY_ERROR,
                     too_early ? phrase("%s is called before MPI_Init", name)
                               : phrase("%s is called after MPI_Finalize", name));
    finding.fix = too_early ? phrase("call MPI_Init first, at the start of main.")
                            : phrase("call MPI_Finalize once, after every other MPI call.");

    finding.why = phrase("MPI can be used only between MPI_Init and MPI_Finalize.");
    if (process->finalized_at.function == FUNCTION_SESSION_FINALIZE) {
        finding.message = phrase("%s is called after the last session has ended", name);
        finding.why = phrase("without MPI_Init, MPI can be used only while a session is open.");
        finding.fix = phrase("call MPI_Session_finalize after every other MPI call.");
    }
    if (!too_early) {
        finding_add_place(&finding, process->host.rank, process->finalized_at,
                          phrase("ended MPI here"));
        position_record_with_frames(
            &(struct position_record){.rank = process->host.rank, .state = POSITION_TOO_LATE});
    }
    report_and_stop(&finding);
}

static void report_foreign_finalize(void)
{
    struct finding_record finding =
        finding_here(FINDING_LIFECYCLE, SEVERITY_WARNING,
                     phrase("MPI_Finalize is called by another thread than the main one"));
    finding.places[0].detail = phrase("in thread %d", thread_number());
    finding_add_place(&finding, process->host.rank, process->initialized_at,
                      phrase("the main thread is the one that made this call"));
    finding.why = phrase("at every thread level, MPI must be ended by the thread that started it.");
    finding.fix =
        phrase("call MPI_Finalize after the parallel region, or after joining the threads.");
    report(&finding);
}

static RARELY void check_thread_level(const struct call *call)
{
    bool is_main = pthread_equal(pthread_self(), process->main_thread),
         overlaps = call->holds_device && call->next;
    if (!is_main)
        verify_other_thread_calls();
    if (!is_main && call->caller.function == FUNCTION_FINALIZE && finding_is_new(FINDING_LIFECYCLE))
        report_foreign_finalize();
    if (call->flags & CALL_ANYTIME || process->thread_level == MPI_THREAD_MULTIPLE ||
        call->caller.function == FUNCTION_IS_THREAD_MAIN ||
        call->caller.function == FUNCTION_QUERY_THREAD ||
        (process->thread_level == MPI_THREAD_SERIALIZED ? !overlaps : is_main) ||
        !finding_is_new(FINDING_LIFECYCLE))
        return;
    bool is_serialized = process->thread_level == MPI_THREAD_SERIALIZED;
    struct finding_record finding = finding_here(
        FINDING_LIFECYCLE, SEVERITY_WARNING,
        is_serialized
            ? phrase("two threads are in MPI at once, which MPI_THREAD_SERIALIZED does not allow")
            : phrase("another thread than the main one calls MPI, which %s does not allow",
                     process->thread_level == MPI_THREAD_SINGLE ? "MPI_THREAD_SINGLE"
                                                                : "MPI_THREAD_FUNNELED"));
    finding.places[0].detail = phrase("in thread %d", call->thread);
    finding_add_place(&finding, process->host.rank, process->initialized_at,
                      phrase("chose that level here"));
    finding.why =
        phrase("a library protects itself against threads only as far as it was asked to.");
    finding.fix =
        phrase("ask MPI_Init_thread for MPI_THREAD_MULTIPLE, or leave MPI to the main thread.");
    report(&finding);
}

void call_begin(struct call *call, enum function function, unsigned flags, void *return_address)
{
    struct thread_state *thread = this_thread();
    /* Field by field: clearing it whole would stall the reads that follow. */
    const struct interpreter *interpreter = process->host.interpreter;
    call->caller = call_site_at(UNLIKELY(interpreter) ? interpreter->call_begins(function)
                                                      : program_address(return_address),
                                function);
    call->is_from_fortran = thread->fortran_caller != NULL;
    thread->fortran_caller = NULL; /* a callback may be written in C */
    call->flags = flags;
    call->thread = number_of(thread);
    call->found_nothing = false;
    call->holds_device = !thread->call && process->device;
    call->outer = thread->call;
    call->error_target = NULL;
    call->failure = NULL;
    call->probe = NULL;
    call->entry = NULL;
    if (call->holds_device) {
        if (!process->device->is_unguarded)
            process->device->enter();
        call->next = process->calls;
        process->calls = call;
        process->host.slot->last_call = call->caller;
        process->host.slot->in_call = true;
        if (flags & CALL_TRACED && !process->device->runs_in_parallel)
            visits_count(call->caller);
    }
    thread->call = call;
    if (process->phase != RANK_INITIALIZED && !(flags & CALL_ANYTIME))
        refuse_untimely_call(call);
    verify_call_begins(call);
    if (process->threads_seen > 1 && process->phase == RANK_INITIALIZED)
        check_thread_level(call);
    if (is_traced(call))
        tracing_enter(call);
}

int call_end(struct call *call, int error)
{
    if (UNLIKELY(error))
        errhandler_invoke(call->error_target, error);
    if (UNLIKELY(call->failure))
        free(call->failure);
    verify_call_ends(call);
    if (is_traced(call))
        tracing_return(call, error);
    if (call->holds_device) {
        if (UNLIKELY(process->host.slot->stop_now))
            process->host.stop();
        struct call **link = &process->calls;
        while (*link && *link != call)
            link = &(*link)->next;
        *link = call->next;
        process->host.slot->in_call = false;
        if (!process->device->is_unguarded)
            process->device->leave();
    }
    current_call = call->outer;
    if (UNLIKELY(process->host.interpreter))
        process->host.interpreter->call_ends();
    return error;
}

/* MPI_Query_thread, MPI_Session_get_num_psets, MPI_Status_get_source, MPI_Status_set_source,
 * MPI_Status_get_tag, MPI_Status_set_tag, MPI_Status_get_error, MPI_Status_set_error,
 * MPI_Op_commutative, MPI_Comm_test_inter, MPI_Cartdim_get, MPI_File_get_amode,
 * MPI_File_get_atomicity */
int answer_int(int value, int *answer)
{
    *answer = value;
    return MPI_SUCCESS;
}

/* MPI_Type_size_x, MPI_Type_extent, MPI_Type_lb, MPI_Type_ub */
int answer_aint(MPI_Aint value, MPI_Aint *answer)
{
    *answer = value;
    return MPI_SUCCESS;
}
