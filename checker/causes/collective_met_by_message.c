/* One rank makes a collective call, and its partner tries to meet it with a send or a receive. */
#include "checker/causes.h"
#include "checker/waits.h"
#include "job/python_records.h"
#include "model/finding_messages.h"

/* Which way an unfinished operation moves data. */
struct movement {
    const struct operation_record *operation;
    bool is_collective, is_send;
};

/* Its size says nothing, and mpi4py's recv waits in a probe. */
static bool is_of_object(const struct operation_record *operation)
{
    return python_style_at(operation->caller.return_address) >= PYTHON_OBJECT;
}

static bool movement_of(const struct operation_record *operation, struct movement *movement)
{
    bool is_unreceived = operation->kind == OPERATION_UNRECEIVED;
    *movement = (struct movement){operation, context_is_collective(operation->envelope.context),
                                  operation->is_send || is_unreceived};
    if (envelope_is_partitioned(operation->envelope))
        return false;
    if (movement->is_collective)
        return function_row(operation->caller.function)->kind == KIND_COLLECTIVE;
    return is_unreceived || operation->kind == OPERATION_SEND ||
           operation->kind == OPERATION_RECEIVE ||
           (operation->kind == OPERATION_PROBE && is_of_object(operation));
}

/* The message would be just what the collective call moves between the two ranks. */
static const struct operation_record *counterpart(const struct facts *facts, int rank,
                                                  struct movement message)
{
    const struct operation_record *other, *own = message.operation;
    struct movement collective;
    FOR_EACH_RECORD (other, facts, rank, RECORD_OPERATION)
        if (movement_of(other, &collective) && collective.is_collective &&
            collective.is_send != message.is_send && other->peer == own->rank &&
            other->envelope.context == own->envelope.context + 1 &&
            ((is_of_object(own) && is_of_object(other)) ||
             (message.is_send ? own->bytes == other->bytes : own->bytes >= other->bytes)))
            return other;
    return NULL;
}

static void rewrite(struct diagnosis *diagnosis, struct finding *finding,
                    const struct operation_record *own, const struct operation_record *collective)
{
    const char *call = function_name(collective->caller.function),
               *partner = function_name(own->caller.function);
    reword(finding, phrase(MESSAGE_OTHER_CALL, collective->rank, call, own->rank, partner));
    const struct operation_record *sides[] = {own, collective};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        if (sides[i]->kind == OPERATION_UNRECEIVED)
            add_detail(diagnosis_add_call(diagnosis, finding, sides[i]->rank, sides[i]->caller),
                       phrase("sends data that rank %d never takes", sides[i]->peer));
    /* The run cannot show that the rank would not have gone on to the collective call. */
    explain(finding,
            phrase("a collective call matches only the same call on the other ranks, never a send "
                   "or a receive."),
            phrase("if both calls are for the same data, call %s on every rank in place of %s. If "
                   "not, each needs a partner of its own, in the same order on both ranks.",
                   call, partner));
}

static bool recognise(struct diagnosis *diagnosis, struct finding *finding)
{
    const struct facts *facts = diagnosis->facts;
    if (finding->kind != FINDING_DEADLOCK)
        return false;
    for (int rank = 0; rank < facts->settings.size; rank++) {
        const struct operation_record *own, *collective;
        struct movement message;
        FOR_EACH_RECORD (own, facts, rank, RECORD_OPERATION) {
            if (!movement_of(own, &message) || message.is_collective || !own->caller.function ||
                (own->kind != OPERATION_UNRECEIVED && !own->awaited))
                continue;
            int first = MAX(own->peer, 0), last = own->peer < 0 ? facts->settings.size - 1 : first;
            for (int peer = first; peer <= MIN(last, facts->settings.size - 1); peer++) {
                if ((collective = counterpart(facts, peer, message)) &&
                    (is_awaited(own) || is_awaited(collective))) {
                    rewrite(diagnosis, finding, own, collective);
                    return true;
                }
            }
        }
    }
    return false;
}

const struct cause cause_collective_met_by_message = {
    "collective-met-by-message",
    recognise,
    {N_("A broadcast is not a send to everyone, and a gather is not a receive from everyone. A "
        "collective call matches only the same call on the other ranks. Here rank 1 waits for a "
        "message that is never sent:"),
     "int n = 9;\n"
     "if (rank == 0)\n"
     "    MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);\n"
     "else\n"
     "    MPI_Recv(&n, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &status);",
     N_("Let every rank make the call. The root argument decides who gives and who gets:"),
     "int n = 9;\n"
     "MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);"}};
