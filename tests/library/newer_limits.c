/* What MPI 4 and 5 leave to the library, and the errors of their calls. */
#include "harness.h"

CASE(partitions_are_made_ready_once, 1)
{
    int out[2] = {1, 2}, in[2] = {0}, flag;
    MPI_Request send, receive;
    MPI_Status status;
    return_errors();
    FAILS_WITH(MPI_ERR_RANK, MPI_Precv_init(in, 2, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD,
                                            MPI_INFO_NULL, &receive));
    MPI_Psend_init_c(out, 2, 1, MPI_INT, 0, 0, WORLD, MPI_INFO_NULL, &send);
    MPI_Precv_init_c(in, 2, 1, MPI_INT, 0, 0, WORLD, MPI_INFO_NULL, &receive);
    FAILS_WITH(MPI_ERR_REQUEST, MPI_Pready(0, send));
    MPI_Start(&send);
    MPI_Start(&receive);
    MPI_Pready(0, send);
    FAILS_WITH(MPI_ERR_REQUEST, MPI_Pready(0, send));
    FAILS_WITH(MPI_ERR_ARG, MPI_Pready(2, send));
    FAILS_WITH(MPI_ERR_REQUEST, MPI_Pready(1, receive));
    FAILS_WITH(MPI_ERR_REQUEST, MPI_Parrived(send, 0, &flag));
    FAILS_WITH(MPI_ERR_REQUEST, MPI_Request_free(&send));
    MPI_Parrived(receive, 0, &flag);
    MPI_Pready(1, send);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Wait(&receive, &status);
    CHECK(!flag && in[1] == 2);
    MPI_Request_free(&send);
    MPI_Request_free(&receive);
}

CASE(exchange_has_the_status_of_its_receive, 2)
{
    int in[2];
    MPI_Request request;
    MPI_Status status;
    return_errors();
    MPI_Isendrecv(&rank, 1, MPI_INT, 1 - rank, 5, in, 2, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG,
                  WORLD, &request);
    FAILS_WITH(MPI_ERR_REQUEST, MPI_Cancel(&request));
    MPI_Wait(&request, &status);
    CHECK(status.MPI_SOURCE == 1 - rank && status.MPI_TAG == 5 && count_in(&status, MPI_INT) == 1);
}

CASE(both_widths_of_a_collective_match, 2)
{
    int value = rank;
    if (rank == 0)
        MPI_Bcast(&value, 1, MPI_INT, 1, WORLD);
    else
        MPI_Bcast_c(&value, 1, MPI_INT, 1, WORLD);
    CHECK(value == 1);
}

CASE(declined_and_refused, 1)
{
    int numbers[4], added_class, code;
    MPI_Datatype type;
    MPI_Comm part;
    MPI_Session session;
    MPI_Group group;
    MPI_Info info;
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN); /* takes the errors with no object */
    MPI_Type_contiguous_c(2, MPI_INT, &type);
    FAILS_WITH(MPI_ERR_TYPE,
               MPI_Type_get_envelope(type, numbers, numbers + 1, numbers + 2, numbers + 3));
    MPI_Type_free(&type);
    MPI_Type_get_value_index(MPI_CHAR, MPI_LONG, &type);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_HW_UNGUIDED, 0, MPI_INFO_NULL, &part);
    CHECK(type == MPI_DATATYPE_NULL && part == MPI_COMM_NULL);
    MPI_Add_error_class(&added_class);
    MPI_Add_error_code(added_class, &code);
    FAILS_WITH(MPI_ERR_ARG, MPI_Remove_error_class(added_class));
    MPI_Remove_error_code(code);
    FAILS_WITH(MPI_ERR_ARG, MPI_Error_class(code, numbers));
    MPI_Add_error_code(added_class, numbers);
    CHECK(numbers[0] == code); /* or a loop that adds and removes would use up the numbers */
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    MPI_Group_from_session_pset(session, "none", &group);
    FAILS_WITH(MPI_ERR_ARG, MPI_Session_get_pset_info(session, "none", &info));
    MPI_Get_hw_resource_info(&info);
    MPI_Info_get_valuelen(info, "mpisim://Machine", numbers, numbers + 1);
    MPI_Info_free(&info);
    CHECK(group == MPI_GROUP_NULL && numbers[1]);
    MPI_Session copy = MPI_Session_f2c(MPI_Session_c2f(session));
    MPI_Session_finalize(&session);
    FAILS_WITH(MPI_ERR_SESSION, MPI_Session_finalize(&copy));
}

CASE(fortran_is_known_to_the_abi, 1)
{
    char value[8];
    int room = sizeof value, is_there;
    int64_t truth, falsehood;
    MPI_Info info;
    return_errors();
    MPI_Abi_get_fortran_booleans(sizeof truth, &truth, &falsehood, &is_there);
    CHECK(is_there && truth == 1 && falsehood == 0);
    FAILS_WITH(MPI_ERR_ABI, MPI_Abi_set_fortran_booleans(sizeof truth, &truth, &falsehood));
    MPI_Abi_get_fortran_info(&info);
    MPI_Info_get_string(info, "mpi_real2_supported", &room, value, &is_there);
    CHECK(is_there && strcmp(value, "false") == 0);
    FAILS_WITH(MPI_ERR_ABI, MPI_Abi_set_fortran_info(info));
    MPI_Info_free(&info);
    MPI_Info_create_env(0, NULL, &info);
    MPI_Info_get_string(info, "maxprocs", &room, value, &is_there);
    CHECK(is_there && strcmp(value, "1") == 0);
    MPI_Info_free(&info);
}

