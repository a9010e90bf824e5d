/* Says where a stopped rank is, and what it waits for. */
#include "base/units.h"
#include "checker/waits.h"

enum { MOST_WAITS_SHOWN = 4 };

static struct phrase source_of(const struct operation_record *operation)
{
    if (operation->peer < 0)
        return phrase("any rank");
    if (operation->envelope.source != operation->peer)
        return phrase("rank %d (%d in that communicator)", operation->peer,
                      operation->envelope.source);
    return phrase("rank %d", operation->peer);
}

struct phrase unready_phrase(const struct operation_record *send)
{
    return send->bytes == 1 ? phrase("has not made partition %lu ready", send->id)
                            : phrase("has not made partition %lu ready, nor %lu more", send->id,
                                     send->bytes - 1);
}

static struct phrase wait_phrase(struct wait_graph *graph, const struct operation_record *operation)
{
    if (operation->kind == OPERATION_POST)
        return phrase("waits for rank %d to expose its window to it with MPI_Win_post",
                      operation->peer);
    if (operation->kind == OPERATION_COMPLETE)
        return phrase("waits for rank %d to end its access with MPI_Win_complete", operation->peer);
    if (operation->kind == OPERATION_ANSWER)
        return phrase("waits for transfers to complete at rank %d", operation->peer);
    if (operation->kind == OPERATION_CONNECTION)
        return operation->peer < 0 ? phrase("waits for a client to call MPI_Comm_connect")
                                   : phrase("waits for rank %d to make its side of the connection",
                                            operation->peer);
    if (operation->kind == OPERATION_PARTITION)
        return unready_phrase(operation);
    if (envelope_is_partitioned(operation->envelope))
        return operation->kind == OPERATION_SEND
                   ? phrase("waits for rank %d to start a partitioned receive with tag %d",
                            operation->peer, operation->envelope.tag)
                   : phrase("waits for a partitioned send from rank %d with tag %d",
                            operation->peer, operation->envelope.tag);
    if (operation->kind == OPERATION_SEND)
        return phrase("waits for rank %d to receive %s with tag %d", operation->peer,
                      size_phrase(operation->bytes).text, operation->envelope.tag);
    if (operation->kind != OPERATION_COLLECTIVE && operation->kind != OPERATION_LOCK)
        return phrase("waits for a message from %s with %s", source_of(operation).text,
                      tag_phrase(operation->envelope.tag).text);
    int target = wait_graph_target(graph, operation);
    guint count;
    const int *ranks = wait_graph_ranks(graph, &target, &count);
    if (operation->kind == OPERATION_LOCK)
        return target == operation->peer
                   ? phrase("waits for the lock on rank %d's window", target)
                   : phrase("waits for the lock on rank %d's window, which is held by %s",
                            operation->peer, named_ranks_phrase(ranks, count).text);
    const char *function = function_name(operation->caller.function);
    if (target == operation->peer)
        return phrase("waits for rank %d to do its part of %s", target, function);
    if (operation->starts > 0)
        return phrase("waits for %s to start the same request too, for round %lu",
                      named_ranks_phrase(ranks, count).text, operation->starts);
    return phrase("waits for %s to call %s too", named_ranks_phrase(ranks, count).text, function);
}

static struct phrase wait_with_origin(struct diagnosis *diagnosis, struct wait_graph *graph,
                                      const struct operation_record *operation,
                                      struct call_site call)
{
    struct phrase wait = wait_phrase(graph, operation);
    if (operation->caller.return_address == call.return_address)
        return wait;
    struct phrase location =
        trace_location(diagnosis->trace, site_of_call(diagnosis->resolver, operation->rank,
                                                      operation->caller.return_address));
    const char *function = function_name(operation->caller.function);
    return *location.text ? phrase("%s (%s at %s)", wait.text, function, location.text)
                          : phrase("%s (%s)", wait.text, function);
}

static void add_waits(struct diagnosis *diagnosis, struct wait_graph *graph, struct place *place,
                      const struct position_record *position)
{
    const struct operation_record *operation, *previous = NULL;
    int count = 0;
    FOR_EACH_AWAITED (operation, diagnosis->facts, position->rank) {
        bool is_same_collective = previous && operation->kind == OPERATION_COLLECTIVE &&
                                  previous->kind == OPERATION_COLLECTIVE &&
                                  previous->id == operation->id &&
                                  previous->envelope.context == operation->envelope.context;
        if (operation->thread != position->thread || is_same_collective)
            continue;
        if (count++ < MOST_WAITS_SHOWN)
            add_detail(place, wait_with_origin(diagnosis, graph, operation, position->call));
        previous = operation;
    }
    /* A deadlock explains this itself. In a run that was cut short, it shows a flooded receiver. */
    if (count == 1 && previous->kind == OPERATION_SEND &&
        previous->protocol == PROTOCOL_RENDEZVOUS_NO_ROOM &&
        wait_node(graph, position->rank)->state == WAIT_FREE)
        add_detail(place, phrase("this send found rank %d's system buffer (%s) too full of "
                                 "messages that it had not yet received",
                                 previous->peer,
                                 size_phrase(diagnosis->facts->settings.system_buffer).text));
    if (count > MOST_WAITS_SHOWN)
        add_detail(place, phrase("and for %d more", count - MOST_WAITS_SHOWN));
}

