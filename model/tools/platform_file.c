/* Reads a platform file. What it leaves out is as on the laptop. */
#include <math.h>

#include "base/tools/folder.h"
#include "base/tools/text.h"
#include "base/tools/values.h"
#include "model/tools/machine.h"

enum quantity {
    TIME,
    SHORT_TIME,
    BANDWIDTH,
    SPEED,
    COUNT,
    SIZE,
    NAME,
    SHAPE,
    PROGRESS,
    TOPOLOGY,
    WORK_UNIT
};

static const struct unit {
    enum quantity quantity;
    const char *name;
    double factor;
} units[] = {
    {TIME, "ns", 1},
    {TIME, "us", 1e3},
    {TIME, "μs", 1e3},
    {TIME, "ms", 1e6},
    {TIME, "s", 1e9},
    {SHORT_TIME, "ps", 1},
    {SHORT_TIME, "ns", 1e3},
    {SHORT_TIME, "us", 1e6},
    {SHORT_TIME, "μs", 1e6},
    {BANDWIDTH, "kB/s", 1e-3},
    {BANDWIDTH, "KB/s", 1e-3},
    {BANDWIDTH, "MB/s", 1},
    {BANDWIDTH, "GB/s", 1e3},
    {BANDWIDTH, "TB/s", 1e6},
    {BANDWIDTH, "MiB/s", 1.048576},
    {BANDWIDTH, "GiB/s", 1073.741824},
    {BANDWIDTH, "Mb/s", 0.125},
    {BANDWIDTH, "Mbit/s", 0.125},
    {BANDWIDTH, "Mbps", 0.125},
    {BANDWIDTH, "Gb/s", 125},
    {BANDWIDTH, "Gbit/s", 125},
    {BANDWIDTH, "Gbps", 125},
    {SPEED, "MHz", 1},
    {SPEED, "GHz", 1e3},
    {COUNT, "", 1},
};

#define AT(field) offsetof(struct platform, field)
#define LONGEST_NS 100000000000
#define LONGEST_PS 100000000

