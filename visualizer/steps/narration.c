/* One plain sentence for each step. It says only what the trace recorded. */
#include "base/tools/language.h"
#include "base/units.h"
#include "checker/checker.h"
#include "model/choice.h"
#include "visualizer/steps/steps.h"
#include "visualizer/steps/thread_narration.h"

/* "8 bytes with tag 9"; a collective's tags mean nothing to its caller. */
static struct phrase contents(const struct trace *trace, const struct event *event)
{
    struct phrase size = size_phrase(event->bytes);
    if (context_is_collective(event->context))
        return phrase("%s for %s", size.text, trace_function(trace, event->function));
    if (event_function_row(trace, event)->kind == KIND_PARTITIONED)
        size = phrase("%s in partitions", size.text);
    return on_communicator(trace, event, phrase("%s with tag %d", size.text, event->tag));
}

struct phrase peer_phrase(int peer)
{
    return peer == ANY_RANK ? phrase("any rank") : phrase("rank %d", peer);
}

static struct phrase wanted(const struct trace *trace, const struct event *event)
{
    struct phrase source = peer_phrase(event->peer);
    if (context_is_collective(event->context))
        return phrase("from %s for %s", source.text, trace_function(trace, event->function));
    return on_communicator(trace, event,
                           phrase("from %s with %s", source.text, tag_phrase(event->tag).text));
}

static struct phrase tell_call(const struct trace *trace, const struct event *event)
{
    const char *function = trace_function(trace, event->function);
    if (event->thread > 0)
        return phrase("Thread %d of rank %d calls %s.", event->thread, event->rank, function);
    return phrase("Rank %d calls %s.", event->rank, function);
}

/* The last message that the call sent, if its data is still on the way at the return. */
static uint32_t send_still_under_way(const struct trace *trace, const struct event *event,
                                     uint32_t step)
{
    enum { LONGEST_LOOK = 64 };
    uint32_t call = step_link(trace, step).prior;
    FOR_EACH_UP_TO (earlier, trace, lane_of(trace, event), step, call ? LONGEST_LOOK : 0) {
        if (earlier.entry.step <= call)
            break;
        bool is_buffered =
            earlier.event.protocol == PROTOCOL_EAGER || earlier.event.mode == SEND_BUFFERED;
        if (earlier.event.kind == EVENT_SEND)
            return is_buffered && earlier.event.bytes > 0 && earlier.entry.until > step
                       ? earlier.entry.step
                       : 0;
    }
    return 0;
}

static struct phrase tell_return(const struct trace *trace, const struct story *story)
{
    const struct event *event = &story->event;
    const char *function = trace_function(trace, event->function);
    if (event->detail == CALL_FOUND_NOTHING)
        return phrase("Rank %d returns from %s, which found nothing yet.", event->rank, function);
    if (event->detail == CALL_FAILED)
        return phrase("Rank %d returns from %s with an error.", event->rank, function);
    if (story->is_exception)
        return phrase("Rank %d returns from %s, although rank %d does not have the data yet.",
                      event->rank, function, story->late_receiver);
    if (event_function_row(trace, event)->kind == KIND_PARTITIONED)
        return phrase(
            "Rank %d returns from %s. This library sends only once all partitions are ready.",
            event->rank, function);
    if (event->receive > 0)
        return phrase("Rank %d returns from %s. Requests that it has yet to complete: %lu.",
                      event->rank, function, event->receive);
    return phrase("Rank %d returns from %s.", event->rank, function);
}

static struct phrase tell_send(const struct trace *trace, const struct event *event,
                               uint64_t eager_limit)
{
    int rank = event->rank, peer = event->peer;
    struct phrase what = contents(trace, event), limit = size_phrase(eager_limit);
    if (event->mode == SEND_BUFFERED)
        return phrase("Rank %d has copied %s into its attached buffer, and asks rank %d to receive "
                      "it from there.",
                      rank, what.text, peer);
    if (event->mode == SEND_SYNCHRONOUS)
        return phrase("Rank %d asks to send %s to rank %d: a synchronous send cannot finish before "
                      "a receive matches it.",
                      rank, what.text, peer);
    if (event->mode == SEND_READY)
        return phrase(
            "Rank %d sends %s to rank %d: a ready send trusts that the receive is already posted.",
            rank, what.text, peer);
    if (event->protocol == PROTOCOL_EAGER)
        return phrase("Rank %d sends %s to rank %d without waiting for a receive: it is within the "
                      "eager limit.",
                      rank, what.text, peer);
    if (event->protocol == PROTOCOL_RENDEZVOUS_NO_ROOM)
        return phrase("Rank %d sends only a request to send (RTS) for %s: rank %d's system buffer "
                      "has no room for the data.",
                      rank, what.text, peer);
    if (event->protocol == PROTOCOL_RENDEZVOUS_BY_CHOICE)
        return phrase("Rank %d sends rank %d only a request to send (RTS) for %s: MPI never has to "
                      "buffer a standard send.",
                      rank, peer, what.text);
    if (eager_limit == 0)
        return phrase("Rank %d sends rank %d only a request to send (RTS) for %s: with an eager "
                      "limit of 0, nothing is buffered.",
                      rank, peer, what.text);
    return phrase("Rank %d sends rank %d only a request to send (RTS) for %s: that is over the %s "
                  "eager limit, so the data waits for a receive.",
                  rank, peer, what.text, limit.text);
}

