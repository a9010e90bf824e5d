/* Words for what a rank's threads do outside MPI. */
#pragma once

#include "tracer/index.h"

/* Of an EVENT_THREAD. */
struct phrase tell_thread_change(const struct event *event);
/* Of a THREAD_WAITS: briefly, and then in full. */
struct phrase thread_wait_label(const struct event *wait);
struct phrase thread_wait_words(const struct event *wait);
