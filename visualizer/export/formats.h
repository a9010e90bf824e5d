/* The formats that a trace can be exported in. */
#ifndef VISUALIZER_EXPORT_FORMATS_H
#define VISUALIZER_EXPORT_FORMATS_H

#include "visualizer/filter.h"
#include "visualizer/visualizer.h"

typedef struct phrase export_function(const struct trace *trace,
                                      const struct export_request *request);

#define FORMAT(name, is_folder, function) export_function function;
#include "visualizer/export/formats.def"
#undef FORMAT

/* The names of an event's kind, for the formats that programs read. */
const char *event_kind_name(enum event_kind kind);

#endif