static struct phrase tell_attachment(const struct event *event)
{
    if (event->detail == ATTACHED_AUTOMATIC)
        return phrase("Rank %d lets MPI find the room for its buffered sends.", event->rank);
    if (event->detail == ATTACHED_ANOTHER)
        return phrase("Rank %d attaches one more buffer for its buffered sends.", event->rank);
    if (event->detail == DETACHED_ONE_OF_SEVERAL)
        return phrase("Rank %d detaches one of its buffers, which no message needs any more.",
                      event->rank);
    return event->bytes ? phrase("Rank %d attaches a buffer of %s for its buffered sends.",
                                 event->rank, size_phrase(event->bytes).text)
                        : phrase("Rank %d detaches its buffer, which no message needs any more.",
                                 event->rank);
}

static struct phrase tell_post(const struct trace *trace, const struct event *event)
{
    struct phrase what = wanted(trace, event);
    if (event->detail)
        return phrase("Rank %d posts a receive %s. No such message is here, so the receive joins "
                      "the expected queue.",
                      event->rank, what.text);
    return phrase("Rank %d posts a receive %s.", event->rank, what.text);
}

static struct phrase tell_queued(const struct trace *trace, const struct event *event)
{
    struct phrase what = contents(trace, event);
    if (event->protocol == PROTOCOL_EAGER)
        return phrase("Rank %d's message (%s) reaches rank %d, where no posted receive matches it. "
                      "It joins the unexpected queue, and its data goes into the system buffer.",
                      event->peer, what.text, event->rank);
    return phrase("Rank %d's request to send (%s) reaches rank %d, where no posted receive matches "
                  "it. It joins the unexpected queue; the data stays with the sender.",
                  event->peer, what.text, event->rank);
}

static struct phrase tell_match(const struct trace *trace, const struct event *event, bool has_room)
{
    struct phrase what = contents(trace, event);
    if (event->detail == MATCH_BY_PROBE)
        return phrase("Rank %d's probe takes rank %d's message (%s) out of the unexpected queue, "
                      "so that no other receive can match it.",
                      event->rank, event->peer, what.text);
    /* A request that the system buffer has made room for needs no answer. */
    if (event->detail == MATCH_ON_POST && event->protocol != PROTOCOL_EAGER && !has_room)
        return phrase("Rank %d's receive matches the request that came earlier from rank %d (%s), "
                      "and answers clear to send (CTS).",
                      event->rank, event->peer, what.text);
    if (event->detail == MATCH_ON_POST)
        return phrase("Rank %d's receive matches the message that came earlier from rank %d (%s).",
                      event->rank, event->peer, what.text);
    if (event->protocol == PROTOCOL_EAGER)
        return phrase(
            "Rank %d's message (%s) reaches rank %d and matches a receive in the expected queue.",
            event->peer, what.text, event->rank);
    if (trace->layout && trace->layout->platform.progress == PROGRESS_NOTHING)
        return phrase("Rank %d's request to send (%s) reaches rank %d and matches a receive. On "
                      "this platform, clear to send (CTS) leaves only while the receiver is in an "
                      "MPI call.",
                      event->peer, what.text, event->rank);
    return phrase("Rank %d's request to send (%s) reaches rank %d and matches a receive in the "
                  "expected queue. The answer is clear to send (CTS).",
                  event->peer, what.text, event->rank);
}

static struct phrase tell_sent(const struct trace *trace, const struct event *event)
{
    if (event->mode == SEND_BUFFERED)
        return phrase(
            "The data (%s) has left rank %d, which frees its place in the attached buffer.",
            contents(trace, event).text, event->rank);
    return phrase("The data (%s) has left rank %d, so that send is complete.",
                  contents(trace, event).text, event->rank);
}

static struct phrase tell_delivery(const struct trace *trace, const struct event *event)
{
    struct phrase what = contents(trace, event);
    if (event->peer == ANY_RANK)
        return phrase("Rank %d has received %s.", event->rank, what.text);
    if (event->detail)
        return phrase("Rank %d has received %s from rank %d, by a copy out of the system buffer.",
                      event->rank, what.text, event->peer);
    return phrase("Rank %d has received %s from rank %d.", event->rank, what.text, event->peer);
}

