#include "libmpi_sim/init/ending.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "base/threads.h"
#include "libmpi_sim/coll/executor.h"
#include "libmpi_sim/light_ranks.h"
#include "libmpi_sim/p2p/p2p.h"

enum {
    SIGNAL_STACK_BYTES = 128 << 10,
    STACK_OVERFLOW_REACH = 1 << 16,
    LOOKS_AT_THREADS = 20,
    OTHERS_ANSWER_MS = 1000
};

static void record_communicators(void)
{
    const struct comm *comm;
    LIST_FOREACH (comm, &process->comms, link) {
        struct communicator_record record = {process->host.rank,    comm->context,
                                             comm->identity,        comm->collectives_started,
                                             comm->last_collective, ""};
        memccpy(record.name, comm_name(comm), 0, sizeof record.name - 1);
        process_record(RECORD_COMMUNICATOR, &record, sizeof record);
    }
    executor_record_starts();
}

void ending_record_finalize(void)
{
    struct position_record position = position_here(POSITION_FINISHED);
    process_record(RECORD_POSITION, &position, sizeof position);
    record_communicators();
    visits_record();
    request_record_unwaited();
}

/* Such a thread may be about to make the very call that the others wait for. */
static bool has_free_thread(void)
{
    if (!process->calls || process->thread_level != MPI_THREAD_MULTIPLE ||
        !process->device->runs_in_parallel)
        return false;
    /* Threads that wait inside MPI run for a moment now and then. */
    for (int look = 0; look < LOOKS_AT_THREADS; look++, poll(NULL, 0, 1))
        if (!threads_have_free_one())
            return false;
    return true;
}

static void note_stop(void)
{
    if (!current_call && process->device && process->device->note_stop)
        process->device->note_stop();
}

_Noreturn void ending_stop_here(void)
{
    note_stop();
    bool has_said_why = this_thread()->is_ending;
    ending_begin();
    while (atomic_flag_test_and_set(&process->is_stopping))
        pause(); /* a sibling thread is already ending the process */
    if (has_said_why)
        _exit(STATUS_ERROR_FOUND);

    struct position_record position =
        position_here(process->calls ? POSITION_IN_CALL : POSITION_COMPUTING);
    position.was_moving |= has_free_thread();
    const struct device *device = process->device;
    if (!(device && device->record_threads && device->record_threads()) && !process->calls)
        position_record_with_frames(&position);
    for (const struct call *call = process->calls; call; call = call->next) {
        position.state = call->flags & CALL_POLLS ? POSITION_POLLING : POSITION_IN_CALL;
        position.in_call = true;
        position.call = call->caller;
        position.thread = call->thread;
        process_record(RECORD_POSITION, &position, sizeof position);
    }
    if (process->phase == RANK_INITIALIZED) {
        record_communicators();
        request_record_unfinished();
        probe_record_unanswered();
        process->device->record_unreceived();
    }
    ending_show_own_findings();
    /* Once a rank has left, mpirun kills the others, which may not yet have said where they are. */
    if (process->launcher == LAUNCHED_FOR_MPISIM && process->host.job->stop == JOB_INTERRUPTED)
        poll(NULL, 0, OTHERS_ANSWER_MS);
    _exit(STATUS_ERROR_FOUND);
}

static uintptr_t stack_pointer(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#else
    return (uintptr_t)context->uc_mcontext.sp;
#endif
}

/* The others do not run on, since a second crash would take all of them along. */
static _Noreturn void end_crashed_light_rank(int signal)
{
    process->host.slot->killed_by = (uint8_t)signal;
    job_stop(process->host.job, JOB_FAILED);
    ending_begin();
    _exit(STATUS_SIGNALLED + signal);
}

static void on_crash(int signal, siginfo_t *details, void *context)
{
    if (light_ranks)
        light_ranks->try_repeating(phrase("rank %d crashed", process->host.rank));
    if (own_process_id() == process->pid) {
        struct position_record position = position_here(POSITION_CRASHED);
        uintptr_t address = (uintptr_t)details->si_addr;
        position.signal = signal;
        position.has_fault_address = signal == SIGSEGV && (details->si_code == SEGV_MAPERR ||
                                                           details->si_code == SEGV_ACCERR);
        position.fault_address = address;
        /* An access to a frame's own variables can only fail when the stack has run out. */
        position.near_stack_end = position.has_fault_address && thread_number() == 0 &&
                                  address + STACK_OVERFLOW_REACH > stack_pointer(context) &&
                                  address < process->host.stack_top;
        position_record_with_frames(&position);
        if (light_ranks)
            end_crashed_light_rank(signal);
        ending_stop_job(STATUS_SIGNALLED + signal);
    }
    raise(signal);
}

static void on_stop_signal(int number)
{
    struct job *job = process->host.job;
    if (!process->pid || (process->launcher == LAUNCHED_BY_MPISIM && job->stop == JOB_RUNNING)) {
        signal(number, SIG_DFL); /* too early, or not the launcher's: it has its usual meaning */
        raise(number);
        return;
    }
    job_stop(job, JOB_INTERRUPTED);
    if (light_ranks &&
        (this_thread()->is_switching || this_thread()->is_ending || this_thread()->sim.is_inside))
        return; /* it is asked when it parks, or the launcher sends the signal again */
    process->host.slot->stop_now = true;
    note_stop();
    if (!process->calls && !process->shortcut.function && !process->host.slot->ended)
        ending_stop_here();
}

static void on_process_exit(int status, void *unused)
{
    (void)unused;
    if (own_process_id() != process->pid)
        return;
    ending_begin();
    fflush(NULL);
    if (process->device && !current_call)
        process->device->enter();
    struct position_record position = position_here(POSITION_EXITED);
    position.exit_status = status & 0xff;
    if (process->phase != RANK_FINALIZED) {
        position_record_with_frames(&position);
        record_communicators();
    }
    tracing_note_output();
    host_trace(&process->host, &(struct event){.time_ns = position.time_ns,
                                               .kind = EVENT_EXIT,
                                               .rank = position.rank,
                                               .tag = position.exit_status});
    /* An unfinished rank speaks first, because its leaving may end the whole job. */
    if (process->phase == RANK_INITIALIZED)
        ending_show_own_findings();
    if (process->device)
        process->device->exit(position.exit_status);
    process->host.slot->ended = true;
    if (process->has_news && process->phase != RANK_INITIALIZED)
        ending_show_own_findings();
}

static void handle_if_unhandled(int number, const struct sigaction *action)
{
    /* A sanitizer's handler has more to say than ours. */
    struct sigaction present;
    if (sigaction(number, NULL, &present) == 0 && present.sa_handler == SIG_DFL)
        sigaction(number, action, NULL);
}

void ending_prepare(void)
{
    static char signal_stack[SIGNAL_STACK_BYTES];
    stack_t present;
    process->host.stack_top = (uintptr_t)__builtin_frame_address(0);
    thread_number();
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);

    const struct sigaction crash = {.sa_sigaction = on_crash,
                                    .sa_flags = SA_SIGINFO | SA_ONSTACK | (int)SA_RESETHAND};
    const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        handle_if_unhandled(fatal[i], &crash);
    handle_if_unhandled(STOP_SIGNAL, &(struct sigaction){.sa_handler = on_stop_signal});
    on_exit(on_process_exit, NULL);
}
