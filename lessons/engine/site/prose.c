/* Markdown as HTML. What its author wrote as HTML stays text, and its images go into the page. */
#include "lessons/engine/prose.h"
#include "lessons/engine/exercise.h"
#include "lessons/engine/site/page.h"

static void replace(cmark_node *node, cmark_node_type type, const char *literal)
{
    cmark_node *fresh = cmark_node_new(type);
    cmark_node_set_literal(fresh, literal);
    cmark_node_replace(node, fresh);
    cmark_node_free(node);
}

static void escape_html(G_GNUC_UNUSED struct page *page, cmark_node *node)
{
    g_autofree char *text = g_markup_escape_text(cmark_node_get_literal(node), -1);
    cmark_node_set_literal(node,
                           g_str_has_prefix(cmark_node_get_literal(node), "<!--") ? "" : text);
}

static void join_lines(G_GNUC_UNUSED struct page *page, cmark_node *node)
{
    if (prose_break_is_silent(node))
        replace(node, CMARK_NODE_TEXT, "");
}

char *data_address(const char *type, GBytes *data)
{
    g_autofree char *letters =
        g_base64_encode(g_bytes_get_data(data, NULL), g_bytes_get_size(data));
    return g_strdup_printf("data:%s;base64,%s", type, letters);
}

/* A browser tells other images by their contents. */
static char *address_of_file(struct page *page, const char *name)
{
    g_autoptr(GBytes) data = lesson_data(page->lesson, name, page->publication->problem);
    g_autofree char *small = g_ascii_strdown(name, -1);
    return data_address(
        g_str_has_suffix(small, ".svg") ? "image/svg+xml" : "application/octet-stream", data);
}

static void embed_image(struct page *page, cmark_node *node)
{
    g_autofree char *name = prose_file_named(cmark_node_get_url(node)),
                    *path = name ? lesson_file(page->lesson, name) : NULL,
                    *address = path ? address_of_file(page, name) : NULL;
    if (address)
        cmark_node_set_url(node, address);
    else if (name)
        fail(page->publication->problem,
             phrase("%s: %s", page->lesson->path, phrase("the lesson has no file %s", name).text));
}

static void add_around(cmark_node *node, const char *before, const char *after)
{
    bool is_inline = cmark_node_get_type(node) != CMARK_NODE_HEADING;
    cmark_node *first = cmark_node_new(CMARK_NODE_HTML_INLINE),
               *last = cmark_node_new(CMARK_NODE_HTML_INLINE);
    cmark_node_set_literal(first, before);
    cmark_node_set_literal(last, after);
    (is_inline ? cmark_node_insert_before : cmark_node_prepend_child)(node, first);
    (is_inline ? cmark_node_insert_after : cmark_node_append_child)(node, last);
}

/* A link to a file of the lesson holds that file. One that could run a script leads nowhere. */
static void mend_link(struct page *page, cmark_node *node)
{
    static const char *const harmless[] = {"http", "https", "mailto", NULL};
    const char *url = cmark_node_get_url(node), *scheme = g_uri_peek_scheme(url);
    g_autofree char *name = prose_file_named(url),
                    *path = name ? lesson_file(page->lesson, name) : NULL;
    if (path) {
        g_autofree char *address = address_of_file(page, name), *words = prose_plain(node),
                        *shown = text_printable(basename(name)),
                        *link = g_markup_printf_escaped("<a download=\"%s\" href=\"%s\">%s</a>",
                                                        shown, address, words);
        replace(node, CMARK_NODE_HTML_INLINE, link);
    } else if (scheme && !g_strv_contains(harmless, scheme)) {
        cmark_node_set_url(node, "");
    }
}

static void link_function(struct page *page, cmark_node *node)
{
    const char *address =
        g_hash_table_lookup(page->publication->links, cmark_node_get_literal(node));
    if (!address || cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_LINK)
        return;
    g_autofree char *start = g_markup_printf_escaped("<a class=\"mpi\" href=\"%s\">", address);
    add_around(node, start, "</a>");
}

/* A browser would break --ranks after its dashes. */
static void keep_together(G_GNUC_UNUSED struct page *page, cmark_node *node)
{
    enum { LONGEST_UNBROKEN = 20 };
    if (strlen(cmark_node_get_literal(node)) <= LONGEST_UNBROKEN &&
        strpbrk(cmark_node_get_literal(node), " -"))
        add_around(node, "<span class=\"unbroken\">", "</span>");
}

static void colour_code(struct page *page, cmark_node *node)
{
    g_autoptr(GString) html = g_string_new("");
    if (g_ascii_strcasecmp(cmark_node_get_fence_info(node), "c") != 0)
        return;
    html_add_code(page, html, cmark_node_get_literal(node), 0);
    replace(node, CMARK_NODE_HTML_BLOCK, html->str);
}

/* Gives each heading its anchor, and each section its words. */
static void note_sections(struct page *page, cmark_node *document)
{
    GArray *headings = page->headings;
    for (cmark_node *node = cmark_node_first_child(document); node; node = cmark_node_next(node)) {
        g_autofree char *words = prose_plain(node),
                        *anchor = g_strdup_printf("<span id=\"s%u\">", headings->len);
        if (cmark_node_get_type(node) == CMARK_NODE_HEADING) {
            g_array_append_vals(headings, &(struct heading){g_strdup(words), g_string_new("")}, 1);
            add_around(node, anchor, "</span>");
        } else if (headings->len > 0) {
            g_string_append_printf(g_array_index(headings, struct heading, headings->len - 1).words,
                                   "%s ", words);
        }
    }
}

static void change_each(struct page *page, cmark_node *document, cmark_node_type type,
                        void (*change)(struct page *page, cmark_node *node))
{
    g_autoptr(GPtrArray) nodes = prose_nodes(document, type);
    FOR_EACH_POINTER (cmark_node, node, nodes)
        change(page, node);
}

void html_add_prose(struct page *page, GString *out, const char *markdown)
{
    cmark_node *document = prose_parse(markdown);
    change_each(page, document, CMARK_NODE_HTML_INLINE, escape_html);
    change_each(page, document, CMARK_NODE_HTML_BLOCK, escape_html);
    note_sections(page, document);
    change_each(page, document, CMARK_NODE_SOFTBREAK, join_lines);
    change_each(page, document, CMARK_NODE_IMAGE, embed_image);
    change_each(page, document, CMARK_NODE_LINK, mend_link);
    change_each(page, document, CMARK_NODE_CODE, link_function);
    change_each(page, document, CMARK_NODE_CODE, keep_together);
    change_each(page, document, CMARK_NODE_CODE_BLOCK, colour_code);
    /* All the HTML that it now holds is ours. */
    g_autofree char *html = cmark_render_html(document, CMARK_OPT_UNSAFE, NULL);
    g_string_append(out, html);
    cmark_node_free(document);
}

char *lesson_summary(const struct lesson *lesson)
{
    cmark_node *document = prose_parse(lesson_step(lesson, 0)->prose),
               *node = cmark_node_first_child(document);
    while (node && cmark_node_get_type(node) != CMARK_NODE_PARAGRAPH)
        node = cmark_node_next(node);
    char *words = node ? prose_plain(node) : g_strdup("");
    cmark_node_free(document);
    return words;
}
