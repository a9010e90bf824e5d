/* A large job does not fit the processor's caches, and would spend most of its time waiting for
 * memory. So what the coming events need is fetched ahead, in stages: each follows the links that
 * the one before has fetched. */
#include "libmpi_sim/light_ranks.h"
#include "libmpi_sim/sim/sim.h"

static bool has_object(const struct scheduled_event *event)
{
    return event->action >= ACTION_POST;
}

static bool may_resume(const struct scheduled_event *event)
{
    return event->action == ACTION_DELIVER || event->action == ACTION_SENT ||
           event->action <= ACTION_RESUME_POLLER;
}

static void prefetch_subject(const struct scheduled_event *event)
{
    prefetch_bytes(mailbox_of(event->rank), sizeof(struct mailbox));
    if (has_object(event))
        prefetch_bytes(arena_at(event->subject), sizeof(struct message));
}

static void prefetch_linked(const struct scheduled_event *event)
{
    const struct mailbox *mailbox = mailbox_of(event->rank);
    const struct message *message = arena_at(event->subject);
    if (event->action == ACTION_ARRIVE) {
        prefetch_bytes(arena_at(mailbox->expected.first), sizeof(struct operation));
        __builtin_prefetch(&sim.job->ranks[message->from]);
        __builtin_prefetch(&sim.job->ranks[message->to]);
        __builtin_prefetch(&mailbox_of(message->from)->port);
    } else if (event->action == ACTION_POST) {
        prefetch_bytes(arena_at(mailbox->unexpected.first), sizeof(struct message));
    } else if (event->action == ACTION_DELIVER) {
        prefetch_bytes(arena_at(message->receive), sizeof(struct operation));
        __builtin_prefetch(arena_at(message->payload));
        __builtin_prefetch(arena_at(mailbox->waiters.first));
    }
}

void prefetch_for_events(const struct scheduled_event coming[], uint32_t count)
{
    const struct scheduled_event *near = &coming[PREFETCH_DISTANCE - 1],
                                 *middle = near + PREFETCH_DISTANCE,
                                 *far = middle + PREFETCH_DISTANCE;
    if (far < coming + count)
        prefetch_subject(far);
    if (middle < coming + count) {
        prefetch_linked(middle);
        if (light_ranks && may_resume(middle) && middle->rank != middle[-1].rank) {
            prefetch_bytes(&sim.job->ranks[middle->rank], sizeof(struct job_rank));
            light_ranks_prefetch_state(middle->rank);
        }
    }
    if (light_ranks && may_resume(near) && near->rank != near[-1].rank)
        light_ranks_prefetch_work(near->rank);
}

void prefetch_for_turn(void)
{
    enum { LINE_BYTES = 64, SMALL_ARENA_BYTES = 2048 };
    const struct shared_state *shared = sim.shared;
    if (sim.settings->shares_cores || light_ranks)
        return;
    for (size_t at = 0; at <= offsetof(struct shared_state, free_blocks[4]); at += LINE_BYTES)
        prefetch_to_write((const char *)shared + at);
    for (const char *at = (const char *)mailbox_of(0);
         at < (const char *)mailbox_of(MIN(sim.settings->size, 4)); at += LINE_BYTES)
        prefetch_to_write(at);
    prefetch_to_write(&sim.job->turn);
    for (uint64_t at =
             MAX(shared->arena_used - SMALL_ARENA_BYTES, (uint64_t)shared->hosts * ARENA_UNIT);
         at < shared->arena_used; at += LINE_BYTES)
        prefetch_to_write((const char *)shared + at);
}
