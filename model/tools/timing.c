/* A rank runs ahead until it must wait, and the one event of each message is the start of its data,
 * which must book the network in order of time. The costs are those of
 * libmpi_sim/sim/protocol.c. */
#include "model/tools/timing.h"

#include <sys/mman.h>

#include "base/hash.h"
#include "model/message.h"

enum { EXTRAPOLATED_ABOVE = 9000000, TIME_BITS = 64, SEQUENCE_BITS = 40, LEAST_BUCKETS = 1 << 10 };
#define NOT_YET UINT64_MAX

/* Schedules of millions of steps must be small. */
struct short_step {
    uint32_t kind : 3, channel : 1, peer : 28, bytes;
};

struct rank_clock {
    int next, end; /* steps */
    int pending;
    uint64_t clock_ns, ready_ns;
    struct port port;
};

/* Begun by whichever side comes first, which then waits in a bucket for the other. */
struct message {
    uint32_t next, from, to, bytes;
    bool channel, is_eager;
    uint64_t arrives_ns, posted_ns, streamed_ns;
};

/* As on the simulator's event queue, ties go to the lower rank, and then to what was foreseen
 * sooner. */
struct start {
    uint64_t time_ns, order;
    uint32_t message, lead_ns;
};

struct engine {
    const struct timing_request *request;
    GArray *steps, *messages, *woken;
    struct rank_clock *ranks;
    struct host_load *hosts;
    uint32_t *buckets, bucket_mask, spare_messages;
    uint64_t sequence, planned, now_ns;
    struct bin {
        struct start *starts;
        size_t count, capacity;
    } bins[TIME_BITS + 1];
    struct timing result;
};

static struct message *message_at(const struct engine *self, uint32_t number)
{
    return &g_array_index(self->messages, struct message, number);
}

static int compare_later(const void *first, const void *second)
{
    const struct start *one = first, *other = second;
    if (one->order >> SEQUENCE_BITS == other->order >> SEQUENCE_BITS &&
        one->lead_ns != other->lead_ns)
        return one->lead_ns > other->lead_ns ? 1 : -1;
    return (one->order < other->order) - (one->order > other->order);
}

/* A radix heap: bin n has the starts whose time first differs from the present in bit n - 1. It
 * reads memory in order, which a binary heap of this size would not. */
static void file_start(struct engine *self, struct start start)
{
    int number = start.time_ns == self->now_ns
                     ? 0
                     : TIME_BITS - __builtin_clzl(start.time_ns ^ self->now_ns);
    struct bin *bin = &self->bins[number];
    if (bin->count == bin->capacity)
        bin->starts =
            g_renew(struct start, bin->starts, bin->capacity = MAX(64, 2 * bin->capacity));
    bin->starts[bin->count++] = start;
}

static void plan_start(struct engine *self, uint32_t message, uint64_t since_ns, uint64_t lead_ns,
                       uint32_t rank)
{
    self->planned++;
    file_start(self, (struct start){MAX(since_ns + lead_ns, self->now_ns),
                                    (uint64_t)rank << SEQUENCE_BITS | self->sequence++, message,
                                    (uint32_t)MIN(lead_ns, UINT32_MAX)});
}

/* On a large machine nearly every access misses the cache. Each stage needs the one before. */
static ALWAYS_INLINE void prefetch_for_coming(const struct engine *self, const struct bin *present)
{
    enum { STAGE = 3 };
    if (present->count <= 3 * STAGE)
        return;
    const struct start *next = present->starts + present->count - 1;
    __builtin_prefetch(message_at(self, next[-3 * STAGE].message));
    const struct message *later = message_at(self, next[-2 * STAGE].message),
                         *sooner = message_at(self, next[-STAGE].message);
    for (int side = 0; side < 2; side++) {
        uint32_t rank = side ? later->to : later->from;
        const struct host_load *host = &self->hosts[host_of(self->request->nodes[rank])];
        __builtin_prefetch(&self->ranks[rank]);
        __builtin_prefetch(&self->ranks[rank].port);
        __builtin_prefetch(host->links);
        __builtin_prefetch(&host->links[2 * AXES - 1]);
        __builtin_prefetch(host->engines[side]);
        __builtin_prefetch(&host->engines[side][self->request->platform->engines - 1]);
        const struct short_step *made = (struct short_step *)self->steps->data +
                                        self->ranks[side ? sooner->to : sooner->from].next;
        __builtin_prefetch(made);
        __builtin_prefetch(made + 8);
    }
}

