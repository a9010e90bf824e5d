/* A rank's threads as actors, each with a vector clock of its own. */
#include "libmpi_sim/sim/explore/exploration.h"

static int room_of(int rank)
{
    return rank < sim.job->ranks[0].world_size ? sim.settings->thread_room : 0;
}

int actor_of(int rank, int thread)
{
    return thread == 0 || thread > room_of(rank) || sim.job->ranks[rank].threads_run_freely
               ? rank
               : sim.shared->ranks_followed + rank * room_of(rank) + thread - 1;
}

static uint32_t *clock_of_thread(int thread)
{
    return thread <= explorer_rank_of(sim.rank)->last_thread
               ? vector_clock_of(explorer_actor(&this_rank()->explorer, sim.rank, thread))
               : NULL;
}

void actors_open(void)
{
    exploration()->actors =
        arena_ref(arena_take_zeroed((size_t)sim.shared->clock_width * sizeof(struct actor)));
    for (int rank = 0; rank < sim.shared->ranks_followed; rank++)
        actor_at(rank)->clock = arena_ref(arena_take_zeroed(vector_clock_bytes()));
}

void actors_join(void)
{
    struct explorer *explorer = &this_rank()->explorer;
    explorer->width = sim.shared->clock_width;
    explorer->actor = sim.rank;
    explorer->clock = vector_clock_of(sim.rank);
    explorer->first_thread_actor = actor_of(sim.rank, 1);
    explorer->thread_room = room_of(sim.rank);
    explorer->clock_of_thread = clock_of_thread;
    if (sim.slot->world_first == 0 || sim.slot->parent >= sim.shared->ranks_followed)
        return;
    FOR_EACH_ACTOR(actor, sim.slot->parent)
    clock_join(explorer->clock, vector_clock_of(actor), explorer->width);
}

void explorer_switch_thread(int thread)
{
    struct explorer *explorer = &this_rank()->explorer;
    int32_t *last = &explorer_rank_of(sim.rank)->last_thread;
    for (int other = 1; thread == NO_THREAD && other <= *last; other++)
        clock_join(clock_of_thread(0), clock_of_thread(other), explorer->width);
    if (thread == NO_THREAD || thread > explorer->thread_room) {
        sim.job->result.unchecked_parts |= UNCHECKED_THREADS;
        explorer->has_unfollowed_threads = true;
        thread = 0;
    }
    while (*last < thread)
        actor_at(explorer_actor(explorer, sim.rank, ++*last))->clock =
            arena_ref(arena_take_zeroed(vector_clock_bytes()));
    explorer->thread = thread;
    explorer->actor = explorer_actor(explorer, sim.rank, thread);
    explorer->clock = clock_of_thread(thread);
}