/* Those of "node" are of its first kind. A most of ENDLESS allows "inf". */
static const struct key {
    const char *section, *name;
    enum quantity quantity;
    size_t offset;
    uint64_t least, most;
} keys[] = {
    {"machine", "progress", PROGRESS, AT(progress), 0, 0},
    {"machine", "ranks_per_node", COUNT, AT(ranks_per_node), 1, ENDLESS},
    {"node", "count", COUNT, AT(hosts[0].count), 1, MOST_HOSTS},
    {"node", "cores", COUNT, AT(hosts[0].cores), 1, ENDLESS},
    {"node", "speed", SPEED, AT(hosts[0].megahertz), 1, 1000000},
    {"node", "names", NAME, AT(hosts[0].name), 0, 0},
    {"node", "first_number", COUNT, AT(hosts[0].first_number), 0, INT32_MAX},
    {"coprocessor", "count", COUNT, AT(coprocessors.count), 0, MOST_COPROCESSORS},
    {"coprocessor", "cores", COUNT, AT(coprocessors.cores), 1, ENDLESS},
    {"coprocessor", "speed", SPEED, AT(coprocessors.megahertz), 1, 1000000},
    {"coprocessor", "names", NAME, AT(coprocessors.name), 0, 0},
    {"coprocessor", "latency", TIME, AT(bus_latency_ns), 0, LONGEST_NS},
    {"coprocessor", "bandwidth", BANDWIDTH, AT(bus_bandwidth), 1, ENDLESS},
    {"computing", "unit", WORK_UNIT, AT(work_unit), 0, 0},
    {"computing", "instruction", SHORT_TIME, AT(work_ps[WORK_INSTRUCTION]), 0, LONGEST_PS},
    {"computing", "copied_byte", SHORT_TIME, AT(work_ps[WORK_COPIED_BYTE]), 0, LONGEST_PS},
    {"computing", "scanned_byte", SHORT_TIME, AT(work_ps[WORK_SCANNED_BYTE]), 0, LONGEST_PS},
    {"computing", "sorting_step", SHORT_TIME, AT(work_ps[WORK_SORTING_STEP]), 0, LONGEST_PS},
    {"computing", "random", SHORT_TIME, AT(work_ps[WORK_RANDOM]), 0, LONGEST_PS},
    {"computing", "simple_function", SHORT_TIME, AT(work_ps[WORK_SIMPLE_FUNCTION]), 0, LONGEST_PS},
    {"computing", "exponential", SHORT_TIME, AT(work_ps[WORK_EXPONENTIAL]), 0, LONGEST_PS},
    {"computing", "trigonometric", SHORT_TIME, AT(work_ps[WORK_TRIGONOMETRIC]), 0, LONGEST_PS},
    {"computing", "power", SHORT_TIME, AT(work_ps[WORK_POWER]), 0, LONGEST_PS},
    {"computing", "array_element", SHORT_TIME, AT(work_ps[WORK_ARRAY_ELEMENT]), 0, LONGEST_PS},
    {"computing", "matmul_step", SHORT_TIME, AT(work_ps[WORK_MATMUL_STEP]), 0, LONGEST_PS},
    {"memory", "latency", TIME, AT(memory.latency_ns), 0, LONGEST_NS},
    {"memory", "overhead", TIME, AT(memory.overhead_ns), 0, LONGEST_NS},
    {"memory", "handshake", TIME, AT(memory.handshake_ns), 0, LONGEST_NS},
    {"memory", "bandwidth", BANDWIDTH, AT(memory.bandwidth), 1, ENDLESS},
    {"memory", "eager_bandwidth", BANDWIDTH, AT(memory.eager_bandwidth), 1, ENDLESS},
    {"memory", "eager_limit", SIZE, AT(memory.eager_limit), 0, 0},
    {"memory", "total_bandwidth", BANDWIDTH, AT(memory_total_bandwidth), 1, ENDLESS},
    {"memory", "copy_bandwidth", BANDWIDTH, AT(copy_bandwidth), 1, ENDLESS},
    {"network", "latency", TIME, AT(network.latency_ns), 0, LONGEST_NS},
    {"network", "overhead", TIME, AT(network.overhead_ns), 0, LONGEST_NS},
    {"network", "handshake", TIME, AT(network.handshake_ns), 0, LONGEST_NS},
    {"network", "bandwidth", BANDWIDTH, AT(network.bandwidth), 1, ENDLESS},
    {"network", "eager_bandwidth", BANDWIDTH, AT(network.eager_bandwidth), 1, ENDLESS},
    {"network", "eager_limit", SIZE, AT(network.eager_limit), 0, 0},
    {"network", "engines", COUNT, AT(engines), 1, MOST_ENGINES},
    {"network", "topology", TOPOLOGY, AT(topology), 0, 0},
    {"network", "hop_latency", TIME, AT(hop_ns), 0, LONGEST_NS},
    {"network", "nodes_per_switch", COUNT, AT(hosts_per_switch), 1, MOST_HOSTS},
    {"network", "uplinks", COUNT, AT(uplinks), 1, MOST_HOSTS},
    {"network", "shape", SHAPE, AT(shape), 0, 0},
    {"disk", "access", TIME, AT(file_access_ns), 0, LONGEST_NS},
    {"disk", "bandwidth", BANDWIDTH, AT(file_bandwidth), 1, ENDLESS},
};

struct reader {
    struct platform platform;
    const char *path;
    char **lines;
    int line;
    GHashTable *lines_by_key;
    GPtrArray *kinds; /* the sections that describe nodes */
    struct phrase *problem;
};

static bool fail_at_line(const struct reader *self, struct phrase what)
{
    return fail(self->problem, phrase("%s:%d: %s", self->path, self->line, what.text));
}

bool shape_parse(const char *name, const char *text, int shape[AXES], struct phrase *problem)
{
    g_auto(GStrv) sides = g_regex_split_simple("\\s*(?:[xX*,]|\xc3\x97)\\s*", text, G_REGEX_RAW, 0);
    guint64 side = 1, nodes = 1, count = g_strv_length(sides);
    for (guint axis = 0; axis < AXES; axis++, side = 1) {
        if (count < 1 || count > AXES ||
            (axis < count &&
             !g_ascii_string_to_unsigned(sides[axis], 10, 1, MOST_HOSTS, &side, NULL)) ||
            (nodes *= side) > MOST_HOSTS)
            return fail(problem,
                        phrase("%s takes a shape such as 8x8x4, of up to %d nodes, not '%s'", name,
                               MOST_HOSTS, text));
        shape[axis] = (int)side;
    }
    return true;
}

static struct phrase expectation(const struct key *key)
{
    return key->quantity == TIME         ? phrase("a time such as 1.5 us, up to 100 s")
           : key->quantity == SHORT_TIME ? phrase("a time such as 100 ps or 1.5 ns, up to 100 us")
           : key->quantity == SPEED      ? phrase("a speed such as 2.5 GHz")
           : key->quantity == BANDWIDTH
               ? phrase("a bandwidth such as 10 GB/s or 100 Gbit/s, from 1 MB/s up")
           : key->most == ENDLESS ? phrase("a whole number from %lu up, or inf", key->least)
                                  : phrase("a whole number from %lu to %lu", key->least, key->most);
}

