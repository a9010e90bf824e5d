/* Starting and ending MPI, and questions about the machine. */
#pragma once

#include "job/job.h"
#include "mpi.h"

/* lifecycle.c */
int lifecycle_init(void);
int lifecycle_init_thread(int required, int *provided);
int lifecycle_finalize(void);
int lifecycle_abort(int code);
int lifecycle_has_reached(enum rank_phase phase, int *flag);
int lifecycle_is_thread_main(int *flag);

/* For a session. Gives the thread level that it gets. */
int lifecycle_join(int wanted_level, int *level);
void lifecycle_leave(void);

/* Makes the objects that are the same in every job, unless they are there. */
void lifecycle_predefine(void);
/* The part that light ranks share. */
void lifecycle_predefine_shared(void);

/* startup.c */
void process_open_real_device(void);
/* environment.c */
double environment_wtime(void);
double environment_wtick(void);
int environment_processor_name(char *name, int *length);
int environment_hardware(MPI_Info *created);
int environment_version(int *version, int *subversion);
int environment_library_version(char *version, int *length);
int environment_alloc_mem(MPI_Aint size, void *pointer);
int environment_free_mem(void *base);

/* abi.c */
int abi_get_version(int *major, int *minor);
int abi_get_info(MPI_Info *created);
int abi_get_fortran_info(MPI_Info *created);
int abi_get_fortran_booleans(int bytes, void *true_value, void *false_value, int *is_set);
int abi_refuse_change(void);
