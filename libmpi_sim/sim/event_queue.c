/* The event queue: what will happen in virtual time.
 *
 * Time never goes back, so later events lie in a radix heap: bin n has those whose time first
 * differs from the present in bit n. That reads memory in order, which a binary heap of a large job
 * would not, and keeps events of one time in their order of entry. When their time comes, they are
 * sorted by rank, and so what comes next is known well ahead.
 *
 * A few events are simply kept in order, since a small job pays for each cache line that passes
 * from one process to the next. */
#include "libmpi_sim/sim/sim.h"

enum { TIME_BITS = 64, SERIAL_BITS = 64 - SOURCE_BITS, MOST_INSERTED = 24, MOST_DIGIT_BITS = 10 };

struct event_list {
    ref items;
    uint32_t count, capacity;
};

struct event_queue {
    uint64_t occupied_bins, serial;
    uint32_t next_due;
    struct event_list due, spare;
    /* A binary heap of the present events that came too late for their place in `due`. Their
     * `time_ns` holds the rank and then a serial number. */
    struct event_list late;
    struct event_list bins[TIME_BITS];
};

static struct scheduled_event *items_of(const struct event_list *list)
{
    return arena_at(list->items);
}

static RARELY void make_room(struct event_list *list, uint32_t count)
{
    struct event_list old = *list;
    list->capacity = MAX(16, 2 * count);
    list->items = arena_ref(arena_take(list->capacity * sizeof(struct scheduled_event)));
    if (!old.items)
        return;
    memcpy(items_of(list), items_of(&old), old.count * sizeof(struct scheduled_event));
    arena_give(items_of(&old), old.capacity * sizeof(struct scheduled_event));
}

static ALWAYS_INLINE void append(struct event_list *list, struct scheduled_event event)
{
    if (list->count == list->capacity)
        make_room(list, list->count);
    items_of(list)[list->count++] = event;
}

static ALWAYS_INLINE void put_in_bin(struct event_queue *self, struct scheduled_event event,
                                     uint64_t now_ns)
{
    int bin = TIME_BITS - 1 - __builtin_clzl(event.time_ns ^ now_ns);
    self->occupied_bins |= UINT64_C(1) << bin;
    append(&self->bins[bin], event);
}

