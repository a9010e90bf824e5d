/* Sessions, and the smaller calls that came with MPI 4 and 5. */
#include "harness.h"

static MPI_Session open_session(void)
{
    MPI_Session session;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    return session;
}

static MPI_Comm everyone_in(MPI_Session session)
{
    MPI_Group group;
    MPI_Comm comm;
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "everyone", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
    MPI_Group_free(&group);
    return comm;
}

/* Frees the info object. */
static bool says(MPI_Info info, const char *key, const char *wanted)
{
    char value[64];
    int room = sizeof value, is_there;
    MPI_Info_get_string(info, key, &room, value, &is_there);
    MPI_Info_free(&info);
    return is_there && strcmp(value, wanted) == 0 && room == (int)strlen(wanted) + 1;
}

CASE(process_sets, 3)
{
    MPI_Session session = open_session();
    MPI_Info info;
    int count, standard_sets = 0, sum;
    MPI_Session_get_num_psets(session, MPI_INFO_NULL, &count);
    for (int n = 0; n < count; n++) {
        char name[MPI_MAX_PSET_NAME_LEN];
        int room = 0;
        MPI_Session_get_nth_pset(session, MPI_INFO_NULL, n, &room, NULL);
        MPI_Session_get_nth_pset(session, MPI_INFO_NULL, n, &room, name);
        standard_sets += strcmp(name, "mpi://WORLD") == 0 || strcmp(name, "mpi://SELF") == 0;
    }
    MPI_Session_get_pset_info(session, "mpi://WORLD", &info);
    CHECK(standard_sets == 2 && says(info, "mpi_size", "3"));
    MPI_Session_get_info(session, &info);
    CHECK(says(info, "mpi_memory_alloc_kinds", "mpi,system"));
    MPI_Comm comm = everyone_in(session);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, comm);
    CHECK(sum == 3 && MPI_Session_fromint(MPI_Session_toint(session)) == session);
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
    CHECK(session == MPI_SESSION_NULL);
}

CASE(intercommunicator_from_groups, 3)
{
    MPI_Session session = open_session();
    MPI_Group all, sides[2];
    MPI_Comm between;
    int side = rank == 1, sum;
    MPI_Group_from_session_pset(session, "mpi://WORLD", &all);
    MPI_Group_incl(all, 2, (int[]){2, 0}, &sides[0]);
    MPI_Group_incl(all, 1, (int[]){1}, &sides[1]);
    MPI_Intercomm_create_from_groups(sides[side], 1 - side, sides[1 - side], side, "two sides",
                                     MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &between);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, between);
    CHECK(sum == (side ? 2 : 1));
    MPI_Comm_free(&between);
    MPI_Group_free(&all);
    MPI_Group_free(&sides[0]);
    MPI_Group_free(&sides[1]);
    MPI_Session_finalize(&session);
}

static int errors_seen;

static void count_error(MPI_Session *session, int *code, ...)
{
    errors_seen += *session != MPI_SESSION_NULL && *code != MPI_SUCCESS;
}

CASE(handler_of_a_session, 1)
{
    MPI_Session session = open_session();
    MPI_Errhandler handler, given;
    MPI_Session_create_errhandler(count_error, &handler);
    MPI_Session_set_errhandler(session, handler);
    MPI_Session_get_errhandler(session, &given);
    MPI_Session_call_errhandler(session, MPI_ERR_OTHER);
    CHECK(given == handler && errors_seen == 1);
    MPI_Errhandler_free(&given);
    MPI_Errhandler_free(&handler);
    MPI_Session_finalize(&session);
}

enum { ITEMS = 20000, ONE_MESSAGE = ITEMS * sizeof(int) + MPI_BSEND_OVERHEAD };

/* Each buffer has room for one message, which stays there until it is received. */
CASE(each_buffer_serves_its_own_communicators, 2)
{
    MPI_Session session = open_session();
    MPI_Comm comms[] = {WORLD, everyone_in(session), MPI_COMM_NULL};
    MPI_Request flushes[3];
    char *rooms = scratch(3, ONE_MESSAGE), *given[3];
    int *data = scratch(ITEMS, sizeof(int)), bytes;
    MPI_Count large_bytes;
    MPI_Comm_idup_with_info(comms[1], MPI_INFO_NULL, &comms[2], flushes);
    MPI_Wait(flushes, MPI_STATUS_IGNORE);
    MPI_Buffer_attach(rooms, ONE_MESSAGE);
    MPI_Session_attach_buffer_c(session, rooms + ONE_MESSAGE, ONE_MESSAGE);
    MPI_Comm_attach_buffer(comms[2], rooms + 2L * ONE_MESSAGE, ONE_MESSAGE);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 3; i++) {
            data[ITEMS - 1] = i + round;
            CHECK(MPI_Bsend(data, ITEMS, MPI_INT, 1 - rank, 0, comms[i]) == MPI_SUCCESS);
        }
        MPI_Buffer_iflush(&flushes[0]);
        MPI_Session_iflush_buffer(session, &flushes[1]);
        MPI_Comm_iflush_buffer(comms[2], &flushes[2]);
        for (int i = 0; i < 3; i++) {
            MPI_Recv(data, ITEMS, MPI_INT, 1 - rank, 0, comms[i], MPI_STATUS_IGNORE);
            CHECK(data[ITEMS - 1] == i + round);
        }
        MPI_Waitall(3, flushes, MPI_STATUSES_IGNORE);
    }
    MPI_Buffer_detach(&given[0], &bytes);
    MPI_Session_detach_buffer(session, &given[1], &bytes);
    MPI_Comm_detach_buffer_c(comms[2], &given[2], &large_bytes);
    CHECK(given[1] == rooms + ONE_MESSAGE && given[2] == given[1] + bytes && large_bytes == bytes);
    MPI_Comm_free(&comms[1]);
    MPI_Comm_free(&comms[2]);
    MPI_Session_finalize(&session);
}

