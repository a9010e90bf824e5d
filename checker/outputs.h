/* Compares what two executions print, apart from the order of lines and apart from timings. */
#ifndef CHECKER_OUTPUTS_H
#define CHECKER_OUTPUTS_H

#include <glib.h>
#include <stdbool.h>

/* `timings` is a set of the places, in kinds of line, where a number is known to vary by itself. */

/* Learns from two runs of one execution. Returns false if they differ in more than some numbers. */
bool outputs_learn_timings(GHashTable *timings, const char *output, const char *repeated);
/* Gives a line that each has and the other lacks, or "" for none. The caller frees both. */
bool outputs_differ(GHashTable *timings, const char *first, const char *second, char *lines[2]);

#endif
