/* Agreeing on a new communicator's context.
 *
 * All ranks work out the same candidate, reserve it if they can, and vote in one Allreduce. A
 * candidate that is taken anywhere is dropped for another. Nothing is locked meanwhile, so
 * several agreements can go on at once, in threads or through MPI_Comm_idup. */
#include <string.h>

#include "base/hash.h"
#include "libmpi_sim/coll/collectives.h"
#include "libmpi_sim/comm/constructors.h"
#include "libmpi_sim/objects/attribute.h"
#include "libmpi_sim/p2p/status.h"
#include "libmpi_sim/runtime/errhandler.h"

enum { VOTE_FREE, VOTE_TAKEN, VOTE_NONE_LEFT };

struct context_vote {
    struct request request;
    struct team team;
    struct comm *created;
    uint64_t candidate;
    int attempts;
    bool has_reserved, is_over;
    struct {
        int64_t vote, nonce; /* the largest nonce makes the next candidate and the identity */
    } votes;
    MPI_Request round;
};

static struct team new_team(const struct comm *parent, struct group *group, uint32_t context,
                            uint64_t sequence)
{
    struct comm *comm = comm_new(parent, group, NULL);
    comm->context = context;
    return (struct team){comm, sequence, false};
}

struct team team_of(struct comm *parent)
{
    bool is_first = group_process(parent->group, 0) < group_process(parent->peers, 0);
    struct group *everyone = !comm_is_inter(parent) ? object_hold(parent->group)
                             : is_first             ? group_joined(parent->group, parent->peers)
                                                    : group_joined(parent->peers, parent->group);
    struct team team = new_team(parent, everyone, parent->context, comm_count_collective(parent));
    object_release(everyone);
    team.comm->identity = parent->identity;
    team.comm->is_private = parent->is_private;
    team.comm->lender = object_hold(parent);
    return team;
}

struct team team_of_group(const struct comm *parent, struct group *group, int tag)
{
    uint64_t sequence = hash_pair(parent ? parent->identity : 0, (uint64_t)tag);
    return new_team(parent, group, CONTEXT_BOOTSTRAP, hash_pair(sequence, group_digest(group)));
}

int team_by_name(struct group *group, const char *tag, struct errhandler *errhandler,
                 struct team *team)
{
    if (strlen(tag) >= MPI_MAX_STRINGTAG_LEN)
        return fail(MPI_ERR_ARG, "%s has %zu characters; it may have at most %d", "stringtag",
                    strlen(tag), MPI_MAX_STRINGTAG_LEN - 1);
    if (group_rank_of(group, process->host.rank) == MPI_UNDEFINED) {
        fail_describe("this rank is not in the group");
        fail_suggest("let only the group's members make the call, or pass MPI_GROUP_EMPTY.");
        return MPI_ERR_GROUP;
    }
    *team = team_of_group(NULL, group, (int)(hash_text(tag) & INT_MAX));
    return errhandler_set(&team->comm->object, errhandler);
}

/* Messages between two ranks keep their order, so every exchange can use the same tag. */
struct comm *team_next(struct team *team)
{
    if (team->has_begun)
        team->comm->identity = 0; /* the ranks' calls have been compared once */
    team->has_begun = true;
    team->comm->collectives_started = team->sequence;
    return team->comm;
}

static uint32_t candidate_context(const struct context_vote *self)
{
    return (uint32_t)(self->candidate % CONTEXT_PAIRS * 2);
}

static void vote(struct context_vote *self, MPI_Request *round)
{
    self->has_reserved = self->created && context_reserve(candidate_context(self));
    bool is_hopeless =
        process->contexts_taken == CONTEXT_PAIRS || ++self->attempts > 16 * CONTEXT_PAIRS;
    self->votes.vote = self->has_reserved || !self->created ? VOTE_FREE
                       : is_hopeless                        ? VOTE_NONE_LEFT
                                                            : VOTE_TAKEN;
    self->votes.nonce =
        (int64_t)(hash_pair((uint64_t)process->host.rank, process->comm_serial++) >> 1);
    coll_reduce_everywhere(COLLECTIVE_ALLREDUCE, MPI_IN_PLACE, &self->votes, 2,
                           object_find(MPI_INT64_T, HANDLE_DATATYPE),
                           object_find(MPI_MAX, HANDLE_OP), team_next(&self->team), round);
}

static void count_votes(struct context_vote *self)
{
    uint64_t next = hash_pair(self->candidate, (uint64_t)self->votes.nonce);
    if (self->has_reserved && self->votes.vote == VOTE_FREE) {
        comm_establish(self->created, candidate_context(self), next);
        self->created->is_forming = false;
    } else if (self->has_reserved) {
        context_release(candidate_context(self));
    }
    self->candidate = next;
    self->is_over = self->votes.vote != VOTE_TAKEN;
}

static int outstanding(struct request *request)
{
    struct context_vote *self = (struct context_vote *)request;
    while (!self->is_over) {
        int transfers = request_outstanding(object_find(self->round, HANDLE_REQUEST));
        if (transfers > 0)
            return transfers;
        completion_wait(&self->round, NULL);
        count_votes(self);
        if (!self->is_over)
            vote(self, &self->round);
    }
    return 0;
}

static int conclude(struct request *request, MPI_Status *status)
{
    status_set(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    if (((struct context_vote *)request)->votes.vote == VOTE_FREE)
        return MPI_SUCCESS;
    fail_describe(
        "a rank already has %d communicators, or none of the contexts is free on all ranks",
        CONTEXT_PAIRS - CONTEXT_FIRST_FREE / 2);
    fail_suggest("call MPI_Comm_free on each communicator that is no longer needed.");
    failure()->kind = FINDING_LIMIT;
    return MPI_ERR_OTHER;
}

static void describe(struct request *request, struct operation_record record)
{
    struct request *round = object_find(((struct context_vote *)request)->round, HANDLE_REQUEST);
    if (round)
        round->class->describe(round, record);
}

static const struct request_class vote_class = {NULL, outstanding, conclude, describe, NULL, NULL};

static void destroy(struct object *object)
{
    struct context_vote *self = (struct context_vote *)object;
    object_release(self->team.comm);
    object_release(self->created);
}

int team_create_comm(struct team team, struct comm *created, MPI_Comm *handle, MPI_Request *request)
{
    struct context_vote *self = object_create(HANDLE_REQUEST, sizeof *self, destroy);
    self->team = team;
    self->created = object_hold(created);
    self->candidate = hash_pair(team.comm->context, team.sequence);
    *handle = created ? object_export(created) : MPI_COMM_NULL;
    if (!created)
        process->left_out_at = current_call->caller;
    if (request) {
        self->created->is_forming = true;
        request_activate(&self->request, &vote_class, team.comm->lender);
        vote(self, &self->round);
        request_run_in_background(&self->request);
        *request = request_export(&self->request);
        return MPI_SUCCESS;
    }
    while (!self->is_over) {
        vote(self, NULL);
        count_votes(self);
    }
    int error = conclude(&self->request, NULL);
    if (error && created) {
        attribute_delete_all(&created->object);
        object_revoke(created);
        *handle = MPI_COMM_NULL;
    }
    object_release(self);
    return error;
}