CASE(automatic_buffers_never_fill, 2)
{
    enum { MESSAGES = 20 };
    MPI_Session session = open_session();
    MPI_Comm comms[] = {WORLD, everyone_in(session), everyone_in(session)};
    int *data = scratch(ITEMS, sizeof(int)), bytes;
    MPI_Count large_bytes;
    void *given[3];
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    MPI_Session_attach_buffer(session, MPI_BUFFER_AUTOMATIC, 0);
    MPI_Comm_attach_buffer_c(comms[2], MPI_BUFFER_AUTOMATIC, 0);
    for (*data = 0; *data < 3 * MESSAGES; ++*data)
        MPI_Bsend(data, ITEMS, MPI_INT, 1 - rank, 0, comms[*data % 3]);
    for (int i = 0; i < 3 * MESSAGES; i++) {
        MPI_Recv(data, ITEMS, MPI_INT, 1 - rank, 0, comms[i % 3], MPI_STATUS_IGNORE);
        CHECK(*data == i);
    }
    MPI_Buffer_flush();
    MPI_Session_flush_buffer(session);
    MPI_Comm_flush_buffer(comms[2]);
    MPI_Buffer_detach(&given[0], &bytes);
    MPI_Session_detach_buffer_c(session, &given[1], &large_bytes);
    MPI_Comm_detach_buffer(comms[2], &given[2], &bytes);
    for (int i = 0; i < 3; i++)
        CHECK(given[i] == MPI_BUFFER_AUTOMATIC);
    MPI_Comm_free(&comms[1]);
    MPI_Comm_free(&comms[2]);
    MPI_Session_finalize(&session);
}

CASE(nonblocking_exchange_in_a_ring, 3)
{
    int *out = scratch(ITEMS, sizeof(int)), *in = scratch(ITEMS, sizeof(int));
    int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    MPI_Request request;
    out[ITEMS - 1] = rank;
    MPI_Isendrecv(out, ITEMS, MPI_INT, next, 0, in, ITEMS, MPI_INT, previous, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(in[ITEMS - 1] == previous);
    MPI_Isendrecv_replace(in, ITEMS, MPI_INT, next, 0, previous, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(in[ITEMS - 1] == next);
}

CASE(looking_at_requests_leaves_them_active, 1)
{
    int got[2], found, index, count, indices[2], tag, source, error;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    for (int i = 0; i < 2; i++)
        MPI_Irecv(&got[i], 1, MPI_INT, 0, i, WORLD, &requests[i]);
    MPI_Send(&rank, 1, MPI_INT, 0, 1, WORLD);
    do
        MPI_Request_get_status_any(2, requests, &index, &found, statuses);
    while (!found);
    MPI_Status_get_tag(statuses, &tag);
    MPI_Request_get_status_some(2, requests, &count, indices, statuses);
    MPI_Request_get_status_all(2, requests, &found, statuses);
    CHECK(index == 1 && tag == 1 && count == 1 && indices[0] == 1 && !found);
    MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    while (!found)
        MPI_Request_get_status_all(2, requests, &found, statuses);
    CHECK(requests[0] != MPI_REQUEST_NULL && requests[1] != MPI_REQUEST_NULL &&
          statuses[0].MPI_TAG == 0);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

    MPI_Status_set_source(statuses, 4);
    MPI_Status_set_tag(statuses, 5);
    MPI_Status_set_error(statuses, MPI_ERR_TAG);
    MPI_Status_get_source(statuses, &source);
    MPI_Status_get_error(statuses, &error);
    CHECK(source == 4 && statuses->MPI_TAG == 5 && error == MPI_ERR_TAG);
}

CASE(questions_about_the_library, 2)
{
    int major, minor, room = 3, is_there, members;
    char cut[3];
    MPI_Info info;
    MPI_Datatype pair;
    MPI_Comm machine;
    MPI_Abi_get_version(&major, &minor);
    MPI_Abi_get_info(&info);
#ifdef MPI_ABI_VERSION
    CHECK(major == MPI_ABI_VERSION && minor == MPI_ABI_SUBVERSION);
#else
    CHECK(major == -1 && minor == -1);
#endif
    CHECK(says(info, "mpi_count_size", "8"));
    MPI_Type_get_value_index(MPI_DOUBLE, MPI_INT, &pair);
    CHECK(pair == MPI_DOUBLE_INT);
    MPI_Get_hw_resource_info(&info);
    MPI_Info_set(info, "mpi_hw_resource_type", "mpi_shared_memory");
    MPI_Info_get_string(info, "mpi_hw_resource_type", &room, cut, &is_there);
    CHECK(room == 18 && strcmp(cut, "mp") == 0);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, info, &machine);
    MPI_Comm_size(machine, &members);
    CHECK(members == 2);
    MPI_Comm_free(&machine);
    MPI_Info_free(&info);
}

CASE(added_errors_can_be_removed, 1)
{
    int added_class, code, *last, is_there, length;
    char text[MPI_MAX_ERROR_STRING];
    MPI_Add_error_class(&added_class);
    MPI_Add_error_code(added_class, &code);
    MPI_Add_error_string(code, "mine");
    MPI_Remove_error_string(code);
    MPI_Error_string(code, text, &length);
    CHECK(length == 0);
    CHECK(MPI_Remove_error_code(code) == MPI_SUCCESS &&
          MPI_Remove_error_class(added_class) == MPI_SUCCESS);
    MPI_Comm_get_attr(WORLD, MPI_LASTUSEDCODE, &last, &is_there);
    CHECK(is_there && *last >= MPI_ERR_LASTCODE);
}
