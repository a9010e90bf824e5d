#include "harness.h"

#include <unistd.h>

CASE(library_describes_itself, 2)
{
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int length, major, minor, flag;
    void *memory;
    MPI_Get_version(&major, &minor);
#if defined MPICH_VERSION && MPI_VERSION < 5 /* its stand-in cannot tell which header this is */
    CHECK(major == 5 && minor == 0);
#else
    CHECK(major == MPI_VERSION && minor == MPI_SUBVERSION);
#endif
    MPI_Get_library_version(text, &length);
    CHECK(strncmp(text, "mpisim ", 7) == 0);
    MPI_Get_processor_name(text, &length);
    CHECK(length > 0 && length == (int)strlen(text));
    MPI_Initialized(&flag);
    CHECK(flag);
    MPI_Finalized(&flag);
    CHECK(!flag);
    MPI_Is_thread_main(&flag);
    CHECK(flag);
    MPI_Query_thread(&flag);
    CHECK(flag == MPI_THREAD_SINGLE);
    double before = MPI_Wtime();
    usleep(20000);
    CHECK(MPI_Wtime() - before >= 0.02 - MPI_Wtick());
    MPI_Alloc_mem(100, MPI_INFO_NULL, &memory);
    memset(memory, 1, 100);
    CHECK(MPI_Free_mem(memory) == MPI_SUCCESS && MPI_Pcontrol(1) == MPI_SUCCESS);
}

CASE(wrong_arguments_give_their_classes, 2)
{
    int data[4] = {0};
    MPI_Datatype loose;
    MPI_Comm comm, stale;
    MPI_Group group;
    MPI_Request garbage = (MPI_Request)(uintptr_t)data;
    return_errors();
    MPI_Type_contiguous(2, MPI_INT, &loose);
    MPI_Comm_dup(WORLD, &comm);
    stale = comm;
    MPI_Comm_free(&comm);
    MPI_Comm_group(WORLD, &group);
    FAILS_WITH(MPI_ERR_RANK, MPI_Send(data, 1, MPI_INT, 2, 0, WORLD));
    FAILS_WITH(MPI_ERR_TAG, MPI_Send(data, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD));
    FAILS_WITH(MPI_ERR_COUNT, MPI_Send(data, -1, MPI_INT, 0, 0, WORLD));
    FAILS_WITH(MPI_ERR_BUFFER, MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD));
    FAILS_WITH(MPI_ERR_BUFFER, MPI_Bsend(data, 1, MPI_INT, 0, 0, WORLD));
    FAILS_WITH(MPI_ERR_TYPE, MPI_Send(data, 1, loose, 0, 0, WORLD));
    FAILS_WITH(MPI_ERR_COMM, MPI_Barrier(stale));
    FAILS_WITH(MPI_ERR_REQUEST, MPI_Wait(&garbage, MPI_STATUS_IGNORE));
    FAILS_WITH(MPI_ERR_ROOT, MPI_Bcast(data, 1, MPI_INT, 2, WORLD));
    FAILS_WITH(MPI_ERR_OP, MPI_Allreduce(data, data + 2, 1, MPI_FLOAT, MPI_BAND, WORLD));
    FAILS_WITH(MPI_ERR_BUFFER, MPI_Allreduce(data, data, 1, MPI_INT, MPI_SUM, WORLD));
    FAILS_WITH(MPI_ERR_ARG, MPI_Comm_rank(WORLD, NULL));
    FAILS_WITH(MPI_ERR_RANK, MPI_Group_incl(group, 2, (int[]){1, 1}, &group));
    FAILS_WITH(MPI_ERR_TOPOLOGY, MPI_Cart_rank(WORLD, data, data));
    FAILS_WITH(MPI_ERR_DIMS, MPI_Dims_create(7, 2, (int[]){2, 0}));
    FAILS_WITH(MPI_ERR_KEYVAL, MPI_Comm_set_attr(WORLD, MPI_TAG_UB, data));
}

static int handled;

static void on_error(MPI_Comm *comm, int *error, ...)
{
    CHECK(*comm != WORLD);
    handled = *error;
}

