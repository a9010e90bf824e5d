/* One pass over the events pairs what begins with what ends it, and another fills the lanes. */
#include "base/hash.h"
#include "tracer/index.h"

struct lane_tally {
    uint32_t count, call;
    uint64_t time_ns;
    struct lane_entry state;
};

struct builder {
    const struct trace *trace;
    struct chain_link *links;
    uint32_t *until, step;
    struct lane_tally *lanes;
    GHashTable *transfers, *others; /* the latest step of each chain that is still open */
};

enum family {
    FAMILY_COLLECTIVE,
    FAMILY_ATTACHMENT,
    FAMILY_STATE,
    FAMILY_WINDOW,
    FAMILY_FENCE,
    FAMILY_ACCESS,
    FAMILY_EXPOSURE,
    FAMILY_LOCK,
    FAMILY_REGION,
    FAMILY_THREAD_WAIT
};

static uint64_t key_in(enum family family, int rank, uint64_t subject)
{
    return hash_pair(hash_pair(family, (uint64_t)rank), subject);
}

static uint32_t take(GHashTable *chains, uint64_t key)
{
    void *step = NULL;
    g_hash_table_steal_extended(chains, AS_KEY(key), NULL, &step);
    return GPOINTER_TO_UINT(step);
}

static void link_after(struct builder *self, uint32_t prior)
{
    self->links[self->step].prior = prior;
    if (prior)
        self->links[prior].next = self->step;
}

static void extend(struct builder *self, GHashTable *chains, uint64_t key)
{
    link_after(self, number_under(chains, key));
    g_hash_table_insert(chains, AS_KEY(key), AS_KEY(self->step));
    self->until[self->step] = NEVER;
}

static void end_chain(struct builder *self, uint32_t last)
{
    for (; last; last = self->links[last].prior)
        self->until[last] = self->step;
}

static void follow_transfer(struct builder *self, const struct event *event)
{
    bool ends = event->kind == EVENT_DELIVER || event->kind == EVENT_CANCEL ||
                (event->kind == EVENT_LAND &&
                 (event->detail == LANDING_IN_WINDOW || event->detail == LANDING_AT_ORIGIN));
    if (event->kind == EVENT_POST) {
        extend(self, self->transfers, event->receive);
        return;
    }
    if (event->receive && event_is_of_message(event)) {
        uint32_t post = (ends ? take : number_under)(self->transfers, event->receive);
        if (post && !self->links[post].next)
            self->links[post].next = self->step;
        if (post && ends)
            self->until[post] = self->step;
    }
    if (event->message && !ends) {
        extend(self, self->transfers, event->message);
    } else if (event->message) {
        link_after(self, take(self->transfers, event->message));
        end_chain(self, self->links[self->step].prior);
    }
}

static void follow_epoch(struct builder *self, const struct event *event)
{
    static const struct {
        enum family family;
        bool closes, opens;
    } effects[] = {[EPOCH_FENCE_OPENS] = {FAMILY_FENCE, true, true},
                   [EPOCH_FENCE_RENEWS] = {FAMILY_FENCE, true, true},
                   [EPOCH_FENCE_CLOSES] = {FAMILY_FENCE, true, false},
                   [EPOCH_ACCESS_OPENS] = {FAMILY_ACCESS, false, true},
                   [EPOCH_ACCESS_CLOSES] = {FAMILY_ACCESS, true, false},
                   [EPOCH_EXPOSURE_OPENS] = {FAMILY_EXPOSURE, false, true},
                   [EPOCH_EXPOSURE_CLOSES] = {FAMILY_EXPOSURE, true, false},
                   [EPOCH_LOCKED_SHARED] = {FAMILY_LOCK, false, true},
                   [EPOCH_LOCKED_EXCLUSIVE] = {FAMILY_LOCK, false, true},
                   [EPOCH_UNLOCKED] = {FAMILY_LOCK, true, false},
                   [EPOCH_WINDOW_MADE] = {FAMILY_WINDOW, false, true},
                   [EPOCH_WINDOW_FREED] = {FAMILY_WINDOW, true, false}};
    if (event->detail >= G_N_ELEMENTS(effects))
        return;
    enum family family = effects[event->detail].family;
    uint64_t key =
        key_in(family, event->rank,
               event->context | (family == FAMILY_LOCK ? (uint64_t)event->peer << 32 : 0));
    /* A fence opens no epoch after all if another kind of call comes next. */
    end_chain(self, take(self->others, key_in(FAMILY_FENCE, event->rank, event->context)));
    if (effects[event->detail].closes)
        end_chain(self, take(self->others, key));
    if (effects[event->detail].opens)
        extend(self, self->others, key);
}

/* For what may nest. */
static void follow_pair(struct builder *self, uint64_t key, bool begins)
{
    uint32_t begun = number_under(self->others, key);
    if (begins) {
        extend(self, self->others, key);
    } else if (begun) {
        self->until[begun] = self->step;
        g_hash_table_insert(self->others, AS_KEY(key), AS_KEY(self->links[begun].prior));
        self->links[self->step].prior = begun;
    }
}

