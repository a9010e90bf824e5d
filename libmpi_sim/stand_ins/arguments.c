/* Arrays, error codes, strings, and results whose meaning depends on other arguments. */
#include <sys/param.h>

#include "libmpi_sim/datatype/datatype.h"
#include "libmpi_sim/objects/comm.h"
#include "libmpi_sim/stand_ins/stand_in.h"

void *room_take(struct room *room, int64_t count, size_t size)
{
    bool fits = count <= (int64_t)(sizeof room->near / size);
    room->far = fits ? NULL : allocate((size_t)count, size);
    return fits ? room->near : room->far;
}

/* Not by an MPI call: a mistake must be reported for the program's own. */
static const struct comm *comm_named(their_handle handle)
{
    return object_look_up(handle_in(handle), HANDLE_COMM);
}

int peer_count(their_handle comm)
{
    const struct comm *found = comm_named(comm);
    return found ? found->peers->size : 0;
}

int neighbor_count(their_handle comm, bool is_outgoing)
{
    const struct comm *found = comm_named(comm);
    return !found || !found->topology ? 0
           : is_outgoing              ? found->topology->neighbors.destination_count
                                      : found->topology->neighbors.source_count;
}

bool is_root(their_handle comm, int root)
{
    const struct comm *found = comm_named(comm);
    return found && found->rank == root;
}

/* The codes that a program adds follow the last standard one, on both sides. */
int error_in(int error)
{
    return error > THEIR_ERR_LASTCODE && error - THEIR_ERR_LASTCODE <= process->added_error_count
               ? error - THEIR_ERR_LASTCODE + MPI_ERR_LASTCODE
               : error_class_in(error);
}

int error_out(int error)
{
    return error > MPI_ERR_LASTCODE && error - MPI_ERR_LASTCODE <= process->added_error_count
               ? error - MPI_ERR_LASTCODE + THEIR_ERR_LASTCODE
               : error_class_out(error);
}

void spawn_errors_out(int error, int errors[], int count, const int processes[])
{
    for (int command = 0; errors && processes && command < count; command++)
        for (int i = 0; i < processes[command]; i++)
            *errors++ = error_out(error);
}

void string_out(const char *ours, char *theirs, int room, int *length)
{
    snprintf(theirs, (size_t)room, "%s", ours);
    if (length)
        *length = MIN(*length, room - 1);
}

void attribute_out(int keyval, void *value, bool is_found)
{
    static const int nobody = THEIR_PROC_NULL, unified = THEIR_WIN_UNIFIED,
                     flavors[] = {THEIR_WIN_FLAVOR_CREATE, THEIR_WIN_FLAVOR_ALLOCATE,
                                  THEIR_WIN_FLAVOR_DYNAMIC, THEIR_WIN_FLAVOR_SHARED};
    static int last_error;
    const int **number = value;
    if (!is_found)
        return;
    keyval = key_in(keyval);
    if (keyval == MPI_HOST) {
        *number = &nobody;
    } else if (keyval == MPI_WIN_MODEL) {
        *number = &unified;
    } else if (keyval == MPI_WIN_CREATE_FLAVOR) {
        *number = &flavors[**number - MPI_WIN_FLAVOR_CREATE];
    } else if (keyval == MPI_LASTUSEDCODE) {
        last_error = error_out(**number);
        *number = &last_error;
    }
}

void detached_out(void *address)
{
#ifdef THEIR_BUFFER_AUTOMATIC
    if (*(void **)address == MPI_BUFFER_AUTOMATIC)
        *(intptr_t *)address = THEIR_BUFFER_AUTOMATIC;
#endif
    (void)address;
}

/* The order ends the integers of both kinds of array. A distributed one has three lists before it.
 */
void contents_out(MPI_Datatype datatype, int integers[])
{
    const struct datatype *type = object_look_up(datatype, HANDLE_DATATYPE);
    int combiner = type->recipe.combiner;
    if (combiner != MPI_COMBINER_SUBARRAY && combiner != MPI_COMBINER_DARRAY)
        return;
    int *order = &integers[type->recipe.lengths[RECIPE_INTEGERS] - 1];
    *order = order_out(*order);
    ptrdiff_t dimensions = combiner == MPI_COMBINER_DARRAY ? integers[2] : 0;
    for (int *kind = order - 3 * dimensions; kind < order - 2 * dimensions; kind++)
        *kind = distribution_out(*kind);
}
