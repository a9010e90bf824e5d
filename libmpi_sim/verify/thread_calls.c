/* MPI's rules for calls from several threads: the thread level, MPI_Finalize, collective calls,
 * epochs, requests, and handles that are freed. */
#include "libmpi_sim/verify/threads.h"

#include "base/hash.h"
#include "libmpi_sim/rma/window.h"

static struct followed_thread *own_record(void)
{
    return &thread_checks()->threads[own_slot()];
}

struct finding_record finding_of_threads(enum finding_kind kind, struct phrase message,
                                         struct call_site caller, struct deed other)
{
    struct finding_record finding = finding_here(kind, SEVERITY_WARNING, message);
    finding.place_count = 0;
    finding_add_place(&finding, process->host.rank, caller,
                      phrase("in thread %d", thread_number()));
    finding_add_place(&finding, process->host.rank, other.caller,
                      phrase("in thread %d", other.thread));
    finding.why = phrase("no barrier, lock or join puts one before the other, so with other timing "
                         "they happen at once, or the other way round.");
    return finding;
}

void thread_calls_check_level(void)
{
    if (!thread_checks() || !thread_checks()->started_at.word ||
        process->world_phase != RANK_INITIALIZED || process->thread_level != MPI_THREAD_SINGLE ||
        !finding_is_first(hash_pair(FINDING_LIFECYCLE, MPI_THREAD_SINGLE)))
        return;
    struct finding_record finding = finding_here(
        FINDING_LIFECYCLE, SEVERITY_WARNING,
        phrase("the program runs several threads, which MPI_THREAD_SINGLE does not allow"));
    finding.places[0] = (struct place_record){process->host.rank, thread_checks()->started_at,
                                              phrase("starts threads here")};
    finding_add_place(&finding, process->host.rank, process->initialized_at,
                      phrase("chose that level here"));
    finding.why = process->initialized_at.function == FUNCTION_INIT
                      ? phrase("MPI_Init asks for MPI_THREAD_SINGLE, which promises that there is "
                               "only one thread, even if the others never call MPI.")
                      : phrase("that level promises that there is only one thread, even if the "
                               "others never call MPI.");
    finding.fix = phrase("call MPI_Init_thread with MPI_THREAD_FUNNELED, or with a higher level if "
                         "other threads call MPI.");
    report(&finding);
}

static void report_unordered_call(const struct call *call, struct deed other)
{
    if (!finding_is_new(FINDING_LIFECYCLE))
        return;
    bool finalizes = call->caller.function == FUNCTION_FINALIZE;
    struct finding_record finding = finding_of_threads(
        FINDING_LIFECYCLE,
        finalizes ? phrase("MPI_Finalize may be called while another thread is still in %s",
                           function_name(other.caller.function))
                  : phrase("two threads may be in MPI at once, which MPI_THREAD_SERIALIZED does "
                           "not allow"),
        call->caller, other);
    finding.fix = finalizes ? phrase("join the threads, or end the parallel region, before "
                                     "MPI_Finalize.")
                            : phrase("put the calls in one critical section, or ask "
                                     "MPI_Init_thread for MPI_THREAD_MULTIPLE.");
    report(&finding);
}

static void report_early_call(const struct call *call, struct deed start)
{
    if (!finding_is_new(FINDING_LIFECYCLE))
        return;
    struct finding_record finding =
        finding_of_threads(FINDING_LIFECYCLE,
                           phrase("%s may be called before another thread has started MPI",
                                  function_name(call->caller.function)),
                           call->caller, start);
    finding.fix = phrase("call MPI_Init_thread before the threads start.");
    report(&finding);
}

static bool is_for_any_thread(const struct call *call)
{
    return call->flags & CALL_ANYTIME || call->caller.function == FUNCTION_IS_THREAD_MAIN ||
           call->caller.function == FUNCTION_QUERY_THREAD;
}