static uint64_t amount_of(const struct reader *self, const struct key *key, const char *text)
{
    if (key->most == ENDLESS && g_ascii_strcasecmp(text, "inf") == 0)
        return ENDLESS;
    /* A comma before three digits may group thousands, and is refused rather than guessed at. */
    g_autofree char *plain = g_strdup(text);
    char *comma = strchr(plain, ','), *unit_name;
    if (comma && (strspn(comma + 1, G_CSET_DIGITS) != 3 || *plain == '0'))
        *comma = '.';
    double number = g_ascii_strtod(plain, &unit_name);
    bool has_number = unit_name > plain;
    unit_name = g_strchug(unit_name);
    for (const struct unit *unit = units; has_number && unit < units + G_N_ELEMENTS(units);
         unit++) {
        /* Only a bandwidth's case matters: B is bytes, and b bits. */
        bool is_named = (key->quantity == BANDWIDTH ? strcmp : g_ascii_strcasecmp)(
                            unit->name, unit_name) == 0 ||
                        (number == 0 && !*unit_name);
        double amount = round(number * unit->factor);
        if (unit->quantity == key->quantity && is_named && number >= 0 &&
            amount >= (double)key->least && amount <= MIN((double)key->most, 1e12) &&
            (key->quantity != COUNT || amount == number))
            return (uint64_t)amount;
    }
    return fail_at_line(self,
                        phrase("%s takes %s, not '%s'", key->name, expectation(key).text, text));
}

static void set(const struct reader *self, const struct key *key, void *field, const char *text)
{
    g_autofree char *place = g_strdup_printf("%s:%d: %s", self->path, self->line, key->name),
                    *word = g_strdelimit(g_ascii_strdown(text, -1), "_ ", '-');
    if (key->quantity == NAME &&
        !g_regex_match_simple("^(?=.{1,24}$)[A-Za-z0-9_.-]*(%d)?[A-Za-z0-9_.-]*$", text, 0, 0))
        fail_at_line(
            self, phrase("%s takes a short host name in which %s stands for the number, not '%s'",
                         key->name, "%d", text));
    if (key->quantity == NAME)
        g_strlcpy(field, text, PLATFORM_NAME_BYTES);
    else if (key->quantity == SHAPE)
        shape_parse(place, text, field, self->problem);
    else
        *(uint64_t *)field =
            key->quantity == SIZE ? parse_size(place, text, self->problem)
            : key->quantity == PROGRESS
                ? (uint64_t)parse_choice(place, word,
                                         (const char *[]){"nothing", "transfers", "collectives"}, 3,
                                         self->problem)
            : key->quantity == WORK_UNIT
                ? (uint64_t)parse_choice(place, word, (const char *[]){"block", "instruction"}, 2,
                                         self->problem)
            : key->quantity == TOPOLOGY
                ? (uint64_t)parse_choice(place, word,
                                         (const char *[]){"switch", "fat-tree", "torus"}, 3,
                                         self->problem)
                : amount_of(self, key, text);
}

/* Returns how far the kind's fields lie beyond the first kind's. */
static size_t kind_for(struct reader *self, const char *section)
{
    guint kind = self->kinds->len;
    if (g_ptr_array_find_with_equal_func(self->kinds, section, g_str_equal, &kind))
        return kind * sizeof(struct node_kind);
    if (self->kinds->len == MOST_HOST_KINDS)
        return fail_at_line(self,
                            phrase("a platform has at most %d kinds of node", MOST_HOST_KINDS));
    struct node_kind *added = &self->platform.hosts[kind = self->kinds->len];
    *added = laptop_platform.hosts[0];
    g_snprintf(added->name, sizeof added->name, kind ? "node%c%%d" : "node%%d", 'a' + (int)kind);
    g_ptr_array_add(self->kinds, g_strdup(section));
    return kind * sizeof(struct node_kind);
}

