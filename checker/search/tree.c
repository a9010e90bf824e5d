/* The executions form a tree: a child shares its parent's decisions up to one more deviation. */
#include "checker/search/tree.h"

#include "base/hash.h"

#include <math.h>
#include <string.h>

enum { MOST_BRANCHES = 1 << 20, POSITIONS_TOLD_APART = 64 };

/* Taking turns between two orders spreads a limited budget over the tree. */
enum order { EARLIEST_FIRST, FEWEST_DEVIATIONS_FIRST, ORDER_COUNT };

struct branch {
    const struct branch *parent;
    struct deviation deviation;
    uint32_t depth;
    uint64_t name;     /* a hash of its deviations */
    uint64_t expected; /* and of the decisions up to its deviation */
    GSequenceIter *places[ORDER_COUNT];
};

struct tree {
    GHashTable *branches, *pairings;
    GSequence *waiting[ORDER_COUNT];
    const struct branch *current;
    uint64_t executions, last_news;
    double sum_of_logarithms;
    bool has_dropped_some;
};

static int compare_branches(const void *left, const void *right, void *order)
{
    const struct branch *first = left, *second = right;
    bool by_depth = GPOINTER_TO_INT(order) == FEWEST_DEVIATIONS_FIRST;
    uint32_t one = by_depth ? first->depth : first->deviation.decision,
             other = by_depth ? second->depth : second->deviation.decision;
    return one != other ? (one > other) - (one < other)
                        : (first->name > second->name) - (first->name < second->name);
}

static void add_branch(struct tree *tree, struct branch branch)
{
    if (g_hash_table_contains(tree->branches, GSIZE_TO_POINTER(branch.name)))
        return;
    if (branch.depth > MOST_DEVIATIONS / 2 || g_hash_table_size(tree->branches) == MOST_BRANCHES) {
        tree->has_dropped_some = true;
        return;
    }
    struct branch *added = g_new(struct branch, 1);
    *added = branch;
    g_hash_table_insert(tree->branches, GSIZE_TO_POINTER(branch.name), added);
    for (int order = 0; order < ORDER_COUNT; order++)
        added->places[order] = g_sequence_insert_sorted(tree->waiting[order], added,
                                                        compare_branches, GINT_TO_POINTER(order));
}

struct tree *tree_new(void)
{
    struct tree *tree = g_new(struct tree, 1);
    *tree =
        (struct tree){g_hash_table_new_full(NULL, NULL, NULL, g_free), g_hash_table_new(NULL, NULL),
                      .waiting = {g_sequence_new(NULL), g_sequence_new(NULL)}};
    add_branch(tree, (struct branch){0});
    return tree;
}

void tree_free(struct tree *tree)
{
    for (int order = 0; order < ORDER_COUNT; order++)
        g_sequence_free(tree->waiting[order]);
    g_hash_table_unref(tree->branches);
    g_hash_table_unref(tree->pairings);
    g_free(tree);
}

static void choices_of(const struct branch *branch, struct choices *choices)
{
    choices->stops_at_hang = false;
    choices->count = branch->depth;
    for (; branch->parent; branch = branch->parent)
        choices->deviations[branch->depth - 1] = branch->deviation;
}

bool tree_next(struct tree *tree, struct choices *choices)
{
    GSequence *waiting = tree->waiting[tree->executions % ORDER_COUNT];
    if (g_sequence_is_empty(waiting))
        return false;
    tree->current = g_sequence_get(g_sequence_get_begin_iter(waiting));
    for (int order = 0; order < ORDER_COUNT; order++)
        g_sequence_remove(tree->current->places[order]);
    choices_of(tree->current, choices);
    return true;
}

bool tree_foresee(const struct tree *tree, int steps, struct choices *choices)
{
    enum order order = (tree->executions + (uint64_t)steps) % ORDER_COUNT;
    GSequenceIter *place =
        g_sequence_get_iter_at_pos(tree->waiting[order], (steps - 1) / ORDER_COUNT);
    if (g_sequence_iter_is_end(place))
        return false;
    choices_of(g_sequence_get(place), choices);
    return true;
}

static void note_pairings(struct tree *tree, const struct facts *facts)
{
    const GPtrArray *decisions = facts->search_records[RECORD_DECISION],
                    *resolutions = facts->search_records[RECORD_RESOLUTION];
    for (guint i = 0; i < resolutions->len; i++) {
        const struct resolution_record *resolution = resolutions->pdata[i];
        const struct decision_record *decision =
            resolution->decision < decisions->len ? decisions->pdata[resolution->decision] : NULL;
        if (!decision)
            continue;
        bool names_other = decision->choice == CHOICE_MATCH || decision->choice >= CHOICE_ORDER;
        uint32_t actor = names_other ? decision->option : (uint32_t)decision->rank;
        int partner = actor < (uint32_t)facts->settings.size ? (int)actor : decision->rank;
        uint64_t line =
            hash_pair(facts_code_offset(facts, decision->rank, decision->caller.return_address),
                      (uint64_t)decision->rank);
        uint64_t other_line =
            hash_pair(facts_code_offset(facts, partner, resolution->partner.return_address), actor);
        uint64_t position = MIN(resolution->decision, POSITIONS_TOLD_APART);
        if (g_hash_table_add(tree->pairings,
                             GSIZE_TO_POINTER(hash_pair(line + position, other_line))))
            tree->last_news = tree->executions;
    }
}

bool tree_learn(struct tree *tree, const struct facts *facts)
{
    const GPtrArray *decisions = facts->search_records[RECORD_DECISION],
                    *alternatives = facts->search_records[RECORD_ALTERNATIVE];
    const struct branch *current = tree->current;
    g_autofree uint64_t *prefixes = g_new(uint64_t, decisions->len);
    tree->executions++;
    for (guint i = 0; i < decisions->len; i++) {
        const struct decision_record *decision = decisions->pdata[i];
        prefixes[i] = hash_pair(hash_pair(i ? prefixes[i - 1] : 0, decision->key), decision->usual);
        tree->sum_of_logarithms +=
            decision->choice == CHOICE_BUFFERING ? 0 : log(decision->option_count);
    }
    if (current->parent && (current->deviation.decision >= decisions->len ||
                            prefixes[current->deviation.decision] != current->expected))
        return false;
    note_pairings(tree, facts);
    for (guint i = 0; i < alternatives->len; i++) {
        const struct alternative_record *alternative = alternatives->pdata[i];
        const struct branch *parent = current;
        while (parent->parent && parent->deviation.decision >= alternative->decision)
            parent = parent->parent;
        if (alternative->decision < decisions->len)
            add_branch(tree,
                       (struct branch){parent,
                                       {alternative->decision, alternative->option},
                                       parent->depth + 1,
                                       hash_pair(hash_pair(parent->name, alternative->decision),
                                                 alternative->option),
                                       .expected = prefixes[alternative->decision]});
    }
    return true;
}

struct tree_progress tree_progress(const struct tree *tree)
{
    guint waiting = (guint)g_sequence_get_length(tree->waiting[0]);
    /* After Knuth: a path's numbers of options, multiplied, estimate the leaves of the tree. */
    double leaves = exp(MIN(tree->sum_of_logarithms / (double)MAX(tree->executions, 1), 100));
    return (struct tree_progress){waiting, tree->has_dropped_some,
                                  MAX(leaves, (double)(tree->executions + waiting)),
                                  tree->executions - tree->last_news};
}
