/* MPI_Status. The functions that only write one accept MPI_STATUS_IGNORE. */
#pragma once

#include "libmpi_sim/datatype/datatype.h"

/* In MPI_internal. The bytes take two entries. */
enum { BYTES_FIELD = 0, CANCELLED_FIELD = 2 };

/* Leaves the error field alone, as the standard asks. */
void status_set(MPI_Status *status, int source, int tag, uint64_t bytes);
void status_set_empty(MPI_Status *status);

int status_get_count(const MPI_Status *status, struct datatype *type, struct numbers count);
int status_get_elements(const MPI_Status *status, struct datatype *type, struct numbers count);
int status_get_elements_x(const MPI_Status *status, struct datatype *type, MPI_Count *count);
int status_set_elements(MPI_Status *status, struct datatype *type, MPI_Count count);
int status_test_cancelled(const MPI_Status *status, int *flag);
int status_set_cancelled(MPI_Status *status, int flag);

int status_copy(const void *from, void *to);
