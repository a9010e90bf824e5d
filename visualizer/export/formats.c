/* The table of formats. */
#include "visualizer/export/formats.h"

const struct export_format export_formats[] = {
#define FORMAT(...) {__VA_ARGS__},
#include "visualizer/export/formats.def"
#undef FORMAT
};
const size_t export_format_count = G_N_ELEMENTS(export_formats);

void export_whole(export_function *write, FILE *out, struct trace *trace)
{
    struct filter filter;
    index_build(trace);
    filter_init(&filter, trace);
    write(trace,
          &(struct export_request){.out = out, .last = trace_last_step(trace), .filter = &filter});
    filter_clear(&filter);
}

const char *event_kind_name(enum event_kind kind)
{
    static const char *const names[EVENT_KIND_COUNT] = {
        "enter",   "leave", "send",   "post",   "queued", "match", "clear", "sent",
        "deliver", "room",  "cancel", "attach", "choice", "exit",  "epoch", "issue",
        "land",    "file",  "spawn",  "output", "mark",   "pause", "thread"};
    return kind < EVENT_KIND_COUNT ? names[kind] : "unknown";
}
