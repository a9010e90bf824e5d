/* Turns a blocking collective into an errand (see errand.h), and takes its result back. */
#include <sys/param.h>

#include "libmpi_sim/coll/executor.h"

/* Beyond this, copying the data in and out costs more than the turns that it saves. */
enum { MOST_DATA_BYTES = 480 << 10 };

static int64_t offset_of(const struct plan *plan, struct region region)
{
    return region.buffer == BUFFER_SCRATCH ? region.offset : plan_stream(plan, region).offset;
}

static void widen(struct span spans[BUFFER_COUNT], const struct plan *plan, struct region region)
{
    if (region.bytes == 0)
        return;
    struct span *span = &spans[region.buffer];
    int64_t offset = offset_of(plan, region);
    span->low = span->high > span->low ? MIN(span->low, offset) : offset;
    span->high = MAX(span->high, offset + region.bytes);
}

static struct stream stream_of_span(const struct plan *plan, enum buffer buffer, struct span span)
{
    return plan_stream(plan, (struct region){buffer, 0, span.low, 0});
}

static uint32_t place_of(const struct delegation *self, const struct plan *plan,
                         struct region region)
{
    return region.bytes ? (uint32_t)(self->shifts[region.buffer] + offset_of(plan, region)) : 0;
}

static bool is_plain(const struct plan *plan)
{
    for (const struct side *side = plan->sides; side < plan->sides + BUFFER_SCRATCH; side++)
        if (side->listed || (side->whole.type && !datatype_is_contiguous(side->whole.type)))
            return false;
    return !plan->op || plan->op->predefined;
}

/* Returns the errand's size, with no chores if it is not worth having. */
static struct errand_size lay_out(struct delegation *self, const struct plan *plan,
                                  const struct schedule *schedule, struct span used[BUFFER_COUNT])
{
    int rounds = schedule->transfers_in_round > 0;
    for (const struct step *step = schedule->steps; step < schedule->steps + schedule->count;
         step++) {
        rounds += step->kind == STEP_WAIT;
        widen(used, plan, step->from);
        widen(used, plan, step->to);
        widen(self->written, plan, step->to);
    }
    int64_t bytes = 0;
    for (enum buffer buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        self->shifts[buffer] = bytes - used[buffer].low;
        bytes += roundup(used[buffer].high - used[buffer].low, (int64_t)alignof(max_align_t));
    }
    if (rounds < 2 || bytes > MOST_DATA_BYTES)
        return (struct errand_size){0};
    return (struct errand_size){schedule->count, schedule->most_transfers_in_round,
                                (uint32_t)bytes};
}

static struct chore chore_for(const struct delegation *self, const struct plan *plan,
                              const struct step *step, uint64_t sequence)
{
    struct chore chore = {.kind = step->kind,
                          .from = place_of(self, plan, step->from),
                          .to = place_of(self, plan, step->to),
                          .bytes =
                              (uint32_t)(step->kind == STEP_RECEIVE ? step->to : step->from).bytes};
    if (step->kind == STEP_SEND || step->kind == STEP_RECEIVE)
        chore.envelope = step_envelope(plan->comm, step, sequence, &chore.process);
    return chore;
}

void delegation_open(struct delegation *self, const struct plan *plan,
                     const struct schedule *schedule, uint64_t sequence)
{
    struct span used[BUFFER_COUNT] = {0};
    *self = (struct delegation){0};
    struct errand_size size =
        is_plain(plan) ? lay_out(self, plan, schedule, used) : (struct errand_size){0};
    struct errand *errand = size.chores ? process->device->errands->open(size) : NULL;
    if (!errand)
        return;
    errand->origin = current_call->origin;
    errand->is_hidden = plan->comm->is_private;
    if (plan->op) {
        const struct datatype *type = plan->sides[BUFFER_SEND].whole.type;
        errand->reduction = op_reduction_number(plan->op, type);
        errand->item_bytes = (uint32_t)type->size;
    }
    for (int i = 0; i < schedule->count; i++)
        errand_chores(errand)[i] = chore_for(self, plan, &schedule->steps[i], sequence);
    for (enum buffer buffer = 0; buffer < BUFFER_SCRATCH; buffer++)
        if (used[buffer].high > 0)
            stream_pack(stream_of_span(plan, buffer, used[buffer]),
                        errand_data(errand) + (self->shifts[buffer] + used[buffer].low),
                        used[buffer].high - used[buffer].low);
    self->errand = errand;
}

void delegation_close(struct delegation *self, const struct plan *plan)
{
    for (enum buffer buffer = 0; buffer < BUFFER_SCRATCH; buffer++) {
        struct span span = self->written[buffer];
        if (span.high > 0)
            stream_unpack(stream_of_span(plan, buffer, span),
                          errand_data(self->errand) + (self->shifts[buffer] + span.low),
                          span.high - span.low);
    }
    self->errand = NULL;
    process->device->errands->close();
}
