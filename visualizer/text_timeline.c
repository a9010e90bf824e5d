/* The steps as plain lines, for a pipe or a file. */
#include "model/units.h"
#include "visualizer/story.h"
#include "visualizer/visualizer.h"

enum { TIME_COLUMNS = 10 };

void timeline_print(FILE *out, const struct trace *trace)
{
    struct story *story = story_new(trace);
    g_autofree char *setting = narrate_setting(trace);
    fprintf(out, "%s\n", setting);
    for (guint number = 1; number <= story_last(story) && !ferror(out); number++) {
        g_autofree char *time = text_of(duration_phrase(story_time_ns(story, number)).text);
        g_autofree char *sentence = narrate(story, number);
        struct phrase location = trace_location(trace, story_step(story, number)->site);
        fprintf(out, "%5u  %*s%s  %s", number, MAX(0, TIME_COLUMNS - text_width(time)), "", time,
                sentence);
        fprintf(out, *location.text ? "  [%s]\n" : "%s\n", location.text);
    }
    story_free(story);
}
