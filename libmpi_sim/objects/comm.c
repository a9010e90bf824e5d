/* A communicator's life, and questions about it. */
#include "libmpi_sim/objects/comm.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/hash.h"
#include "libmpi_sim/objects/attribute.h"
#include "libmpi_sim/runtime/tracing.h"

/* Programs spawn as many workers as MPI_UNIVERSE_SIZE leaves room for. */
enum { LEAST_UNIVERSE_SIZE = 4 };

/* Of the first pair in use that is not below the context's. */
static int64_t place_of_context(uint32_t context)
{
    int64_t low = 0;
    for (int64_t high = process->contexts_taken; low < high;) {
        int64_t middle = (low + high) / 2;
        if (process->context_pairs[middle] < context / 2)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool context_reserve(uint32_t context)
{
    int64_t place = place_of_context(context), later = process->contexts_taken - place;
    if (later > 0 && process->context_pairs[place] == context / 2)
        return false;
    uint16_t *pairs = process->context_pairs =
        enlarge_array(process->context_pairs, process->contexts_taken++, &process->context_capacity,
                      sizeof *pairs);
    memmove(pairs + place + 1, pairs + place, (size_t)later * sizeof *pairs);
    pairs[place] = (uint16_t)(context / 2);
    return true;
}

void context_release(uint32_t context)
{
    int64_t place = place_of_context(context), later = --process->contexts_taken - place;
    uint16_t *pairs = process->context_pairs;
    memmove(pairs + place, pairs + place + 1, (size_t)later * sizeof *pairs);
}

static void destroy(struct object *object)
{
    struct comm *comm = (struct comm *)object;
    if (comm->owns_context) {
        context_release(comm->context);
        LIST_REMOVE(comm, link);
    }
    object_release(comm->group);
    object_release(comm->peers);
    object_release(comm->topology);
    object_release(comm->lender);
    free(comm->tallies);
}

struct comm *comm_new(const struct comm *parent, struct group *group, struct group *peers)
{
    struct comm *comm = object_create(HANDLE_COMM, sizeof *comm, destroy);
    comm->group = object_hold(parent ? group_derived(group, parent->group) : group);
    comm->peers = object_hold(peers ? peers : group);
    comm->rank = group_rank_of(group, process->host.rank);
    comm->object.errhandler = object_hold(
        parent ? parent->object.errhandler : object_find(MPI_ERRORS_ARE_FATAL, HANDLE_ERRHANDLER));
    return comm;
}

/* One rank describes a grid. In a graph each describes its own edges, if there are few ranks. */
static void trace_topology(const struct comm *comm)
{
    const struct topology *topology = comm->topology;
    struct topology_record record = {process->host.rank, .identity = comm->identity,
                                     .is_grid = topology->kind == MPI_CART};
    if (record.is_grid ? comm->rank > 0 : comm->group->size > MOST_TOPOLOGY_NUMBERS)
        return;
    record.count =
        MIN(MOST_TOPOLOGY_NUMBERS,
            record.is_grid ? 2 * topology->dimensions : topology->neighbors.destination_count);
    for (int i = 0; i < record.count; i++)
        record.numbers[i] = record.is_grid
                                ? (i % 2 ? topology->periods : topology->sizes)[i / 2]
                                : group_process(comm->group, topology->neighbors.destinations[i]);
    process_record(RECORD_TOPOLOGY, &record, sizeof record);
}

void comm_establish(struct comm *comm, uint32_t context, uint64_t identity)
{
    comm->context = context;
    comm->identity = hash_pair(
        identity, (uint64_t)MIN(group_process(comm->group, 0), group_process(comm->peers, 0)));
    comm->owns_context = true;
    LIST_INSERT_HEAD(&process->comms, comm, link);
    raise_tool_event(TOOL_EVENT_COMMUNICATOR, comm->rank, comm->group->size);
    if (settings()->traced && comm->topology)
        trace_topology(comm);
    if (settings()->traced)
        tracing_add(process->device->now_ns(),
                    (struct event){.kind = EVENT_JOIN,
                                   .message = comm->identity,
                                   .context = context,
                                   .tag = comm->rank,
                                   .peer = group_process(comm->group, 0)});
}

static struct comm *predefine(MPI_Comm handle, const char *name, uint32_t context,
                              struct group *group)
{
    struct comm *comm = comm_new(NULL, group, NULL);
    object_release(group);
    comm_establish(comm, context, hash_pair(context, 0));
    object_predefine(&comm->object, handle);
    object_set_name(&comm->object, name);
    return comm;
}

void comm_predefine(void)
{
    const struct job_rank *slot = process->host.slot;
    object_predefine(&group_of_range(0, 0, 1)->object, MPI_GROUP_EMPTY);
    for (uint32_t context = 0; context < CONTEXT_FIRST_FREE; context += 2)
        context_reserve(context);
    process->world = predefine(MPI_COMM_WORLD, "MPI_COMM_WORLD", CONTEXT_WORLD,
                               group_of_range(slot->world_size, slot->world_first, 1));
    process->universe_size = MAX(slot->world_size + 1, LEAST_UNIVERSE_SIZE);
    process->self = predefine(MPI_COMM_SELF, "MPI_COMM_SELF", CONTEXT_SELF,
                              group_of_range(1, process->host.rank, 1));
}

void comm_offer_predefined(bool is_offered)
{
    process->world->object.handles_out = process->self->object.handles_out = is_offered;
}

uint64_t comm_count_collective(struct comm *comm)
{
    verify_collective_call(comm);
    comm->last_collective = current_call->caller;
    return comm->collectives_started++;
}

const char *comm_name(const struct comm *comm)
{
    const struct comm *named = comm->lender ? comm->lender : comm;
    return named->object.name ? named->object.name : "";
}

int comm_sender_of(struct envelope envelope)
{
    bool is_partitioned = envelope_is_partitioned(envelope);
    const struct comm *comm;
    LIST_FOREACH (comm, &process->comms, link)
        if (comm->context == envelope.context - context_is_collective(envelope.context) &&
            (is_partitioned || envelope.source < comm->peers->size) &&
            (!comm->is_private || context_is_collective(envelope.context)))
            return group_process(comm->peers,
                                 (envelope.source - is_partitioned * FIRST_PARTITIONED_SOURCE) %
                                     comm->peers->size);
    return ANY_RANK;
}

/* MPI_Comm_rank */
int comm_get_rank(const struct comm *comm, int *rank)
{
    *rank = comm->rank;
    return MPI_SUCCESS;
}

/* MPI_Comm_size */
int comm_get_size(const struct comm *comm, int *size)
{
    return group_get_size(comm->group, size);
}

/* MPI_Comm_compare */
int comm_compare(struct comm *first, struct comm *second, int *result)
{
    _Static_assert(MPI_IDENT < MPI_CONGRUENT && MPI_CONGRUENT < MPI_SIMILAR &&
                       MPI_SIMILAR < MPI_UNEQUAL,
                   "the weaker likeness is the larger");
    int local = group_comparison(first->group, second->group),
        remote = group_comparison(first->peers, second->peers);
    *result = first == second ? MPI_IDENT : MAX(MPI_CONGRUENT, MAX(local, remote));
    return MPI_SUCCESS;
}

/* MPI_Comm_set_name */
int comm_set_name(struct comm *comm, const char *name)
{
    tracing_label(LABEL_COMMUNICATOR, comm->identity, name);
    return object_set_name(&comm->object, name);
}

/* MPI_Comm_set_info */
int comm_set_info(void)
{
    /* None of the hints for communicators is used, and those that are not used are not kept. */
    return MPI_SUCCESS;
}

static const int *predefined_attribute(int key)
{
    static const int largest_tag = LARGEST_TAG, nobody = MPI_PROC_NULL, no = 0;
    switch (key) {
    case MPI_TAG_UB:
        process->knows_largest_tag = true;
        return &largest_tag;
    case MPI_HOST:
        return &nobody;
    case MPI_IO:
        return &process->any_source;
    case MPI_WTIME_IS_GLOBAL:
        return &no;
    case MPI_APPNUM:
        return &process->host.slot->application;
    case MPI_LASTUSEDCODE:
        return &process->last_error_code;
    case MPI_UNIVERSE_SIZE:
        return &process->universe_size;
    default:
        return NULL;
    }
}

/* MPI_Comm_get_attr, MPI_Attr_get */
int comm_get_attribute(struct comm *comm, int key, void *value, int *flag)
{
    const int *predefined = predefined_attribute(key);
    if (!predefined)
        return attribute_get(&comm->object, key, value, flag);
    *(const int **)value = predefined;
    *flag = true;
    return MPI_SUCCESS;
}