static struct phrase tell_room(const struct trace *trace, const struct event *event)
{
    struct phrase what = contents(trace, event);
    if (event->protocol == PROTOCOL_RENDEZVOUS_BY_CHOICE)
        return phrase(
            "MPI chooses to buffer rank %d's message (%s) at rank %d, so that send can go on.",
            event->peer, what.text, event->rank);
    return phrase(
        "Rank %d's system buffer now has room for %s from rank %d, so that send can go on.",
        event->rank, what.text, event->peer);
}

static struct phrase tell_choice(const struct event *event)
{
    switch (event->detail) {
    case CHOICE_MATCH:
        return phrase(
            "Messages from %lu ranks can match rank %d's wildcard, and MPI may take any of them.",
            event->bytes, event->rank);
    case CHOICE_LANDING:
        return event->tag ? phrase("MPI may move rank %d's next one-sided transfer at once or when "
                                   "its epoch closes. Here it moves at once.",
                                   event->rank)
                          : phrase("MPI may move rank %d's next one-sided transfer at once or when "
                                   "its epoch closes. Here it waits.",
                                   event->rank);
    case CHOICE_POLL:
        return phrase(
            "Whether rank %d's poll finds something depends on timing, which MPI leaves open.",
            event->rank);
    case CHOICE_ORDER:
        return phrase(
            "%lu ranks are going for the same lock or atomic value, and any of them may be first.",
            event->bytes);
    case CHOICE_THREAD_LOCK:
        return phrase("Nothing says which of rank %d's threads gets this lock next. Here the first "
                      "to come is held up, and another goes ahead.",
                      event->rank);
    case CHOICE_THREAD_SEND:
    case CHOICE_THREAD_RECEIVE:
        return phrase(
            "Nothing puts the calls of rank %d's threads in order. Here the first to come "
            "is held up, and another goes ahead.",
            event->rank);
    case CHOICE_BUFFERING:
        return phrase("MPI lets rank %d's collective call end before every rank has made it.",
                      event->rank);
    default:
        return phrase("%lu of rank %d's requests can be complete, and MPI may return any of them.",
                      event->bytes, event->rank);
    }
}

static struct phrase tell_file(const struct event *event)
{
    struct phrase size = size_phrase(event->bytes),
                  how = event->tag == 1 ? phrase("one access")
                                        : phrase("%d separate accesses", event->tag);
    return event->detail ? phrase("Rank %d has written %s to the file in %s.", event->rank,
                                  size.text, how.text)
                         : phrase("Rank %d has read %s from the file in %s.", event->rank,
                                  size.text, how.text);
}

static struct phrase tell_spawn(const struct event *event)
{
    return event->tag == 1
               ? phrase("Rank %d starts a process with a world of its own, shown here as rank %d.",
                        event->rank, event->peer)
               : phrase("Rank %d starts %d processes with a world of their own, shown here as "
                        "ranks %d to %d.",
                        event->rank, event->tag, event->peer, event->peer + event->tag - 1);
}

static struct phrase tell_output(const struct trace *trace, const struct event *event)
{
    enum { SHOWN_COLUMNS = 100 };
    if ((guint)event->tag >= trace->outputs->len)
        return phrase("Rank %d has printed something.", event->rank);
    g_auto(GStrv) lines =
        text_split_lines(g_array_index(trace->outputs, struct output, event->tag).text);
    g_autofree char *start = text_clip(lines[0] ? lines[0] : "", SHOWN_COLUMNS);
    bool has_more =
        lines[0] && (strlen(start) < strlen(lines[0]) || (lines[1] && (*lines[1] || lines[2])));
    return phrase("Rank %d has printed: %s%s", event->rank, start, has_more ? " ..." : "");
}

static struct phrase tell_mark(const struct trace *trace, const struct event *event)
{
    const char *name = trace_label(trace, event->message),
               *text = trace_label(trace, event->receive);
    struct phrase what = event->detail == MARK_BEGINS_STATE
                             ? phrase("Rank %d enters the state \"%s\"", event->rank, name)
                         : event->detail == MARK_ENDS_STATE
                             ? phrase("Rank %d leaves the state \"%s\"", event->rank, name)
                         : *name ? phrase("Rank %d logs the event \"%s\"", event->rank, name)
                                 : phrase("Rank %d logs event %d", event->rank, event->tag);
    return *text ? phrase("%s: %s", what.text, text) : phrase("%s.", what.text);
}