static void take_setting(struct reader *self, const char *typed_section, const char *typed_name,
                         const char *typed_value)
{
    g_autofree char *section = g_strstrip(g_ascii_strdown(typed_section, -1)),
                    *name = g_strdelimit(g_ascii_strdown(typed_name, -1), "- ", '_');
    g_autofree char *family =
                        g_str_has_prefix(section, "node ") ? g_strdup("node") : g_strdup(section),
                    *value = g_strstrip(g_strdelimit(g_strdup(typed_value), "\"'", ' '));
    const char *known[G_N_ELEMENTS(keys) + 1] = {0}, **next = known;
    for (const struct key *key = keys; key < keys + G_N_ELEMENTS(keys); key++) {
        if (strcmp(key->section, family) != 0 || strcmp(*next++ = key->name, name) != 0)
            continue;
        char *whole = g_strconcat(section, "/", name, NULL);
        if (g_hash_table_contains(self->lines_by_key, whole))
            fail_at_line(self,
                         phrase("%s was already set on line %d", name,
                                GPOINTER_TO_INT(g_hash_table_lookup(self->lines_by_key, whole))));
        g_hash_table_insert(self->lines_by_key, whole, GINT_TO_POINTER(self->line));
        set(self, key,
            (char *)&self->platform + key->offset +
                (strcmp(family, "node") == 0 ? kind_for(self, section) : 0),
            value);
        return;
    }
    if (!*known)
        fail_at_line(self, phrase("%s is under [%s]; the sections are machine, node, coprocessor, "
                                  "computing, memory, network and disk",
                                  name, section));
    const char *nearest = nearest_name(name, known);
    g_autofree char *list = g_strjoinv(", ", (char **)known);
    fail_at_line(self, nearest
                           ? phrase("[%s] has no '%s'; did you mean %s?", section, name, nearest)
                           : phrase("[%s] has no '%s'; it has %s", section, name, list));
}

static void take_lines(struct reader *self)
{
    g_autofree char *section = g_strdup("");
    while (self->lines[self->line] && !failed(self->problem)) {
        const char *line = self->lines[self->line++];
        size_t end = strcspn(line, *line == '[' ? "]" : "=:");
        if (*line && !line[end]) {
            fail_at_line(self, phrase("'%s' is neither [section] nor name = value", line));
        } else if (*line == '[') {
            g_free(section);
            section = g_strndup(line + 1, end - 1);
        } else if (*line) {
            g_autofree char *name = g_strchomp(g_strndup(line, end));
            take_setting(self, section, name, line + end + 1);
        }
    }
}

static void check_together(struct reader *self)
{
    const struct platform *platform = &self->platform;
    if (g_hash_table_size(self->lines_by_key) == 0)
        fail(
            self->problem,
            phrase(
                "%s sets nothing; a platform file has lines such as latency = 1 us under [network]",
                self->path));
    if (platform_host_count(platform) > MOST_HOSTS)
        fail(self->problem, phrase("%s has %d nodes; the limit is %d", self->path,
                                   platform_host_count(platform), MOST_HOSTS));
    if (platform->uplinks > platform->hosts_per_switch &&
        (self->line = GPOINTER_TO_INT(g_hash_table_lookup(self->lines_by_key, "network/uplinks"))))
        fail_at_line(self, phrase("there are more uplinks than nodes_per_switch"));
    if (platform->topology != TOPOLOGY_TORUS &&
        (self->line = GPOINTER_TO_INT(g_hash_table_lookup(self->lines_by_key, "network/shape"))))
        fail_at_line(self, phrase("only a torus has a shape; add topology = torus"));
}

struct platform platform_read(const char *name, struct phrase *problem)
{
    g_autofree char *relative = g_strconcat("share/mpisim/platforms/", name, ".ini", NULL);
    bool is_ours = !strchr(name, '/') && g_file_test(installed(relative), G_FILE_TEST_EXISTS);
    if (!is_ours && !g_file_test(name, G_FILE_TEST_EXISTS))
        fail(problem, phrase("--platform takes laptop, cluster, k, phi, instructions or a file, "
                             "and there is no file '%s'",
                             name));
    g_auto(GStrv) lines = setting_lines(is_ours ? installed(relative) : name, "#;", problem);
    g_autoptr(GHashTable) lines_by_key =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) kinds = g_ptr_array_new_with_free_func(g_free);
    struct reader self = {laptop_platform, name, lines, 0, lines_by_key, kinds, problem};
    take_lines(&self);
    check_together(&self);
    g_autofree char *base = g_path_get_basename(name), *printable = text_printable(base),
                    *clipped = text_clip(printable, PLATFORM_NAME_BYTES / 3);
    g_autofree char *whole =
        g_utf8_make_valid(clipped, MIN((gssize)strlen(clipped), PLATFORM_NAME_BYTES - 4));
    strncpy(self.platform.name, whole, sizeof self.platform.name - 1);
    return self.platform;
}
