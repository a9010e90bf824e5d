/* A row for each step. */
#include "visualizer/export/formats.h"

static void put_number(FILE *out, bool is_there, int64_t number)
{
    if (is_there)
        fprintf(out, "%ld", number);
    fputc(',', out);
}

struct phrase export_csv(const struct trace *trace, const struct export_request *request)
{
    FILE *out = request->out;
    fputs("step,time_ns,rank,thread,peer,tag,bytes,message,line,kind,call,communicator,file,"
          "sentence\r\n",
          out);
    for (uint32_t step = MAX(request->first, 1);
         step <= MIN(request->last, trace_last_step(trace) - 1) && !ferror(out); step++) {
        if (!filter_admits(request->filter, trace, step))
            continue;
        struct event event = trace_event(trace, step);
        bool is_message = event_is_of_message(&event),
             moves_data = is_message || event.kind == EVENT_ISSUE || event.kind == EVENT_LAND;
        int line = 0;
        const struct source *source = trace_source_at(trace, (uint32_t)event.site, &line);
        g_autofree char *sentence = narrate(trace, step),
                        *communicator = text_of(event_has_context(&event)
                                                    ? trace_communicator(trace, event.context)->name
                                                    : "");
        fprintf(out, "%u,%lu,%d,%u,", step, event.time_ns, event.rank, event.thread);
        put_number(out, event_has_context(&event) && event.peer >= 0, event.peer);
        put_number(out, is_message && !context_is_collective(event.context) && event.tag >= 0,
                   event.tag);
        put_number(out, moves_data || event.kind == EVENT_FILE, (int64_t)event.bytes);
        put_number(out, moves_data && event.message, chain_first(trace, step));
        put_number(out, source, line);
        const char *const texts[] = {event_kind_name(event.kind),
                                     trace_function(trace, event.function), communicator,
                                     source ? source->name : "", sentence};
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
            text_put_in_csv(out, texts[i]);
            fputs(i + 1 < G_N_ELEMENTS(texts) ? "," : "\r\n", out);
        }
    }
    return (struct phrase){""};
}