static struct phrase tell_event(const struct trace *trace, const struct story *story)
{
    const struct event *event = &story->event;
    switch (event->kind) {
    case EVENT_ENTER:
        return tell_call(trace, event);
    case EVENT_LEAVE:
        return tell_return(trace, story);
    case EVENT_SEND:
        return tell_send(trace, event, story->eager_limit);
    case EVENT_POST:
        return tell_post(trace, event);
    case EVENT_QUEUED:
        return tell_queued(trace, event);
    case EVENT_MATCH:
        return tell_match(trace, event, story->is_exception);
    case EVENT_CLEAR:
        return phrase(
            "Rank %d's clear to send (CTS) reaches rank %d, and the data (%s) starts to move.",
            event->peer, event->rank, contents(trace, event).text);
    case EVENT_SENT:
        return tell_sent(trace, event);
    case EVENT_DELIVER:
        return tell_delivery(trace, event);
    case EVENT_ROOM:
        return tell_room(trace, event);
    case EVENT_CANCEL:
        return event->receive ? phrase("Rank %d cancels its receive %s.", event->rank,
                                       wanted(trace, event).text)
                              : phrase("Rank %d cancels its message to rank %d (%s).", event->rank,
                                       event->peer, contents(trace, event).text);
    case EVENT_ATTACH:
        return tell_attachment(event);
    case EVENT_CHOICE:
        return tell_choice(event);
    case EVENT_EPOCH:
    case EVENT_ISSUE:
    case EVENT_LAND:
        return tell_one_sided(trace, event);
    case EVENT_FILE:
        return tell_file(event);
    case EVENT_SPAWN:
        return tell_spawn(event);
    case EVENT_EXIT:
        return phrase("Rank %d ends with status %d.", event->rank, event->tag);
    case EVENT_OUTPUT:
        return tell_output(trace, event);
    case EVENT_MARK:
        return tell_mark(trace, event);
    case EVENT_THREAD:
        return tell_thread_change(event);
    case EVENT_PAUSE:
        return event->detail
                   ? phrase("Rank %d turns tracing off with MPI_Pcontrol(0).", event->rank)
                   : phrase("Rank %d turns tracing on again.", event->rank);
    default:
        return phrase("Something happens at rank %d that only a later mpisim can explain.",
                      event->rank);
    }
}

static struct phrase tell_ending(const struct trace *trace)
{
    const struct finding *cause = trace_root_cause(trace);
    if (trace->is_partial)
        return phrase("The trace ends here, but the run went on.");
    if (cause)
        return phrase("The run ends: %s.", cause->message);
    return phrase("The run ends, and no error was found in it.");
}

struct story story_begin(const struct trace *trace, uint32_t step)
{
    struct event event = trace_event(trace, step);
    return (struct story){
        event, .eager_limit =
                   event.kind == EVENT_SEND ? trace_eager_limit(trace, event.rank, event.peer) : 0};
}

void story_complete(const struct trace *trace, uint32_t step, struct story *story)
{
    if (story->event.kind == EVENT_MATCH)
        story->is_exception = chain_find(trace, chain_first(trace, step), EVENT_ROOM) < step;
    if (story->event.kind == EVENT_LEAVE && !trace->is_real) {
        uint32_t send = send_still_under_way(trace, &story->event, step);
        story->is_exception = send;
        story->late_receiver = trace_event(trace, send).peer;
    }
}

char *story_tell(const struct trace *trace, const struct story *story)
{
    struct phrase sentence = tell_event(trace, story);
    if (story->event.kind == EVENT_LEAVE && story->event.bytes > 0)
        sentence = phrase("%s Polls before it that found nothing and are not shown: %lu.",
                          sentence.text, story->event.bytes);
    return text_of(sentence.text);
}

char *narrate(const struct trace *trace, uint32_t step)
{
    if (!trace_has_event(trace, step))
        return text_of(
            (step == 0 ? phrase("The program is about to start.") : tell_ending(trace)).text);
    struct story story = story_begin(trace, step);
    story_complete(trace, step, &story);
    return story_tell(trace, &story);
}

const char *narrate_verdict(const struct trace *trace)
{
    if (trace->is_partial && !trace_first_finding(trace))
        return _("cut off");
    const char *verdict = verdict_of(trace);
    return strcmp(verdict, "ok") == 0 ? _("ok") : verdict;
}

char *narrate_setting(const struct trace *trace)
{
    static const char *const calls[] = {"MPI_Send", "MPI_Ssend", "MPI_Bsend", "MPI_Rsend"};
    struct phrase ranks = trace->size == 1 ? phrase("1 rank") : phrase("%d ranks", trace->size);
    struct phrase device = trace->is_real ? phrase("real run")
                           : trace->seed  ? phrase("simulated with seed %lu", trace->seed)
                                          : phrase("simulated");
    struct phrase sends = trace->standard_mode
                              ? phrase("MPI_Send as %s", calls[trace->standard_mode])
                              : phrase("eager limit %s", size_phrase(trace->eager_limit).text);
    return text_of(
        phrase("%s: %s, %s, %s", trace->program, ranks.text, device.text, sends.text).text);
}
