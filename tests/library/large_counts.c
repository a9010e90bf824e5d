/* The large-count forms of the calls. Those of the collectives are in persistent.c. */
#include "harness.h"

#define BEYOND_INT (((MPI_Count)1 << 32) + 5)
#define WAIT MPI_Wait(&request, MPI_STATUS_IGNORE)

static MPI_Request request;

CASE(sends_and_receives, 2)
{
    enum { SENDS = 12 };
    int other = 1 - rank, out[SENDS], in[SENDS] = {0}, room_bytes = 4096;
    MPI_Request receives[SENDS], sends[8];
    MPI_Count count;
    void *room = scratch((size_t)room_bytes, 1), *given;
    MPI_Buffer_attach_c(room, room_bytes);
    for (int i = 0; i < SENDS; i++) {
        out[i] = 100 * rank + i;
        MPI_Irecv_c(&in[i], 1, MPI_INT, other, i, WORLD, &receives[i]);
    }
    MPI_Barrier(WORLD);
    MPI_Send_c(&out[0], 1, MPI_INT, other, 0, WORLD);
    MPI_Ssend_c(&out[1], 1, MPI_INT, other, 1, WORLD);
    MPI_Bsend_c(&out[2], 1, MPI_INT, other, 2, WORLD);
    MPI_Rsend_c(&out[3], 1, MPI_INT, other, 3, WORLD);
    MPI_Isend_c(&out[4], 1, MPI_INT, other, 4, WORLD, &sends[0]);
    MPI_Issend_c(&out[5], 1, MPI_INT, other, 5, WORLD, &sends[1]);
    MPI_Ibsend_c(&out[6], 1, MPI_INT, other, 6, WORLD, &sends[2]);
    MPI_Irsend_c(&out[7], 1, MPI_INT, other, 7, WORLD, &sends[3]);
    MPI_Send_init_c(&out[8], 1, MPI_INT, other, 8, WORLD, &sends[4]);
    MPI_Ssend_init_c(&out[9], 1, MPI_INT, other, 9, WORLD, &sends[5]);
    MPI_Bsend_init_c(&out[10], 1, MPI_INT, other, 10, WORLD, &sends[6]);
    MPI_Rsend_init_c(&out[11], 1, MPI_INT, other, 11, WORLD, &sends[7]);
    MPI_Startall(4, sends + 4);
    MPI_Waitall(8, sends, MPI_STATUSES_IGNORE);
    MPI_Waitall(SENDS, receives, MPI_STATUSES_IGNORE);
    for (int i = 0; i < SENDS; i++)
        CHECK(in[i] == 100 * other + i);
    for (int i = 4; i < 8; i++)
        MPI_Request_free(&sends[i]);
    MPI_Buffer_detach_c(&given, &count);
    CHECK(given == room && count == room_bytes);
}