CASE(own_handlers_and_codes, 1)
{
    MPI_Errhandler handler, found;
    MPI_Comm comm;
    int own_class, code, length;
    char text[MPI_MAX_ERROR_STRING];
    MPI_Comm_create_errhandler(on_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    MPI_Comm_get_errhandler(comm, &found);
    CHECK(found == handler);
    MPI_Errhandler_free(&handler);
    MPI_Send(NULL, 0, MPI_INT, 5, 0, comm);
    CHECK(class_of(handled) == MPI_ERR_RANK);
    MPI_Errhandler_create(on_error, &handler);
    MPI_Errhandler_set(comm, handler);
    MPI_Errhandler_get(comm, &found);
    CHECK(found == handler);
    MPI_Add_error_class(&own_class);
    MPI_Add_error_code(own_class, &code);
    MPI_Add_error_string(code, "mine");
    MPI_Comm_call_errhandler(comm, code);
    MPI_Error_string(handled, text, &length);
    CHECK(class_of(handled) == own_class && strcmp(text, "mine") == 0);
}

static int query(void *calls, MPI_Status *status)
{
    *(int *)calls += 1;
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_INT, 3);
}

static int release(void *calls)
{
    *(int *)calls += 10;
    return MPI_SUCCESS;
}

static int cancel(void *calls, int is_complete)
{
    *(int *)calls += is_complete ? 1000 : 100;
    return MPI_SUCCESS;
}

CASE(generalized_request_calls_back, 1)
{
    MPI_Request request;
    MPI_Status status;
    int calls = 0, done;
    MPI_Grequest_start(query, release, cancel, &calls, &request);
    MPI_Test(&request, &done, &status);
    MPI_Cancel(&request);
    CHECK(!done && calls == 100);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, &status);
    CHECK(calls == 111 && count_in(&status, MPI_INT) == 3);
}

#if MPI_VERSION < 5 /* another MPI's header, for a stand-in */
#define CHECK_ROUND_TRIP(kind, handle) CHECK(MPI_##kind##_f2c(MPI_##kind##_c2f(handle)) == (handle))
#else
#define CHECK_ROUND_TRIP(kind, handle)                                \
    CHECK(MPI_##kind##_f2c(MPI_##kind##_toint(handle)) == (handle) && \
          MPI_##kind##_fromint(MPI_##kind##_c2f(handle)) == (handle))
#endif

CASE(handles_survive_as_integers, 1)
{
    MPI_Comm comm;
    MPI_Group group;
    MPI_Info info;
    MPI_Request request;
    MPI_Message message;
    MPI_Status status, copy;
    MPI_Fint integers[sizeof status / sizeof(MPI_Fint)];
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_group(comm, &group);
    MPI_Info_create(&info);
    MPI_Isend(&rank, 1, MPI_INT, 0, 6, comm, &request);
    MPI_Mprobe(0, 6, comm, &message, &status);
    CHECK_ROUND_TRIP(Comm, comm);
    CHECK_ROUND_TRIP(Group, group);
    CHECK_ROUND_TRIP(Info, info);
    CHECK_ROUND_TRIP(Request, request);
    CHECK_ROUND_TRIP(Message, message);
    CHECK_ROUND_TRIP(Type, MPI_INT);
    CHECK_ROUND_TRIP(Op, MPI_SUM);
    CHECK_ROUND_TRIP(Errhandler, MPI_ERRORS_RETURN);
    CHECK_ROUND_TRIP(Win, MPI_WIN_NULL);
    CHECK_ROUND_TRIP(File, MPI_FILE_NULL);
    MPI_Status_c2f(&status, integers);
#if MPI_VERSION >= 5
    MPI_F08_status typed, other;
    MPI_Status_f2f08(integers, &typed);
    MPI_Status_f082c(&typed, &copy);
    MPI_Status_c2f08(&copy, &other);
    memset(integers, 0, sizeof integers);
    MPI_Status_f082f(&other, integers);
#endif
    MPI_Status_f2c(integers, &copy);
    CHECK(copy.MPI_TAG == 6 && count_in(&copy, MPI_INT) == 1);
    MPI_Mrecv(integers, 1, MPI_INT, &message, &status);
    MPI_Wait(&request, &status);
}
