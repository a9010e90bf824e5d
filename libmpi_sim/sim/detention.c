/* Keeps a message under way until the one that a student picked has been delivered. */
#include "libmpi_sim/sim/sim.h"

static bool is_named(const struct message *message)
{
    const struct picks *picks = &sim.settings->picks;
    for (uint32_t i = 0; i < picks->count; i++)
        if (picks->items[i].detains && picks->items[i].subject == message->id &&
            !(sim.world->picks_spent >> i & 1))
            return true;
    return false;
}

/* Messages do not overtake. */
static bool is_behind_another(const struct message *message)
{
    for (const struct message *other = NULL; (other = queue_after(&sim.world->detained, other));)
        if (other->from == message->from && other->to == message->to)
            return true;
    return false;
}

bool detention_takes(struct message *message)
{
    if (!is_named(message) && !is_behind_another(message))
        return false;
    queue_append(&sim.world->detained, message);
    return true;
}

static void try_again(void)
{
    struct queue detained = sim.world->detained;
    sim.world->detained = (struct queue){0};
    for (struct message *message; (message = queue_remove_after(&detained, NULL));)
        protocol_arrive(message);
}

void detention_note_delivery(const struct message *message)
{
    const struct picks *picks = &sim.settings->picks;
    uint64_t spent = sim.world->picks_spent;
    for (uint32_t i = 0; i < picks->count; i++)
        if (picks->items[i].detains && picks->items[i].outcome == message->id)
            sim.world->picks_spent |= UINT64_C(1) << i;
    if (spent != sim.world->picks_spent)
        try_again();
}

bool detention_end_all(void)
{
    if (!sim.world->detained.first)
        return false;
    sim.world->picks_spent = UINT64_MAX;
    try_again();
    return true;
}
