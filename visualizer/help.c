/* The keys, and what the timeline's symbols mean. */
#include "visualizer/view.h"

enum { SAMPLE_COLUMNS = 4, MEANING_COLUMN = 19 };

void help_draw(const struct view *view, struct pen *pen)
{
    static const struct {
        enum glyph glyph;
        enum style style;
        const char *meaning;
    } lines[] = {
        {GLYPH_COMPUTING, STYLE_PLAIN, N_("the rank computes")},
        {GLYPH_OVERLAPPING, STYLE_PLAIN, N_("it computes while it has requests to complete")},
        {GLYPH_WAITING, STYLE_CALL, N_("it is inside an MPI call, mostly waiting")},
        {GLYPH_COPYING, STYLE_CALL, N_("MPI copies data into or out of a buffer")},
        {GLYPH_EAGER, STYLE_DATA, N_("an eager message, which carries its data")},
        {GLYPH_REQUEST, STYLE_CONTROL, N_("request to send (RTS), which starts a rendezvous")},
        {GLYPH_CLEAR, STYLE_CONTROL, N_("clear to send (CTS), the receiver's answer")},
        {GLYPH_DATA, STYLE_DATA, N_("the data of a rendezvous or of a one-sided call")},
    };
    static const char *const words[][2] = {
        {"[Send  ]  X", N_("a call and its return; X: it never returned")},
        {"o  \"  ?", N_("a step; output; a choice that MPI is free to make")},
        {"{name  }", N_("a state that the program logs with MPE")},
        {N_("expected"), N_("receives that are posted and wait for a message")},
        {N_("unexpected"), N_("messages that have come and wait for a receive")},
        {N_("system buffer"), N_("MPI's own room for the data of unexpected messages")},
        {N_("attached"), N_("the program's room for MPI_Bsend, and how much is in use")},
    };
    (void)view;
    keys_list(pen);
    pen_end_row(pen);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        pen_tab(pen, 1);
        for (int column = 0; column < SAMPLE_COLUMNS; column++)
            pen_text(pen, lines[i].style, glyph(lines[i].glyph));
        pen_tab(pen, MEANING_COLUMN);
        pen_paragraph(pen, STYLE_PLAIN, phrase("%s", _(lines[i].meaning)));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        pen_tab(pen, 1);
        pen_text(pen, STYLE_CALL, _(words[i][0]));
        pen_tab(pen, MEANING_COLUMN);
        pen_paragraph(pen, STYLE_PLAIN, phrase("%s", _(words[i][1])));
    }
}