static struct start take_start(struct engine *self)
{
    struct bin *present = self->bins, *bin = present;
    while (bin->count == 0)
        bin++;
    if (bin != present) {
        self->now_ns = NOT_YET;
        for (size_t i = 0; i < bin->count; i++)
            self->now_ns = MIN(self->now_ns, bin->starts[i].time_ns);
        for (size_t i = 0; i < bin->count; i++)
            file_start(self, bin->starts[i]);
        bin->count = 0;
        qsort(present->starts, present->count, sizeof *present->starts, compare_later);
    }
    self->planned--;
    prefetch_for_coming(self, present);
    return present->starts[--present->count];
}

/* Neighbouring ranks get neighbouring buckets. */
static uint32_t *bucket_of(const struct engine *self, uint32_t from, uint32_t to)
{
    return &self->buckets[(to + hash_pair(from - to, 0)) & self->bucket_mask];
}

/* The oldest message that the other side has begun, or else a new one. */
static uint32_t join_message(struct engine *self, uint32_t from, uint32_t to, bool channel,
                             bool is_send)
{
    if (!self->spare_messages) {
        self->spare_messages = self->messages->len;
        g_array_set_size(self->messages, self->messages->len + 1);
    }
    uint32_t *link = bucket_of(self, from, to), number;
    for (; (number = *link); link = &message_at(self, number)->next) {
        const struct message *message = message_at(self, number);
        if (message->from == from && message->to == to && message->channel == channel &&
            (is_send ? message->arrives_ns : message->posted_ns) == NOT_YET) {
            *link = message->next;
            return number;
        }
    }
    *link = number = self->spare_messages;
    self->spare_messages = message_at(self, number)->next;
    *message_at(self, number) =
        (struct message){0, from, to, 0, channel, false, NOT_YET, NOT_YET, NOT_YET};
    return number;
}

static void finish_side(struct engine *self, uint32_t rank, uint64_t time_ns)
{
    struct rank_clock *state = &self->ranks[rank];
    state->ready_ns = MAX(state->ready_ns, time_ns);
    if (--state->pending == 0)
        g_array_append_val(self->woken, rank);
}

static uint64_t latency_of(const struct engine *self, const struct message *message)
{
    return network_latency_ns(self->request->platform, self->request->nodes[message->from],
                              self->request->nodes[message->to]);
}

static const struct medium *medium_between(const struct engine *self, uint32_t one, uint32_t other)
{
    return network_medium(self->request->platform, self->request->nodes[one],
                          self->request->nodes[other]);
}

/* Called when either side has begun, and when the data has been booked. */
static void advance(struct engine *self, uint32_t number)
{
    struct message *message = message_at(self, number);
    if (message->arrives_ns == NOT_YET || message->posted_ns == NOT_YET ||
        (message->is_eager && message->streamed_ns == NOT_YET))
        return;
    if (message->streamed_ns == NOT_YET) {
        plan_start(self, number, MAX(message->arrives_ns, message->posted_ns),
                   latency_of(self, message) +
                       medium_between(self, message->from, message->to)->handshake_ns,
                   message->from);
        return;
    }
    if (!message->is_eager)
        finish_side(self, message->from, message->streamed_ns);
    finish_side(self, message->to,
                !message->is_eager ? message->streamed_ns + latency_of(self, message)
                : message->posted_ns <= message->arrives_ns
                    ? message->streamed_ns
                    : MAX(message->posted_ns, message->streamed_ns) +
                          time_for_ns(message->bytes, self->request->platform->copy_bandwidth));
    message->next = self->spare_messages;
    self->spare_messages = number;
}

static void begin_transfer(struct engine *self, uint32_t rank, struct short_step step)
{
    struct rank_clock *state = &self->ranks[rank];
    const struct medium *medium = medium_between(self, rank, step.peer);
    bool is_send = step.kind == STEP_SEND;
    uint32_t number = join_message(self, is_send ? rank : step.peer, is_send ? step.peer : rank,
                                   step.channel, is_send);
    struct message *message = message_at(self, number);
    state->clock_ns += medium->overhead_ns;
    if (is_send) {
        message->bytes = step.bytes;
        message->is_eager =
            protocol_for(SEND_STANDARD, step.bytes, medium->eager_limit) == PROTOCOL_EAGER;
        message->arrives_ns = state->clock_ns + latency_of(self, message);
    } else {
        message->posted_ns = state->clock_ns++;
    }
    if (is_send && message->is_eager) {
        plan_start(self, number, state->clock_ns, message->arrives_ns - state->clock_ns,
                   message->to);
        state->clock_ns += time_for_ns(step.bytes, self->request->platform->copy_bandwidth);
    } else {
        state->pending++;
    }
    advance(self, number);
}

