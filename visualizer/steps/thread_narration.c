#include "visualizer/steps/thread_narration.h"

#include "model/thread_wait.h"

struct phrase thread_wait_label(const struct event *wait)
{
    switch (wait->mode) {
    case AWAITS_MUTEX:
    case AWAITS_SHARED_LOCK:
    case AWAITS_CRITICAL:
        return wait->tag < 0
                   ? phrase("awaits lock %lu", wait->bytes)
                   : phrase("awaits lock %lu from %d.%d", wait->bytes, wait->rank, wait->tag);
    case AWAITS_BARRIER:
        return phrase("at a barrier");
    case AWAITS_THREAD:
        return phrase("joins %d.%d", wait->rank, wait->tag);
    case AWAITS_TASKS:
        return phrase("awaits tasks");
    default:
        return phrase("awaits a thread");
    }
}

struct phrase thread_wait_words(const struct event *wait)
{
    switch (wait->mode) {
    case AWAITS_MUTEX:
    case AWAITS_SHARED_LOCK:
        return wait->tag < 0
                   ? phrase("waits for lock %lu", wait->bytes)
                   : phrase("waits for lock %lu, which thread %d holds", wait->bytes, wait->tag);
    case AWAITS_CRITICAL:
        return phrase("waits to enter a critical section (lock %lu), which thread %d is in",
                      wait->bytes, wait->tag);
    case AWAITS_CONDITION:
        return phrase("waits for another thread to signal a condition");
    case AWAITS_SEMAPHORE:
        return phrase("waits for another thread to post a semaphore");
    case AWAITS_BARRIER:
        return phrase("waits for the other threads at a barrier");
    case AWAITS_THREAD:
        return phrase("waits for thread %d to end", wait->tag);
    case AWAITS_TASKS:
        return phrase("waits for tasks to end");
    case AWAITS_ORDERED:
        return phrase("waits for the earlier iterations of an ordered loop");
    default:
        return phrase("waits for another thread to set a value");
    }
}

static struct phrase deed_of(const struct event *event)
{
    switch (event->detail) {
    case THREAD_STARTS:
        return phrase("starts, at the request of thread %d", event->tag);
    case THREAD_ENDS:
        return phrase("comes to its end");
    case THREAD_ENTERS_REGION:
        return event->tag < 0 ? phrase("opens a parallel region of %lu threads", event->bytes)
                              : phrase("joins in the parallel region of thread %d", event->tag);
    case THREAD_LEAVES_REGION:
        return event->mode ? phrase("leaves the parallel region, and has no work until the next")
                           : phrase("goes on alone after the parallel region");
    case THREAD_WAITS:
        return thread_wait_words(event);
    default:
        return thread_wait_is_for_lock(event->mode) ? phrase("has stopped waiting for the lock")
                                                    : phrase("has stopped waiting, and goes on");
    }
}

struct phrase tell_thread_change(const struct event *event)
{
    return phrase("Thread %d of rank %d %s.", event->thread, event->rank, deed_of(event).text);
}
