#include "harness.h"

#include <unistd.h>

static MPI_File scratch_file(void)
{
    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(WORLD, "data",
                  MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    return file;
}

/* Read without MPI, once every rank has written. */
static void *contents(size_t bytes)
{
    MPI_Barrier(WORLD);
    void *data = scratch(bytes + 1, 1);
    FILE *in = fopen("data", "rb");
    CHECK(in && fread(data, 1, bytes + 1, in) == bytes);
    fclose(in);
    MPI_Barrier(WORLD);
    return data;
}

enum { FORMS = 10 };

#define ACCESS_IN_FORM(form, verb, iverb)                                       \
    do {                                                                        \
        MPI_Request request = MPI_REQUEST_NULL;                                 \
        if ((form) == 0)                                                        \
            MPI_File_##verb(file, data, count, MPI_INT, status);                \
        if ((form) == 1)                                                        \
            MPI_File_##verb##_at(file, 0, data, count, MPI_INT, status);        \
        if ((form) == 2)                                                        \
            MPI_File_##verb##_all(file, data, count, MPI_INT, status);          \
        if ((form) == 3)                                                        \
            MPI_File_##verb##_at_all(file, 0, data, count, MPI_INT, status);    \
        if ((form) == 4)                                                        \
            MPI_File_##iverb(file, data, count, MPI_INT, &request);             \
        if ((form) == 5)                                                        \
            MPI_File_##iverb##_at(file, 0, data, count, MPI_INT, &request);     \
        if ((form) == 6)                                                        \
            MPI_File_##iverb##_all(file, data, count, MPI_INT, &request);       \
        if ((form) == 7)                                                        \
            MPI_File_##iverb##_at_all(file, 0, data, count, MPI_INT, &request); \
        if ((form) == 8) {                                                      \
            MPI_File_##verb##_all_begin(file, data, count, MPI_INT);            \
            MPI_File_##verb##_all_end(file, data, status);                      \
        }                                                                       \
        if ((form) == 9) {                                                      \
            MPI_File_##verb##_at_all_begin(file, 0, data, count, MPI_INT);      \
            MPI_File_##verb##_at_all_end(file, data, status);                   \
        }                                                                       \
        if (request != MPI_REQUEST_NULL)                                        \
            MPI_Wait(&request, status);                                         \
    } while (0)

static void write_in_form(int form, MPI_File file, const int *data, int count, MPI_Status *status)
{
    ACCESS_IN_FORM(form, write, iwrite);
}

static void read_in_form(int form, MPI_File file, int *data, int count, MPI_Status *status)
{
    ACCESS_IN_FORM(form, read, iread);
}

CASE(every_form_through_interleaved_views, 3)
{
    for (int trial = 0; trial < 2 * FORMS; trial++) {
        int form = trial % FORMS, block = trial < FORMS ? 1 + draw(3) : 300 + draw(9000),
            count = block * (1 + draw(60)), *data = scratch((size_t)count + 5, sizeof(int));
        MPI_File file = scratch_file();
        MPI_Datatype mine;
        MPI_Status status;
        MPI_Offset position;
        MPI_Type_create_subarray(1, (int[]){block * size}, &block, (int[]){block * rank},
                                 MPI_ORDER_C, MPI_INT, &mine);
        MPI_File_set_view(file, 0, MPI_INT, committed(mine), "native", MPI_INFO_NULL);
        MPI_Type_free(&mine);
        for (int i = 0; i < count; i++)
            data[i] = (i / block * size + rank) * block + i % block;
        write_in_form(form, file, data, count, &status);
        MPI_File_get_position(file, &position);
        CHECK(count_in(&status, MPI_INT) == count && position == (form % 2 ? 0 : count));
        const int *stored = contents((size_t)count * (size_t)size * sizeof(int));
        for (int i = 0; i < count * size; i++)
            CHECK(stored[i] == i);
        int *back = scratch((size_t)count + 5, sizeof(int));
        MPI_File_seek(file, -count, MPI_SEEK_END);
        read_in_form(form, file, back, count + 5, &status);
        CHECK(count_in(&status, MPI_INT) == count &&
              memcmp(back, data, ((size_t)count + 5) * sizeof(int)) == 0);
        MPI_File_close(&file);
    }
}

CASE(shared_pointer_in_order_and_in_any, 4)
{
    MPI_File file = scratch_file();
    MPI_Request request;
    MPI_Offset position;
    char own[4], back[4] = "";
    int sum = 0;
    memset(own, 'a' + rank, sizeof own);
    MPI_File_write_ordered(file, own, rank, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_write_ordered_begin(file, own, 1, MPI_CHAR);
    MPI_File_write_ordered_end(file, own, MPI_STATUS_IGNORE);
    MPI_File_write_shared(file, own, 1, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_iwrite_shared(file, own, 1, MPI_CHAR, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(memcmp(contents(18), "bccdddabcd", 10) == 0);
    MPI_File_get_position_shared(file, &position);
    CHECK(position == 18);
    MPI_File_seek_shared(file, -18, MPI_SEEK_CUR);
    MPI_File_read_ordered(file, back, rank, MPI_CHAR, MPI_STATUS_IGNORE);
    CHECK(memcmp(back, own, (size_t)rank) == 0);
    MPI_File_read_ordered_begin(file, back, 1, MPI_CHAR);
    MPI_File_read_ordered_end(file, back, MPI_STATUS_IGNORE);
    CHECK(back[0] == own[0]);
    MPI_File_read_shared(file, back, 1, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_iread_shared(file, back + 1, 1, MPI_CHAR, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(&(int){(1 << 4 * (back[0] - 'a')) + (1 << 4 * (back[1] - 'a'))}, &sum, 1, MPI_INT,
                  MPI_SUM, WORLD);
    CHECK(sum == 0x2222);
    MPI_File_close(&file);
}

CASE(nonblocking_collective_does_not_wait, 2)
{
    MPI_File file = scratch_file();
    MPI_Request request;
    if (rank == 0)
        MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_File_iwrite_at_all(file, rank, rank ? "y" : "x", 1, MPI_CHAR, &request);
    if (rank == 1)
        MPI_Ssend(NULL, 0, MPI_INT, 0, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(strcmp(contents(2), "xy") == 0);
    MPI_File_close(&file);
}

CASE(atomic_writes_do_not_mix, 3)
{
    enum { COUNT = 2000 };
    MPI_File file = scratch_file();
    MPI_Datatype spaced;
    int flag;
    char *data = scratch(COUNT, 1);
    MPI_Type_create_resized(MPI_CHAR, 0, 2, &spaced);
    MPI_File_set_view(file, 0, MPI_CHAR, committed(spaced), "native", MPI_INFO_NULL);
    MPI_File_set_atomicity(file, 1);
    MPI_File_get_atomicity(file, &flag);
    CHECK(flag);
    for (int round = 0; round < 5; round++) {
        MPI_File_write_at(file, 0, memset(data, 1 + rank, COUNT), COUNT, MPI_CHAR,
                          MPI_STATUS_IGNORE);
        MPI_File_read_at(file, 0, data, COUNT, MPI_CHAR, MPI_STATUS_IGNORE);
        CHECK(memcmp(data, data + 1, COUNT - 1) == 0);
    }
    MPI_File_close(&file);
}

CASE(external32_scales_the_view, 1)
{
    MPI_File file = scratch_file();
    MPI_Datatype spaced, etype;
    MPI_Aint extent;
    MPI_Offset byte;
    long numbers[] = {1, -2}, back[2];
    char name[MPI_MAX_DATAREP_STRING];
    MPI_Type_vector(2, 1, 2, MPI_LONG, &spaced);
    MPI_File_set_view(file, 1, MPI_LONG, committed(spaced), "external32", MPI_INFO_NULL);
    MPI_File_get_type_extent(file, spaced, &extent);
    MPI_File_get_byte_offset(file, 1, &byte);
    CHECK(extent == 12 && byte == 9);
    MPI_File_write(file, numbers, 2, MPI_LONG, MPI_STATUS_IGNORE);
    CHECK(memcmp(contents(13), "\0\0\0\0\1\0\0\0\0\xff\xff\xff\xfe", 13) == 0);
    MPI_File_read_at(file, 0, back, 2, MPI_LONG, MPI_STATUS_IGNORE);
    CHECK(back[0] == 1 && back[1] == -2);
    MPI_File_get_view(file, &byte, &etype, &spaced, name);
    CHECK(byte == 1 && etype == MPI_LONG && strcmp(name, "external32") == 0);
    MPI_File_close(&file);
}

static int one_byte(MPI_Datatype type, MPI_Aint *extent, void *state)
{
    (void)state;
    *extent = 1;
    return type != MPI_INT;
}

static int to_digits(void *memory, MPI_Datatype type, int count, void *stored, MPI_Offset first,
                     void *state)
{
    (void)type, (void)state;
    for (int i = 0; i < count; i++)
        ((char *)stored)[i] = (char)('0' + ((int *)memory)[first + i]);
    return MPI_SUCCESS;
}

static int from_digits(void *memory, MPI_Datatype type, int count, void *stored, MPI_Offset first,
                       void *state)
{
    (void)type, (void)state;
    for (int i = 0; i < count; i++)
        ((int *)memory)[first + i] = ((char *)stored)[i] - '0';
    return MPI_SUCCESS;
}

CASE(own_representation, 1)
{
    MPI_File file = scratch_file();
    MPI_Status status;
    int back[5];
    MPI_Register_datarep("digits", from_digits, to_digits, one_byte, NULL);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "digits", MPI_INFO_NULL);
    MPI_File_write(file, (int[]){3, 1, 4}, 3, MPI_INT, &status);
    CHECK(strcmp(contents(3), "314") == 0);
    MPI_File_read_at(file, 1, back, 5, MPI_INT, &status);
    CHECK(count_in(&status, MPI_INT) == 2 && back[1] == 4);
    MPI_File_close(&file);
}

static int handled;

static void on_error(MPI_File *file, int *error, ...)
{
    CHECK(*file != MPI_FILE_NULL);
    handled = *error;
}

CASE(sizes_settings_and_errors, 2)
{
    MPI_File file;
    MPI_Offset bytes;
    MPI_Group group;
    MPI_Info info;
    MPI_Errhandler handler, found;
    int mode;
    char text[9];
    FAILS_WITH(MPI_ERR_NO_SUCH_FILE,
               MPI_File_open(WORLD, "data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
    FAILS_WITH(MPI_ERR_AMODE, MPI_File_open(WORLD, "data", MPI_MODE_CREATE, MPI_INFO_NULL, &file));
    FAILS_WITH(MPI_ERR_FILE, MPI_File_sync(file));
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_preallocate(file, 99);
    MPI_File_get_size(file, &bytes);
    CHECK(bytes == 99);
    MPI_Datatype backwards;
    MPI_Type_vector(2, 1, -1, MPI_INT, &backwards);
    FAILS_WITH(MPI_ERR_IO,
               MPI_File_set_view(file, 8, MPI_INT, committed(backwards), "native", MPI_INFO_NULL));
    MPI_File_set_size(file, 10);
    CHECK(MPI_File_sync(file) == MPI_SUCCESS);
    FAILS_WITH(MPI_ERR_ACCESS, MPI_File_read(file, text, 1, MPI_CHAR, MPI_STATUS_IGNORE));
    MPI_File_close(&file);
    MPI_File_open(WORLD, "data", MPI_MODE_RDONLY | MPI_MODE_APPEND, MPI_INFO_NULL, &file);
    MPI_File_get_position(file, &bytes);
    MPI_File_get_amode(file, &mode);
    CHECK(bytes == 10 && mode == (MPI_MODE_RDONLY | MPI_MODE_APPEND));
    MPI_File_get_group(file, &group);
    MPI_Group_size(group, &mode);
    CHECK(mode == 2);
    MPI_Info_create(&info);
    MPI_Info_set(info, "collective_buffering", "false");
    MPI_File_set_info(file, info);
    MPI_File_get_info(file, &info);
    MPI_Info_get(info, "collective_buffering", 8, text, &mode);
    CHECK(strcmp(text, "false") == 0);
    MPI_File_create_errhandler(on_error, &handler);
    MPI_File_set_errhandler(file, handler);
    MPI_File_get_errhandler(file, &found);
    MPI_File_call_errhandler(file, MPI_ERR_IO);
    CHECK(found == handler && handled == MPI_ERR_IO);
    MPI_File_write(file, text, 1, MPI_CHAR, MPI_STATUS_IGNORE);
    CHECK(handled == MPI_ERR_READ_ONLY);
    MPI_File_close(&file);
    if (rank == 0)
        CHECK(MPI_File_delete("data", MPI_INFO_NULL) == MPI_SUCCESS && access("data", F_OK) != 0);
}
