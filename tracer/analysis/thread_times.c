#include "tracer/analysis/thread_times.h"

struct thread_times thread_times_of(const struct trace *trace)
{
    struct thread_times times = {0};
    bool has_threads = false;
    double idle = 0, whole_ns = (double)MAX(trace->end_ns, 1) * lane_count(trace);
    for (int lane = 0; lane < lane_count(trace); lane++) {
        bool is_first = lane == first_lane_of(trace, rank_of_lane(trace, lane));
        double *share = is_first ? &times.computing : &idle;
        uint64_t since_ns = 0;
        FOR_EACH_AFTER (each, trace, lane, 0, UINT32_MAX) {
            const struct event *event = &each.event;
            *share += (double)(event->time_ns - since_ns) / whole_ns;
            since_ns = event->time_ns;
            has_threads |= event->kind == EVENT_THREAD;
            if (event->kind == EVENT_ENTER || event->kind == EVENT_LEAVE)
                share = event->kind == EVENT_ENTER ? &times.in_mpi : &times.computing;
            else if (event_is_thread_change(event, THREAD_WAITS))
                share = &times.waiting;
            else if (event->kind == EVENT_THREAD)
                share = event_stops_thread(event) ? &idle : &times.computing;
            else if (event->kind == EVENT_EXIT)
                share = &idle;
        }
    }
    return has_threads ? times : (struct thread_times){0};
}

uint32_t thread_wait_at(const struct trace *trace, int lane, uint32_t step)
{
    g_autoptr(GArray) all = lanes_list_open(trace, lane, lane + 1, step);
    FOR_EACH_IN (const struct open_step, open, all)
        if (event_is_thread_change(&open->event, THREAD_WAITS))
            return open->step;
    return 0;
}
