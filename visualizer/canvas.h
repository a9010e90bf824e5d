/* Drawing on the terminal: styles, and areas that clip what is drawn in them. */
#ifndef VISUALIZER_CANVAS_H
#define VISUALIZER_CANVAS_H

#define NCURSES_WIDECHAR 1
#include <curses.h>

enum style {
    STYLE_PLAIN,
    STYLE_FUTURE,
    STYLE_STRONG,
    STYLE_BAR,
    STYLE_CURRENT,
    STYLE_CALL,
    STYLE_DATA,
    STYLE_CONTROL,
    STYLE_ERROR,
    STYLE_WARNING,
    STYLE_GOOD,
    STYLE_COUNT
};

struct area {
    int top, left, height, width;
};

void canvas_start(void);

/* Cuts `rows` rows off the top of an area. */
struct area area_take(struct area *area, int rows);

/* Positions count from the area's corner and may lie outside it. Returns the column after it. */
long canvas_text(struct area area, int row, long column, enum style style, const char *text);
void canvas_glyph(struct area area, int row, long column, enum style style, const cchar_t *glyph);
/* From `first` to `last`, both included. */
void canvas_line(struct area area, int row, long first, long last, enum style style,
                 const cchar_t *glyph);
void canvas_fill(struct area area, int row, enum style style);
/* A line across the area with a title in it. */
void canvas_rule(struct area area, const char *title);
bool canvas_has_letter(struct area area, int row, long column);

#endif