/* So that a round's cache misses overlap. */
static ALWAYS_INLINE void prefetch_round(const struct engine *self, uint32_t rank)
{
    const struct rank_clock *state = &self->ranks[rank];
    for (int next = state->next + 1; next < state->end; next++) {
        struct short_step step = g_array_index(self->steps, struct short_step, next);
        if (step.kind == STEP_WAIT)
            return;
        if (step.kind == STEP_COPY || step.kind == STEP_REDUCE)
            continue;
        const struct message *message =
            message_at(self, *(step.kind == STEP_SEND ? bucket_of(self, rank, step.peer)
                                                      : bucket_of(self, step.peer, rank)));
        __builtin_prefetch(message);
        __builtin_prefetch(&message->streamed_ns);
    }
}

struct walker {
    struct engine *engine;
    uint32_t rank;
};

static struct short_step step_at(const struct walker *walker, int index)
{
    return g_array_index(walker->engine->steps, struct short_step, index);
}

static enum step_kind kind_of(void *walker, int index)
{
    return step_at(walker, index).kind;
}

static int start_transfer(void *walker, int index)
{
    const struct walker *self = walker;
    begin_transfer(self->engine, self->rank, step_at(self, index));
    return 0;
}

static void work_locally(void *walker, int index)
{
    const struct walker *self = walker;
    self->engine->ranks[self->rank].clock_ns +=
        time_for_ns(step_at(self, index).bytes, self->engine->request->platform->copy_bandwidth);
}

static int end_round(void *walker)
{
    const struct walker *self = walker;
    struct rank_clock *state = &self->engine->ranks[self->rank];
    if (state->pending == 0)
        state->clock_ns = MAX(state->clock_ns, state->ready_ns);
    return state->pending;
}

static void run(struct engine *self, uint32_t rank)
{
    struct rank_clock *state = &self->ranks[rank];
    prefetch_round(self, rank);
    schedule_walk((struct step_actions){kind_of, start_transfer, work_locally, end_round},
                  &(struct walker){self, rank}, &state->next, state->end);
}

struct carried {
    double *link_bytes, bytes;
};

static void count_on_link(void *context, int link)
{
    struct carried *carried = context;
    carried->link_bytes[link] += carried->bytes;
}

static void stream(struct engine *self, struct start start)
{
    const struct timing_request *request = self->request;
    struct message *message = message_at(self, start.message);
    struct endpoint from = {request->nodes[message->from], &self->ranks[message->from].port},
                    to = {request->nodes[message->to], &self->ranks[message->to].port};
    message->streamed_ns = network_stream(request->platform, self->hosts, from, to, start.time_ns,
                                          message->bytes, message->is_eager);
    advance(self, start.message);
}

/* Returns false if there are too many. */
static bool build_steps(struct engine *self, struct schedule *schedule)
{
    const struct timing_request *request = self->request;
    struct collective_call call = request->call;
    for (call.rank = 0; call.rank < call.size && self->result.messages <= MOST_MODELLED_MESSAGES;
         call.rank++) {
        schedule_clear(schedule);
        request->algorithm->build(schedule, &call);
        schedule_wait(schedule);
        self->ranks[call.rank].next = (int)self->steps->len;
        struct short_step *all = (struct short_step *)g_array_set_size(
                                     self->steps, self->steps->len + (guint)schedule->count)
                                     ->data,
                          *made = all + self->ranks[call.rank].next;
        for (const struct step *step = schedule->steps; step < schedule->steps + schedule->count;
             step++) {
            *made++ = (struct short_step){step->kind, step->channel != 0, (uint32_t)step->peer,
                                          (uint32_t)step_bytes(step)};
            if (step->kind != STEP_SEND)
                continue;
            self->result.messages++;
            network_route(request->platform, request->nodes[call.rank], request->nodes[step->peer],
                          count_on_link,
                          &(struct carried){self->result.link_bytes, (double)step->from.bytes});
        }
        self->ranks[call.rank].end = (int)(self->steps->len = (guint)(made - all));
    }
    return self->result.messages <= MOST_MODELLED_MESSAGES && !schedule->out_of_memory;
}

