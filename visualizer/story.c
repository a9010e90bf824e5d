#include "visualizer/story.h"

#include "model/choice.h"

#define KEY(number) GSIZE_TO_POINTER(number)

/* What has begun and not yet ended, each by the number of its message, receive or thread. */
struct builder {
    struct story *story;
    GHashTable *open_spans[SPAN_KIND_COUNT];
    GHashTable *open_arrows, *sends, *last_sends;
    guint now;
};

static uint64_t thread_of(const struct event *event)
{
    return (uint64_t)event->rank << 16 | event->thread;
}

static void begin_span(struct builder *builder, enum span_kind kind, uint64_t key, int rank)
{
    GArray *spans = builder->story->lanes[rank].spans;
    g_array_append_vals(spans, &(struct span){kind, builder->now, NEVER}, 1);
    g_hash_table_insert(builder->open_spans[kind], KEY(key),
                        KEY((uint64_t)rank << 32 | spans->len));
}

/* Returns the step at which it began, or 0. */
static guint end_span(struct builder *builder, enum span_kind kind, uint64_t key)
{
    gpointer found;
    if (!g_hash_table_steal_extended(builder->open_spans[kind], KEY(key), NULL, &found))
        return 0;
    uint64_t place = GPOINTER_TO_SIZE(found);
    struct span *span =
        &g_array_index(builder->story->lanes[place >> 32].spans, struct span, (guint)place - 1);
    span->end = builder->now;
    return span->begin;
}

static void begin_arrow(struct builder *builder, enum arrow_kind kind, const struct event *event)
{
    GArray *arrows = builder->story->arrows;
    if (event->peer < 0 || event->peer >= builder->story->trace->size)
        return;
    g_array_append_vals(arrows,
                        &(struct arrow){kind, builder->now, NEVER, event->rank, event->peer}, 1);
    g_hash_table_insert(builder->open_arrows, KEY(event->message), KEY(arrows->len));
}

static void end_arrow(struct builder *builder, const struct event *event)
{
    gpointer found;
    if (g_hash_table_steal_extended(builder->open_arrows, KEY(event->message), NULL, &found))
        g_array_index(builder->story->arrows, struct arrow, GPOINTER_TO_SIZE(found) - 1).end =
            builder->now;
}

static bool has_handshake(const struct builder *builder, const struct event *event)
{
    return !builder->story->trace->is_real && event->protocol != PROTOCOL_EAGER;
}

static void follow_send(struct builder *builder, const struct event *event)
{
    begin_arrow(builder, has_handshake(builder, event) ? ARROW_REQUEST : ARROW_MESSAGE, event);
    g_hash_table_insert(builder->sends, KEY(event->message), KEY(builder->now));
    g_hash_table_insert(builder->last_sends, KEY(thread_of(event)), KEY(builder->now));
    if (event->mode == SEND_BUFFERED)
        begin_span(builder, SPAN_ATTACHED, event->message, event->rank);
}

static void follow_match(struct builder *builder, const struct event *event)
{
    end_arrow(builder, event);
    end_span(builder, SPAN_EXPECTED, event->receive);
    end_span(builder, SPAN_UNEXPECTED, event->message);
    bool is_buffered = g_hash_table_contains(builder->open_spans[SPAN_SYSTEM], KEY(event->message));
    if (has_handshake(builder, event) && event->detail != MATCH_BY_PROBE && !is_buffered)
        begin_arrow(builder, ARROW_CLEAR, event);
}

static void follow_delivery(struct builder *builder, const struct event *event)
{
    end_arrow(builder, event);
    end_span(builder, SPAN_SYSTEM, event->message);
    gpointer send;
    if (g_hash_table_steal_extended(builder->sends, KEY(event->message), NULL, &send))
        story_step(builder->story, (guint)GPOINTER_TO_SIZE(send))->received_at = builder->now;
}

static void follow_return(struct builder *builder, const struct event *event)
{
    guint entered = end_span(builder, SPAN_CALL, thread_of(event));
    guint sent =
        (guint)GPOINTER_TO_SIZE(g_hash_table_lookup(builder->last_sends, KEY(thread_of(event))));
    story_step(builder->story, builder->now)->sent_at = entered && sent > entered ? sent : 0;
}

