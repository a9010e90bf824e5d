/* The library runs from the first MPI_Init or MPI_Session_init until MPI_Finalize has been called
 * and every session has ended. A device cannot start twice, and a program that has used a session
 * may open another, so in such a program the library closes only when the process ends. */
#include <stdlib.h>
#include <sys/param.h>

#include "libmpi_sim/dynamic/dynamic.h"
#include "libmpi_sim/init/ending.h"
#include "libmpi_sim/init/environment.h"
#include "libmpi_sim/io/file.h"
#include "libmpi_sim/objects/attribute.h"
#include "libmpi_sim/p2p/attached_buffer.h"
#include "libmpi_sim/rma/window.h"
#include "libmpi_sim/runtime/errhandler.h"
#include "model/finding_messages.h"

static void enter_phase(enum rank_phase phase)
{
    process->host.slot->phase = process->phase = phase;
}

void lifecycle_predefine_shared(void)
{
    if (process->byte)
        return;
    errhandler_predefine();
    datatype_predefine();
    op_predefine();
}

void lifecycle_predefine(void)
{
    lifecycle_predefine_shared();
    if (!object_find(MPI_FILE_NULL, HANDLE_FILE))
        file_predefine();
}

static int open_library(int device_thread_level)
{
    if (process->world) {
        enter_phase(RANK_INITIALIZED);
        return MPI_SUCCESS;
    }
    process->device_thread_level = device_thread_level;
    process->main_thread = pthread_self();
    process->host.slot->last_call = process->initialized_at = current_call->caller;
    if (!process->device)
        process_open_real_device();
    process->device->start(device_thread_level == MPI_THREAD_MULTIPLE);

    lifecycle_predefine();
    info_predefine();
    comm_predefine();
    comm_offer_predefined(false);
    verify_initialized();
    enter_phase(RANK_INITIALIZED);
    return spawn_meet_parent();
}

static void close_library(void)
{
    epoch_warn_of_those_left_open();
    comm_meet_at_finalize();
    agreement_catch_up();
    if (!LIST_EMPTY(&process->windows))
        process->device->serve_while_away(false);
    verify_handles_are_freed();
    ending_record_finalize();
    process->device->finish();
    process->is_closed = true;
}

static void rest_if_unused(void)
{
    if (process->world_phase == RANK_INITIALIZED || process->sessions_open > 0)
        return;
    process->finalized_at = current_call->caller;
    if (!process->closes_at_exit)
        close_library();
    enter_phase(RANK_FINALIZED);
}

/* If a session is still open, a later handler of the program's may end it. */
static void close_at_exit(void)
{
    process->closes_at_exit = false;
    if (process->phase != RANK_FINALIZED || own_process_id() != process->pid || current_call)
        return;
    struct call call;
    enter_phase(RANK_INITIALIZED);
    call_begin(&call, process->finalized_at.function, CALL_ANYTIME,
               (void *)(uintptr_t)process->finalized_at.return_address);
    rest_if_unused();
    call_end(&call, MPI_SUCCESS);
}

int lifecycle_join(int wanted_level, int *level)
{
    if (process->is_closed) {
        fail_describe("mpisim cannot start a first session after MPI_Finalize");
        fail_suggest("start the session before MPI_Finalize.");
        return MPI_ERR_SESSION;
    }
    /* A later session, or MPI_Init_thread, may want more threads than this one. */
    RETURN_IF_ERROR(open_library(MPI_THREAD_MULTIPLE));
    *level = MIN(wanted_level, process->device_thread_level);
    process->thread_level = MAX(process->thread_level, *level);
    process->sessions_open++;
    /* Handlers run newest first, so this one comes before those of the device's libraries. */
    if (!process->closes_at_exit)
        process->closes_at_exit = atexit(close_at_exit) == 0;
    return MPI_SUCCESS;
}

void lifecycle_leave(void)
{
    process->sessions_open--;
    rest_if_unused();
}

static RARELY _Noreturn void refuse_second_start(void)
{
    struct finding_record finding =
        finding_here(FINDING_LIFECYCLE, SEVERITY_ERROR, phrase(MESSAGE_SECOND_INIT));
    finding_add_place(&finding, process->host.rank, process->initialized_at,
                      phrase("initialised it first here"));
    finding.fix = phrase("call MPI_Init once; MPI cannot be restarted after MPI_Finalize.");
    finding.why = phrase("a process can start MPI only once, even after MPI_Finalize.");
    report_and_stop(&finding);
}

/* MPI_Init_thread */
int lifecycle_init_thread(int required, int *provided)
{
    if (process->world_phase >= RANK_INITIALIZED)
        refuse_second_start();
    if (required != MPI_THREAD_SINGLE && required != MPI_THREAD_FUNNELED &&
        required != MPI_THREAD_SERIALIZED && required != MPI_THREAD_MULTIPLE)
        return fail(MPI_ERR_ARG, "required is %d, which is none of the MPI_THREAD_ levels",
                    required);
    *provided = process->world_thread_level = required;
    process->thread_level = MAX(process->thread_level, required);
    process->main_thread = pthread_self();
    process->initialized_at = current_call->caller;
    process->world_phase = RANK_INITIALIZED;
    RETURN_IF_ERROR(open_library(MAX(required, MPI_THREAD_SERIALIZED)));
    comm_offer_predefined(true);
    return MPI_SUCCESS;
}

/* MPI_Init */
int lifecycle_init(void)
{
    int provided;
    return lifecycle_init_thread(MPI_THREAD_SINGLE, &provided);
}

/* MPI_Finalize */
int lifecycle_finalize(void)
{
    if (process->world_phase != RANK_INITIALIZED) {
        fail_describe("only a session is open, and no MPI_Init is in force");
        fail_suggest("end a session with MPI_Session_finalize.");
        failure()->kind = FINDING_LIFECYCLE;
        return MPI_ERR_OTHER;
    }
    RETURN_IF_ERROR(attribute_delete_all(&process->self->object));
    RETURN_IF_ERROR(attribute_delete_all(&process->world->object));
    attached_buffer_end(&process->self->object);
    attached_buffer_end(&process->world->object);
    process->world_phase = RANK_FINALIZED;
    rest_if_unused();
    comm_offer_predefined(false);
    return MPI_SUCCESS;
}

/* MPI_Abort */
int lifecycle_abort(int code)
{
    struct finding_record finding = finding_here(
        FINDING_ABORT, SEVERITY_ERROR, phrase("the program called MPI_Abort with code %d", code));
    finding.why =
        phrase("MPI_Abort ends all ranks. The program may have printed its reason above.");
    /* A status has eight bits, and a failure must not turn into success. */
    finding.abort_code = code != 0 && (code & 0xff) == 0 ? 1 : code & 0xff;
    report(&finding);
    ending_fail(finding.abort_code);
}

/* MPI_Initialized, MPI_Finalized */
int lifecycle_has_reached(enum rank_phase phase, int *flag)
{
    *flag = process->world_phase >= phase;
    return MPI_SUCCESS;
}

/* MPI_Is_thread_main */
int lifecycle_is_thread_main(int *flag)
{
    *flag = pthread_equal(pthread_self(), process->main_thread) != 0;
    return MPI_SUCCESS;
}