static int negate(void *memory, MPI_Datatype type, MPI_Count count, void *file, MPI_Offset position,
                  void *state)
{
    (void)type, (void)state;
    for (MPI_Count i = 0; i < count; i++)
        ((int *)file)[i] = -((int *)memory)[position + i];
    return MPI_SUCCESS;
}

static int four_bytes(MPI_Datatype type, MPI_Aint *extent, void *state)
{
    (void)type, (void)state;
    *extent = 4;
    return MPI_SUCCESS;
}

CASE(representation_with_large_counts, 1)
{
    int values[] = {1, 2};
    MPI_File file;
    MPI_Register_datarep_c("negated", MPI_CONVERSION_FN_NULL_C, negate, four_bytes, NULL);
    MPI_File_open(WORLD, "negated", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "negated", MPI_INFO_NULL);
    MPI_File_write_at(file, 0, values, 2, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, values, 2, MPI_INT, MPI_STATUS_IGNORE);
    CHECK(values[0] == -1 && values[1] == -2);
    MPI_File_close(&file);
}

static struct {
    int events, elements[2], tag, source, frees;
    MPI_Count time, dropped;
} seen;

static void on_event(MPI_T_event_instance event, MPI_T_event_registration registration,
                     MPI_T_cb_safety safety, void *state)
{
    CHECK(registration && safety == MPI_T_CB_REQUIRE_MPI_RESTRICTED && state == &seen);
    seen.events++;
    MPI_T_event_copy(event, seen.elements);
    MPI_T_event_read(event, 1, &seen.tag);
    MPI_T_event_get_timestamp(event, &seen.time);
    MPI_T_event_get_source(event, &seen.source);
}

static void on_dropped(MPI_Count count, MPI_T_event_registration registration, int source,
                       MPI_T_cb_safety safety, void *state)
{
    (void)registration, (void)source, (void)safety, (void)state;
    seen.dropped += count;
}

static void on_free(MPI_T_event_registration registration, MPI_T_cb_safety safety, void *state)
{
    (void)registration, (void)safety, (void)state;
    seen.frees++;
}

static void buffered_send(int tag)
{
    int value;
    MPI_Bsend(&tag, 1, MPI_INT, 0, tag, WORLD);
    MPI_Recv(&value, 1, MPI_INT, 0, tag, WORLD, MPI_STATUS_IGNORE);
}

CASE(tool_is_told_of_events, 1)
{
    int provided, index;
    MPI_T_event_registration registration;
    MPI_Count before, after;
    MPI_Info hints[2];
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    MPI_T_event_get_index("buffered_send", &index);
    MPI_T_event_handle_alloc(index, NULL, MPI_INFO_NULL, &registration);
    MPI_T_event_set_dropped_handler(registration, on_dropped);
    MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_NONE, MPI_INFO_NULL, &seen,
                                  on_event);
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    buffered_send(3); /* for which that callback is not safe enough */
    MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL, &seen,
                                  on_event);
    MPI_T_source_get_timestamp(0, &before);
    buffered_send(4);
    MPI_T_source_get_timestamp(seen.source, &after);
    CHECK(seen.events == 1 && seen.dropped == 1 && seen.tag == 4 && seen.elements[1] == 4 &&
          before <= seen.time && seen.time <= after);
    CHECK(!MPI_T_event_handle_get_info(registration, &hints[0]) &&
          !MPI_T_event_callback_get_info(registration, MPI_T_CB_REQUIRE_NONE, &hints[1]));
    CHECK(!MPI_T_event_handle_set_info(registration, hints[0]) &&
          MPI_T_event_callback_set_info(registration, 9, hints[1]) == MPI_T_ERR_INVALID);
    MPI_Info_free(&hints[0]);
    MPI_Info_free(&hints[1]);
    MPI_T_event_handle_free(registration, NULL, on_free);
    buffered_send(5);
    CHECK(seen.events == 1 && seen.frees == 1 &&
          MPI_T_event_handle_free(registration, NULL, NULL) == MPI_T_ERR_INVALID_HANDLE);
    MPI_T_finalize();
}

CASE(events_describe_themselves, 1)
{
    int provided, events, sources, in_category, index, elements = 4, room = 32;
    char name[32];
    MPI_Datatype types[4];
    MPI_Aint places[4];
    MPI_Count ticks;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    MPI_T_event_get_num(&events);
    MPI_T_category_get_num_events(1, &in_category);
    MPI_T_category_get_events(1, 1, &index);
    MPI_T_event_get_info(index, name, &room, NULL, types, places, &elements, NULL, NULL, NULL, NULL,
                         NULL);
    CHECK(events == 2 && in_category == 1 && strcmp(name, "communicator_made") == 0 &&
          elements == 2 && types[1] == MPI_INT && places[1] == sizeof(int));
    MPI_T_source_get_num(&sources);
    MPI_T_source_get_info(0, NULL, NULL, NULL, NULL, NULL, &ticks, NULL, NULL);
    CHECK(sources == 1 && ticks == 1000000000);
    MPI_T_finalize();
}