CASE(exchanges_and_probes, 2)
{
    int other = 1 - rank, value = rank, got[6] = {0};
    MPI_Message message;
    MPI_Request sends[4];
    MPI_Sendrecv_c(&value, 1, MPI_INT, other, 0, got, 1, MPI_INT, other, 0, WORLD,
                   MPI_STATUS_IGNORE);
    MPI_Isendrecv_c(&value, 1, MPI_INT, other, 0, got + 1, 1, MPI_INT, other, 0, WORLD, &request);
    WAIT;
    for (int i = 0; i < 4; i++)
        MPI_Isend(&value, 1, MPI_INT, other, 0, WORLD, &sends[i]);
    MPI_Mprobe(other, 0, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv_c(got + 2, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
    MPI_Mprobe(other, 0, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Imrecv_c(got + 3, 1, MPI_INT, &message, &request);
    WAIT;
    MPI_Recv_init_c(got + 4, 1, MPI_INT, other, 0, WORLD, &request);
    MPI_Start(&request);
    WAIT;
    MPI_Request_free(&request);
    MPI_Recv_c(got + 5, 1, MPI_INT, other, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Waitall(4, sends, MPI_STATUSES_IGNORE);
    for (int i = 0; i < LENGTH(got); i++)
        CHECK(got[i] == other);
    MPI_Sendrecv_replace_c(&value, 1, MPI_INT, other, 0, other, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK(value == other);
    MPI_Isendrecv_replace_c(&value, 1, MPI_INT, other, 0, other, 0, WORLD, &request);
    WAIT;
    CHECK(value == rank);
}

/* A count that was cut to 32 bits would be 5. No memory is needed to see that. */
CASE(counts_keep_all_their_bits, 1)
{
    MPI_Status status;
    MPI_Count count;
#if MPI_VERSION >= 5
    MPI_Status_set_elements_c(&status, MPI_SHORT, BEYOND_INT);
#else
    MPI_Status_set_elements_x(&status, MPI_SHORT, BEYOND_INT);
#endif
    MPI_Get_count_c(&status, MPI_SHORT, &count);
    CHECK(count == BEYOND_INT && count_in(&status, MPI_SHORT) == MPI_UNDEFINED);
    MPI_Get_elements_c(&status, MPI_CHAR, &count);
    CHECK(count == 2 * BEYOND_INT);
    MPI_Pack_size_c(BEYOND_INT, MPI_INT, WORLD, &count);
    CHECK(count == 4 * BEYOND_INT);
    MPI_Pack_external_size_c("external32", BEYOND_INT, MPI_DOUBLE, &count);
    CHECK(count == 8 * BEYOND_INT);
}

/* Frees the type. */
static void check_type(MPI_Datatype type, MPI_Count bytes, MPI_Count true_lb,
                       MPI_Count integer_count, MPI_Count count_count, const MPI_Count counts[])
{
    MPI_Count size_of_it, lb, extent, lengths[4], given[8];
    MPI_Datatype old;
    int combiner, integers[8];
    MPI_Type_size_c(type, &size_of_it);
    MPI_Type_get_true_extent_c(type, &lb, &extent);
    CHECK(size_of_it == bytes && lb == true_lb);
    MPI_Type_get_envelope_c(type, &lengths[0], &lengths[1], &lengths[2], &lengths[3], &combiner);
    CHECK(lengths[0] == integer_count && lengths[1] == 0 && lengths[2] == count_count &&
          lengths[3] == 1);
    MPI_Type_get_contents_c(type, integer_count, 0, count_count, 1, integers, NULL, given, &old);
    CHECK(old == MPI_SHORT && memcmp(given, counts, (size_t)count_count * sizeof *given) == 0);
    MPI_Type_free(&type);
}

CASE(datatypes_of_billions_of_items, 1)
{
    const MPI_Count n = BEYOND_INT, twice = 2 * n;
    const MPI_Datatype old = MPI_SHORT;
    MPI_Count lb, extent;
    MPI_Datatype type;
    MPI_Type_contiguous_c(n, old, &type);
    check_type(type, 2 * n, 0, 0, 1, &n);
    MPI_Type_vector_c(3, n, twice, old, &type);
    check_type(type, 6 * n, 0, 0, 3, (MPI_Count[]){3, n, twice});
    MPI_Type_create_hvector_c(n, 1, 4, old, &type);
    check_type(type, 2 * n, 0, 0, 3, (MPI_Count[]){n, 1, 4});
    MPI_Type_indexed_c(1, &n, &twice, old, &type);
    check_type(type, 2 * n, 4 * n, 0, 3, (MPI_Count[]){1, n, twice});
    MPI_Type_create_hindexed_c(1, &n, &twice, old, &type);
    check_type(type, 2 * n, 2 * n, 0, 3, (MPI_Count[]){1, n, twice});
    MPI_Type_create_indexed_block_c(1, n, &twice, old, &type);
    check_type(type, 2 * n, 4 * n, 0, 3, (MPI_Count[]){1, n, twice});
    MPI_Type_create_hindexed_block_c(1, n, &twice, old, &type);
    check_type(type, 2 * n, 2 * n, 0, 3, (MPI_Count[]){1, n, twice});
    MPI_Type_create_struct_c(1, &n, &twice, &old, &type);
    check_type(type, 2 * n, 2 * n, 0, 3, (MPI_Count[]){1, n, twice});
    MPI_Type_create_subarray_c(1, &twice, &n, &n, MPI_ORDER_C, old, &type);
    check_type(type, 2 * n, 2 * n, 2, 3, (MPI_Count[]){twice, n, n});
    MPI_Type_create_darray_c(2, 1, 1, &twice, (int[]){MPI_DISTRIBUTE_BLOCK},
                             (int[]){MPI_DISTRIBUTE_DFLT_DARG}, (int[]){2}, MPI_ORDER_C, old,
                             &type);
    check_type(type, 2 * n, 2 * n, 7, 1, &twice);
    MPI_Type_create_resized_c(old, -n, twice, &type);
    MPI_Type_get_extent_c(type, &lb, &extent);
    CHECK(lb == -n && extent == twice);
    check_type(type, 2, 0, 0, 2, (MPI_Count[]){-n, twice});
}

static void subtract(void *in, void *inout, MPI_Count *count, MPI_Datatype *type)
{
    CHECK(*type == MPI_INT);
    for (MPI_Count i = 0; i < *count; i++)
        ((int *)inout)[i] -= ((int *)in)[i];
}

CASE(packing_and_operations, 1)
{
    int values[] = {3, 4}, copy[4] = {0};
    char packed[16];
    MPI_Count end = 0, position = 0;
    MPI_Op op;
    MPI_Pack_c(values, 2, MPI_INT, packed, sizeof packed, &end, WORLD);
    MPI_Pack_external_c("external32", values, 2, MPI_INT, packed, sizeof packed, &end);
    MPI_Unpack_c(packed, end, &position, copy, 2, MPI_INT, WORLD);
    MPI_Unpack_external_c("external32", packed, end, &position, copy + 2, 2, MPI_INT);
    CHECK(end == 16 && position == 16 && packed[15] == 4 && copy[1] == 4 && copy[2] == 3);
    MPI_Op_create_c(subtract, false, &op);
    MPI_Reduce_local_c(values, copy + 1, 2, MPI_INT, op);
    CHECK(copy[1] == 1 && copy[2] == -1);
    MPI_Op_free(&op);
}

CASE(one_sided, 2)
{
    int other = 1 - rank, cells[2] = {0}, one = 1, got[4] = {0}, *memory, *first;
    MPI_Aint bytes, unit;
    MPI_Win window;
    MPI_Win_create_c(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock_all(0, window);
    MPI_Put_c(&one, 1, MPI_INT, other, 0, 1, MPI_INT, window);
    MPI_Rput_c(&one, 1, MPI_INT, other, 1, 1, MPI_INT, window, &request);
    WAIT;
    MPI_Win_flush(other, window);
    MPI_Accumulate_c(&one, 1, MPI_INT, other, 0, 1, MPI_INT, MPI_SUM, window);
    MPI_Raccumulate_c(&one, 1, MPI_INT, other, 0, 1, MPI_INT, MPI_SUM, window, &request);
    WAIT;
    MPI_Get_accumulate_c(&one, 1, MPI_INT, got, 1, MPI_INT, other, 0, 1, MPI_INT, MPI_SUM, window);
    MPI_Rget_accumulate_c(&one, 1, MPI_INT, got + 1, 1, MPI_INT, other, 0, 1, MPI_INT, MPI_SUM,
                          window, &request);
    WAIT;
    MPI_Win_flush(other, window);
    MPI_Get_c(got + 2, 1, MPI_INT, other, 0, 1, MPI_INT, window);
    MPI_Rget_c(got + 3, 1, MPI_INT, other, 1, 1, MPI_INT, window, &request);
    WAIT;
    MPI_Win_unlock_all(window);
    CHECK(got[0] == 3 && got[1] == 4 && got[2] == 5 && got[3] == 1);
    MPI_Win_free(&window);

    MPI_Win_allocate_c(8, 4, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_shared_query_c(window, rank, &bytes, &unit, &first);
    CHECK(bytes == 8 && unit == 4 && first == memory);
    MPI_Win_free(&window);
    MPI_Win_allocate_shared_c(8, 2, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_shared_query_c(window, 0, &bytes, &unit, &first);
    CHECK(bytes == 8 && unit == 2 && first == memory - 2 * rank);
    MPI_Win_free(&window);
}

/* Moves entry i of `data` to or from place i of the file, with each kind of call in turn. */
#define EVERY_ACCESS(verb, data)                                                \
    do {                                                                        \
        MPI_Status *none = MPI_STATUS_IGNORE;                                   \
        MPI_File_seek(file, 0, MPI_SEEK_SET);                                   \
        MPI_File_seek_shared(file, 10, MPI_SEEK_SET);                           \
        MPI_File_##verb##_c(file, &(data)[0], 1, MPI_INT, none);                \
        MPI_File_##verb##_all_c(file, &(data)[1], 1, MPI_INT, none);            \
        MPI_File_i##verb##_c(file, &(data)[2], 1, MPI_INT, &request);           \
        WAIT;                                                                   \
        MPI_File_i##verb##_all_c(file, &(data)[3], 1, MPI_INT, &request);       \
        WAIT;                                                                   \
        MPI_File_##verb##_all_begin_c(file, &(data)[4], 1, MPI_INT);            \
        MPI_File_##verb##_all_end(file, &(data)[4], none);                      \
        MPI_File_##verb##_at_c(file, 5, &(data)[5], 1, MPI_INT, none);          \
        MPI_File_##verb##_at_all_c(file, 6, &(data)[6], 1, MPI_INT, none);      \
        MPI_File_i##verb##_at_c(file, 7, &(data)[7], 1, MPI_INT, &request);     \
        WAIT;                                                                   \
        MPI_File_i##verb##_at_all_c(file, 8, &(data)[8], 1, MPI_INT, &request); \
        WAIT;                                                                   \
        MPI_File_##verb##_at_all_begin_c(file, 9, &(data)[9], 1, MPI_INT);      \
        MPI_File_##verb##_at_all_end(file, &(data)[9], none);                   \
        MPI_File_##verb##_shared_c(file, &(data)[10], 1, MPI_INT, none);        \
        MPI_File_i##verb##_shared_c(file, &(data)[11], 1, MPI_INT, &request);   \
        WAIT;                                                                   \
        MPI_File_##verb##_ordered_c(file, &(data)[12], 1, MPI_INT, none);       \
        MPI_File_##verb##_ordered_begin_c(file, &(data)[13], 1, MPI_INT);       \
        MPI_File_##verb##_ordered_end(file, &(data)[13], none);                 \
    } while (0)

CASE(file_accesses, 1)
{
    int written[14], read[14] = {0};
    MPI_File file;
    MPI_Count extent;
    for (int i = 0; i < LENGTH(written); i++)
        written[i] = 50 + i;
    MPI_File_open(WORLD, "large", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    EVERY_ACCESS(write, written);
    EVERY_ACCESS(read, read);
    MPI_File_get_type_extent_c(file, MPI_DOUBLE, &extent);
    CHECK(memcmp(written, read, sizeof read) == 0 && extent == 8);
    MPI_File_close(&file);
}
