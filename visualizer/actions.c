/* The keys. One table both handles them and explains them. */
#include "visualizer/view.h"

enum { PAGE_STEPS = 20, KEY_NAME_COLUMNS = 16 };

static void go_to(struct view *view, long number)
{
    view->cursor = (guint)CLAMP(number, 0, (long)story_last(view->story));
    view->follows_cursor = true;
    view->scroll = 0;
}

static void step(struct view *view, int amount)
{
    go_to(view, (long)view->cursor + amount);
}

static void go_to_edge(struct view *view, int direction)
{
    go_to(view, direction < 0 ? 0 : story_last(view->story));
}

static void step_on_lane(struct view *view, int direction)
{
    const struct event *start = view_step(view)->event;
    do
        step(view, direction);
    while (start && view_step(view)->event && view_step(view)->event->rank != start->rank);
}

static void scroll_panes(struct view *view, int amount)
{
    view->follows_cursor = false;
    view->first_rank += amount;
    view->scroll += amount;
}

static void show_help(struct view *view, int unused)
{
    (void)unused;
    view->shows_help = true;
}

static void quit(struct view *view, int unused)
{
    (void)unused;
    view->has_quit = true;
}

static const struct action {
    int keys[2];
    const char *names, *purpose;
    void (*perform)(struct view *view, int amount);
    int amount;
} actions[] = {
    {{KEY_RIGHT, ' '}, N_("Right, Space"), N_("one step forward"), step, 1},
    {{KEY_LEFT, KEY_BACKSPACE}, N_("Left"), N_("one step back"), step, -1},
    {{'n', 'n'}, "n", N_("this rank's next step"), step_on_lane, 1},
    {{'p', 'p'}, "p", N_("this rank's previous step"), step_on_lane, -1},
    {{KEY_NPAGE, KEY_NPAGE}, N_("Page Down"), N_("20 steps forward"), step, PAGE_STEPS},
    {{KEY_PPAGE, KEY_PPAGE}, N_("Page Up"), N_("20 steps back"), step, -PAGE_STEPS},
    {{KEY_HOME, 'g'}, N_("Home, g"), N_("the start"), go_to_edge, -1},
    {{KEY_END, 'G'}, N_("End, G"), N_("the end, with what was found"), go_to_edge, 1},
    {{KEY_DOWN, 'j'}, N_("Down, j"), N_("scroll the ranks and the findings down"), scroll_panes, 1},
    {{KEY_UP, 'k'}, N_("Up, k"), N_("scroll them up"), scroll_panes, -1},
    {{'?', KEY_F(1)}, "?", N_("these keys"), show_help, 0},
    {{'q', 'C' - '@'}, "q", N_("leave"), quit, 0},
};

void view_handle_key(struct view *view, int key)
{
    if (view->shows_help) {
        view->shows_help = false;
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
        if (key == actions[i].keys[0] || key == actions[i].keys[1])
            actions[i].perform(view, actions[i].amount);
}

void help_draw(struct area area)
{
    static const char *const legend[][2] = {
        {N_("thick line"), N_("the rank is inside an MPI call; X: it never returned")},
        {"o", N_("a step; the diamond is the one that is being explained")},
        {"RTS, CTS", N_("request to send, clear to send: the rendezvous handshake")},
        {N_("expected"), N_("receives that are posted and wait for a message")},
        {N_("unexpected"), N_("messages that have come and wait for a receive")},
        {N_("system buffer"), N_("MPI's own room for the data of unexpected messages")},
        {N_("attached"), N_("the program's room for MPI_Bsend, and how much is in use")},
    };
    int row = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++, row++) {
        canvas_text(area, row, 1, STYLE_STRONG, _(actions[i].names));
        canvas_text(area, row, KEY_NAME_COLUMNS, STYLE_PLAIN, _(actions[i].purpose));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(legend); i++) {
        canvas_text(area, ++row, 1, STYLE_CALL, _(legend[i][0]));
        canvas_text(area, row, KEY_NAME_COLUMNS, STYLE_PLAIN, _(legend[i][1]));
    }
}