void thread_calls_begin(const struct call *call)
{
    if (!threads_are_compared() || is_for_any_thread(call))
        return;
    struct deed start = thread_checks()->initialization;
    if (start.epoch && is_concurrent(start.thread, start.epoch) && process->sessions_open == 0)
        report_early_call(call, start);
    bool must_be_alone =
        process->thread_level == MPI_THREAD_SERIALIZED ||
        (call->caller.function == FUNCTION_FINALIZE && process->sessions_open == 0);
    for (int thread = 0; must_be_alone && thread < THREAD_SLOTS; thread++) {
        struct deed other = thread_checks()->threads[thread].last_call;
        if (other.epoch && is_concurrent(thread, other.epoch))
            report_unordered_call(call, other);
    }
    own_record()->last_call = (struct deed){own_slot(), UINT32_MAX, call->caller};
}

static bool find_rival(uintptr_t address, enum use use, struct deed *rival)
{
    struct byte_runs runs = {(int64_t)address, 1, 1, 1};
    struct shadow_conflict other;
    if (!threads_are_compared() || process->advancing_background || !current_call ||
        !current_call->caller.function)
        return false;
    bool has_rival =
        shadow_check(&runs, use, current_call->caller, &other) && other.deed.caller.function &&
        finding_is_first(hash_pair(current_call->caller.word, ~other.deed.caller.word));
    shadow_record(&runs, use, deed_here(current_call->caller));
    *rival = has_rival ? other.deed : (struct deed){0};
    return has_rival;
}

static struct finding_record finding_with(enum finding_kind kind, struct phrase message,
                                          struct deed rival, struct phrase fix)
{
    struct finding_record finding = finding_of_threads(kind, message, current_call->caller, rival);
    finding.fix = fix;
    return finding;
}

static struct finding_record shared_request(struct deed rival)
{
    return finding_with(FINDING_INVALID_ARGUMENT,
                        phrase("two threads use one request, in no fixed order"), rival,
                        phrase("give each thread a request variable of its own, and let only one "
                               "thread complete each request."));
}

static void check_request_variable(void *const *variable, enum use use)
{
    struct deed rival;
    if (!find_rival(shadow_address(FOR_REQUEST_VARIABLE, (uintptr_t)variable), use, &rival))
        return;
    struct finding_record finding = shared_request(rival);
    report(&finding);
}

/* One thread may cancel what another waits for. */
static OUT_OF_LINE void follow_request_variable(void *const *variable)
{
    if (!variable || !threads_are_compared() || current_call->outer ||
        current_call->caller.function == FUNCTION_CANCEL)
        return;
    this_thread()->request_variable = variable;
    this_thread()->request_before = *variable;
    check_request_variable(variable, USE_READ);
}

void verify_request_variable(const MPI_Request *variable)
{
    if (verifier())
        follow_request_variable((void *const *)variable);
}

/* The first to finish would free the request under the other. */
OUT_OF_LINE void thread_calls_check_awaited(const struct request *request)
{
    bool is_anothers = request->awaited && !request->was_only_polled &&
                       request->awaiting_thread != current_call->thread;
    for (const struct call *call = process->calls; call && is_anothers; call = call->next) {
        if (call->thread != request->awaiting_thread ||
            call->caller.word != request->verified->awaited_at.word)
            continue;
        struct finding_record finding =
            shared_request((struct deed){call->thread, 0, call->caller});
        finding.severity = SEVERITY_ERROR;
        report_and_stop(&finding);
    }
    request->verified->awaited_at = current_call->caller;
}

void thread_calls_end(const struct call *call)
{
    void *const *variable = this_thread()->request_variable;
    this_thread()->request_variable = NULL;
    if (variable && *variable != this_thread()->request_before)
        check_request_variable(variable, USE_WRITE);
    if (own_record()->last_call.epoch == UINT32_MAX)
        own_record()->last_call = deed_here(call->caller);
    if (call->caller.function == FUNCTION_INIT || call->caller.function == FUNCTION_INIT_THREAD) {
        thread_checks()->initialization = deed_here(call->caller);
        thread_calls_check_level();
    }
}

static uintptr_t index_of(const struct object *object)
{
    return (uint32_t)(uintptr_t)object->handle;
}

static uintptr_t epoch_address(const struct object *window, int member)
{
    uintptr_t place = (uintptr_t)(member == ANY_RANK ? 0 : member + 1);
    return shadow_address(FOR_EPOCH, index_of(window) << 32 | place * SHADOW_BYTES);
}

