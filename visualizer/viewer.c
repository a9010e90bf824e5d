/* Takes over the terminal and shows a trace until the user leaves. */
#include <errno.h>
#include <string.h>

#include "visualizer/view.h"
#include "visualizer/visualizer.h"

static void interact(const struct trace *trace)
{
    struct story *story = story_new(trace);
    g_autofree long *columns = layout_columns(story);
    struct view view = {.story = story, .columns = columns, .follows_cursor = true};
    while (!view.has_quit) {
        screen_draw(&view);
        errno = 0;
        int key = getch();
        if (key == ERR && errno != EINTR)
            break;
        if (key != KEY_RESIZE && key != ERR)
            view_handle_key(&view, key);
    }
    story_free(story);
}

bool viewer_run(const struct trace *trace)
{
    /* Standard input may have been the program's. */
    FILE *keyboard = fopen("/dev/tty", "re");
    SCREEN *screen = keyboard ? newterm(NULL, stdout, keyboard) : NULL;
    bool is_usable = screen && tigetstr("cup");
    if (is_usable) {
        raw();
        noecho();
        keypad(stdscr, true);
        curs_set(0);
        canvas_start();
        interact(trace);
    }
    if (screen) {
        endwin();
        delscreen(screen);
    }
    if (keyboard)
        fclose(keyboard);
    if (!is_usable)
        fputs(_("mpisim: this terminal cannot show the viewer (see TERM), so the steps follow as "
                "text\n"),
              stderr);
    return is_usable;
}
