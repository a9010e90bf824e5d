/* MPI_Pack and its relatives. Packed data has no header: it is the bytes of the type map. */
#include <string.h>

#include "libmpi_sim/api/checks.h"
#include "libmpi_sim/datatype/types.h"
#include "libmpi_sim/watch/watch.h"

static int check_room(const char *name, const void *packed, MPI_Aint size, MPI_Aint position,
                      MPI_Count bytes)
{
    if (position < 0 || position > size)
        return fail(MPI_ERR_ARG, "position is %ld, outside %s, which has %ld bytes", position, name,
                    size);
    if (bytes > size - position) {
        fail_describe("the data needs %ld bytes from position %ld, but %s has only %ld", bytes,
                      position, name, size);
        failure()->kind = FINDING_TRUNCATION;
        return MPI_ERR_TRUNCATE;
    }
    return packed || bytes == 0 ? MPI_SUCCESS : fail(MPI_ERR_BUFFER, "%s is a null pointer", name);
}

static void *at_position(const void *packed, MPI_Aint position)
{
    return (void *)((uintptr_t)packed + (uintptr_t)position);
}

int packing_pack(const void *data, int count, struct datatype *type, void *packed, int size,
                 int *position)
{
    RETURN_IF_ERROR(check_buffer("inbuf", data, count, type));
    MPI_Count bytes = count * type->size;
    RETURN_IF_ERROR(check_room("outbuf", packed, size, *position, bytes));
    claim(stream_of(data, type), bytes, USE_READ);
    claim(stream_of(at_position(packed, *position), process->byte), bytes, USE_WRITE);
    if (process->steering)
        buffer_inspect("outbuf", packed, stream_of(at_position(packed, *position), process->byte),
                       bytes);
    stream_pack(stream_of(data, type), at_position(packed, *position), bytes);
    process->device->spend((uint64_t)bytes);
    *position += (int)bytes;
    return MPI_SUCCESS;
}

int packing_unpack(const void *packed, int size, int *position, void *data, int count,
                   struct datatype *type)
{
    RETURN_IF_ERROR(check_buffer("outbuf", data, count, type));
    MPI_Count bytes = count * type->size;
    RETURN_IF_ERROR(check_room("inbuf", packed, size, *position, bytes));
    claim(stream_of(at_position(packed, *position), process->byte), bytes, USE_READ);
    claim(stream_of(data, type), bytes, USE_WRITE);
    stream_unpack(stream_of(data, type), at_position(packed, *position), bytes);
    process->device->spend((uint64_t)bytes);
    *position += (int)bytes;
    return MPI_SUCCESS;
}

int packing_size(int count, const struct datatype *type, int *size)
{
    MPI_Count bytes;
    *size = __builtin_mul_overflow(count, type->size, &bytes) ? MPI_UNDEFINED : count_as_int(bytes);
    return MPI_SUCCESS;
}

int packing_size_external(const char *format, int count, const struct datatype *type,
                          MPI_Aint *size)
{
    if (strcmp(format, "external32") != 0)
        return fail(MPI_ERR_UNSUPPORTED_DATAREP, "datarep is '%s'; the only one is external32",
                    format);
    if (__builtin_mul_overflow(count, type->external_size, size))
        return fail(MPI_ERR_COUNT, "%ld items of this datatype are larger than any memory",
                    (long)count);
    return MPI_SUCCESS;
}

int packing_pack_external(const char *format, const void *data, int count, struct datatype *type,
                          void *packed, MPI_Aint size, MPI_Aint *position)
{
    MPI_Aint bytes;
    RETURN_IF_ERROR(packing_size_external(format, count, type, &bytes));
    RETURN_IF_ERROR(check_buffer("inbuf", data, count, type));
    RETURN_IF_ERROR(check_room("outbuf", packed, size, *position, bytes));
    external32_pack(stream_of(data, type), at_position(packed, *position), count * type->size);
    *position += bytes;
    return MPI_SUCCESS;
}

int packing_unpack_external(const char *format, const void *packed, MPI_Aint size,
                            MPI_Aint *position, void *data, int count, struct datatype *type)
{
    MPI_Aint bytes;
    RETURN_IF_ERROR(packing_size_external(format, count, type, &bytes));
    RETURN_IF_ERROR(check_buffer("outbuf", data, count, type));
    RETURN_IF_ERROR(check_room("inbuf", packed, size, *position, bytes));
    external32_unpack(stream_of(data, type), at_position(packed, *position), count * type->size);
    *position += bytes;
    return MPI_SUCCESS;
}
