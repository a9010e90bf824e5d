/* The collective calls. Each blocks if `request` is NULL, and otherwise only starts. */
#pragma once

#include "libmpi_sim/coll/early_send.h"
#include "libmpi_sim/coll/executor.h"

/* movement.c */
struct plan plan_for(enum collective collective, struct comm *comm, int root);
/* Runs the plan, unless reading its arguments gave `error`. */
int plan_conclude(struct plan *plan, int error, MPI_Request *request);

int coll_barrier(struct comm *comm, MPI_Request *request);
int coll_bcast(void *buffer, MPI_Count count, MPI_Datatype type, int root, struct comm *comm,
               MPI_Request *request);
int coll_rooted(enum collective collective, const void *send, MPI_Count send_count,
                MPI_Datatype send_type, void *receive, MPI_Count receive_count,
                MPI_Datatype receive_type, int root, struct comm *comm, MPI_Request *request);
int coll_gatherv(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                 struct numbers counts, struct numbers displacements, MPI_Datatype receive_type,
                 int root, struct comm *comm, MPI_Request *request);
int coll_scatterv(const void *send, struct numbers counts, struct numbers displacements,
                  MPI_Datatype send_type, void *receive, MPI_Count receive_count,
                  MPI_Datatype receive_type, int root, struct comm *comm, MPI_Request *request);
/* Allgather, Alltoall and their neighbourhood forms. */
int coll_even(enum collective collective, const void *send, MPI_Count send_count,
              MPI_Datatype send_type, void *receive, MPI_Count receive_count,
              MPI_Datatype receive_type, struct comm *comm, MPI_Request *request);
int coll_allgatherv(enum collective collective, const void *send, MPI_Count send_count,
                    MPI_Datatype send_type, void *receive, struct numbers counts,
                    struct numbers displacements, MPI_Datatype receive_type, struct comm *comm,
                    MPI_Request *request);
int coll_alltoallv(enum collective collective, const void *send, struct numbers send_counts,
                   struct numbers send_displacements, MPI_Datatype send_type, void *receive,
                   struct numbers receive_counts, struct numbers receive_displacements,
                   MPI_Datatype receive_type, struct comm *comm, MPI_Request *request);
int coll_alltoallw(enum collective collective, const void *send, struct numbers send_counts,
                   struct numbers send_displacements, const MPI_Datatype send_types[],
                   void *receive, struct numbers receive_counts,
                   struct numbers receive_displacements, const MPI_Datatype receive_types[],
                   struct comm *comm, MPI_Request *request);

/* reduction.c */
int coll_reduce(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                int root, struct comm *comm, MPI_Request *request);
/* Allreduce, Scan and Exscan. */
int coll_reduce_everywhere(enum collective collective, const void *send, void *receive,
                           MPI_Count count, struct datatype *type, struct op *op, struct comm *comm,
                           MPI_Request *request);
/* For the library's own agreements. */
int64_t coll_largest(int64_t value, struct comm *comm);
int coll_reduce_scatter(const void *send, void *receive, struct numbers counts,
                        struct datatype *type, struct op *op, struct comm *comm,
                        MPI_Request *request);
int coll_reduce_scatter_block(const void *send, void *receive, MPI_Count count,
                              struct datatype *type, struct op *op, struct comm *comm,
                              MPI_Request *request);
