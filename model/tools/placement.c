/* Puts ranks on a platform's nodes: as a host list says, or else filling one node after another. */
#include "base/tools/values.h"
#include "model/tools/machine.h"

#define KEY(number) GINT_TO_POINTER(number)

/* Finds the node for each name in a host list. */
struct directory {
    struct machine *machine;
    GHashTable *nodes; /* from 1, by name in lower case */
    GHashTable *taken; /* hosts */
    int next_free;
    struct phrase *problem;
};

static void list_own_names(struct directory *self)
{
    const struct platform *platform = &self->machine->platform;
    char name[HOST_NAME_BYTES];
    for (int host = 0; host < platform_host_count(platform); host++) {
        platform_name_node(platform, node_at(host, 0), name);
        g_hash_table_insert(self->nodes, g_ascii_strdown(name, -1), KEY(node_at(host, 0) + 1));
    }
}

/* The unit whose ending the name has, which is cut off; or 0. */
static int strip_coprocessor(const struct platform *platform, char *name)
{
    char host[HOST_NAME_BYTES], whole[HOST_NAME_BYTES];
    platform_name_node(platform, 0, host);
    for (int unit = 1; unit <= (int)platform->coprocessors.count; unit++) {
        platform_name_node(platform, node_at(0, unit), whole);
        g_autofree char *ending = g_ascii_strdown(whole + strlen(host), -1);
        if (g_str_has_suffix(name, ending)) {
            name[strlen(name) - strlen(ending)] = '\0';
            return unit;
        }
    }
    return 0;
}

/* Returns -1 for a host unknown to the platform, unless a free one `may_be_taken` for it. */
static int node_named(struct directory *self, const struct host_entry *entry, bool may_be_taken)
{
    const struct platform *platform = &self->machine->platform;
    g_autofree char *name = g_ascii_strdown(entry->name, -1);
    int unit = strip_coprocessor(platform, name),
        node = GPOINTER_TO_INT(g_hash_table_lookup(self->nodes, name)) - 1;
    if (!unit && platform->coprocessors.count > 0 &&
        g_regex_match_simple("-mic[0-9]+$", name, 0, 0))
        return fail(self->problem,
                    phrase("%s: there is no %s; each host of the platform %s has %lu coprocessors, "
                           "numbered from 0",
                           entry->place, entry->name, platform->name,
                           platform->coprocessors.count));
    if (node < 0 && !may_be_taken)
        return -1;
    if (node < 0) {
        while (g_hash_table_contains(self->taken, KEY(self->next_free)))
            self->next_free++;
        if (self->next_free >= platform_host_count(platform))
            return fail(self->problem,
                        phrase("%s: %s is one host too many; the platform %s has %d", entry->place,
                               entry->name, platform->name, platform_host_count(platform)));
        node = node_at(self->next_free, 0);
        g_hash_table_insert(self->nodes, g_strdup(name), KEY(node + 1));
    }
    g_hash_table_add(self->taken, KEY(host_of(node)));
    if (!g_hash_table_contains(self->machine->names, KEY(node + unit)))
        g_hash_table_insert(self->machine->names, KEY(node + unit), (char *)entry->name);
    return node + unit;
}

/* The node of each slot, as far as `most` of them. With `per_node`, a node has that many. */
static GArray *slots_on(struct directory *directory, const GArray *hosts, int per_node, int most)
{
    GArray *slots = g_array_new(false, false, sizeof(int));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (g_hash_table_size(directory->nodes) == 0)
        list_own_names(directory);
    for (guint i = 0; i < 2 * hosts->len; i++) {
        const struct host_entry *entry = &g_array_index(hosts, struct host_entry, i % hosts->len);
        int node = node_named(directory, entry, i >= hosts->len);
        int count = i < hosts->len                      ? 0
                    : !per_node                         ? entry->slots
                    : g_hash_table_add(seen, KEY(node)) ? per_node
                                                        : 0;
        while (count-- > 0 && (int)slots->len < most)
            g_array_append_val(slots, node);
    }
    return slots;
}

static GArray *usual_slots(const struct platform *platform, int per_node, int most,
                           struct phrase *problem)
{
    GArray *slots = g_array_new(false, false, sizeof(int));
    int hosts = platform->shape[0] ? torus_size(platform->shape) : platform_host_count(platform);
    for (int host = 0; host < hosts; host++) {
        int node = node_at(host, 0);
        uint64_t count = per_node                   ? (uint64_t)per_node
                         : platform->ranks_per_node ? platform->ranks_per_node
                                                    : platform_kind_of(platform, node)->cores;
        while (count-- > 0 && (int)slots->len < most)
            g_array_append_val(slots, node);
    }
    if ((int)slots->len < most)
        fail(
            problem,
            phrase("%d ranks do not fit: %d nodes of the platform %s take %d; -N puts more on each",
                   most, hosts, platform->name, (int)slots->len));
    return slots;
}

