/* Traces a null handle to the call that made it so. A handle is passed by value, so all that is
 * known is the rank's last such call. */
#include "libmpi_sim/runtime/call.h"
#include "model/cause.h"

void null_handle_explain(enum handle_kind kind, const char *null_name)
{
    struct finding_record *finding = failure();
    struct call_site freed = process->freed_at[kind],
                     left_out = kind == HANDLE_COMM ? process->left_out_at : (struct call_site){0};
    if (freed.function && left_out.function) {
        finding->why = phrase("this rank has been left out of a communicator by %s, and has freed "
                              "one; both give MPI_COMM_NULL.",
                              function_name(left_out.function));
    } else if (left_out.function) {
        finding->cause = CAUSE_LEFT_OUT_OF_COMMUNICATOR;
        finding_add_place(finding, process->host.rank, left_out,
                          phrase("last got %s here", null_name));
        finding->why = phrase("%s gives MPI_COMM_NULL to a rank that is not a member of the new "
                              "communicator.",
                              function_name(left_out.function));
        finding->fix = phrase("let only the members use it: test for MPI_COMM_NULL first.");
    } else if (freed.function) {
        finding->cause = CAUSE_HANDLE_ALREADY_FREED;
        finding_add_place(finding, process->host.rank, freed,
                          phrase("last got %s here", null_name));
        finding->why = phrase("%s frees the object, and sets its handle to %s.",
                              function_name(freed.function), null_name);
        finding->fix = phrase("use the handle only before that call, and free it only once.");
        if (process->freed_by[kind] != current_call->thread) {
            finding->places[0].detail = phrase("in thread %d", current_call->thread);
            finding->places[1].detail =
                phrase("thread %d last got %s here", process->freed_by[kind], null_name);
            finding->fix =
                phrase("free it after a barrier of the threads, or after they have been joined.");
        }
    } else {
        finding->why = phrase("a null handle stands for no object.");
    }
}
