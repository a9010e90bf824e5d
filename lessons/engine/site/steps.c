/* A lesson's steps as HTML, for the screen or for paper. */
#include "base/tools/language.h"
#include "lessons/engine/exercise.h"
#include "lessons/engine/figure.h"
#include "lessons/engine/moment.h"
#include "lessons/engine/signature.h"
#include "lessons/engine/site/page.h"
#include "visualizer/export/html.h"

enum { SIGNATURE_COLUMNS = 80 };

#define SENTENCE ".*?(?:[.!?](?=\\s|$)|。|\n\n|$)"
#define PRESSING "\\b[Pp]ress(?:ing)?\\s+(?:`|[A-Z0-9]|[a-z]\\b)|を押[すし]|[Нн]аж(?:ми|има)"
#define ANY_KEY "`.`|(?:矢印|数字)キー|[Сс]трелк[а-я]+\\s+(?:вправо|влево|вниз|вверх)"
#define TERMINAL_KEY "`[aegioqrstuwxyzEL]`"

/* Without the sentences about keys that the reader lacks: on paper all, and on the site those that
 * a run's page does not have. In a view, a letter in code is a key. */
static void add_prose(struct page *page, GString *out, const struct lesson_step *step,
                      const char *markdown)
{
    bool is_paper = page->publication->is_paper, is_view = step->type == STEP_VIEW;
    const char *keys = !is_paper ? TERMINAL_KEY : is_view ? PRESSING "|" ANY_KEY : PRESSING;
    g_autoptr(GString) kept = g_string_new("");
    g_autoptr(GRegex) sentences = g_regex_new(SENTENCE, G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(sentences, markdown, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *sentence = g_match_info_fetch(match, 0);
        if (!g_regex_match_simple(keys, sentence, 0, 0))
            g_string_append(kept, sentence);
    }
    html_add_prose(page, out, is_paper || is_view ? kept->str : markdown);
}

/* The paragraph after a question or puzzle explains its answer, so on paper it goes with that.
 * Returns whether there was no more. */
static bool write_text(struct page *page, const struct lesson_step *step, bool is_of_answer)
{
    const char *text = step->prose + strspn(step->prose, "\n"), *end = strstr(text, "\n\n");
    if (is_of_answer && !strchr("#`~", *text)) {
        g_autofree char *first = end ? g_strndup(text, (size_t)(end - text)) : g_strdup(text);
        add_prose(page, page->answers, step, first);
        text += strlen(first);
    }
    add_prose(page, page->body, step, text);
    return !text[strspn(text, "\n")];
}

static void begin_listing(struct page *page, const char *name)
{
    g_autofree char *shown = text_printable(basename(name));
    html_add(page->body, "<div class=\"listing\"><div class=\"name\">%s", shown);
}

static void write_show(struct page *page, const struct lesson_step *step)
{
    int first = 0;
    g_autofree char *path = lesson_file(page->lesson, step_setting(step, "file", 0));
    g_auto(GStrv) lines = excerpt_of(path, step_setting(step, "from", 0),
                                     step_setting(step, "to", 0), page->lesson->comments, &first);
    g_autofree char *code = lines ? g_strjoinv("\n", lines) : g_strdup("");
    add_prose(page, page->body, step, step->prose);
    begin_listing(page, path);
    g_string_append(page->body, "</div>");
    html_add_code(page, page->body, code, first);
    g_string_append(page->body, "</div>\n");
}

static void write_signature(struct page *page, const struct lesson_step *step)
{
    g_autofree char *text = signature_text(step, SIGNATURE_COLUMNS);
    g_string_append(page->body, "<div class=\"signature\">");
    html_add_code(page, page->body, text, 0);
    add_prose(page, page->body, step, step->prose);
    g_string_append(page->body, "</div>\n");
}

static int attribute_of(const char *svg, const char *start)
{
    return (int)g_ascii_strtoll(strstr(svg, start) + strlen(start), NULL, 10);
}

void page_add_picture(struct page *page, GString *out, char *svg, const char *words)
{
    if (!svg)
        return;
    g_autofree char *name = g_strdup_printf("%s-%d.svg", page->name, ++page->figures),
                    *address = g_uri_escape_string(name, NULL, false);
    int width = attribute_of(svg, " width=\"");
    html_add(out,
             "<div class=\"picture\"><a href=\"%s\"><img src=\"%s\" alt=\"%s\" width=\"%d\" "
             "height=\"%d\" style=\"--width: %dpx\" loading=\"%s\"></a></div>\n",
             address, address, words, width, attribute_of(svg, " height=\""), width,
             page->publication->is_paper ? "eager" : "lazy");
    page_add_file(page, name, svg);
}

char *timeline_svg(struct trace *trace, const char *detail)
{
    g_autoptr(GArray) settings = ARRAY_OF(struct setting);
    g_array_append_vals(settings, &(struct setting){.name = "detail", .value = detail}, 1);
    return figure_svg(&(struct lesson_step){.settings = settings}, trace, &(struct phrase){""});
}

static bool follows_its_timeline(const struct page *page, const struct lesson_step *view)
{
    const struct lesson_step *before = view - 1;
    return view != lesson_step(page->lesson, 0) && before->type == STEP_FIGURE &&
           !step_setting(before, "pane", 0) &&
           g_strcmp0(step_setting(before, "run", 0), step_setting(view, "run", 0)) == 0 &&
           g_strcmp0(step_setting(before, "detail", 0), "protocol") == 0;
}

/* A view on paper has the timeline, and the pane of which its text speaks. */
static void write_figure(struct page *page, GString *out, const struct lesson_step *step,
                         const struct trial *trial)
{
    struct phrase problem = {""};
    g_string_append(out, "<figure>");
    if (step->type == STEP_VIEW && !follows_its_timeline(page, step))
        page_add_picture(page, out, timeline_svg(trial->trace, "protocol"), trial->line);
    if (step->type == STEP_FIGURE || step_setting(step, "pane", 0))
        page_add_picture(page, out, figure_svg(step, trial->trace, &problem), trial->line);
    page_fail(page, step, problem);
    g_string_append(out, "<figcaption>");
    add_prose(page, out, step, step->prose);
    g_string_append(out, "</figcaption></figure>\n");
}

/* Returns its address, which the caller frees. The page of a run has all languages. */
static char *add_run_page(struct page *page, const struct lesson_step *step, struct trace *trace)
{
    g_autofree char *name = g_strdup_printf("%s-%d", page->name, step->line),
                    *path = g_strdup_printf("runs/%s.html", name);
    if (!g_hash_table_contains(page->publication->files, path)) {
        char *text;
        size_t bytes;
        FILE *out = open_memstream(&text, &bytes);
        html_write_page(out, trace, "../run.js");
        fclose(out);
        publication_add(page->publication, path, text);
    }
    struct phrase problem = {""};
    const char *pane = step_setting(step, "pane", 0);
    uint32_t moment = moment_find(trace, step_setting(step, "step", 0), 0, &problem);
    pane_find(pane, &problem);
    page_fail(page, step, problem);
    return g_strdup_printf("../runs/%s#step=%u&pane=%s&detail=collectives&lang=%s",
                           html_address(name), moment, pane ? pane : "source", language_in_use());
}

static void write_view(struct page *page, const struct lesson_step *step, const struct trial *trial)
{
    g_autofree char *address = add_run_page(page, step, trial->trace);
    g_string_append(page->body, "<section class=\"view\">");
    html_add_phrase(page->body, "p", "label", phrase("Step through the run"));
    add_prose(page, page->body, step, step->prose);
    html_add(page->body,
             "<iframe src=\"%s\" title=\"%s\" loading=\"lazy\"></iframe>\n"
             "<p class=\"aside\"><a href=\"%s\">%s</a> %s</p></section>\n",
             address, trial->line, address, _("Open it in the whole window."),
             _("Click it first to use its keys."));
}

void html_add_result(GString *out, const struct trial *trial, bool has_remarks)
{
    g_autofree char *line = text_printable(trial->line), *remarks = trial_remarks_shown(trial);
    html_add(out, "<pre class=\"terminal\"><kbd>$ %s</kbd>\n", line);
    html_add_printed(out, trial->output);
    g_string_append(out, "<samp>");
    html_add_printed(out, has_remarks ? remarks : "");
    g_string_append(out, "</samp></pre>\n");
}

/* Whole, as the student's copy has it. Data is only offered. */
static void write_exercise_file(struct page *page, const char *name, bool is_listed)
{
    g_autoptr(GBytes) data = exercise_file(page->lesson, name, page->publication->problem);
    g_autofree char *address = data_address("application/octet-stream", data),
                    *shown = text_printable(basename(name));
    begin_listing(page, name);
    if (!page->publication->is_paper)
        html_add(page->body, "<a download=\"%s\" href=\"%s\">%s</a>", shown, address,
                 _("Download"));
    g_string_append(page->body, "</div>");
    if (is_listed && g_bytes_get_size(data) > 0)
        html_add_code(page, page->body, g_bytes_get_data(data, NULL), 1);
    g_string_append(page->body, "</div>\n");
}

void page_write_hints(struct page *page, guint index)
{
    const struct lesson_step *hint;
    bool is_paper = page->publication->is_paper;
    GString *out = is_paper ? page->answers : page->body;
    for (guint i = 0; (hint = lesson_hint(page->lesson, index, i)); i++) {
        g_string_append(out, is_paper ? "" : "<details>");
        html_add_phrase(out, is_paper ? "h4" : "summary", "hint", phrase("Hint %d", (int)i + 1));
        add_prose(page, out, hint, hint->prose);
        g_string_append(out, is_paper ? "" : "</details>\n");
    }
}

/* A solution is never published: the exercise may be one that is marked. */
static void write_exercise(struct page *page, guint index)
{
    const struct lesson_step *step = lesson_step(page->lesson, index);
    g_autoptr(GPtrArray) start = step_files(page->lesson, step, "start"),
                         given = step_files(page->lesson, step, "given");
    g_string_append(page->body, "<section class=\"exercise\">");
    html_add_phrase(page->body, "p", "label", phrase("Exercise"));
    add_prose(page, page->body, step, step->prose);
    FOR_EACH_POINTER (const char, name, start)
        write_exercise_file(page, name, true);
    FOR_EACH_POINTER (const char, name, given)
        write_exercise_file(page, name, g_str_has_suffix(name, ".h"));
    g_autofree char *name = text_printable(page->lesson->name);
    if (!page->publication->is_paper)
        html_add(page->body, "<p class=\"aside\">%s <code>mpisim learn %s</code></p>\n",
                 _("This command gives you a copy, and checks it whenever you save:"), name);
    if (lesson_hint(page->lesson, index, 0))
        html_add_phrase(page->answers, "h3", "answer", phrase("Exercise"));
    page_write_hints(page, index);
    g_string_append(page->body, "</section>\n");
}

static void write_run(struct page *page, GString *out, const struct lesson_step *step)
{
    const struct trial *trial = page_trial(page, step, 0);
    if (step->type == STEP_RUN) {
        add_prose(page, out, step, step->prose);
        html_add_result(out, trial, true);
    } else if (trial->trace && step->type == STEP_VIEW && !page->publication->is_paper) {
        write_view(page, step, trial);
    } else if (trial->trace) {
        write_figure(page, out, step, trial);
    }
}

static bool asks(const struct lesson_step *step)
{
    return step->type == STEP_PREDICT || step->type == STEP_PUZZLE;
}

/* On paper, whatever would stand directly under a question goes with its answer. */
void page_write_lesson(struct page *page)
{
    bool is_of_answer = false;
    for (guint i = 0; i < page->lesson->steps->len && !failed(page->publication->problem); i++) {
        const struct lesson_step *step = lesson_step(page->lesson, i);
        bool is_run =
            step->type == STEP_RUN || step->type == STEP_FIGURE || step->type == STEP_VIEW;
        if (step->type == STEP_TEXT)
            is_of_answer =
                write_text(page, step,
                           is_of_answer && (asks(step - 1) || step[-1].type == STEP_HINT)) &&
                is_of_answer;
        else if (!is_run && step->type != STEP_HINT)
            is_of_answer = asks(step) && page->publication->is_paper;

        if (is_run)
            write_run(page, is_of_answer ? page->answers : page->body, step);
        else if (step->type == STEP_SHOW)
            write_show(page, step);
        else if (step->type == STEP_SIGNATURE)
            write_signature(page, step);
        else if (step->type == STEP_PREDICT)
            page_write_question(page, step);
        else if (step->type == STEP_PUZZLE)
            page_write_puzzle(page, i);
        else if (step->type == STEP_EXERCISE)
            write_exercise(page, i);
    }
}
