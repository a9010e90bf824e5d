/* All that a page shows is worked out here, as JSON. page/data.js describes each field.
 *
 * What depends on the language goes into an edition, of which a page has one for each. */
#pragma once

#include <jansson.h>

#include "visualizer/export/formats.h"
#include "visualizer/panes/panes.h"

struct page {
    const struct trace *trace;
    const struct filter *filter;
    uint32_t first, last, opening; /* steps */
    json_t *data;
    struct pane_store *panes;
};

/* html_data.c: fills in `data`, which the caller releases. */
void page_describe(struct page *page);
/* Says which steps it has, or is empty if that is all of them. */
struct phrase page_range_phrase(const struct page *page);

/* A series is a table of numbers, with a list for each field. */
void series_add(json_t *series, const char *field, int64_t number);
/* Turns each number into its difference from the one before, which compresses far better. */
json_t *series_finish(json_t *series);
/* Takes over a printable text. */
json_t *json_of_text(char *text);

/* html_scenes.c: the timeline at each level of detail. The first edition also adds its shapes. */
void page_add_scenes(struct page *page, json_t *edition);
/* html_panes.c: likewise, it adds which document a pane has at each step. */
void page_begin_panes(struct page *page);
void page_add_panes(struct page *page, json_t *edition);
void page_end_panes(struct page *page);
/* html_words.c: those of the controls and the help. */
void page_add_words(json_t *edition, bool has_threads);
