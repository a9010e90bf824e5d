/* The collectives that combine data: from arguments to a plan. */
#include <sys/param.h>

#include "libmpi_sim/coll/collectives.h"
#include "libmpi_sim/runtime/notation.h"

/* A buffer that this rank does not use has a count of 0. */
struct operands {
    const void *send;
    void *receive;
    MPI_Count count, send_count, receive_count;
    struct datatype *type;
    struct op *op;
};

static int read_operands(struct plan *plan, struct operands given, bool may_be_in_place)
{
    struct collective_call *call = &plan->call;
    struct datatype *type = given.type;
    call->in_place = may_be_in_place && call->remote_size == 0 && given.send == MPI_IN_PLACE;
    RETURN_IF_ERROR(op_check_type(given.op, type));
    RETURN_IF_ERROR(
        check_buffer("sendbuf", given.send, call->in_place ? 0 : given.send_count, type));
    RETURN_IF_ERROR(check_buffer("recvbuf", given.receive,
                                 call->in_place ? given.count : given.receive_count, type));
    struct stream send = stream_of(given.send, type), receive = stream_of(given.receive, type);
    if (!call->in_place && streams_overlap(send, given.send_count * type->size, receive,
                                           given.receive_count * type->size)) {
        return refuse_overlap(send, receive,
                              phrase("use two buffers, or pass MPI_IN_PLACE as %s.", "sendbuf"));
    }
    MPI_Count send_bytes = call->in_place ? 0 : given.send_count * type->size,
              receive_bytes = (call->in_place ? given.count : given.receive_count) * type->size;
    if (verify_is_on() && given.op->predefined && !plan->comm->is_private &&
        !(current_call->flags & CALL_PERSISTS) &&
        function_row(current_call->caller.function)->kind == KIND_COLLECTIVE)
        verify_operand(call->in_place ? receive : send,
                       call->in_place ? given.count : given.send_count);
    if (receive_bytes == 0)
        verify_left_unset(UNSET_NO_RESULT, given.receive);
    plan->sides[BUFFER_SEND].whole = send;
    plan->sides[BUFFER_RECEIVE].whole = receive;
    plan->sides[BUFFER_SEND].bytes = send_bytes;
    plan->sides[BUFFER_RECEIVE].bytes = receive_bytes;
    object_hold(object_hold(type));
    plan->op = given.op;
    plan->agreed_type = call->remote_size == 0 ? type : NULL;
    plan->agreed_bytes = call->send.bytes = given.count * type->size;
    call->receive.bytes = given.receive_count * type->size;
    call->item_bytes = MAX(1, type->size);
    call->order_matters = !given.op->commutes;
    return MPI_SUCCESS;
}

/* MPI_Reduce, MPI_Ireduce, MPI_Reduce_init */
int coll_reduce(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                int root, struct comm *comm, MPI_Request *request)
{
    struct plan plan = plan_for(COLLECTIVE_REDUCE, comm, root);
    if (root == MPI_PROC_NULL)
        return executor_run(&plan, request);
    bool is_root = root == (comm_is_inter(comm) ? MPI_ROOT : comm->rank);
    struct operands given = {
        send, receive, count, root == MPI_ROOT ? 0 : count, is_root ? count : 0, NULL, NULL};
    RETURN_IF_ERROR(check_count("count", count));
    RETURN_IF_ERROR(check_datatype("datatype", type, &given.type));
    RETURN_IF_ERROR(check_op("op", op, &given.op));
    return plan_conclude(&plan, read_operands(&plan, given, is_root), request);
}

/* MPI_Allreduce, MPI_Iallreduce, MPI_Allreduce_init, MPI_Scan, MPI_Iscan, MPI_Scan_init,
 * MPI_Exscan, MPI_Iexscan, MPI_Exscan_init */
int coll_reduce_everywhere(enum collective collective, const void *send, void *receive,
                           MPI_Count count, struct datatype *type, struct op *op, struct comm *comm,
                           MPI_Request *request)
{
    struct plan plan = plan_for(collective, comm, 0);
    bool gets_nothing = collective == COLLECTIVE_EXSCAN && comm->rank == 0;
    struct operands given = {send, receive, count, count, gets_nothing ? 0 : count, type, op};
    return plan_conclude(&plan, read_operands(&plan, given, true), request);
}

int64_t coll_largest(int64_t value, struct comm *comm)
{
    coll_reduce_everywhere(COLLECTIVE_ALLREDUCE, MPI_IN_PLACE, &value, 1,
                           object_find(MPI_INT64_T, HANDLE_DATATYPE),
                           object_find(MPI_MAX, HANDLE_OP), comm, NULL);
    return value;
}

/* MPI_Reduce_scatter, MPI_Ireduce_scatter, MPI_Reduce_scatter_init */
int coll_reduce_scatter(const void *send, void *receive, struct numbers counts,
                        struct datatype *type, struct op *op, struct comm *comm,
                        MPI_Request *request)
{
    MPI_Count total = 0;
    RETURN_IF_ERROR(check_numbers("recvcounts", counts, comm->group->size));
    for (int i = 0; i < comm->group->size; i++) {
        if (number_at(counts, i) < 0)
            return check_count(entry_name("recvcounts", i).text, number_at(counts, i));
        total += number_at(counts, i);
    }
    struct plan plan = plan_for(COLLECTIVE_REDUCE_SCATTER, comm, 0);
    RETURN_IF_ERROR(read_operands(
        &plan,
        (struct operands){send, receive, total, total, number_at(counts, comm->rank), type, op},
        true));
    plan_claim_array(&plan, counts, comm->group->size);
    int64_t *bytes = allocate((size_t)comm->group->size, sizeof *bytes);
    for (int i = 0; i < comm->group->size; i++)
        bytes[i] = number_at(counts, i) * type->size;
    plan.call.receive.listed_bytes = bytes;
    return executor_run(&plan, request);
}

/* MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, MPI_Reduce_scatter_block_init */
int coll_reduce_scatter_block(const void *send, void *receive, MPI_Count count,
                              struct datatype *type, struct op *op, struct comm *comm,
                              MPI_Request *request)
{
    MPI_Count total = (MPI_Count)count * comm->group->size;
    struct plan plan = plan_for(COLLECTIVE_REDUCE_SCATTER, comm, 0);
    return plan_conclude(
        &plan,
        read_operands(&plan, (struct operands){send, receive, total, total, count, type, op}, true),
        request);
}
