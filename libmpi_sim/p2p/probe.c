/* Looking at a message before receiving it. */
#include "libmpi_sim/p2p/p2p.h"
#include "libmpi_sim/p2p/status.h"

static void destroy_message(struct object *object)
{
    object_release(((struct taken_message *)object)->comm);
}

static bool find_message(enum patience patience, struct envelope wanted, bool take,
                         struct arrival *arrival)
{
    for (bool polled = false; !process->device->probe(wanted, take, arrival);) {
        if (polled)
            return false;
        polled = patience == POLLING;
        if (polled)
            progress_poll();
        else
            progress_wait(0);
    }
    return true;
}

static bool pick_message(enum patience patience, struct envelope wanted, const struct comm *comm,
                         bool take, struct arrival *arrival)
{
    /* Another thread may take the message that a check has picked. */
    for (int sender; (sender = verify_pick_sender(patience, wanted)) != PICKED_AS_USUAL;) {
        if (sender == PICKED_NOTHING)
            return false;
        struct envelope picked = {wanted.context, group_rank_of(comm->peers, sender), wanted.tag};
        if (process->device->probe(picked, take, arrival)) {
            verify_probe_found(arrival->caller);
            return true;
        }
    }
    return find_message(patience, wanted, take, arrival);
}

/* MPI_Improbe. The other probes come here too, with no `handle` if the message stays queued. */
int probe_for_message(enum patience patience, int source, int tag, struct comm *comm, int *flag,
                      MPI_Message *handle, MPI_Status *status)
{
    if (source == MPI_PROC_NULL) {
        status_set(status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
        *flag = true;
        if (handle)
            *handle = MPI_MESSAGE_NO_PROC;
        return MPI_SUCCESS;
    }
    struct operation_record wanted = {
        .rank = process->host.rank,
        .peer = source >= 0 ? group_process(comm->peers, source) : ANY_RANK,
        .kind = OPERATION_PROBE,
        .thread = current_call->thread,
        .awaited = true,
        .envelope = {comm->context, source, tag},
        .caller = current_call->caller,
    };
    tracing_set_topic(TOPIC_PROBE, comm->context, wanted.peer, tag);
    struct arrival arrival;
    current_call->probe = &wanted;
    *flag = pick_message(patience, wanted.envelope, comm, handle != NULL, &arrival);
    if (*flag && !handle)
        verify_message_probed(arrival.envelope);
    current_call->probe = NULL;
    current_call->found_nothing = !*flag;
    if (*flag)
        status_set(status, arrival.envelope.source, arrival.envelope.tag, arrival.bytes);
    if (handle && !*flag) {
        *handle = MPI_MESSAGE_NULL;
    } else if (handle) {
        struct taken_message *message =
            object_create(HANDLE_MESSAGE, sizeof *message, destroy_message);
        message->comm = object_hold(comm);
        message->arrival = arrival;
        *handle = object_export(message);
    }
    return MPI_SUCCESS;
}

/* MPI_Probe */
int probe_blocking(int source, int tag, struct comm *comm, MPI_Status *status)
{
    int flag;
    return probe_for_message(BLOCKING, source, tag, comm, &flag, NULL, status);
}

/* MPI_Iprobe */
int probe_once(int source, int tag, struct comm *comm, int *flag, MPI_Status *status)
{
    return probe_for_message(POLLING, source, tag, comm, flag, NULL, status);
}

/* MPI_Mprobe */
int probe_and_take_blocking(int source, int tag, struct comm *comm, MPI_Message *message,
                            MPI_Status *status)
{
    int flag;
    return probe_for_message(BLOCKING, source, tag, comm, &flag, message, status);
}

void probe_record_unanswered(void)
{
    for (const struct call *call = process->calls; call; call = call->next)
        if (call->probe)
            process_record(RECORD_OPERATION, call->probe, sizeof *call->probe);
}
