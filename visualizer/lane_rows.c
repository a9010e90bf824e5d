/* How many rows the timeline takes from the pane, and how its lanes share them. */
#include "visualizer/view.h"

enum { ROOMY_TRACKS = 2, USUAL_PANE_ROWS = 8, LEAST_PANE_ROWS = 6, LEAST_SOURCE_ROWS = 2 };

/* The rows above the first lane and below the last are for the ends of arrows that have no track,
 * and for a rank's messages to itself. */
static struct lane_rows rows_for(int count, bool has_band, int tracks, int margins)
{
    int pitch = 1 + has_band + tracks, top = margins > 1;
    return (struct lane_rows){count * pitch - tracks + margins, top, pitch, has_band};
}

struct lane_rows lane_rows_compact(int height)
{
    return (struct lane_rows){height, 0, 1, false};
}

/* The most tracks with which all lanes fit, or a height of 0. */
static struct lane_rows roomiest(int count, bool has_band, int usual, int most)
{
    for (int tracks = ROOMY_TRACKS + (count > 2); tracks >= !has_band; tracks--) {
        int least = rows_for(count, has_band, tracks, count == 1).height;
        if (least <= (tracks > ROOMY_TRACKS ? usual : most))
            return rows_for(count, has_band, tracks, CLAMP(usual - least, count == 1, 2));
    }
    return (struct lane_rows){0};
}

struct lane_rows lane_rows_choose(const struct view *view, int room, bool shows_source)
{
    int count = (int)view->filter.lanes->len, usual = room - MAX(USUAL_PANE_ROWS, room * 2 / 5),
        most = room - (shows_source ? LEAST_SOURCE_ROWS : MAX(LEAST_PANE_ROWS, room / 3));
    bool has_band = view->trace->has_windows || lane_count(view->trace) > view->trace->size ||
                    view->trace->labels->len > 0 || view->filter.marks;
    struct lane_rows rows = roomiest(count, has_band, usual, most);
    /* One line of source is enough, if that lets every lane be seen. */
    if ((rows.height == 0) != view->swaps_lane_rows)
        return lane_rows_compact(MIN(count, most + (shows_source && count == most + 1)));
    return rows.height ? rows : (struct lane_rows){most, 0, 2 + has_band, has_band};
}
