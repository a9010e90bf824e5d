#include "libmpi_sim/coll/op.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

void op_predefine(void)
{
    for (size_t i = 0; i < predefined_op_count; i++) {
        struct op *op = object_create(HANDLE_OP, sizeof *op, NULL);
        op->predefined = &predefined_ops[i];
        op->commutes = op->predefined->families != 0;
        object_predefine(&op->object, op->predefined->handle);
    }
}

/* Some libraries allow it, so the run goes on. */
static RARELY void warn_of_integer_as_truth(const struct op *op, const struct datatype *type)
{
    const char *name = datatype_name(type);
    if (strncmp(name, "MPI_INTEGER", strlen("MPI_INTEGER")) != 0 ||
        !finding_is_new(FINDING_INVALID_ARGUMENT))
        return;
    struct finding_record finding =
        finding_here(FINDING_INVALID_ARGUMENT, SEVERITY_WARNING,
                     phrase("in %s, %s", function_name(current_call->caller.function),
                            phrase("%s is not defined for %s", op->predefined->name, name).text));
    finding.why = phrase("the logical operations take C's integers but not Fortran's, and some "
                         "libraries stop here.");
    finding.fix = phrase("reduce a logical as MPI_LOGICAL, or flags of 0 and 1 with MPI_MIN or "
                         "MPI_MAX.");
    report(&finding);
}

int op_check_type(const struct op *op, const struct datatype *type)
{
    const struct predefined_op *predefined = op->predefined;
    if (predefined && predefined->families & FAMILY_LOGICAL && type->number &&
        type->number->family == FAMILY_OTHER_INTEGER)
        warn_of_integer_as_truth(op, type);
    if (!predefined || (type->number && predefined->families & type->number->family))
        return MPI_SUCCESS;
    if (!predefined->families)
        return fail(MPI_ERR_OP, "%s is only for one-sided calls", predefined->name);
    if (object_is_predefined(&type->object))
        fail_describe("%s is not defined for %s", predefined->name, datatype_name(type));
    else
        fail_describe("%s is not defined for this derived datatype", predefined->name);
    if (predefined->families == FAMILY_PAIR)
        fail_suggest("reduce pairs of a value and an index, such as MPI_DOUBLE_INT.");
    else if (!type->number)
        fail_suggest("reduce the basic elements, or define the operation with MPI_Op_create.");
    return MPI_ERR_OP;
}

/* An operand as an operation expects it: in the datatype's layout, in a copy if need be. */
struct operand {
    void *buffer, *copy;
};

static struct operand operand_in(struct stream stream, struct datatype *type, MPI_Count count)
{
    if (datatype_is_contiguous(type))
        return (struct operand){
            (void *)((uintptr_t)stream_address(stream) - (uintptr_t)type->true_lb), NULL};
    if (stream.type == type)
        return (struct operand){
            (void *)(stream.base + (uintptr_t)(stream.offset / type->size * type->extent)), NULL};
    /* A user's function may assign whole structures, padding and all. */
    MPI_Aint last = (count - 1) * type->extent;
    MPI_Aint low = MIN(last, 0) + MIN(type->true_lb, type->lb);
    MPI_Aint high = MAX(last, 0) + MAX(type->true_lb + type->true_extent, type->lb + type->extent);
    low &= -(MPI_Aint)alignof(max_align_t);
    void *copy = allocate((size_t)(high - low), 1),
         *buffer = (void *)((uintptr_t)copy - (uintptr_t)low);
    stream_copy(stream, stream_of(buffer, type), count * type->size);
    return (struct operand){buffer, copy};
}

void op_apply(const struct op *op, struct datatype *type, struct stream from, struct stream to,
              MPI_Count bytes)
{
    MPI_Count count = bytes == type->size ? 1 : bytes / type->size; /* dividing is slow */
    struct operand in = operand_in(from, type, count), inout = operand_in(to, type, count);
    if (op->predefined) {
        op->predefined->loops[type->number->representation](in.buffer, inout.buffer, count);
    } else if (op->large_function) {
        op->large_function(in.buffer, inout.buffer, &count, &(MPI_Datatype){type->object.handle});
    } else {
        MPI_Datatype handle = type->object.handle;
        for (MPI_Count done = 0; done < MAX(count, 1); done += INT_MAX)
            op->function((char *)in.buffer + done * type->extent,
                         (char *)inout.buffer + done * type->extent,
                         &(int){(int)MIN(count - done, INT_MAX)}, &handle);
    }
    if (inout.copy)
        stream_copy(stream_of(inout.buffer, type), to, bytes);
    if (in.copy || inout.copy) {
        free(in.copy);
        free(inout.copy);
    }
    process->device->spend((uint64_t)bytes);
}

/* MPI_Reduce_local */
int op_reduce_local(const void *in, void *inout, MPI_Count count, struct datatype *type,
                    struct op *op)
{
    RETURN_IF_ERROR(op_check_type(op, type));
    RETURN_IF_ERROR(check_buffer("inbuf", in, count, type));
    RETURN_IF_ERROR(check_buffer("inoutbuf", inout, count, type));
    MPI_Count bytes = count * type->size;
    if (streams_overlap(stream_of(in, type), bytes, stream_of(inout, type), bytes))
        return fail(MPI_ERR_BUFFER, "inbuf and inoutbuf overlap");
    verify_claim(stream_of(in, type), bytes, USE_READ);
    verify_claim(stream_of(inout, type), bytes, USE_WRITE);
    if (bytes > 0)
        op_apply(op, type, stream_of(in, type), stream_of(inout, type), bytes);
    return MPI_SUCCESS;
}

static struct op *new_op(int commutes, MPI_Op *created)
{
    struct op *op = object_create(HANDLE_OP, sizeof *op, NULL);
    op->commutes = commutes != 0;
    *created = object_export(op);
    return op;
}

/* MPI_Op_create */
int op_create(MPI_User_function *function, int commutes, MPI_Op *created)
{
    new_op(commutes, created)->function = function;
    return MPI_SUCCESS;
}

/* MPI_Op_create_c */
int op_create_large(MPI_User_function_c *function, int commutes, MPI_Op *created)
{
    new_op(commutes, created)->large_function = function;
    return MPI_SUCCESS;
}

/* MPI_Op_free */
int op_free(MPI_Op *handle)
{
    struct op *op;
    RETURN_IF_ERROR(check_op("op", *handle, &op));
    RETURN_IF_ERROR(check_not_predefined("op", &op->object, MPI_ERR_OP));
    object_revoke(op);
    *handle = MPI_OP_NULL;
    return MPI_SUCCESS;
}
