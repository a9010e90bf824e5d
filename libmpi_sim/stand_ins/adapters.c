/* Reductions and error handlers get no extra state, so each function of the program's that serves
 * as one is given a function of ours, from a fixed stock. */
#include "libmpi_sim/coll/op.h"
#include "libmpi_sim/stand_ins/stand_in.h"

/* clang-format off */
#define EIGHT(X, high) X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7)
#define SIXTY_FOUR(X, high) \
    EIGHT(X, high##0) EIGHT(X, high##1) EIGHT(X, high##2) EIGHT(X, high##3) \
    EIGHT(X, high##4) EIGHT(X, high##5) EIGHT(X, high##6) EIGHT(X, high##7)
#define EACH_SLOT(X) SIXTY_FOUR(X, 00) SIXTY_FOUR(X, 01) SIXTY_FOUR(X, 02) SIXTY_FOUR(X, 03) /* in octal */
/* clang-format on */
enum { SLOTS = 256 };

static struct callback callbacks[SLOTS];

static OUT_OF_LINE void reduce(const struct callback *callback, void *in, void *inout, void *count,
                               MPI_Datatype ours)
{
    their_handle datatype = handle_out(ours);
    if (callback->reduce)
        callback->reduce(callback, in, inout, count, &datatype);
    else
        ((void (*)(void *, void *, void *, their_handle *))callback->function)(in, inout, count,
                                                                               &datatype);
}

/* Open MPI's handlers may read a message after the code. */
static OUT_OF_LINE void handle_error(const struct callback *callback, void *ours, int error)
{
    bool is_file = ours == MPI_FILE_NULL || object_find(ours, HANDLE_FILE);
    their_file file = handle_out(ours);
    their_handle owner = file;
    error = error_out(error);
    ((void (*)(void *, int *, ...))callback->function)(is_file ? (void *)&file : &owner, &error,
                                                       function_name(current_call->caller.function),
                                                       NULL);
}

#define FUNCTIONS(slot)                                                               \
    static void reduce_##slot(void *in, void *inout, void *count, MPI_Datatype *type) \
    {                                                                                 \
        reduce(&callbacks[slot], in, inout, count, *type);                            \
    }                                                                                 \
    static void handle_##slot(void **owner, const int *error, ...)                    \
    {                                                                                 \
        handle_error(&callbacks[slot], *owner, *error);                               \
    }
#define ROW(slot) {(procedure *)reduce_##slot, (procedure *)handle_##slot},

EACH_SLOT(FUNCTIONS)

static const struct adapters {
    procedure *reduce, *handle;
} stock[SLOTS] = {EACH_SLOT(ROW)};

static const struct adapters *adapters_for(struct callback callback)
{
    static atomic_flag is_busy = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_busy))
        continue;
    int slot = 0;
    while (slot < SLOTS && callbacks[slot].function &&
           memcmp(&callbacks[slot], &callback, sizeof callback) != 0)
        slot++;
    if (slot < SLOTS)
        callbacks[slot] = callback;
    atomic_flag_clear(&is_busy);
    if (slot == SLOTS)
        stand_in_give_up(phrase("a program that was built for another MPI can have at most %d "
                                "different functions as reductions and error handlers",
                                SLOTS));
    return &stock[slot];
}

procedure *reduction_adapter(struct callback callback)
{
    return callback.function ? adapters_for(callback)->reduce : NULL;
}

procedure *handler_adapter(struct callback callback)
{
    return callback.function ? adapters_for(callback)->handle : NULL;
}

void reduction_redirect(their_handle handle, reducer *through, procedure *helper)
{
    struct op *op = object_look_up(handle_in(handle), HANDLE_OP);
    for (int slot = 0; op && slot < SLOTS; slot++) {
        if (stock[slot].reduce != (procedure *)op->function)
            continue;
        op->function = (MPI_User_function *)reduction_adapter(
            (struct callback){callbacks[slot].function, through, (void *)helper});
        return;
    }
}
