#include "libmpi_sim/p2p/status.h"

#include <string.h>

static MPI_Count bytes_of(const MPI_Status *status)
{
    MPI_Count bytes;
    memcpy(&bytes, &status->MPI_internal[BYTES_FIELD], sizeof bytes);
    return bytes;
}

void status_set(MPI_Status *status, int source, int tag, uint64_t bytes)
{
    if (!status)
        return;
    status->MPI_SOURCE = source == MPI_ANY_SOURCE ? process->any_source : source;
    status->MPI_TAG = tag == MPI_ANY_TAG ? process->any_tag : tag;
    memcpy(&status->MPI_internal[BYTES_FIELD], &bytes, sizeof bytes);
    status->MPI_internal[CANCELLED_FIELD] = false;
    verify_left_unset(UNSET_NO_ERROR_FIELD, &status->MPI_ERROR);
}

void status_set_empty(MPI_Status *status)
{
    status_set(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    if (status)
        status->MPI_ERROR = MPI_SUCCESS;
}

/* MPI_Get_count */
int status_get_count(const MPI_Status *status, struct datatype *type, struct numbers count)
{
    MPI_Count bytes = bytes_of(status);
    if (type->size == 0)
        number_store(count, bytes == 0 ? 0 : MPI_UNDEFINED);
    else
        number_store(count, bytes % type->size ? MPI_UNDEFINED : bytes / type->size);
    return MPI_SUCCESS;
}

/* MPI_Get_elements_x */
int status_get_elements_x(const MPI_Status *status, struct datatype *type, MPI_Count *count)
{
    if (bytes_of(status) < 0)
        return fail(MPI_ERR_ARG, "status was not filled in by a receive or a probe");
    struct prefix prefix = datatype_prefix(type, PREFIX_IN_BYTES, bytes_of(status));
    *count = prefix.bytes == bytes_of(status) ? prefix.elements : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

/* MPI_Get_elements */
int status_get_elements(const MPI_Status *status, struct datatype *type, struct numbers count)
{
    MPI_Count elements = 0;
    int error = status_get_elements_x(status, type, &elements);
    number_store(count, elements);
    return error;
}

/* MPI_Status_set_elements, MPI_Status_set_elements_x */
int status_set_elements(MPI_Status *status, struct datatype *type, MPI_Count count)
{
    RETURN_IF_ERROR(check_not_negative("count", count, MPI_ERR_COUNT));
    MPI_Count bytes = datatype_prefix(type, PREFIX_IN_ELEMENTS, count).bytes;
    memcpy(&status->MPI_internal[BYTES_FIELD], &bytes, sizeof bytes);
    return MPI_SUCCESS;
}

/* MPI_Test_cancelled */
int status_test_cancelled(const MPI_Status *status, int *flag)
{
    *flag = status->MPI_internal[CANCELLED_FIELD];
    return MPI_SUCCESS;
}

/* MPI_Status_set_cancelled */
int status_set_cancelled(MPI_Status *status, int flag)
{
    if (status)
        status->MPI_internal[CANCELLED_FIELD] = flag != 0;
    return MPI_SUCCESS;
}

/* MPI_Status_c2f, MPI_Status_f2c, MPI_Status_c2f08, MPI_Status_f082c, MPI_Status_f2f08,
 * MPI_Status_f082f. Fortran's array of integers has the structure's layout. */
int status_copy(const void *from, void *to)
{
    memcpy(to, from, sizeof(MPI_Status));
    return MPI_SUCCESS;
}
