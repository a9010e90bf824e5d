/* Statuses between the program and us. */
#include "libmpi_sim/p2p/status.h"
#include "libmpi_sim/stand_ins/stand_in.h"

_Static_assert(sizeof(struct their_status) == THEIR_F_STATUS_SIZE * sizeof(int) &&
                   offsetof(struct their_status, MPI_SOURCE) == THEIR_F_SOURCE * sizeof(int) &&
                   offsetof(struct their_status, MPI_TAG) == THEIR_F_TAG * sizeof(int) &&
                   offsetof(struct their_status, MPI_ERROR) == THEIR_F_ERROR * sizeof(int),
               "C's and Fortran's statuses have one layout");

MPI_Status *status_in(const struct their_status *theirs, MPI_Status *ours)
{
    if (!has_status(theirs))
        return NULL;
    uint64_t bytes = (uint64_t)theirs->bytes_high << 32 | theirs->bytes_low;
    *ours = (MPI_Status){rank_in(theirs->MPI_SOURCE), theirs->MPI_TAG, error_in(theirs->MPI_ERROR),
                         .MPI_internal[CANCELLED_FIELD] = theirs->is_cancelled};
    memcpy(&ours->MPI_internal[BYTES_FIELD], &bytes, sizeof bytes);
    return ours;
}

void status_out(const MPI_Status *ours, struct their_status *theirs)
{
    if (ours->MPI_SOURCE != UNSET)
        theirs->MPI_SOURCE = rank_out(ours->MPI_SOURCE);
    if (ours->MPI_TAG != UNSET)
        theirs->MPI_TAG = ours->MPI_TAG;
    if (ours->MPI_ERROR != UNSET)
        theirs->MPI_ERROR = error_out(ours->MPI_ERROR);
    if (ours->MPI_internal[CANCELLED_FIELD] != UNSET)
        theirs->is_cancelled = ours->MPI_internal[CANCELLED_FIELD] != 0;
    uint64_t bytes;
    memcpy(&bytes, &ours->MPI_internal[BYTES_FIELD], sizeof bytes);
    if (bytes >> 32 == (uint32_t)UNSET)
        return;
    theirs->bytes_low = (uint32_t)bytes;
    theirs->bytes_high = bytes >> 32;
}

/* Our own call is made for its checks. */
#define STATUS_COPY(name)                                                  \
    OURS(name);                                                            \
    ENTRY(int, MPI_##name, const struct their_status *from, void *to)      \
    {                                                                      \
        NOTE_CALLER();                                                     \
        MPI_Status ours[2] = {{0}};                                        \
        int error = our_##name(has_status(from) ? (void *)&ours[0] : NULL, \
                               has_status(to) ? (void *)&ours[1] : NULL);  \
        if (!error)                                                        \
            memmove(to, from, sizeof *from);                               \
        return error_out(error);                                           \
    }

STATUS_COPY(Status_c2f)
STATUS_COPY(Status_f2c)
STATUS_COPY(Status_c2f08)
STATUS_COPY(Status_f082c)
STATUS_COPY(Status_f2f08)
STATUS_COPY(Status_f082f)
