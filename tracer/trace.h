/* A finished run, as the viewer and the reports see it. It refers to nothing outside itself. */
#ifndef TRACER_TRACE_H
#define TRACER_TRACE_H

#include "model/finding_kind.h"
#include "tracer/event.h"
#include "tracer/text.h"

struct source {
    char *name;
    char **lines; /* printable; none if the file could not be read */
    int line_count;
};

/* Site 0 is an unknown place. */
struct site {
    uint32_t source;
    int line;
};

/* The texts in a place and in a finding are phrases, and never NULL. */
struct place {
    int rank;
    uint32_t site;
    char *call;
    GPtrArray *details;
    char *likewise; /* stands for the details when many places of one line are shown as one */
};

struct finding {
    enum finding_kind kind;
    enum severity severity;
    uint64_t time_ns;
    char *message, *why, *fix;
    const char *replay; /* an interned token, in the result of a check */
    GPtrArray *places;
};

struct trace {
    char *program;
    int size;
    bool is_real;
    uint64_t eager_limit, system_buffer, seed;
    uint64_t end_ns;
    bool is_partial;      /* events are missing at the end */
    bool is_unrepeatable; /* threads or a blocked rank made the order depend on real time */
    uint64_t executions;  /* of which this is the result */
    bool is_incomplete;
    GPtrArray *sources;
    GArray *sites;
    GPtrArray *functions; /* names, by an event's `function` */
    GPtrArray *findings;  /* the root cause first */
    GArray *events;       /* by time */
};

struct trace *trace_new(void);
void trace_free(struct trace *trace);

/* `text` may be NULL. Returns the source's number. */
uint32_t trace_add_source(struct trace *trace, const char *name, const char *text);
/* NULL for an unknown site. */
const struct source *trace_source_at(const struct trace *trace, uint32_t site, int *line);
/* "ring.c:17", or "" for an unknown site. */
struct phrase trace_location(const struct trace *trace, uint32_t site);
const char *trace_function(const struct trace *trace, unsigned function);

struct finding *trace_add_finding(struct trace *trace, enum finding_kind kind,
                                  enum severity severity, uint64_t time_ns, const char *message);
void finding_explain(struct finding *finding, const char *why, const char *fix);
struct place *finding_add(struct finding *finding, int rank, uint32_t site, const char *call);
/* An empty detail is left out. */
void place_add_detail(struct place *place, const char *detail);
void place_set_likewise(struct place *place, const char *likewise);

extern const char *const finding_kind_names[FINDING_KIND_COUNT];
extern const char *const severity_names[SEVERITY_COUNT];

/* trace_file.c. See docs/trace-format.md. */
bool trace_file_is_trace(const char *path);
/* Returns false with errno set. */
bool trace_write(const struct trace *trace, FILE *out);
struct trace *trace_read(const char *path, struct phrase *problem);

#endif
