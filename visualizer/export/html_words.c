/* The words of a page's controls, legend and help, under the names that its script uses. */
#include "visualizer/export/html_data.h"

static const char *const words[][2] = {
    {"theme", N_("light or dark")},
    {"help", N_("keys and touch")},
    {"close", N_("close")},
    {"start", N_("to the start")},
    {"back", N_("one step back")},
    {"play", N_("play and pause")},
    {"forward", N_("one step forward")},
    {"finish", N_("to the end")},
    {"speed", N_("playing speed")},
    {"step", N_("step")},
    {"detail", N_("level of detail")},
    {"link", N_("a link to this step")},
    {"copied", N_("The link has been copied.")},
    {"search", N_("Search for:")},
    {"enlarge", N_("give the pane the whole screen, and back")},
    {"timeline", N_("timeline")},
    {"hint", N_("Press the right arrow to see each step. What is pale on the timeline has not "
                "happened yet.")},
    {"noLine", N_("No source line is known for this step.")},
    {"earlierOutput", N_("Earlier output is not shown.")},
    {"laterOutput", N_("The trace keeps only the first MiB of output.")},
    {"computing", N_("computes")},
    {"overlapping", N_("computes, with requests pending")},
    {"waiting", N_("waiting")},
    {"copying", N_("copying")},
    {"untraced", N_("is not traced")},
    {"stuck", N_("never returns")},
    {"epoch", N_("epoch")},
    {"critical", N_("the critical path")},
    {"delay", N_("delay")},
    {"held", N_("a wait that this delay causes")},
    {"lock", N_("waits for a lock")},
    {"output", N_("prints")},
    {"choice", N_("MPI is free to choose")},
    {"exit", N_("the process ends")},
    {"eager", N_("eager message")},
    {"request", N_("request to send")},
    {"clear", N_("clear to send")},
    {"data", N_("data")},
    {"fetch", N_("request for data")},
};

static const char *const keys[][2] = {
    {N_("Right, Left"), N_("one step forward, back")},
    {N_("Page Up/Down"), N_("20 steps")},
    {"Home, End, :", N_("the start; the end, with what was found; a step by number")},
    {"n, p", N_("this rank's next, previous step")},
    {"c, b", N_("this rank's next, previous call")},
    {"], [", N_("this line's next, previous visit")},
    {"m, f", N_("the message's other end; the next finding")},
    {"/, >, <", N_("search sentences and source; the next, previous hit")},
    {"Enter", N_("play and pause")},
    {"d", N_("the next level of detail")},
    {"0-9, P, A", N_("another pane")},
    {"v", N_("give the pane the whole screen, and back")},
    {N_("Up, Down"), N_("scroll the pane")},
    {"h, j, k, l", N_("move the timeline left, down, up, right")},
    {"+, -", N_("zoom in, out")},
    {N_("tap or click"), N_("go to a step of the timeline, or to a source line's next visit")},
    {N_("drag"), N_("move the timeline; across the sentence, one step")},
};

void page_add_words(json_t *edition, bool has_threads)
{
    json_t *named = json_object(), *help = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        json_object_set_new(named, words[i][0], json_string(_(words[i][1])));
    if (has_threads) {
        json_object_set_new(named, "epoch", json_string(_("parallel region or epoch")));
        json_object_set_new(named, "lock", json_string(_("waits for a lock or a thread")));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_array_append_new(help, json_pack("[ss]", _(keys[i][0]), _(keys[i][1])));
    json_object_set_new(edition, "words", named);
    json_object_set_new(edition, "keys", help);
}
