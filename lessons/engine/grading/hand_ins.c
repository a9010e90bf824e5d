/* Tells from the names in a folder which files are whose. */
#include "lessons/engine/grading/hand_ins.h"

#include <errno.h>
#include <unistd.h>

#include "base/tools/folder.h"
#include "base/tools/text.h"
#include "launcher/build/python.h"
#include "lessons/engine/grading/archives.h"

static const struct allowance whole_class = {UINT64_C(4) << 30, 200000};

/* Each gives a student's `name` and `id`, and the `file` unless it is a folder or no file at all.
 */
#define MOODLE "^(?<name>.*)_(?<id>\\d+)_assignsubmission_(file_(?<file>.+)|file_?|[a-z]+.*)$"
#define CANVAS                                                         \
    "^((?<name>[^_]*)_)?(?<late>LATE_)?(?<id>\\d+|anon_[A-Za-z0-9]+)_" \
    "(\\d+_(?<file>.+)|(text|link)\\.html)$"

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

bool is_litter(const char *path)
{
    return matches("(^|/)(\\.|__(MACOSX|pycache__)(/|$)|Thumbs\\.db$|desktop\\.ini$)|~$", path);
}

bool is_header(const char *name)
{
    return matches("\\.(h|hh|hpp|hxx|inc)$", name);
}

bool is_makefile(const char *name)
{
    return matches("(^|/)(Makefile|makefile|GNUmakefile)$", name);
}

static void part_clear(void *cleared)
{
    struct part *part = cleared;
    g_free(part->path);
    g_free(part->name);
}

static void hand_in_free(void *freed)
{
    struct hand_in *hand_in = freed;
    g_free(hand_in->name);
    g_free(hand_in->id);
    g_free(hand_in->given_name);
    g_array_unref(hand_in->parts);
    g_free(hand_in);
}

/* An old zip file does not say in which encoding its names are, so their bytes are spelled out. */
static char *readable_name(const char *name)
{
    return g_utf8_validate(name, -1, NULL) ? text_printable(name)
                                           : g_uri_escape_string(name, " ", false);
}

/* Only an id tells that two files are one student's. */
static struct hand_in *student(GPtrArray *all, const char *name, const char *id)
{
    g_autofree char *readable = readable_name(*name ? name : id);
    FOR_EACH_POINTER (struct hand_in, known, all)
        if (*id && strcmp(known->id, id) == 0 && strcmp(known->given_name, readable) == 0)
            return known;
    struct hand_in *added = g_new(struct hand_in, 1);
    *added = (struct hand_in){.id = g_strdup(id),
                              .given_name = g_steal_pointer(&readable),
                              .parts = array_of(sizeof(struct part), part_clear)};
    g_ptr_array_add(all, added);
    return added;
}

static void add_part(struct hand_in *hand_in, const char *folder, const char *entry,
                     const char *name)
{
    struct part part = {g_build_filename(folder, entry, NULL), g_strdup(name)};
    g_array_append_val(hand_in->parts, part);
}

static bool is_folder_in(const char *folder, const char *entry)
{
    g_autofree char *path = g_build_filename(folder, entry, NULL);
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static char *group_named(const GMatchInfo *match, const char *name)
{
    char *text = g_match_info_fetch_named(match, name);
    return text ? text : g_strdup("");
}

/* Returns whether the entry's name has the form that the system gives. */
static bool add_download(GPtrArray *all, const char *pattern, const char *folder, const char *entry)
{
    g_autoptr(GRegex) form = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, entry, 0, &match))
        return false;
    g_autofree char *name = group_named(match, "name"), *id = group_named(match, "id"),
                    *file = group_named(match, "file"), *late = group_named(match, "late");
    bool is_late_only = strcmp(name, "LATE") == 0;
    struct hand_in *hand_in = student(all, is_late_only ? "" : name, id);
    hand_in->is_late |= *late || is_late_only;
    hand_in->has_numbered_copies = strcmp(pattern, CANVAS) == 0;
    if ((*file && !is_litter(file)) || matches("_assignsubmission_file_?$", entry))
        add_part(hand_in, folder, entry, file);
    return true;
}

/* lab_1_2_anna.c and lab_1_2_boris.c only look like Canvas's, whose uploads are numbered apart. */
static bool may_be_canvas(const GPtrArray *entries)
{
    g_autoptr(GRegex) form = g_regex_new("^[^_]*_\\d+_\\d+_", G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) starts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint count = 0;
    FOR_EACH_POINTER (const char, entry, entries) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(form, entry, 0, &match) && ++count)
            g_hash_table_add(starts, g_match_info_fetch(match, 0));
    }
    return count < 2 || g_hash_table_size(starts) > 1;
}

bool has_stem_of(const char *one, const char *other)
{
    size_t length = (size_t)(strchrnul(one, '.') - one);
    return strncmp(one, other, length) == 0 && strchr(".", other[length]);
}

/* A source file of the same name but for its ending, or NULL. A compiled one comes first, since
 * anna.py may only draw what anna.c has computed. */
static const char *source_beside(const GPtrArray *entries, const char *entry)
{
    const char *found = NULL;
    FOR_EACH_POINTER (const char, other, entries)
        if (is_program_source(other) && has_stem_of(entry, other) &&
            (!found || is_python_source(found)))
            found = other;
    return found;
}

