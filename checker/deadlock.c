/* Explains why a run hangs, or where it was when it was stopped. */
#include "base/units.h"
#include "checker/waits.h"

enum { LONGEST_CYCLE_SHOWN = 6 };

/* What the ranks that cause a deadlock have in common. */
struct hang {
    GArray *ranks, *finished; /* the second: those that they wait for in vain */
    int counts[OPERATION_COLLECTIVE + 1], total;
    const struct operation_record *first[OPERATION_COLLECTIVE + 1];
    bool sends_are_alike, has_wildcard, has_partitioned, is_one_component, is_ring;
};

static int compare_ints(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

static void note_operation(struct hang *hang, struct wait_graph *graph,
                           const struct operation_record *operation, bool is_listed[])
{
    enum operation_kind kind =
        operation->kind == OPERATION_PROBE ? OPERATION_RECEIVE : operation->kind;
    hang->total++;
    hang->has_partitioned |= envelope_is_partitioned(operation->envelope);
    hang->counts[kind]++;
    const struct operation_record *first = hang->first[kind] ? hang->first[kind] : operation;
    hang->first[kind] = first;
    if (kind == OPERATION_SEND)
        hang->sends_are_alike &=
            operation->protocol == first->protocol && operation->mode == first->mode;
    int target = wait_graph_target(graph, operation);
    hang->has_wildcard |= wait_node(graph, target)->is_wildcard;
    if (wait_node(graph, target)->is_wildcard || is_listed[target])
        return;
    guint count;
    const int *ranks = wait_graph_ranks(graph, &target, &count);
    for (guint i = 0; i < count; i++) {
        if (wait_node(graph, ranks[i])->state == WAIT_FINISHED && !is_listed[ranks[i]]) {
            g_array_append_val(hang->finished, ranks[i]);
            is_listed[ranks[i]] = true;
        }
    }
    is_listed[target] = true;
}

/* The one rank that this one waits for, or -1. */
static int only_target(const struct wait_graph *graph, int rank)
{
    const GArray *targets = wait_node(graph, rank)->targets;
    guint count = 0;
    const int *ranks =
        targets->len == 1 ? wait_graph_ranks(graph, (const int *)targets->data, &count) : NULL;
    return count == 1 ? *ranks : -1;
}

static struct hang hang_in(struct wait_graph *graph)
{
    struct hang hang = {g_array_new(false, false, sizeof(int)),
                        g_array_new(false, false, sizeof(int)), .sends_are_alike = true,
                        .is_one_component = true, .is_ring = true};
    g_autofree bool *is_listed = g_new0(bool, graph->nodes->len);
    for (int rank = 0; rank < graph->facts->settings.size; rank++) {
        if (wait_node(graph, rank)->state != WAIT_CAUSE)
            continue;
        g_array_append_val(hang.ranks, rank);
        hang.is_one_component &= wait_node(graph, rank)->component ==
                                 wait_node(graph, g_array_index(hang.ranks, int, 0))->component;
        hang.is_ring &= only_target(graph, rank) >= 0;
        const struct operation_record *operation;
        FOR_EACH_AWAITED (operation, graph->facts, rank)
            note_operation(&hang, graph, operation, is_listed);
    }
    g_array_sort(hang.finished, compare_ints);
    return hang;
}

static struct phrase ranks_in(const GArray *ranks)
{
    return named_ranks_phrase((const int *)ranks->data, ranks->len);
}

static struct phrase cycle_phrase(const struct wait_graph *graph, const GArray *ranks)
{
    g_autoptr(GString) path = g_string_new("");
    int first = g_array_index(ranks, int, 0), rank = first;
    for (guint i = 0; i < ranks->len; i++, rank = only_target(graph, rank))
        if (i < LONGEST_CYCLE_SHOWN - 2 || i + 1 == ranks->len || ranks->len <= LONGEST_CYCLE_SHOWN)
            g_string_append_printf(path, "%d -> ", rank);
        else if (i == LONGEST_CYCLE_SHOWN - 2)
            g_string_append(path, "... -> ");
    g_string_append_printf(path, "%d", first);
    return phrase("%s wait in a cycle, each for the next: %s", ranks_in(ranks).text, path->str);
}

static struct phrase headline(const struct wait_graph *graph, const struct hang *hang)
{
    struct phrase ranks = ranks_in(hang->ranks);
    guint count = hang->ranks->len;
    if (hang->finished->len > 0) {
        struct phrase finished =
            hang->finished->len == 1
                ? phrase("%s, which has already finished", ranks_in(hang->finished).text)
                : phrase("%s, which have already finished", ranks_in(hang->finished).text);
        return count == 1 ? phrase("%s is waiting for %s", ranks.text, finished.text)
                          : phrase("%s are waiting for %s", ranks.text, finished.text);
    }
    if (hang->total == 0 && thread_waits_are_in(graph->facts, g_array_index(hang->ranks, int, 0)))
        return phrase("every thread of %s waits outside MPI, and none can go on", ranks.text);
    if (count == 1 && hang->total == 0)
        return phrase("%s is waiting for something that no rank can still do", ranks.text);
    if (count == 1)
        return hang->has_wildcard
                   ? phrase("%s is waiting for a message that no rank is left to send", ranks.text)
                   : phrase("%s is waiting for itself", ranks.text);
    if (!hang->is_one_component)
        return phrase("%s are stuck in waits that nothing can end", ranks.text);
    if (count > 2)
        return hang->is_ring ? cycle_phrase(graph, hang->ranks)
                             : phrase("%s are waiting for one another", ranks.text);
    if (hang->counts[OPERATION_SEND] == hang->total)
        return phrase("%s are each waiting for the other to receive", ranks.text);
    if (hang->counts[OPERATION_RECEIVE] == hang->total)
        return phrase("%s are each waiting for the other to send", ranks.text);
    return phrase("%s are waiting for each other", ranks.text);
}

static struct phrase why_sends_wait(const struct hang *hang, const struct facts *facts)
{
    const struct operation_record *send = hang->first[OPERATION_SEND];
    if (!hang->sends_are_alike || send->protocol == PROTOCOL_UNKNOWN ||
        send->protocol == PROTOCOL_RENDEZVOUS_BY_CHOICE || send->protocol == PROTOCOL_EAGER)
        return phrase("a send that is not buffered waits until its receive has started.");
    if (send->mode == SEND_BUFFERED)
        return phrase(
            "detaching or flushing a buffer waits until every message in it has been received.");
    if (send->protocol == PROTOCOL_RENDEZVOUS_BY_MODE)
        return phrase("a synchronous send ends only when its receive has started, however small "
                      "the message.");
    if (send->protocol == PROTOCOL_RENDEZVOUS_NO_ROOM)
        return phrase("the receiver's system buffer (%s) is full of messages that it has not "
                      "received, so even a small send waits.",
                      size_phrase(facts->settings.system_buffer).text);
    uint64_t limit = facts_eager_limit(facts, send->rank, send->peer);
    if (limit == 0)
        return phrase("the eager limit is 0, so nothing is buffered and each send waits for its "
                      "receive (rendezvous).");
    return phrase("%s is over the %s eager limit, so each send waits for its receive (rendezvous).",
                  size_phrase(send->bytes).text, size_phrase(limit).text);
}

/* Returns whether the hang is about windows, ports or partitions. */
static bool explain_meetings(struct finding *finding, const struct hang *hang)
{
    if (hang->counts[OPERATION_LOCK] > 0)
        explain(finding,
                phrase("an exclusive lock shuts out every other, and MPI_Win_lock may wait "
                       "until it is released."),
                phrase("unlock before waiting for another rank, and let every rank take "
                       "its locks in the same order."));
    else if (hang->counts[OPERATION_POST] > 0)
        explain(finding,
                phrase("MPI_Win_start may wait until each of its targets has called "
                       "MPI_Win_post with this rank in the group."),
                phrase("call MPI_Win_post before anything that waits, including "
                       "MPI_Win_start, and make the two groups match."));
    else if (hang->counts[OPERATION_COMPLETE] > 0)
        explain(
            finding,
            phrase("an exposure epoch ends only when every rank given to MPI_Win_post has called "
                   "MPI_Win_start and MPI_Win_complete."),
            phrase("call MPI_Win_complete before MPI_Win_wait, and make the two groups match."));
    else if (hang->counts[OPERATION_CONNECTION] > 0)
        explain(
            finding, phrase("a connection is made only when both sides are in their calls."),
            phrase("match each MPI_Comm_accept with an MPI_Comm_connect on the same port, and let "
                   "spawned programs call MPI_Init."));
    else if (hang->has_partitioned)
        explain(finding,
                phrase("MPI_Psend_init matches only MPI_Precv_init, and no data need move until "
                       "both requests are started and every partition is ready."),
                phrase("make the two requests with the same tag, and start both before either rank "
                       "waits."));
    return *finding->why;
}

static void explain_hang(struct finding *finding, const struct hang *hang,
                         const struct facts *facts)
{
    bool is_cycle = hang->finished->len == 0, is_alone = hang->ranks->len == 1;
    struct phrase why, fix = {""};
    if (hang->counts[OPERATION_COLLECTIVE] > 0 && hang->first[OPERATION_COLLECTIVE]->starts > 0) {
        why = phrase("a persistent collective may wait until every rank of its communicator has "
                     "started its own request.");
        fix = phrase("let every rank start the request equally often, and before it waits for "
                     "anything that comes after.");
    } else if (hang->counts[OPERATION_COLLECTIVE] > 0) {
        why = phrase(
            "%s is collective: it may wait until every rank of its communicator has called it.",
            function_name(hang->first[OPERATION_COLLECTIVE]->caller.function));
        fix = is_cycle ? phrase("make every rank reach the collective call before it waits for "
                                "anything that comes after it.")
                       : phrase("let every rank make the same collective calls in the same order.");
    } else if (hang->counts[OPERATION_SEND] > 0) {
        why = why_sends_wait(hang, facts);
        fix = !is_cycle
                  ? phrase("add the missing receive, or correct the send's destination and tag.")
              : is_alone ? phrase("post the receive first with MPI_Irecv, or use MPI_Sendrecv.")
              : hang->counts[OPERATION_SEND] == hang->total
                  ? phrase("use MPI_Sendrecv, or let one rank receive first.")
                  : phrase("receive in the order of the sends, or post the receives early with "
                           "MPI_Irecv.");
    } else if (hang->total > 0 && is_cycle && !(is_alone && hang->has_wildcard)) {
        why = phrase("a receive waits until its message comes, and a rank that is waiting cannot "
                     "get to a send.");
        fix = is_alone ? phrase("check the source: it names the receiving rank itself.")
                       : phrase("use MPI_Sendrecv, or let one rank send first.");
    } else if (hang->total > 0) {
        why = phrase(
            "a receive waits until its message comes, and a rank that has finished sends no more.");
        fix = phrase(
            "add the missing send, or check the receive's source and how many times it runs.");
    } else {
        why = phrase("no rank is left that could do what is waited for.");
    }
    explain(finding, why, fix);
}

static void call_it_unsafe(struct finding *finding, const struct hang *hang, uint64_t time_ns)
{
    const struct operation_record *send = hang->first[OPERATION_SEND],
                                  *collective = hang->first[OPERATION_COLLECTIVE];
    bool is_by_send = !collective || (send && send->protocol == PROTOCOL_RENDEZVOUS_BY_CHOICE);
    const char *call = collective ? function_name(collective->caller.function) : "";
    struct phrase message =
        is_by_send ? phrase("the program hangs unless a send is buffered: %s", finding->message)
                   : phrase("the program hangs if %s synchronises: %s", call, finding->message);
    struct phrase why =
        is_by_send
            ? phrase("MPI may buffer a standard send but never has to, so the program can work "
                     "with small messages and hang with large ones, or on another library.")
            : phrase("any collective call may wait until every rank has made it, even where it "
                     "returns early on this library.");
    g_autofree char *fix = g_strdup(finding->fix);
    finding->kind = FINDING_UNSAFE;
    finding->time_ns = time_ns;
    reword(finding, message);
    finding_explain(finding, why.text, fix);
}

/* A hang in a collective call about which the ranks disagreed is that disagreement. */
static void blame_mismatch(const struct trace *trace, const struct hang *hang)
{
    const struct operation_record *collective = hang->first[OPERATION_COLLECTIVE];
    FOR_EACH_POINTER (struct finding, finding, trace->findings)
        if (collective && finding->kind == FINDING_COLLECTIVE_MISMATCH &&
            finding->severity == SEVERITY_WARNING && finding->places->len > 0 &&
            g_str_equal(((struct place *)finding->places->pdata[0])->call,
                        function_name(collective->caller.function)))
            finding->severity = SEVERITY_ERROR;
}

static void add_ranks_in_state(struct diagnosis *diagnosis, struct wait_graph *graph,
                               struct finding *finding, enum wait_state state)
{
    for (int rank = 0; rank < diagnosis->facts->settings.size; rank++)
        if (wait_node(graph, rank)->state == state)
            positions_add(diagnosis, graph, finding, rank);
}

static void report_deadlock(struct diagnosis *diagnosis, struct wait_graph *graph,
                            const struct hang *hang)
{
    const struct facts *facts = diagnosis->facts;
    struct phrase message = headline(graph, hang);
    if (facts->stop == JOB_POLLS_IN_VAIN)
        message = phrase("probably an endless polling loop (see --poll-budget): %s", message.text);
    blame_mismatch(diagnosis->trace, hang);
    struct finding *finding = trace_add_finding(diagnosis->trace, FINDING_DEADLOCK, SEVERITY_ERROR,
                                                AT_THE_END - 1, message.text);
    add_ranks_in_state(diagnosis, graph, finding, WAIT_CAUSE);
    bool is_unsafe =
        facts->replay && facts->replay->choices.stops_at_hang && facts->result.has_hung;
    if (!thread_waits_explain(facts, hang->ranks, hang->total > 0, finding) &&
        !explain_meetings(finding, hang) &&
        (is_unsafe || !near_misses_add(diagnosis, hang->ranks, finding)))
        explain_hang(finding, hang, facts);
    if (is_unsafe)
        call_it_unsafe(finding, hang, facts->result.hang_ns);
    for (guint i = 0; i < hang->finished->len; i++)
        positions_add(diagnosis, graph, finding, g_array_index(hang->finished, int, i));
    add_ranks_in_state(diagnosis, graph, finding, WAIT_BEHIND);
}

static struct phrase stop_phrase(const struct facts *facts)
{
    if (facts->stop == JOB_TIMED_OUT)
        return phrase("the run was stopped at its time limit of %g s", facts->time_limit);
    if (facts->stop_signal == SIGKILL)
        return phrase("the run ended early, because mpisim itself was killed");
    if (facts->stop_signal == SIGPIPE)
        return phrase("the run was stopped, because nothing was reading its output any more");
    return phrase("the run was interrupted");
}

void diagnose_stop(struct diagnosis *diagnosis)
{
    const struct facts *facts = diagnosis->facts;
    struct wait_graph graph;
    wait_graph_build(&graph, facts);
    struct hang hang = hang_in(&graph);
    if (facts->stop == JOB_TIMED_OUT || facts->stop == JOB_INTERRUPTED) {
        bool timed_out = facts->stop == JOB_TIMED_OUT;
        struct finding *finding =
            trace_add_finding(diagnosis->trace, timed_out ? FINDING_TIMEOUT : FINDING_INTERRUPTED,
                              SEVERITY_ERROR, AT_THE_END, stop_phrase(facts).text);
        add_ranks_in_state(diagnosis, &graph, finding, WAIT_FREE);
        if (hang.ranks->len == 0)
            add_ranks_in_state(diagnosis, &graph, finding, WAIT_FINISHED);
        explain(finding,
                hang.ranks->len > 0
                    ? phrase("some ranks could never have gone on.")
                    : phrase("this is where the ranks were at that moment; a wait shown here "
                             "may have been about to end."),
                (struct phrase){""});
    }
    /* When a rank gives up with a status of its own, the others' waiting is no news. */
    if (hang.ranks->len > 0 && diagnosis->program_status <= 0)
        report_deadlock(diagnosis, &graph, &hang);
    g_array_unref(hang.ranks);
    g_array_unref(hang.finished);
    wait_graph_clear(&graph);
}
