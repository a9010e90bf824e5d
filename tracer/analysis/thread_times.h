/* What all the threads of a run spend their time on. */
#pragma once

#include "tracer/index.h"

/* As shares of the run's length times the number of threads. The rest is outside parallel regions,
 * or before a thread's start or after its end. */
struct thread_times {
    double computing, in_mpi, waiting;
};

/* All zeros unless the simulator has scheduled threads. */
struct thread_times thread_times_of(const struct trace *trace);

/* The THREAD_WAITS that the lane is in at `step`, or 0. */
uint32_t thread_wait_at(const struct trace *trace, int lane, uint32_t step);
