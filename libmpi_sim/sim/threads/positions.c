/* Where the threads that are outside MPI were, when the run was stopped. */
#include "libmpi_sim/sim/threads/threads.h"

#include <poll.h>

enum { ANSWER_MS = 900 };

/* Only a thread itself can unwind its stack. */
void threads_note_stop(void)
{
    struct thread *self = own_thread();
    if (!self || self->has_position)
        return;
    sim.host->take_frames(&self->position);
    /* At the end of a parallel region, no frame has the region's line. */
    if (self->phase == THREAD_BLOCKED && self->position.frame_count < MOST_FRAMES) {
        uint32_t place = self->wait.kind == AWAITS_BARRIER ? 0 : self->position.frame_count;
        self->position.frames[self->position.frame_count++] = self->position.frames[place];
        self->position.frames[place] = (uintptr_t)self->caller - 1;
    }
    self->has_position = true;
}

static bool is_shown(const struct thread *thread)
{
    bool is_blocked = thread->phase == THREAD_BLOCKED;
    if (!thread->state || thread->phase == THREAD_ENDED)
        return false;
    return is_blocked ? thread->wait.kind != AWAITS_REGION : !thread->state->call;
}

static void record(const struct thread *thread)
{
    struct position_record position =
        thread->has_position ? thread->position : (struct position_record){0};
    bool is_current = thread == threads()->current;
    position.rank = sim.rank;
    position.thread = thread->number;
    position.state = thread->phase == THREAD_BLOCKED ? POSITION_BLOCKED : POSITION_COMPUTING;
    position.call = is_current ? sim.slot->last_call : thread->activity.last_call;
    position.time_ns = is_current ? sim.clock_ns : thread->activity.simulator.clock_ns;
    position.was_moving = true;
    position.awaits = thread->wait.kind;
    position.other_thread = thread->wait.kind == AWAITS_THREAD ? thread->wait.other : NO_THREAD;
    const struct sync_object *lock =
        thread->phase == THREAD_BLOCKED && thread_wait_is_for_lock(thread->wait.kind)
            ? sync_object_find(thread->wait.object)
            : NULL;
    if (lock && lock->holder != NO_THREAD) {
        position.other_thread = lock->holder;
        position.lock_taken_at = (uintptr_t)lock->taken_at;
    }
    journal_append(&sim.host->journal, RECORD_POSITION, &position, sizeof position);
}

bool threads_record_positions(void)
{
    if (!has_scheduled_threads())
        return false;
    sim.slot->stop_now = true;
    job_send_wakeup(sim.slot, WAKEUP_WITHOUT_TURN);
    int left_ms = ANSWER_MS;
    FOR_EACH_THREAD(thread)
    {
        if (!is_shown(thread))
            continue;
        if (!thread->has_position && !thread->own->is_inside)
            pthread_kill(thread->id, STOP_SIGNAL);
        while (!thread->has_position && left_ms-- > 0)
            poll(NULL, 0, 1);
        record(thread);
    }
    return true;
}
