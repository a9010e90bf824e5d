/* The portable representation: big-endian, with fixed sizes and IEEE quadruple long doubles. */
#include <string.h>

#include "libmpi_sim/datatype/types.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the conversion reverses bytes");

union scalar {
    unsigned char bytes[sizeof(quadruple)];
    long double native;
    quadruple portable;
};

/* A complex number is converted as two reals. */
struct scalar_format {
    size_t size, external_size;
    bool is_signed, is_long_double;
};

static struct scalar_format format_of(const struct datatype *type)
{
    enum representation as = type->number->representation;
    size_t parts = type->number->family == FAMILY_COMPLEX ? 2 : 1;
    return (struct scalar_format){(size_t)type->size / parts, (size_t)type->external_size / parts,
                                  as <= AS_INT128,
                                  as == AS_LONG_DOUBLE || as == AS_COMPLEX_LONG_DOUBLE};
}

static void write_scalar(const struct scalar_format *format, void *memory, char *packed)
{
    union scalar value;
    memcpy(&value, memory, format->size);
    if (format->is_long_double)
        value = (union scalar){.portable = value.native};
    for (size_t i = 0; i < format->external_size; i++)
        packed[i] = (char)value.bytes[format->external_size - 1 - i];
}

static void read_scalar(const struct scalar_format *format, void *memory, char *packed)
{
    union scalar value;
    memset(&value, format->is_signed && *packed & 0x80 ? 0xff : 0, sizeof value);
    for (size_t i = 0; i < format->external_size; i++)
        value.bytes[format->external_size - 1 - i] = (unsigned char)packed[i];
    if (format->is_long_double)
        value = (union scalar){.native = (long double)value.portable};
    memcpy(memory, &value, format->size);
}

struct converter {
    struct walker walker;
    void (*convert)(const struct scalar_format *format, void *memory, char *packed);
};

static void convert_runs(struct walker *walker, struct runs runs)
{
    struct scalar_format format = format_of(runs.type);
    for (MPI_Count run = 0; run < runs.count; run++, runs.address += (uintptr_t)runs.stride)
        for (size_t at = 0; at < (size_t)runs.bytes;
             at += format.size, walker->packed += format.external_size)
            ((struct converter *)walker)
                ->convert(&format, (void *)(runs.address + at), walker->packed);
}

void external32_pack(struct stream stream, void *packed, MPI_Count bytes)
{
    struct converter converter = {{convert_runs, true, packed}, write_scalar};
    stream_walk(stream, bytes, &converter.walker);
}

void external32_unpack(struct stream stream, const void *packed, MPI_Count bytes)
{
    struct converter converter = {{convert_runs, true, (char *)packed}, read_scalar};
    stream_walk(stream, bytes, &converter.walker);
}