/* Scattered reads of large arrays would otherwise miss the TLB too. */
static void prefer_huge_pages(void *array, size_t bytes)
{
    enum { HUGE_PAGE = 2 << 20 };
    size_t skipped = -(uintptr_t)array % HUGE_PAGE;
    if (bytes > skipped + HUGE_PAGE)
        madvise((char *)array + skipped, bytes - skipped, MADV_HUGEPAGE);
}

static struct timing time_schedules(const struct timing_request *request, struct schedule *schedule,
                                    double *mean_ns)
{
    int size = request->call.size,
        hosts = platform_host_count(request->platform) + (int)request->platform->uplinks;
    uint32_t bucket_count = MAX(LEAST_BUCKETS, 16U << g_bit_storage((gulong)size));
    guint likely_steps = 512 * (guint)MIN(size, MOST_HOSTS);
    g_autoptr(GArray) steps =
        g_array_sized_new(false, false, sizeof(struct short_step), likely_steps);
    g_autoptr(GArray) messages = g_array_set_size(
        g_array_sized_new(false, true, sizeof(struct message), bucket_count / 2), 1);
    g_autoptr(GArray) woken = g_array_new(false, false, sizeof(uint32_t));
    g_autofree struct rank_clock *ranks = g_new0(struct rank_clock, (size_t)size);
    g_autofree struct host_load *loads = g_new0(struct host_load, (size_t)hosts);
    g_autofree uint32_t *buckets = g_new0(uint32_t, bucket_count);
    prefer_huge_pages(steps->data, likely_steps * sizeof(struct short_step));
    prefer_huge_pages(messages->data, bucket_count / 2 * sizeof(struct message));
    prefer_huge_pages(ranks, (size_t)size * sizeof *ranks);
    prefer_huge_pages(loads, (size_t)hosts * sizeof *loads);
    prefer_huge_pages(buckets, bucket_count * sizeof *buckets);
    struct engine self = {request,
                          steps,
                          messages,
                          woken,
                          ranks,
                          loads,
                          buckets,
                          bucket_count - 1,
                          .result = {.link_bytes = g_new0(double, (size_t)hosts *LINKS_OF_HOST),
                                     .link_count = hosts * LINKS_OF_HOST}};
    if ((self.result.is_too_large = !build_steps(&self, schedule)))
        return self.result;
    for (int rank = 0; rank < size; rank++)
        run(&self, (uint32_t)rank);
    while (woken->len > 0 || self.planned > 0) {
        if (woken->len > 0)
            run(&self, g_array_index(woken, uint32_t, --woken->len));
        else
            stream(&self, take_start(&self));
    }
    for (int bin = 0; bin <= TIME_BITS; bin++)
        g_free(self.bins[bin].starts);
    *mean_ns = 0;
    for (int rank = 0; rank < size; rank++) {
        self.result.ns = MAX(self.result.ns, (double)ranks[rank].clock_ns);
        *mean_ns += (double)ranks[rank].clock_ns / size;
    }
    return self.result;
}

/* Two short runs show what each further round adds. */
struct timing timing_of(const struct timing_request *request)
{
    struct schedule schedule = {.most_alike_rounds = 1};
    request->algorithm->build(&schedule, &request->call);
    bool is_long =
        !request->is_exact && schedule.rounds_left_out * request->call.size > EXTRAPOLATED_ABOVE;
    double mean_ns[2] = {0};
    schedule.most_alike_rounds = is_long ? MAX(1, EXTRAPOLATED_ABOVE / 8 / request->call.size) : 0;
    struct timing timing = time_schedules(request, &schedule, &mean_ns[0]);
    if (is_long && !timing.is_too_large) {
        struct timing shorter = timing;
        int64_t left_out = schedule.rounds_left_out;
        schedule.most_alike_rounds *= 2;
        timing = time_schedules(request, &schedule, &mean_ns[1]);
        double times =
            (double)schedule.rounds_left_out / (double)MAX(1, left_out - schedule.rounds_left_out);
        timing.ns += times * (mean_ns[1] - mean_ns[0]);
        timing.messages += times * (timing.messages - shorter.messages);
        for (int link = 0; link < timing.link_count; link++)
            timing.link_bytes[link] += times * (timing.link_bytes[link] - shorter.link_bytes[link]);
        timing.is_extrapolated = schedule.rounds_left_out > 0;
        g_free(shorter.link_bytes);
    }
    schedule_free(&schedule);
    return timing;
}