void thread_calls_check_epoch(const struct window *window, int member, enum use use)
{
    struct deed rival;
    if (!find_rival(epoch_address(&window->object, member), use, &rival))
        return;
    struct finding_record finding = finding_with(
        FINDING_RMA_SYNC,
        phrase("%s and %s are called for one epoch by two threads, in no fixed order",
               function_name(rival.caller.function), function_name(current_call->caller.function)),
        rival,
        phrase("let one thread open and close the epoch, with a barrier of the threads after "
               "opening it and another before closing it."));
    report(&finding);
}

static bool changes_all_epochs(unsigned function)
{
    return function == FUNCTION_WIN_FENCE || function == FUNCTION_WIN_START ||
           function == FUNCTION_WIN_COMPLETE || function == FUNCTION_WIN_LOCK_ALL ||
           function == FUNCTION_WIN_UNLOCK_ALL;
}

static uintptr_t handle_address(const struct object *object)
{
    return shadow_address(FOR_HANDLE, index_of(object) * SHADOW_BYTES);
}

static OUT_OF_LINE void note_use(const struct object *object)
{
    struct deed rival;
    if (!threads_are_compared() || object_is_predefined(object) || object->kind == HANDLE_REQUEST)
        return;
    find_rival(handle_address(object), USE_READ, &rival);
    if (object->kind == HANDLE_WINDOW && changes_all_epochs(current_call->caller.function))
        thread_calls_check_epoch((const struct window *)object, ANY_RANK, USE_WRITE);
}

void verify_handle_used(const struct object *object)
{
    if (verifier() && thread_checks())
        note_use(object);
}

/* Where the program has been given the same handle several times, any use may be of another. */
static OUT_OF_LINE void note_freeing(const struct object *object)
{
    struct deed rival;
    if (object->handles_out == 1 && find_rival(handle_address(object), USE_WRITE, &rival)) {
        struct finding_record finding = finding_with(
            FINDING_INVALID_ARGUMENT,
            phrase("%s may free a handle before another thread has used it in %s",
                   function_name(current_call->caller.function),
                   function_name(rival.caller.function)),
            rival,
            phrase("free it after a barrier of the threads, or after they have been joined."));
        report(&finding);
    }
    shadow_forget(handle_address(object), SHADOW_BYTES);
    if (object->kind == HANDLE_WINDOW)
        shadow_forget(epoch_address(object, ANY_RANK),
                      (size_t)(settings()->size + 1) * SHADOW_BYTES);
}

void verify_handle_freed(const struct object *object)
{
    if (verifier() && thread_checks() && object->kind != HANDLE_REQUEST)
        note_freeing(object);
}

/* On MPI_COMM_SELF there is no other rank to disagree with. The library's own rounds share
 * contexts, and a wait in any thread may begin one. */
static OUT_OF_LINE void note_collective_call(const struct comm *comm)
{
    struct deed rival;
    uintptr_t address = shadow_address(FOR_COLLECTIVES, (uintptr_t)comm->context * SHADOW_BYTES);
    if (comm == process->self || comm->lender || comm->context == CONTEXT_BOOTSTRAP ||
        !current_call->error_target)
        return;
    if (comm->collectives_started == 0)
        shadow_forget(address, SHADOW_BYTES); /* the context may have been another's */
    if (!find_rival(address, USE_WRITE, &rival))
        return;
    struct finding_record finding = finding_with(
        FINDING_COLLECTIVE_MISMATCH,
        comm->is_private
            ? phrase("two threads make collective calls on one window or file, in no fixed order")
            : phrase("two threads make collective calls on one communicator, in no fixed order"),
        rival,
        phrase("let one thread make the calls, or give each thread a communicator of its own from "
               "MPI_Comm_dup."));
    finding.why =
        phrase("collective calls are matched by their order alone, so every rank must make "
               "them in the same order, whatever the thread level.");
    report(&finding);
}

void verify_collective_call(const struct comm *comm)
{
    if (verifier() && thread_checks())
        note_collective_call(comm);
}