static void follow(struct builder *builder, const struct event *event)
{
    switch (event->kind) {
    case EVENT_ENTER:
        begin_span(builder, SPAN_CALL, thread_of(event), event->rank);
        break;
    case EVENT_LEAVE:
        follow_return(builder, event);
        break;
    case EVENT_SEND:
        follow_send(builder, event);
        break;
    case EVENT_POST:
        if (event->detail)
            begin_span(builder, SPAN_EXPECTED, event->receive, event->rank);
        break;
    case EVENT_QUEUED:
        end_arrow(builder, event);
        begin_span(builder, SPAN_UNEXPECTED, event->message, event->rank);
        if (event->protocol == PROTOCOL_EAGER)
            begin_span(builder, SPAN_SYSTEM, event->message, event->rank);
        break;
    case EVENT_ROOM:
        begin_span(builder, SPAN_SYSTEM, event->message, event->rank);
        break;
    case EVENT_MATCH:
        follow_match(builder, event);
        break;
    case EVENT_CLEAR:
        end_arrow(builder, event);
        begin_arrow(builder, ARROW_DATA, event);
        break;
    case EVENT_SENT:
        end_span(builder, SPAN_ATTACHED, event->message);
        break;
    case EVENT_DELIVER:
        follow_delivery(builder, event);
        break;
    case EVENT_CANCEL:
        end_span(builder, SPAN_EXPECTED, event->receive);
        for (enum span_kind kind = SPAN_UNEXPECTED; kind <= SPAN_ATTACHED; kind++)
            end_span(builder, kind, event->message);
        break;
    case EVENT_ATTACH:
        end_span(builder, SPAN_ATTACHMENT, (uint64_t)event->rank);
        if (event->bytes > 0)
            begin_span(builder, SPAN_ATTACHMENT, (uint64_t)event->rank, event->rank);
        break;
    case EVENT_ISSUE:
        begin_arrow(builder, event->detail ? ARROW_REQUEST : ARROW_MESSAGE, event);
        break;
    case EVENT_LAND:
        end_arrow(builder, event);
        if (event->detail == LANDING_READ || event->detail == LANDING_READ_AND_UPDATED)
            begin_arrow(builder, ARROW_DATA, event);
        break;
    case EVENT_EXIT:
        builder->story->lanes[event->rank].exit = builder->now;
        break;
    default:
        break;
    }
}

/* A call that returns before anything else happens anywhere is told in one step. */
static bool ends_uneventful_call(const struct moment *previous, const struct event *event)
{
    return event->kind == EVENT_LEAVE && previous->event && previous->event->kind == EVENT_ENTER &&
           !previous->ending && thread_of(previous->event) == thread_of(event);
}

static void add_step(struct builder *builder, const struct event *event)
{
    struct moment *previous = story_step(builder->story, builder->now);
    if (ends_uneventful_call(previous, event)) {
        previous->ending = event;
    } else {
        g_array_append_vals(
            builder->story->steps,
            &(struct moment){.event = event, .site = (uint32_t)event->site, .received_at = NEVER},
            1);
        builder->now++;
    }
    follow(builder, event);
}

struct story *story_new(const struct trace *trace)
{
    struct story *story = g_new(struct story, 1);
    *story = (struct story){trace, g_array_new(false, true, sizeof(struct moment)),
                            g_array_new(false, false, sizeof(struct arrow)),
                            g_new(struct lane, (size_t)trace->size)};
    for (int rank = 0; rank < trace->size; rank++)
        story->lanes[rank] = (struct lane){g_array_new(false, false, sizeof(struct span)), NEVER};
    g_autoptr(GHashTable) open_arrows = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) sends = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) last_sends = g_hash_table_new(NULL, NULL);
    struct builder builder = {
        .story = story, .open_arrows = open_arrows, .sends = sends, .last_sends = last_sends};
    for (int kind = 0; kind < SPAN_KIND_COUNT; kind++)
        builder.open_spans[kind] = g_hash_table_new(NULL, NULL);

    g_array_set_size(story->steps, 1);
    for (guint i = 0; i < trace->events->len; i++) {
        const struct event *event = &g_array_index(trace->events, struct event, i);
        if (event->kind != EVENT_CHOICE ||
            (event->detail != CHOICE_DELAY && event->detail != CHOICE_LANDING))
            add_step(&builder, event);
    }
    g_array_set_size(story->steps, story->steps->len + 1);
    for (int kind = 0; kind < SPAN_KIND_COUNT; kind++)
        g_hash_table_unref(builder.open_spans[kind]);
    return story;
}

void story_free(struct story *story)
{
    for (int rank = 0; rank < story->trace->size; rank++)
        g_array_unref(story->lanes[rank].spans);
    g_array_unref(story->steps);
    g_array_unref(story->arrows);
    g_free(story->lanes);
    g_free(story);
}

uint64_t story_time_ns(const struct story *story, guint number)
{
    const struct event *event = story_step(story, number)->event;
    return event ? event->time_ns : number == 0 ? 0 : story->trace->end_ns;
}
