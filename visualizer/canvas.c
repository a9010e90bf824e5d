#include "visualizer/canvas.h"

#include <glib.h>
#include <langinfo.h>
#include <wctype.h>

enum { DEFAULT_COLOUR = -1 };

/* The shades, for terminals of 256 colours, can be read on both light and dark. Each style that
 * carries meaning differs by its attribute or its glyphs too, not by colour alone. */
static const struct {
    short colour, shade;
    attr_t attributes;
} styles[STYLE_COUNT] = {
    [STYLE_PLAIN] = {DEFAULT_COLOUR, DEFAULT_COLOUR, A_NORMAL},
    [STYLE_FUTURE] = {DEFAULT_COLOUR, DEFAULT_COLOUR, A_DIM},
    [STYLE_STRONG] = {DEFAULT_COLOUR, DEFAULT_COLOUR, A_BOLD},
    [STYLE_BAR] = {DEFAULT_COLOUR, DEFAULT_COLOUR, A_REVERSE},
    [STYLE_CURRENT] = {COLOR_MAGENTA, 164, A_BOLD},
    [STYLE_CALL] = {COLOR_CYAN, 32, A_NORMAL},
    [STYLE_DATA] = {COLOR_GREEN, 28, A_NORMAL},
    [STYLE_CONTROL] = {COLOR_RED, 166, A_NORMAL},
    [STYLE_ERROR] = {COLOR_RED, 160, A_BOLD},
    [STYLE_WARNING] = {COLOR_MAGENTA, 166, A_BOLD},
    [STYLE_GOOD] = {COLOR_GREEN, 28, A_BOLD},
    [STYLE_STATE] = {COLOR_MAGENTA, 97, A_UNDERLINE},
    {COLOR_CYAN, 32, A_NORMAL},
    {COLOR_RED, 166, A_NORMAL},
    {COLOR_GREEN, 28, A_NORMAL},
    {COLOR_MAGENTA, 133, A_NORMAL},
    {COLOR_CYAN, 30, A_NORMAL},
    {COLOR_RED, 136, A_NORMAL},
};

static const char *const glyphs[GLYPH_COUNT][2] = {
    {"-", "━"}, {"=", "╍"}, {"~", "░"},  {"#", "▓"}, {".", "·"}, {" ", " "}, {"-", "─"},
    {".", "╌"}, {":", "·"}, {"=", "═"},  {"-", "─"}, {"|", "│"}, {"+", "└"}, {"+", "┌"},
    {"v", "▼"}, {"^", "▲"}, {"->", "→"}, {"*", "◆"}, {"#", "█"}, {".", "·"}, {"_", "▁"},
    {".", "▂"}, {":", "▄"}, {"+", "▆"},  {"#", "█"},
};

static bool is_coloured, has_unicode;

void canvas_start(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    has_unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    is_coloured =
        has_colors() && !(refusal && *refusal) && start_color() == OK && use_default_colors() == OK;
    for (int style = 0; is_coloured && style < STYLE_COUNT; style++)
        init_pair((short)(style + 1), COLORS == 256 ? styles[style].shade : styles[style].colour,
                  DEFAULT_COLOUR);
}

const char *glyph(enum glyph glyph)
{
    return glyphs[glyph][has_unicode];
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

bool area_holds(struct area area, int row, int column)
{
    return row >= area.top && row < area.top + area.height && column >= area.left &&
           column < area.left + area.width;
}

static bool move_within(struct area area, int row, long column)
{
    return row >= 0 && row < area.height && column >= 0 && column < area.width &&
           move(area.top + row, area.left + (int)column) == OK;
}

long canvas_text(struct area area, int row, long column, enum style style, const char *text)
{
    use_style(style);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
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

void canvas_line(struct area area, int row, long first, long last, enum style style,
                 enum glyph drawn)
{
    long start = MAX(first, 0), end = MIN(last, area.width - 1);
    cchar_t cell;
    if (start > end || !move_within(area, row, start))
        return;
    use_style(style);
    setcchar(&cell, (wchar_t[]){(wchar_t)g_utf8_get_char(glyph(drawn)), L'\0'},
             styles[style].attributes, (short)(is_coloured ? style + 1 : 0), NULL);
    hline_set(&cell, (int)(end - start + 1));
}

void canvas_fill(struct area area, int row, enum style style)
{
    canvas_line(area, row, 0, area.width, style, GLYPH_NONE);
}

void canvas_rule(struct area area, const char *title)
{
    canvas_line(area, 0, 0, area.width, STYLE_FUTURE, GLYPH_RULE);
    g_autofree char *padded = g_strconcat(" ", title, " ", NULL);
    if (*title)
        canvas_text(area, 0, 1, STYLE_PLAIN, padded);
}

bool canvas_has_letter(struct area area, int row, long column)
{
    cchar_t cell;
    return move_within(area, row, column) && in_wch(&cell) == OK &&
           (iswalnum((wint_t)cell.chars[0]) || cell.chars[0] == L'_');
}

bool canvas_shows(struct area area, int row, long column, const char *symbol)
{
    cchar_t cell;
    return move_within(area, row, column) && in_wch(&cell) == OK &&
           (gunichar)cell.chars[0] == g_utf8_get_char(symbol);
}
