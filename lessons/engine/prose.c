#include "lessons/engine/prose.h"

#include <cmark-gfm-core-extensions.h>
#include <string.h>

cmark_node *prose_parse(const char *markdown)
{
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, markdown, strlen(markdown));
    cmark_node *document = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    return document;
}

/* Japanese has no spaces, not even where a line of the source ended. */
bool prose_break_is_silent(cmark_node *soft_break)
{
    cmark_node *before = cmark_node_previous(soft_break);
    while (before && cmark_node_last_child(before))
        before = cmark_node_last_child(before);
    const char *text = before ? cmark_node_get_literal(before) : NULL;
    return text && *text &&
           g_unichar_iswide(g_utf8_get_char(g_utf8_prev_char(text + strlen(text))));
}

char *prose_plain(cmark_node *block)
{
    GString *text = g_string_new("");
    cmark_iter *walk = cmark_iter_new(block);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk);
        if (cmark_node_get_type(node) == CMARK_NODE_SOFTBREAK)
            g_string_append(text, prose_break_is_silent(node) ? "" : " ");
        else if (cmark_node_get_type(node) == CMARK_NODE_LINEBREAK)
            g_string_append_c(text, '\n');
        else if (cmark_node_get_type(node) == CMARK_NODE_ITEM && node != block)
            g_string_append_c(text, ' ');
        else if (cmark_node_get_literal(node))
            g_string_append(text, cmark_node_get_literal(node));
    }
    cmark_iter_free(walk);
    return g_string_free(text, false);
}

GPtrArray *prose_nodes(cmark_node *root, cmark_node_type type)
{
    GPtrArray *nodes = g_ptr_array_new();
    cmark_iter *walk = cmark_iter_new(root);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
        if (event == CMARK_EVENT_ENTER && cmark_node_get_type(cmark_iter_get_node(walk)) == type)
            g_ptr_array_insert(nodes, 0, cmark_iter_get_node(walk));
    cmark_iter_free(walk);
    return nodes;
}

char *prose_file_named(const char *url)
{
    return !*url || *url == '#' || g_uri_peek_scheme(url) || g_str_has_prefix(url, "//")
               ? NULL
               : g_uri_unescape_string(url, NULL);
}
