/* A spawned process runs the same case, and knows itself by having a parent. */
#include "harness.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static MPI_Comm parent(void)
{
    MPI_Comm comm;
    MPI_Comm_get_parent(&comm);
    return comm;
}

static int sum_over(MPI_Comm comm, int value)
{
    MPI_Allreduce(&(int){value}, &value, 1, MPI_INT, MPI_SUM, comm);
    return value;
}

static MPI_Comm spawn(int count, MPI_Comm parents)
{
    MPI_Comm children;
    int errors[4] = {-1, -1, -1, -1};
    MPI_Comm_spawn(arguments[0], arguments + 1, count, MPI_INFO_NULL, 0, parents, &children,
                   errors);
    CHECK(errors[count - 1] == MPI_SUCCESS);
    return children;
}

CASE(spawned_world_merges_with_its_parents, 2)
{
    bool is_child = parent() != MPI_COMM_NULL;
    MPI_Comm other = is_child ? parent() : spawn(3, WORLD), all;
    int place;
    CHECK(size == 2 + is_child && sum_over(other, 1) == 3 - is_child);
    MPI_Intercomm_merge(other, is_child, &all);
    MPI_Comm_rank(all, &place);
    CHECK(place == rank + 2 * is_child && sum_over(all, place) == 10);
    MPI_Comm_free(&all);
    MPI_Comm_disconnect(&other);
    CHECK(other == MPI_COMM_NULL && parent() == MPI_COMM_NULL);
}

CASE(children_of_different_parents_meet, 2)
{
    MPI_Comm family, others;
    bool is_child = parent() != MPI_COMM_NULL;
    MPI_Intercomm_merge(is_child ? parent() : spawn(1, MPI_COMM_SELF), is_child, &family);
    MPI_Intercomm_create(family, 0, WORLD, 1 - rank, 5, &others);
    CHECK(sum_over(others, 1 + is_child) == 3);
}

CASE(several_commands_with_their_own_arguments, 1)
{
    int *application, flag;
    MPI_Comm other = parent();
    MPI_Info info;
    char folder[2];
    if (other == MPI_COMM_NULL) {
        MPI_Info_create(&info);
        MPI_Info_set(info, "wdir", "/");
        MPI_Comm_spawn_multiple(
            2, (char *[]){arguments[0], arguments[0]},
            (char **[]){(char *[]){arguments[1], "0", NULL}, (char *[]){arguments[1], "1", NULL}},
            (int[]){1, 2}, (MPI_Info[]){MPI_INFO_NULL, info}, 0, WORLD, &other,
            MPI_ERRCODES_IGNORE);
        CHECK(sum_over(other, 0) == 2);
        return;
    }
    MPI_Comm_get_attr(WORLD, MPI_APPNUM, &application, &flag);
    CHECK(*application == atoi(arguments[2]) &&
          (getcwd(folder, sizeof folder) != NULL) == *application);
    sum_over(other, *application);
}

CASE(missing_command_fails_on_every_parent, 2)
{
    MPI_Comm children;
    int error = 0;
    return_errors();
    FAILS_WITH(MPI_ERR_SPAWN, MPI_Comm_spawn("./absent", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, WORLD,
                                             &children, &error));
    CHECK(children == MPI_COMM_NULL && (rank > 0 || error == MPI_ERR_SPAWN));
}

CASE(clients_find_a_published_port, 4)
{
    char port[MPI_MAX_PORT_NAME];
    MPI_Comm own, link;
    return_errors();
    MPI_Comm_split(WORLD, rank < 2 ? 0 : rank, 0, &own);
    if (rank == 1) {
        MPI_Open_port(MPI_INFO_NULL, port);
        CHECK(MPI_Publish_name("service", MPI_INFO_NULL, port) == MPI_SUCCESS);
    }
    while (rank >= 2 && MPI_Lookup_name("service", MPI_INFO_NULL, port) != MPI_SUCCESS)
        continue;
    int clients = 0;
    for (int i = 0; i < (rank < 2 ? 2 : 1); i++) {
        if (rank < 2)
            MPI_Comm_accept(rank ? port : NULL, MPI_INFO_NULL, 1, own, &link);
        else
            MPI_Comm_connect(port, MPI_INFO_NULL, 0, own, &link);
        clients += sum_over(link, rank);
        MPI_Comm_disconnect(&link);
    }
    CHECK(clients == (rank < 2 ? 5 : 1));
    if (rank != 1)
        return;
    MPI_Unpublish_name("service", MPI_INFO_NULL, port);
    MPI_Close_port(port);
    FAILS_WITH(MPI_ERR_PORT, MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link));
    FAILS_WITH(MPI_ERR_NAME, MPI_Lookup_name("service", MPI_INFO_NULL, port));
}

CASE(joining_over_a_socket, 2)
{
    struct sockaddr_un address = {AF_UNIX, "socket"};
    int end = socket(AF_UNIX, SOCK_STREAM, 0);
    MPI_Comm link;
    if (rank == 0)
        CHECK(bind(end, (struct sockaddr *)&address, sizeof address) == 0 && listen(end, 1) == 0);
    MPI_Barrier(WORLD);
    if (rank == 1)
        CHECK(connect(end, (struct sockaddr *)&address, sizeof address) == 0);
    MPI_Barrier(WORLD);
    MPI_Comm_join(rank ? end : accept(end, NULL, NULL), &link);
    CHECK(sum_over(link, rank) == 1 - rank);
    MPI_Comm_disconnect(&link);
}
