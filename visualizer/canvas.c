#include "visualizer/canvas.h"

#include <wctype.h>

#include "tracer/text.h"

enum { DEFAULT_COLOUR = -1 };

/* Each style that carries meaning differs by its attribute or its glyphs too, not by colour alone.
 */
static const struct {
    short colour;
    attr_t attributes;
} styles[STYLE_COUNT] = {
    [STYLE_PLAIN] = {DEFAULT_COLOUR, A_NORMAL}, [STYLE_FUTURE] = {DEFAULT_COLOUR, A_DIM},
    [STYLE_STRONG] = {DEFAULT_COLOUR, A_BOLD},  [STYLE_BAR] = {DEFAULT_COLOUR, A_REVERSE},
    [STYLE_CURRENT] = {COLOR_MAGENTA, A_BOLD},  [STYLE_CALL] = {COLOR_CYAN, A_NORMAL},
    [STYLE_DATA] = {COLOR_GREEN, A_NORMAL},     [STYLE_CONTROL] = {COLOR_YELLOW, A_NORMAL},
    [STYLE_ERROR] = {COLOR_RED, A_BOLD},        [STYLE_WARNING] = {COLOR_YELLOW, A_BOLD},
    [STYLE_GOOD] = {COLOR_GREEN, A_BOLD},
};

static bool is_coloured;

void canvas_start(void)
{
    is_coloured =
        has_colors() && !g_getenv("NO_COLOR") && start_color() == OK && use_default_colors() == OK;
    for (int style = 0; is_coloured && style < STYLE_COUNT; style++)
        init_pair((short)(style + 1), styles[style].colour, DEFAULT_COLOUR);
}

static void use_style(enum style style)
{
    attrset(styles[style].attributes | (is_coloured ? COLOR_PAIR(style + 1) : 0));
}

struct area area_take(struct area *area, int rows)
{
    struct area taken = *area;
    taken.height = CLAMP(rows, 0, area->height);
    area->top += taken.height;
    area->height -= taken.height;
    return taken;
}

static bool move_within(struct area area, int row, long column)
{
    return row >= 0 && row < area.height && column >= 0 && column < area.width &&
           move(area.top + row, area.left + (int)column) == OK;
}

long canvas_text(struct area area, int row, long column, enum style style, const char *text)
{
    use_style(style);
    for (const char *at = text; *at && column < area.width; at = g_utf8_next_char(at)) {
        wchar_t letter = (wchar_t)g_utf8_get_char(at);
        if (wcwidth(letter) < 0)
            letter = L'?';
        int width = wcwidth(letter);
        if (column + width <= area.width && move_within(area, row, column))
            addnwstr(&letter, 1);
        column += width;
    }
    return column;
}

void canvas_glyph(struct area area, int row, long column, enum style style, const cchar_t *glyph)
{
    use_style(style);
    if (move_within(area, row, column))
        add_wch(glyph);
}

void canvas_line(struct area area, int row, long first, long last, enum style style,
                 const cchar_t *glyph)
{
    for (long column = MAX(first, 0); column <= MIN(last, area.width - 1); column++)
        canvas_glyph(area, row, column, style, glyph);
}

void canvas_fill(struct area area, int row, enum style style)
{
    for (int column = 0; column < area.width; column++)
        canvas_text(area, row, column, style, " ");
}

void canvas_rule(struct area area, const char *title)
{
    canvas_line(area, 0, 0, area.width, STYLE_FUTURE, WACS_HLINE);
    g_autofree char *padded = g_strconcat(" ", title, " ", NULL);
    if (*title)
        canvas_text(area, 0, 1, STYLE_PLAIN, padded);
}

bool canvas_has_letter(struct area area, int row, long column)
{
    cchar_t cell;
    return move_within(area, row, column) && in_wch(&cell) == OK && !(cell.attr & A_ALTCHARSET) &&
           (iswalnum((wint_t)cell.chars[0]) || cell.chars[0] == L'_');
}