static void add_late(struct event_queue *self, struct scheduled_event added)
{
    added.time_ns = (uint64_t)added.rank << SERIAL_BITS | self->serial++;
    append(&self->late, added);
    struct scheduled_event *heap = items_of(&self->late);
    uint32_t hole = self->late.count - 1;
    for (; hole > 0 && added.time_ns < heap[(hole - 1) / 2].time_ns; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = added;
}

static struct scheduled_event take_late(struct event_queue *self)
{
    struct scheduled_event *heap = items_of(&self->late), first = heap[0];
    uint32_t count = --self->late.count, hole = 0;
    for (uint32_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && heap[child + 1].time_ns < heap[child].time_ns;
        if (heap[child].time_ns > heap[count].time_ns)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = heap[count];
    return first;
}

static ALWAYS_INLINE void add_to_many(struct shared_state *shared, struct scheduled_event added)
{
    struct event_queue *self = arena_at(shared->event_queue);
    if (added.time_ns > shared->now_ns)
        put_in_bin(self, added, shared->now_ns);
    else if (self->late.count == 0 &&
             (self->due.count == 0 || items_of(&self->due)[self->due.count - 1].rank <= added.rank))
        append(&self->due, added);
    else
        add_late(self, added);
}

static void add_to_few(struct shared_state *shared, struct scheduled_event added)
{
    struct scheduled_event *hole = &shared->few_events[shared->few_count++];
    for (; hole > shared->few_events &&
           (hole[-1].time_ns < added.time_ns ||
            (hole[-1].time_ns == added.time_ns && hole[-1].rank <= added.rank));
         hole--)
        *hole = hole[-1];
    *hole = added;
}

static OUT_OF_LINE void outgrow_few(struct shared_state *shared)
{
    if (!shared->event_queue)
        shared->event_queue = arena_ref(arena_take_zeroed(sizeof(struct event_queue)));
    while (shared->few_count > 0)
        add_to_many(shared, shared->few_events[--shared->few_count]);
}

void event_queue_add(uint64_t time_ns, int rank, enum action action, ref subject)
{
    struct shared_state *shared = sim.shared;
    INVARIANT(sim_thread()->holds_turn);
    struct scheduled_event added = {MAX(time_ns, shared->now_ns), subject, rank, action};
    if (shared->few_count == FEW_EVENTS)
        outgrow_few(shared);
    if (shared->few_count == shared->event_queue_count++)
        add_to_few(shared, added);
    else
        add_to_many(shared, added);
    shared->pending_work += action != ACTION_RESUME_POLLER;
}

static void sort_by_insertion(struct scheduled_event events[], uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        struct scheduled_event moved = events[i];
        uint32_t hole = i;
        for (; hole > 0 && events[hole - 1].rank > moved.rank; hole--)
            events[hole] = events[hole - 1];
        events[hole] = moved;
    }
}

static OUT_OF_LINE void sort_by_digits(struct event_queue *self)
{
    static uint32_t starts[(1 << MOST_DIGIT_BITS) + 1];
    uint32_t count = self->due.count;
    int bits = 32 - __builtin_clz((unsigned)MAX(1, sim.settings->size - 1)),
        passes = howmany(bits, MIN(MOST_DIGIT_BITS, 33 - __builtin_clz(count))),
        digit_bits = howmany(bits, passes), mask = (1 << digit_bits) - 1;
    if (self->spare.capacity < count)
        make_room(&self->spare, count);
    for (int shift = 0; shift < bits; shift += digit_bits) {
        struct event_list unsorted = self->due;
        struct scheduled_event *from = items_of(&unsorted), *to = items_of(&self->spare);
        memset(starts, 0, ((size_t)mask + 2) * sizeof *starts);
        for (uint32_t i = 0; i < count; i++)
            starts[(from[i].rank >> shift & mask) + 1]++;
        for (int digit = 1; digit <= mask; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32_t i = 0; i < count; i++)
            to[starts[from[i].rank >> shift & mask]++] = from[i];
        self->due = (struct event_list){self->spare.items, count, self->spare.capacity};
        self->spare = (struct event_list){unsorted.items, 0, unsorted.capacity};
    }
}

/* Spreads the lowest bin over `due` and the bins below it. */
static void advance_time(struct event_queue *self, struct shared_state *shared)
{
    struct event_list *bin = &self->bins[__builtin_ctzl(self->occupied_bins)];
    const struct scheduled_event *events = items_of(bin);
    uint32_t count = bin->count;
    uint64_t now_ns = events[0].time_ns;
    for (uint32_t i = 1; i < count; i++)
        now_ns = MIN(now_ns, events[i].time_ns);
    INVARIANT(now_ns > shared->now_ns);
    shared->now_ns = now_ns;
    self->occupied_bins &= self->occupied_bins - 1;
    bin->count = 0;
    bool is_sorted = true;
    for (uint32_t i = 0, rank = 0; i < count; i++) {
        if (events[i].time_ns > now_ns) {
            put_in_bin(self, events[i], now_ns);
            continue;
        }
        is_sorted &= (uint32_t)events[i].rank >= rank;
        rank = (uint32_t)events[i].rank;
        append(&self->due, events[i]);
    }
    if (!is_sorted && self->due.count <= MOST_INSERTED)
        sort_by_insertion(items_of(&self->due), self->due.count);
    else if (!is_sorted)
        sort_by_digits(self);
}

static void take_from_many(struct shared_state *shared, struct scheduled_event *next)
{
    struct event_queue *self = arena_at(shared->event_queue);
    if (self->due.count == 0 && self->late.count == 0)
        advance_time(self, shared);
    const struct scheduled_event *due = items_of(&self->due) + self->next_due;
    if (self->late.count > 0 && (self->due.count == 0 || items_of(&self->late)->rank < due->rank)) {
        *next = take_late(self);
        next->time_ns = shared->now_ns;
    } else {
        *next = *due;
        uint32_t left = self->due.count - ++self->next_due;
        if (left > PREFETCH_DISTANCE)
            prefetch_for_events(due + 1, left);
        else if (left == 0)
            self->due.count = self->next_due = 0;
    }
}

bool event_queue_take(struct scheduled_event *next)
{
    struct shared_state *shared = sim.shared;
    INVARIANT(sim_thread()->holds_turn);
    if (shared->event_queue_count == 0)
        return false;
    if (shared->few_count > 0)
        *next = shared->few_events[--shared->few_count];
    else
        take_from_many(shared, next);
    INVARIANT(next->time_ns >= shared->now_ns);
    shared->now_ns = next->time_ns;
    shared->event_queue_count--;
    shared->pending_work -= next->action != ACTION_RESUME_POLLER;
    return true;
}

static bool remove_from(struct event_queue *self, struct event_list *list, uint32_t place,
                        uint32_t wakeup)
{
    struct scheduled_event *events = items_of(list);
    while (place < list->count &&
           (events[place].subject != wakeup ||
            (events[place].action != ACTION_TIME_OUT && events[place].action != ACTION_RESUME)))
        place++;
    if (place == list->count)
        return false;
    sim.shared->time_outs -= events[place].action == ACTION_TIME_OUT;
    sim.shared->pending_work--;
    sim.shared->event_queue_count--;
    if (list != &self->late) {
        memmove(&events[place], &events[place + 1], (--list->count - place) * sizeof *events);
        return true;
    }
    for (; place > 0; place = (place - 1) / 2)
        events[place] = events[(place - 1) / 2];
    take_late(self);
    return true;
}

void event_queue_remove(uint32_t wakeup)
{
    outgrow_few(sim.shared);
    struct event_queue *self = arena_at(sim.shared->event_queue);
    bool is_gone = remove_from(self, &self->due, self->next_due, wakeup) ||
                   remove_from(self, &self->late, 0, wakeup);
    if (self->next_due == self->due.count)
        self->due.count = self->next_due = 0;
    for (int bin = 0; bin < TIME_BITS && !is_gone; bin++) {
        is_gone = remove_from(self, &self->bins[bin], 0, wakeup);
        if (self->bins[bin].count == 0)
            self->occupied_bins &= ~(UINT64_C(1) << bin);
    }
}
