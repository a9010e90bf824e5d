/* What all pages of the site have: the header, the search, and the ways to other pages. */
#include "base/tools/language.h"
#include "lessons/engine/site/edition.h"

static const char *const language_names[SPOKEN_LANGUAGES] = {"English", "日本語", "Русский"};

static const struct {
    int first_lesson;
    const char *title;
} parts[] = {
    {0, N_("Messages")},
    {9, N_("Collective calls")},
    {13, N_("Datatypes and communicators")},
    {16, N_("One-sided communication")},
    {19, N_("Threads, files and processes")},
    {22, N_("Speed and scaling")},
    {25, N_("Real machines")},
    {28, N_("Going further")},
    {31, N_("Projects")},
    {34, N_("Other languages")},
};

const char *page_name_of(const struct lesson *lesson)
{
    return basename(lesson->folder);
}

const char *edition_part_at(const struct edition *self, guint index)
{
    const struct lesson *lesson = self->lessons->pdata[index],
                        *before = index ? self->lessons->pdata[index - 1] : NULL;
    for (size_t i = 0; self->has_parts && i < G_N_ELEMENTS(parts); i++)
        if (lesson->number >= parts[i].first_lesson &&
            (!before || before->number < parts[i].first_lesson))
            return _(parts[i].title);
    return NULL;
}

static void add_header(GString *out, const struct page *page)
{
    html_add(
        out,
        "<header><a class=\"home\" href=\"index.html\">%s</a><a href=\"reference.html\">%s</a>\n"
        "<div id=\"search\" role=\"search\"><input type=\"search\" placeholder=\"%s\" "
        "aria-label=\"%s\" "
        "autocomplete=\"off\"><div id=\"hits\" data-none=\"%s\" hidden></div></div>\n"
        "<nav class=\"languages\">",
        _("Learn MPI"), _("Reference"), _("Search"), _("Search"), _("Nothing was found."));
    for (int i = 0; i < SPOKEN_LANGUAGES; i++)
        html_add(out, "<a href=\"../%s/%s\" lang=\"%s\" aria-current=\"%s\">%s</a>", languages[i],
                 html_address(page->name), languages[i],
                 strcmp(languages[i], language_in_use()) == 0 ? "true" : "false",
                 language_names[i]);
    g_string_append(out, "</nav></header>\n");
}

static void add_sidebar(GString *out, const struct edition *self, const GPtrArray *list,
                        const struct page *page)
{
    g_string_append(out, "<nav id=\"sidebar\">");
    for (guint i = 0; i < list->len; i++) {
        const struct lesson *lesson = list->pdata[i];
        const char *part = list == self->lessons ? edition_part_at(self, i) : NULL;
        if (part)
            html_add(out, "<p>%s</p>", part);
        html_add(out, "<a href=\"%s\" aria-current=\"%s\">", html_address(page_name_of(lesson)),
                 lesson == page->lesson ? "page" : "false");
        if (lesson->number >= 0)
            html_add(out, "<b>%d</b>", lesson->number);
        html_add(out, "%s</a>\n", list == self->reference ? lesson->name : lesson->title);
        for (guint n = 1; lesson == page->lesson && n < page->headings->len; n++)
            html_add(out, "<a class=\"section\" href=\"#s%u\">%s</a>\n", n,
                     g_array_index(page->headings, struct heading, n).title);
    }
    g_string_append(out, "</nav>\n");
}

static void add_neighbour(GString *out, const struct lesson *lesson, const char *relation,
                          const char *label)
{
    html_add(out, "<a rel=\"%s\" href=\"%s\"><small>%s</small>%s</a>", relation,
             html_address(page_name_of(lesson)), label, lesson->title);
}

static void add_neighbours(GString *out, const GPtrArray *list, guint index)
{
    g_string_append(out, "<nav class=\"neighbours\">");
    if (index > 0)
        add_neighbour(out, list->pdata[index - 1], "prev", _("Previous"));
    if (index + 1 < list->len)
        add_neighbour(out, list->pdata[index + 1], "next", _("Next"));
    g_string_append(out, "</nav>\n");
}

static void add_to_search(struct edition *self, const struct page *page, const char *title)
{
    for (guint i = 0; i < page->headings->len; i++) {
        const struct heading *heading = &g_array_index(page->headings, struct heading, i);
        g_autofree char *address = g_strdup_printf("%s#s%u", html_address(page->name), i);
        json_array_append_new(self->search, json_pack("[ssss]", title, i ? heading->title : "",
                                                      address, heading->words->str));
    }
}

void edition_add_page(struct edition *self, struct page *page, const char *title)
{
    guint index = 0;
    const GPtrArray *list = g_ptr_array_find(self->lessons, page->lesson, &index) ? self->lessons
                            : g_ptr_array_find(self->reference, page->lesson, &index)
                                ? self->reference
                                : NULL;
    GString *out = g_string_new("");
    html_add_head(out, title);
    g_string_append(out, "<link rel=\"stylesheet\" href=\"../site.css\">\n<body>\n");
    add_header(out, page);
    if (list)
        add_sidebar(out, self, list, page);
    g_string_append_printf(out, "<main class=\"%s\">\n%s", list ? "lesson" : "list",
                           page->body->str);
    if (list) {
        add_neighbours(out, list, index);
        add_to_search(self, page, title);
    }
    g_string_append(out, "</main>\n<script src=\"../site.js\"></script>\n</body>\n</html>\n");
    g_autofree char *name = g_strconcat(page->name, ".html", NULL);
    page_add_file(page, name, g_string_free(out, false));
    page_clear(page);
}

char *entrance_page(void)
{
    GString *out = g_string_new("");
    html_add_head(out, "MPI");
    g_string_append(out,
                    "<link rel=\"stylesheet\" href=\"site.css\">\n<body>\n<main class=\"list\">"
                    "<h1>MPI</h1><nav id=\"entrance\" class=\"cards\">");
    for (int i = 0; i < SPOKEN_LANGUAGES; i++)
        html_add(out, "<a href=\"%s/index.html\" lang=\"%s\"><strong>%s</strong></a>", languages[i],
                 languages[i], language_names[i]);
    g_string_append(out, "</nav></main>\n<script src=\"site.js\"></script>\n</body>\n</html>\n");
    return g_string_free(out, false);
}
