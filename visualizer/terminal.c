#include <signal.h>
#include <unistd.h>

#include "visualizer/view.h"

enum { ESCAPE_DELAY_MS = 50 };

static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGSEGV,
                              SIGBUS, SIGFPE, SIGILL,  SIGABRT};

static struct sigaction usual_actions[G_N_ELEMENTS(endings)];
static FILE *keyboard;
static SCREEN *screen;

static void restore(void)
{
    if (screen && !isendwin())
        endwin();
}

static void on_ending(int number)
{
    restore(); /* NOLINT: as curses' own handler does */
    raise(number);
}

bool terminal_open(void)
{
    /* Standard input may have been the program's. */
    keyboard = fopen("/dev/tty", "re");
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        sigaction(endings[i],
                  &(struct sigaction){.sa_handler = on_ending, .sa_flags = (int)SA_RESETHAND},
                  &usual_actions[i]);
    screen = keyboard ? newterm(NULL, stdout, keyboard) : NULL;
    if (!screen || !tigetstr("cup")) {
        terminal_close();
        return false;
    }
    at_quick_exit(restore);
    raw();
    noecho();
    keypad(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    mouseinterval(0);
    canvas_start();
    return true;
}

void terminal_close(void)
{
    restore();
    g_clear_pointer(&screen, delscreen);
    g_clear_pointer(&keyboard, fclose);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        sigaction(endings[i], &usual_actions[i], NULL);
}

static void leave_to_child(int number)
{
    (void)number;
}

void terminal_lend(void)
{
    endwin();
    sigaction(SIGINT, &(struct sigaction){.sa_handler = leave_to_child, .sa_flags = SA_RESTART},
              NULL);
}

void terminal_reclaim(bool waits)
{
    if (waits)
        fputs(_("Press Enter to go back to the viewer. "), stderr);
    for (char letter = 0; waits && letter != '\n' && read(fileno(keyboard), &letter, 1) == 1;)
        continue;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_ending, .sa_flags = (int)SA_RESETHAND},
              NULL);
    refresh();
}
