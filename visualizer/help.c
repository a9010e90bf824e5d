/* The keys, and what the timeline's symbols mean. */
#include "visualizer/view.h"

enum { SAMPLE_COLUMNS = 4, MEANING_COLUMN = 19 };

void help_write(G_GNUC_UNUSED const struct view *view, struct document *out)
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
        {GLYPH_EPOCH, STYLE_EPOCH,
         N_("under a lane: an epoch on a window, a lock that is held, or a parallel region")},
        {GLYPH_MARKED, STYLE_ERROR, N_("the critical path, or one delay")},
        {GLYPH_HELD_UP, STYLE_WARNING, N_("a wait that this delay causes")},
    };
    static const char *const words[][2] = {
        {"[Send  ]  X", N_("a call and its return; X: it never returned")},
        {"o  \"  ?", N_("a step; output; a choice that MPI is free to make")},
        {"->7  7->", N_("the two ends of an arrow that has no room; 7 is the other rank")},
        {"(  )", N_("iterations that are folded away")},
        {"{name  }", N_("a state that the program logs with MPE")},
        {N_("expected"), N_("receives that are posted and wait for a message")},
        {N_("unexpected"), N_("messages that have come and wait for a receive")},
        {N_("system buffer"), N_("MPI's own room for the data of unexpected messages")},
        {N_("attached"), N_("the program's room for MPI_Bsend, and how much is in use")},
    };
    keys_write(out);
    document_end_row(out);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        document_tab(out, 1);
        for (int column = 0; column < SAMPLE_COLUMNS; column++)
            document_text(out, lines[i].style, glyph(lines[i].glyph));
        document_sentence_at(out, MEANING_COLUMN, STYLE_PLAIN, phrase("%s", _(lines[i].meaning)));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        document_tab(out, 1);
        document_text(out, STYLE_CALL, _(words[i][0]));
        document_sentence_at(out, MEANING_COLUMN, STYLE_PLAIN, phrase("%s", _(words[i][1])));
    }
}
