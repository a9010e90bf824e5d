/* The handles that a program still holds when it ends. */
#include "base/hash.h"
#include "libmpi_sim/verify/verifier.h"

static const char *const freeing_calls[HANDLE_FILE + 1] = {
    [HANDLE_COMM] = "MPI_Comm_free",   [HANDLE_DATATYPE] = "MPI_Type_free",
    [HANDLE_GROUP] = "MPI_Group_free", [HANDLE_INFO] = "MPI_Info_free",
    [HANDLE_OP] = "MPI_Op_free",       [HANDLE_REQUEST] = "MPI_Request_free",
    [HANDLE_WINDOW] = "MPI_Win_free",  [HANDLE_FILE] = "MPI_File_close",
};

static void report_handle(const struct object *object, struct call_site created_at)
{
    bool is_message = object->kind == HANDLE_MESSAGE;
    const char *maker = function_name(created_at.function);
    struct finding_record finding =
        finding_here(FINDING_LEAK, is_message ? SEVERITY_WARNING : SEVERITY_NOTE,
                     is_message ? phrase("a message that %s took is never received", maker)
                                : phrase("a handle from %s is never freed", maker));
    finding.places[0].caller = created_at;
    if (is_message)
        finding.why = phrase(
            "a matching probe takes its message out of the queue, so no other receive can get it.");
    finding.fix = is_message
                      ? phrase("receive it with MPI_Mrecv.")
                      : phrase("call %s when it is no longer needed; this matters most in a loop.",
                               freeing_calls[object->kind]);
    report(&finding);
}

void verify_handles_are_freed(void)
{
    for (uint32_t index = 0; verifier() && index < process->handles.capacity; index++) {
        const struct handle_slot *slot = &process->handles.slots[index];
        const struct object *object = slot->object;
        if (!object || object->handles_out == 0 ||
            slot->created_at.word == process->initialized_at.word ||
            (object->kind == HANDLE_REQUEST && ((const struct request *)object)->active) ||
            (object->kind == HANDLE_DATATYPE &&
             datatype_is_predefined((const struct datatype *)object)))
            continue;
        if ((freeing_calls[object->kind] || object->kind == HANDLE_MESSAGE) &&
            finding_is_first(hash_pair(slot->created_at.word, FINDING_LEAK)))
            report_handle(object, slot->created_at);
    }
}
