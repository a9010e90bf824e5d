/* Making communicators, which takes collective calls. */
#pragma once

#include "libmpi_sim/objects/comm.h"
#include "libmpi_sim/objects/info.h"

/* team.c: the ranks that build a communicator together.
 *
 * However many exchanges a team needs, they count as one collective call on the parent. */
struct team {
    struct comm *comm; /* an intracommunicator of all who take part */
    uint64_t sequence;
    bool has_begun;
};

struct team team_of(struct comm *parent);
/* For ranks that share no communicator of their own. Holds the group. */
struct team team_of_group(const struct comm *parent, struct group *group, int tag);
/* The same with no parent at all. What the team makes gets the error handler. */
int team_by_name(struct group *group, const char *tag, struct errhandler *errhandler,
                 struct team *team);
/* The communicator for the team's next exchange. */
struct comm *team_next(struct team *team);
/* Agrees on a context for `created`, which is NULL on a rank that is left out, and ends the team.
 * With a `request`, only starts to. */
int team_create_comm(struct team team, struct comm *created, MPI_Comm *handle,
                     MPI_Request *request);

/* split.c: the ranks of this colour, by key and then by rank; NULL for MPI_UNDEFINED. */
struct comm *comm_part(struct team *team, const struct comm *parent, int color, int key);

/* constructors.c */
/* What MPI_Get_hw_resource_info calls the one kind of resource that the library knows. */
#define MACHINE_RESOURCE "mpisim://Machine"
/* The same on ranks that can share memory. */
int comm_machine_number(void);

/* A duplicate for the library's own use, called `name` in findings. */
int comm_dup_private(struct comm *comm, struct phrase name, struct comm **created);
void comm_meet_at_finalize(void);
int comm_dup(struct comm *comm, MPI_Comm *created);
int comm_idup(struct comm *comm, MPI_Comm *created, MPI_Request *request);
int comm_create(struct comm *comm, struct group *group, MPI_Comm *created);
int comm_create_group(struct comm *comm, struct group *group, int tag, MPI_Comm *created);
int comm_split(struct comm *comm, int color, int key, MPI_Comm *created);
int comm_split_type(struct comm *comm, int split_type, int key, const struct info *hints,
                    MPI_Comm *created);
int comm_create_from_group(struct group *group, const char *tag, struct errhandler *errhandler,
                           MPI_Comm *created);
int comm_free(MPI_Comm *handle);

/* intercomm.c */
/* A private communicator of this process and one other, which needs no call on the other side. */
struct comm *bridge_to(int other_process, int *other_rank);
/* Only the leader needs a `bridge`. */
int intercomm_build(struct comm *local, int leader, struct comm *bridge, int remote_leader, int tag,
                    MPI_Comm *created);
int intercomm_create(struct comm *local, int leader, MPI_Comm bridge, int remote_leader, int tag,
                     MPI_Comm *created);
int intercomm_merge(struct comm *comm, int high, MPI_Comm *created);
int intercomm_create_from_groups(struct group *local, int leader, MPI_Group remote,
                                 int remote_leader, const char *tag, struct errhandler *errhandler,
                                 MPI_Comm *created);
