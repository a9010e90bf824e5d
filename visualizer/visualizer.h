/* Two ways to show a trace. */
#ifndef VISUALIZER_VISUALIZER_H
#define VISUALIZER_VISUALIZER_H

#include "tracer/trace.h"

/* Returns false, after saying why, if the terminal cannot show it. */
bool viewer_run(const struct trace *trace);
void timeline_print(FILE *out, const struct trace *trace);

#endif