static void add_locks(struct diagnosis *diagnosis, struct place *place)
{
    const struct operation_record *held;
    int count = 0;
    FOR_EACH_RECORD (held, diagnosis->facts, place->rank, RECORD_OPERATION) {
        if (held->kind != OPERATION_LOCK_HELD || count++ >= MOST_WAITS_SHOWN)
            continue;
        struct phrase location =
            trace_location(diagnosis->trace, site_of_call(diagnosis->resolver, held->rank,
                                                          held->caller.return_address));
        add_detail(place,
                   phrase("holds a lock on rank %d's window (%s)", held->peer,
                          *location.text ? location.text : function_name(held->caller.function)));
    }
}

static void add_backlog(const struct facts *facts, struct place *place)
{
    const struct operation_record *backlog;
    FOR_EACH_RECORD (backlog, facts, place->rank, RECORD_OPERATION)
        if (backlog->kind == OPERATION_BACKLOG)
            add_detail(
                place,
                phrase(
                    "has fallen behind: %lu messages wait to be received, the oldest from rank %d",
                    backlog->bytes, backlog->peer));
}

static void add_thread(struct diagnosis *diagnosis, struct wait_graph *graph,
                       struct finding *finding, const struct position_record *position)
{
    bool is_computing = position->state == POSITION_COMPUTING,
         is_polling = diagnosis->facts->stop == JOB_POLLS_IN_VAIN;
    bool is_blocked = position->state == POSITION_BLOCKED;
    uint32_t site = is_blocked || (is_computing && !is_polling)
                        ? site_of_position(diagnosis->resolver, position)
                        : 0;
    struct place *place =
        site || is_blocked ? finding_add(finding, position->rank, site, "")
                           : diagnosis_add_call(diagnosis, finding, position->rank, position->call);
    if (position->thread > 0 ||
        diagnosis->facts->ranks[position->rank].records[RECORD_POSITION]->len > 1)
        add_detail(place, phrase("in thread %d", position->thread));
    if (is_blocked) {
        add_detail(place, thread_wait_phrase(diagnosis, position));
        place_set_likewise(place, phrase("each waits in the same way").text);
        return;
    }
    if (is_computing && !is_polling) {
        add_detail(place, site || !position->call.function
                              ? phrase("is in its own code, not in MPI")
                              : phrase("is in its own code, somewhere after this call"));
        return;
    }
    if (is_computing || position->state == POSITION_POLLING)
        add_detail(place, phrase("keeps polling"));
    add_waits(diagnosis, graph, place, position);
    add_locks(diagnosis, place);
    place_set_likewise(place, phrase("each waits in the same way").text);
    if (wait_node(graph, position->rank)->state == WAIT_BEHIND) {
        add_detail(place, phrase("not the cause: it only waits behind the others"));
        place_set_likewise(place, phrase("not the cause: each only waits behind the others").text);
    }
}

static void add_silent_rank(struct diagnosis *diagnosis, struct finding *finding, int rank)
{
    struct call_site call = diagnosis->facts->ranks[rank].last_call;
    int stop_signal = diagnosis->facts->stop_signal;
    bool was_never_asked = stop_signal == SIGKILL || stop_signal == SIGPIPE;
    if (call.function && was_never_asked)
        diagnosis_add_last_call(diagnosis, finding, rank);
    else
        add_detail(diagnosis_add_call(diagnosis, finding, rank, call),
                   call.function ? phrase("did not answer; this was its last MPI call")
                                 : phrase("has made no MPI call yet"));
}

void positions_add(struct diagnosis *diagnosis, struct wait_graph *graph, struct finding *finding,
                   int rank)
{
    const struct facts *facts = diagnosis->facts;
    const struct position_record *position = facts_position(facts, rank, POSITION_FINISHED);
    if (wait_node(graph, rank)->state == WAIT_FINISHED) {
        struct place *place = diagnosis_add_call(diagnosis, finding, rank,
                                                 position ? position->call : (struct call_site){0});
        add_detail(place, position ? phrase("has finished with MPI") : phrase("has ended"));
        return;
    }
    FOR_EACH_RECORD (position, facts, rank, RECORD_POSITION)
        add_thread(diagnosis, graph, finding, position);
    if (facts->ranks[rank].records[RECORD_POSITION])
        add_backlog(facts, finding->places->pdata[finding->places->len - 1]);
    else if (facts->ranks[rank].is_known)
        add_silent_rank(diagnosis, finding, rank);
}
