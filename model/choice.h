/* The freedoms that MPI leaves to an implementation. libmpi_sim/sim/chooser.h decides them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Stored in traces: add at the end. */
enum choice {
    CHOICE_DELAY,      /* how long a rank is held up, as by its operating system */
    CHOICE_MATCH,      /* whose waiting message a wildcard takes */
    CHOICE_COMPLETION, /* which finished request MPI_Waitany or MPI_Testany returns */
    CHOICE_LANDING,    /* whether a one-sided transfer happens as late as it may, or at once */
    /* The rest are made only by the checker's search, and by a replay. */
    CHOICE_POLL,      /* whether a test or a probe finds what it could */
    CHOICE_ORDER,     /* who is next at a lock, or at a place that is updated atomically */
    CHOICE_BUFFERING, /* whose send is buffered, or whose collective call returns early */
    /* Which of a rank's threads is next. */
    CHOICE_THREAD_LOCK,
    CHOICE_THREAD_SEND,
    CHOICE_THREAD_RECEIVE,
};

/* What a student chose in the viewer or in a puzzle. A message that is delayed until another has
 * been delivered is just a slow one, and no standard send has to be buffered, so every such run is
 * legal. */
enum { MOST_PICKS = 64 };

struct picks {
    uint32_t count;
    struct pick {
        enum pick_kind { PICK_CHOICE = 'c', PICK_DELAY = 'm', PICK_UNBUFFERED = 'u' } kind;
        uint64_t subject; /* the message, or the choice's number */
        uint64_t outcome; /* the message that must come first, or the alternative */
    } items[MOST_PICKS];
};

/* Adds "m3:5,c7:1,u9:0" to the picks. */
bool picks_parse(struct picks *picks, const char *text);
