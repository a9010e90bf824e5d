/* Reduction operations. */
#pragma once

#include "libmpi_sim/datatype/datatype.h"

/* inout[i] = in[i] (op) inout[i] */
typedef void reduction_loop(const void *restrict in, void *restrict inout, MPI_Count count);

struct predefined_op {
    MPI_Op handle;
    const char *name;
    unsigned families; /* of the datatypes that it takes */
    reduction_loop *loops[REPRESENTATION_COUNT];
};

extern const struct predefined_op predefined_ops[];
extern const size_t predefined_op_count;

struct op {
    struct object object;
    const struct predefined_op *predefined;
    MPI_User_function *function;
    MPI_User_function_c *large_function;
    bool commutes;
};

void op_predefine(void);
int op_check_type(const struct op *op, const struct datatype *type);

/* to = from (op) to. Each stream holds items of `type`, either in its layout or packed. */
void op_apply(const struct op *op, struct datatype *type, struct stream from, struct stream to,
              MPI_Count bytes);

int op_reduce_local(const void *in, void *inout, MPI_Count count, struct datatype *type,
                    struct op *op);
int op_create(MPI_User_function *function, int commutes, MPI_Op *created);
int op_create_large(MPI_User_function_c *function, int commutes, MPI_Op *created);
int op_free(MPI_Op *handle);