static void follow_mark(struct builder *self, const struct event *event)
{
    if (event->detail == MARK_BEGINS_STATE || event->detail == MARK_ENDS_STATE)
        follow_pair(self, key_in(FAMILY_STATE, lane_of(self->trace, event), event->message),
                    event->detail == MARK_BEGINS_STATE);
}

static void follow_thread(struct builder *self, const struct event *event)
{
    int lane = lane_of(self->trace, event);
    if (event->detail == THREAD_ENTERS_REGION || event->detail == THREAD_LEAVES_REGION)
        follow_pair(self, key_in(FAMILY_REGION, lane, 0), event->detail == THREAD_ENTERS_REGION);
    if (event->detail == THREAD_WAITS || event->detail == THREAD_GOES_ON)
        follow_pair(self, key_in(FAMILY_THREAD_WAIT, lane, 0), false);
    if (event->detail == THREAD_WAITS)
        follow_pair(self, key_in(FAMILY_THREAD_WAIT, lane, 0), true);
}

static void follow(struct builder *self, const struct event *event)
{
    struct lane_tally *lane = &self->lanes[lane_of(self->trace, event)];
    lane->count++;
    if (event->kind == EVENT_ENTER) {
        if (event->detail == TOPIC_COLLECTIVE || event->detail == TOPIC_PRIVATE_COLLECTIVE)
            extend(self, self->others, key_in(FAMILY_COLLECTIVE, 0, event->message));
        self->until[lane->call = self->step] = NEVER;
    } else if (event->kind == EVENT_LEAVE && lane->call) {
        self->until[self->links[self->step].prior = lane->call] = self->step;
        lane->call = 0;
    } else if (event->kind == EVENT_EPOCH) {
        follow_epoch(self, event);
    } else if (event_is_of_message(event) || event_is_one_sided(event)) {
        follow_transfer(self, event);
    } else if (event->kind == EVENT_MARK) {
        follow_mark(self, event);
    } else if (event->kind == EVENT_THREAD) {
        follow_thread(self, event);
    } else if (event->kind == EVENT_ATTACH) {
        end_chain(self, take(self->others, key_in(FAMILY_ATTACHMENT, event->rank, 0)));
        if (event->bytes > 0)
            extend(self, self->others, key_in(FAMILY_ATTACHMENT, event->rank, 0));
    }
}

static void advance(struct lane_tally *lane, const struct event *event)
{
    struct lane_entry *state = &lane->state;
    state->mpi_ns += state->is_inside ? event->time_ns - lane->time_ns : 0;
    lane->time_ns = event->time_ns;
    if (event->kind == EVENT_ENTER || event->kind == EVENT_LEAVE || event->kind == EVENT_EXIT)
        state->is_inside = event->kind == EVENT_ENTER;
    if (event->kind == EVENT_LEAVE)
        state->pending_requests = MIN(event->receive, MOST_COUNTED_REQUESTS);
    if (event->kind == EVENT_PAUSE)
        state->is_paused = event->detail;
}

static void fill_lanes(struct builder *self)
{
    const struct trace *trace = self->trace;
    struct table *tables = trace->index->tables;
    struct lane_entry *entries = tables[TABLE_ENTRIES].memory;
    uint32_t *starts = tables[TABLE_LANE_STARTS].memory,
             *block_ends = tables[TABLE_BLOCK_ENDS].memory;
    for (int lane = 0; lane < lane_count(trace); lane++) {
        starts[lane + 1] = starts[lane] + self->lanes[lane].count;
        self->lanes[lane].count = starts[lane];
    }
    for (uint32_t step = 1; step < trace_last_step(trace); step++) {
        struct event event = trace_event(trace, step);
        struct lane_tally *lane = &self->lanes[lane_of(trace, &event)];
        uint32_t position = MIN(lane->count, (uint32_t)trace->events.count - 1);
        lane->count++;
        advance(lane, &event);
        lane->state.step = step;
        lane->state.until = self->until[step];
        entries[position] = lane->state;
        block_ends[position / ENTRIES_IN_BLOCK] =
            MAX(block_ends[position / ENTRIES_IN_BLOCK], self->until[step]);
    }
}

/* A transfer's number has its rank in the low bits, which alone would crowd a small job's table. */
static guint hash_transfer(const void *number)
{
    return (guint)((uintptr_t)number + ((uintptr_t)number >> SOURCE_BITS) * 0x9e3779b1);
}

void index_build(struct trace *trace)
{
    if (trace->index)
        return;
    trace->index = index_new(trace);
    for (struct table *table = trace->index->tables;
         table < trace->index->tables + INDEX_TABLE_COUNT; table++)
        *table = table_in_memory(table->item_bytes, table->count);
    g_autofree uint32_t *until = table_in_memory(sizeof *until, trace_last_step(trace)).memory;
    g_autofree struct lane_tally *lanes = g_new0(struct lane_tally, (size_t)lane_count(trace));
    g_autoptr(GHashTable) transfers = g_hash_table_new(hash_transfer, NULL);
    g_autoptr(GHashTable) others = g_hash_table_new(NULL, NULL);
    struct builder self = {
        trace, trace->index->tables[TABLE_LINKS].memory, until, 1, lanes, transfers, others};
    for (; self.step < trace_last_step(trace); self.step++) {
        struct event event = trace_event(trace, self.step);
        follow(&self, &event);
    }
    fill_lanes(&self);
}