/* Ranks beyond a list's slots start at its top again. */
static void place(struct machine *self, const struct machine_request *request,
                  int application_count, const struct application applications[],
                  struct phrase *problem)
{
    int per_node = request->per_node
                       ? (int)parse_whole("-N", request->per_node, 1, INT32_MAX, problem)
                       : 0,
        unnamed = 0;
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    struct directory directory = {self, nodes, taken, 0, problem};
    for (int i = 0; i < application_count; i++)
        unnamed += applications[i].hosts ? 0 : applications[i].ranks;
    g_autoptr(GArray) listed = request->host_file ? hosts_read(request->host_file, problem) : NULL;
    g_autoptr(GArray) common = listed ? slots_on(&directory, listed, per_node, unnamed)
                                      : usual_slots(&self->platform, per_node, unnamed, problem);
    for (guint each = 0, rank = 0, used = 0; each < (guint)application_count; each++) {
        g_autoptr(GArray) hosts =
            applications[each].hosts ? hosts_parse(applications[each].hosts, problem) : NULL;
        g_autoptr(GArray) own =
            hosts ? slots_on(&directory, hosts, per_node, applications[each].ranks) : NULL;
        for (guint i = 0; i < (guint)applications[each].ranks && !failed(problem); i++, rank++) {
            int node = self->nodes[rank] = own ? g_array_index(own, int, i % own->len)
                                               : g_array_index(common, int, used++ % common->len);
            g_hash_table_insert(
                self->loads, KEY(node),
                KEY(GPOINTER_TO_INT(g_hash_table_lookup(self->loads, KEY(node))) + 1));
        }
    }
}

static void fit_torus(struct machine *self, struct phrase *problem)
{
    struct platform *platform = &self->platform;
    int hosts = 0;
    bool is_in_order = true;
    for (int rank = 0; rank < self->size; rank++) {
        hosts = MAX(hosts, host_of(self->nodes[rank]) + 1);
        is_in_order &= self->nodes[rank] == node_at(rank, 0);
    }
    if (!platform->shape[0])
        torus_fit(hosts, platform->shape);
    if (hosts > torus_size(platform->shape))
        fail(problem, phrase("the hosts that were named do not fit on a torus of %d nodes",
                             torus_size(platform->shape)));
    if (is_in_order)
        memcpy(self->shape, platform->shape, sizeof self->shape);
}

struct machine *machine_new(const struct machine_request *request, int application_count,
                            const struct application applications[], struct phrase *problem)
{
    struct machine *self = g_new(struct machine, 1);
    *self = (struct machine){
        request->platform ? platform_read(request->platform, problem) : laptop_platform,
        .names = g_hash_table_new(NULL, NULL), .loads = g_hash_table_new(NULL, NULL)};
    struct platform *platform = &self->platform;
    if (request->eager_limit)
        platform->memory.eager_limit = platform->network.eager_limit =
            parse_size("--eager-limit", request->eager_limit, problem);
    if (request->shape)
        shape_parse("--shape", request->shape,
                    platform->topology == TOPOLOGY_TORUS ? platform->shape : self->shape, problem);
    if (!failed(problem) && torus_size(platform->shape) > platform_host_count(platform))
        fail(problem,
             phrase("a torus of %d nodes is too large: the platform %s has %d",
                    torus_size(platform->shape), platform->name, platform_host_count(platform)));
    for (int i = 0; i < application_count; i++)
        self->size += applications[i].ranks;
    self->nodes = g_new(int, (size_t)self->size);
    if (!failed(problem))
        place(self, request, application_count, applications, problem);
    if (!failed(problem) && platform->topology == TOPOLOGY_TORUS)
        fit_torus(self, problem);
    return self;
}

void machine_free(struct machine *machine)
{
    g_free(machine->nodes);
    g_hash_table_unref(machine->names);
    g_hash_table_unref(machine->loads);
    g_free(machine);
}

void machine_fill_slot(const struct machine *machine, int node, struct job_rank *slot)
{
    const struct node_kind *kind = platform_kind_of(&machine->platform, node);
    const char *name = g_hash_table_lookup(machine->names, KEY(node));
    int load = MAX(1, GPOINTER_TO_INT(g_hash_table_lookup(machine->loads, KEY(node))));
    double crowding = MAX(1, load / (double)kind->cores);
    slot->node = node;
    slot->cores =
        kind->cores == ENDLESS ? 0 : (uint16_t)CLAMP(kind->cores / (uint64_t)load, 1, UINT16_MAX);
    slot->block_ps = (uint32_t)CLAMP(
        crowding * USUAL_BLOCK_PS * USUAL_MEGAHERTZ / (double)kind->megahertz + 0.5, 1, UINT32_MAX);
    if (name)
        g_strlcpy(slot->host_name, name, sizeof slot->host_name);
    else
        platform_name_node(&machine->platform, node, slot->host_name);
}

struct phrase machine_describe(const struct machine *machine)
{
    const struct platform *platform = &machine->platform;
    const int *shape = platform->shape;
    return platform->topology == TOPOLOGY_TORUS
               ? phrase("%s (a torus of %d x %d x %d)", platform->name, shape[0], shape[1],
                        shape[2])
               : phrase("%s (nodes: %d)", platform->name, (int)g_hash_table_size(machine->loads));
}
