/* A trace arranged for telling: numbered steps, and what lasts from one step to another. */
#ifndef VISUALIZER_STORY_H
#define VISUALIZER_STORY_H

#include "tracer/trace.h"

/* The end of something that lasts beyond the last step. */
#define NEVER G_MAXUINT

struct moment {
    const struct event *event;  /* NULL for the first step and the last, which frame the run */
    const struct event *ending; /* of a call in which nothing happened, and which is one step */
    uint32_t site;     /* where the event's rank is in its program, or the call that it concerns */
    guint sent_at;     /* for a return: the step at which the call sent its last message, or 0 */
    guint received_at; /* for a send: when it was delivered */
};

enum span_kind {
    SPAN_CALL,
    SPAN_EXPECTED,   /* a receive in the expected queue */
    SPAN_UNEXPECTED, /* a message in the unexpected queue */
    SPAN_SYSTEM,     /* its data in the system buffer */
    SPAN_ATTACHED,   /* a buffered send's copy */
    SPAN_ATTACHMENT, /* the attached buffer itself */
    SPAN_KIND_COUNT
};

struct span {
    enum span_kind kind;
    guint begin, end;
};

enum arrow_kind { ARROW_MESSAGE, ARROW_REQUEST, ARROW_CLEAR, ARROW_DATA };

struct arrow {
    enum arrow_kind kind;
    guint begin, end;
    int from, to;
};

struct lane {
    GArray *spans;
    guint exit;
};

struct story {
    const struct trace *trace;
    GArray *steps, *arrows;
    struct lane *lanes;
};

struct story *story_new(const struct trace *trace);
void story_free(struct story *story);

static inline struct moment *story_step(const struct story *story, guint number)
{
    return &g_array_index(story->steps, struct moment, number);
}

static inline guint story_last(const struct story *story)
{
    return story->steps->len - 1;
}

uint64_t story_time_ns(const struct story *story, guint number);

/* narration.c: printable sentences, which the caller frees. */
char *narrate(const struct story *story, guint number);
char *narrate_setting(const struct trace *trace);

/* window_narration.c */
struct phrase tell_one_sided(const struct trace *trace, const struct event *event);

#endif