/* anna.c gets anna.h, and any header that is named after nobody. */
static void add_loose_source(GPtrArray *all, const char *folder, const GPtrArray *entries,
                             const char *source)
{
    struct hand_in *hand_in = student(all, source, "");
    add_part(hand_in, folder, source, source);
    FOR_EACH_POINTER (const char, entry, entries)
        if (is_header(entry) && (has_stem_of(entry, source) || !source_beside(entries, entry)))
            add_part(hand_in, folder, entry, entry);
}

static void add_plain(GPtrArray *all, const char *folder, const GPtrArray *entries,
                      const char *entry)
{
    bool is_lecturers = is_header(entry) || is_makefile(entry) ||
                        matches("(?i)\\.(csv|json|xml)$|^readme(\\.|$)", entry);
    g_autofree char *stem = archive_stem(entry);
    if (is_folder_in(folder, entry))
        add_part(student(all, entry, ""), folder, entry, "");
    else if (language_of(entry) != LANGUAGE_NONE ||
             (is_python_source(entry) && is_python_source(source_beside(entries, entry))))
        add_loose_source(all, folder, entries, entry);
    else if (is_archive(entry) || (!is_lecturers && !source_beside(entries, entry)))
        add_part(student(all, stem, ""), folder, entry, entry);
}

static GPtrArray *entries_in(const char *folder, struct phrase *problem)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &error);
    if (!listing)
        fail(problem, phrase("%s", error->message));
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (!is_litter(name) || matches(MOODLE, name))
            g_ptr_array_add(entries, g_strdup(name));
    g_ptr_array_sort(entries, text_compare_pointed);
    return entries;
}

static bool holds_one_program(const char *folder, struct phrase *problem)
{
    g_autoptr(GPtrArray) entries = entries_in(folder, problem);
    bool has_its_parts = entries->len == 1 && is_program_source(entries->pdata[0]);
    FOR_EACH_POINTER (const char, entry, entries) {
        if (matches(MOODLE, entry) || matches(CANVAS, entry))
            return false;
        has_its_parts |= is_header(entry) || is_makefile(entry);
    }
    return has_its_parts;
}

/* People pack the folder that holds the class, and not only what is in it. */
static char *unwrapped(const char *folder, struct phrase *problem)
{
    g_autoptr(GPtrArray) entries = entries_in(folder, problem);
    const char *only = entries->len == 1 ? entries->pdata[0] : NULL;
    g_autofree char *inner = g_build_filename(folder, only, NULL);
    return g_strdup(only && is_folder_in(folder, only) && !matches(MOODLE, only) &&
                            !holds_one_program(inner, problem)
                        ? inner
                        : folder);
}

static int compare_students(const void *first, const void *second)
{
    const struct hand_in *one = *(struct hand_in *const *)first,
                         *other = *(struct hand_in *const *)second;
    int order = strcmp(one->given_name, other->given_name);
    return order ? order : strcmp(one->id, other->id);
}

static void give_unique_names(GPtrArray *all)
{
    g_ptr_array_sort(all, compare_students);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_POINTER (struct hand_in, hand_in, all) {
        int namesakes = -1;
        FOR_EACH_POINTER (const struct hand_in, other, all)
            namesakes += strcmp(other->given_name, hand_in->given_name) == 0;
        hand_in->name = namesakes && *hand_in->id
                            ? g_strdup_printf("%s (%s)", hand_in->given_name, hand_in->id)
                            : g_strdup(hand_in->given_name);
        for (int number = 2; g_hash_table_contains(taken, hand_in->name); number++) {
            g_free(hand_in->name);
            hand_in->name = g_strdup_printf("%s (%d)", hand_in->given_name, number);
        }
        g_hash_table_add(taken, hand_in->name);
    }
}

static bool can_open(const char *path, struct phrase *problem)
{
    return access(path, R_OK) == 0 ||
           fail(problem, phrase("cannot open %s: %s", path, strerror(errno)));
}

GPtrArray *hand_ins_of_class(const char *path, const char *left_out, const char *scratch,
                             struct phrase *problem)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(hand_in_free);
    bool is_packed = !g_file_test(path, G_FILE_TEST_IS_DIR);
    struct phrase refusal = {""};
    if (can_open(path, problem) && is_packed)
        archive_unpack(path, scratch, whole_class, &(struct allowance){0}, &refusal, problem);
    if (failed(&refusal))
        fail(problem, phrase("%s is refused: %s", path, refusal.text));
    if (failed(problem))
        return all;
    g_autofree char *folder = is_packed ? unwrapped(scratch, problem) : g_strdup(path);
    g_autoptr(GPtrArray) entries = entries_in(folder, problem);
    bool is_canvas = may_be_canvas(entries);
    FOR_EACH_POINTER (const char, entry, entries) {
        g_autofree char *whole = g_build_filename(folder, entry, NULL);
        if (!(left_out && is_same_file(whole, left_out)) &&
            !add_download(all, MOODLE, folder, entry) &&
            !(is_canvas && !is_folder_in(folder, entry) &&
              add_download(all, CANVAS, folder, entry)))
            add_plain(all, folder, entries, entry);
    }
    if (all->len == 0)
        fail(problem, phrase("%s has no source files", path));
    give_unique_names(all);
    return all;
}

GPtrArray *hand_ins_of_one(const char *path, struct phrase *problem)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(hand_in_free);
    g_autofree char *whole = g_canonicalize_filename(path, NULL),
                    *name = g_path_get_basename(whole), *stem = archive_stem(name);
    if (can_open(path, problem))
        add_part(student(all, stem, ""), path, "",
                 g_file_test(path, G_FILE_TEST_IS_DIR) ? "" : name);
    give_unique_names(all);
    return all;
}
