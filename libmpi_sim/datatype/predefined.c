/* The predefined datatypes, for 64-bit Linux with gfortran's default kinds. */

#include "base/units.h"
#include "libmpi_sim/datatype/types.h"

#define BASIC(name, c_type, external, as, family)               \
    {                                                           \
        name, #name, sizeof(c_type), alignof(c_type), external, \
        {                                                       \
            AS_##as, FAMILY_##family                            \
        }                                                       \
    }
#define PAIR(name, value, index, as) \
    {                                \
        name, #name, {value, index}, \
        {                            \
            AS_##as, FAMILY_PAIR     \
        }                            \
    }

static const struct basic {
    MPI_Datatype handle;
    const char *name;
    int size, alignment, external_size;
    struct number number;
} basics[] = {
/* The standard has no reductions on MPI_CHAR, but every common library allows them. */
#if CHAR_MIN < 0
    BASIC(MPI_CHAR, char, 1, INT8, C_INTEGER),
#else
    BASIC(MPI_CHAR, char, 1, UINT8, C_INTEGER),
#endif
    BASIC(MPI_SIGNED_CHAR, signed char, 1, INT8, C_INTEGER),
    BASIC(MPI_UNSIGNED_CHAR, unsigned char, 1, UINT8, C_INTEGER),
    BASIC(MPI_WCHAR, wchar_t, 2, UINT32, TEXT),
    BASIC(MPI_SHORT, short, 2, INT16, C_INTEGER),
    BASIC(MPI_UNSIGNED_SHORT, unsigned short, 2, UINT16, C_INTEGER),
    BASIC(MPI_INT, int, 4, INT32, C_INTEGER),
    BASIC(MPI_UNSIGNED, unsigned, 4, UINT32, C_INTEGER),
    BASIC(MPI_LONG, long, 4, INT64, C_INTEGER),
    BASIC(MPI_UNSIGNED_LONG, unsigned long, 4, UINT64, C_INTEGER),
    BASIC(MPI_LONG_LONG_INT, long long, 8, INT64, C_INTEGER),
    BASIC(MPI_UNSIGNED_LONG_LONG, unsigned long long, 8, UINT64, C_INTEGER),
    BASIC(MPI_INT8_T, int8_t, 1, INT8, C_INTEGER),
    BASIC(MPI_INT16_T, int16_t, 2, INT16, C_INTEGER),
    BASIC(MPI_INT32_T, int32_t, 4, INT32, C_INTEGER),
    BASIC(MPI_INT64_T, int64_t, 8, INT64, C_INTEGER),
    BASIC(MPI_UINT8_T, uint8_t, 1, UINT8, C_INTEGER),
    BASIC(MPI_UINT16_T, uint16_t, 2, UINT16, C_INTEGER),
    BASIC(MPI_UINT32_T, uint32_t, 4, UINT32, C_INTEGER),
    BASIC(MPI_UINT64_T, uint64_t, 8, UINT64, C_INTEGER),
    BASIC(MPI_FLOAT, float, 4, FLOAT, FLOATING),
    BASIC(MPI_DOUBLE, double, 8, DOUBLE, FLOATING),
    BASIC(MPI_LONG_DOUBLE, long double, 16, LONG_DOUBLE, FLOATING),
    BASIC(MPI_C_BOOL, bool, 1, UINT8, LOGICAL),
    BASIC(MPI_C_COMPLEX, float[2], 8, COMPLEX_FLOAT, COMPLEX),
    BASIC(MPI_C_DOUBLE_COMPLEX, double[2], 16, COMPLEX_DOUBLE, COMPLEX),
    BASIC(MPI_C_LONG_DOUBLE_COMPLEX, long double[2], 32, COMPLEX_LONG_DOUBLE, COMPLEX),
    BASIC(MPI_BYTE, uint8_t, 1, UINT8, BYTE),
    BASIC(MPI_PACKED, uint8_t, 1, UINT8, TEXT),
    BASIC(MPI_AINT, MPI_Aint, 8, INT64, OTHER_INTEGER),
    BASIC(MPI_OFFSET, MPI_Offset, 8, INT64, OTHER_INTEGER),
    BASIC(MPI_COUNT, MPI_Count, 8, INT64, OTHER_INTEGER),
    BASIC(MPI_CXX_BOOL, bool, 1, UINT8, LOGICAL),
    BASIC(MPI_CXX_FLOAT_COMPLEX, float[2], 8, COMPLEX_FLOAT, COMPLEX),
    BASIC(MPI_CXX_DOUBLE_COMPLEX, double[2], 16, COMPLEX_DOUBLE, COMPLEX),
    BASIC(MPI_CXX_LONG_DOUBLE_COMPLEX, long double[2], 32, COMPLEX_LONG_DOUBLE, COMPLEX),
    BASIC(MPI_CHARACTER, char, 1, UINT8, TEXT),
    BASIC(MPI_LOGICAL, int32_t, 4, INT32, LOGICAL),
    BASIC(MPI_INTEGER, int32_t, 4, INT32, OTHER_INTEGER),
    BASIC(MPI_REAL, float, 4, FLOAT, FLOATING),
    BASIC(MPI_DOUBLE_PRECISION, double, 8, DOUBLE, FLOATING),
    BASIC(MPI_COMPLEX, float[2], 8, COMPLEX_FLOAT, COMPLEX),
    BASIC(MPI_DOUBLE_COMPLEX, double[2], 16, COMPLEX_DOUBLE, COMPLEX),
    BASIC(MPI_LOGICAL1, int8_t, 1, INT8, LOGICAL),
    BASIC(MPI_LOGICAL2, int16_t, 2, INT16, LOGICAL),
    BASIC(MPI_LOGICAL4, int32_t, 4, INT32, LOGICAL),
    BASIC(MPI_LOGICAL8, int64_t, 8, INT64, LOGICAL),
    BASIC(MPI_LOGICAL16, __int128_t, 16, INT128, LOGICAL),
    BASIC(MPI_INTEGER1, int8_t, 1, INT8, OTHER_INTEGER),
    BASIC(MPI_INTEGER2, int16_t, 2, INT16, OTHER_INTEGER),
    BASIC(MPI_INTEGER4, int32_t, 4, INT32, OTHER_INTEGER),
    BASIC(MPI_INTEGER8, int64_t, 8, INT64, OTHER_INTEGER),
    BASIC(MPI_INTEGER16, __int128_t, 16, INT128, OTHER_INTEGER),
    BASIC(MPI_REAL2, uint16_t, 2, UINT16, TEXT), /* gfortran has none: it is only carried */
    BASIC(MPI_REAL4, float, 4, FLOAT, FLOATING),
    BASIC(MPI_REAL8, double, 8, DOUBLE, FLOATING),
    BASIC(MPI_REAL16, quadruple, 16, QUADRUPLE, FLOATING),
    BASIC(MPI_COMPLEX8, float[2], 8, COMPLEX_FLOAT, COMPLEX),
    BASIC(MPI_COMPLEX16, double[2], 16, COMPLEX_DOUBLE, COMPLEX),
    BASIC(MPI_COMPLEX32, quadruple[2], 32, COMPLEX_QUADRUPLE, COMPLEX),
    {MPI_LB, "MPI_LB", 0, 1, 0, {AS_UINT8, FAMILY_TEXT}},
    {MPI_UB, "MPI_UB", 0, 1, 0, {AS_UINT8, FAMILY_TEXT}},
};

static const struct pair {
    MPI_Datatype handle;
    const char *name;
    MPI_Datatype members[2];
    struct number number;
} pairs[] = {
    PAIR(MPI_2INT, MPI_INT, MPI_INT, INT_INT),
    PAIR(MPI_SHORT_INT, MPI_SHORT, MPI_INT, SHORT_INT),
    PAIR(MPI_LONG_INT, MPI_LONG, MPI_INT, LONG_INT),
    PAIR(MPI_FLOAT_INT, MPI_FLOAT, MPI_INT, FLOAT_INT),
    PAIR(MPI_DOUBLE_INT, MPI_DOUBLE, MPI_INT, DOUBLE_INT),
    PAIR(MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE, MPI_INT, LONG_DOUBLE_INT),
    PAIR(MPI_2INTEGER, MPI_INTEGER, MPI_INTEGER, INT_INT),
    PAIR(MPI_2REAL, MPI_REAL, MPI_REAL, FLOAT_FLOAT),
    PAIR(MPI_2DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, DOUBLE_DOUBLE),
    {MPI_COMPLEX4, "MPI_COMPLEX4", {MPI_REAL2, MPI_REAL2}, {AS_UINT16, FAMILY_TEXT}},
};

enum { BASIC_COUNT = sizeof basics / sizeof *basics, PAIR_COUNT = sizeof pairs / sizeof *pairs };

static void publish(struct datatype *type, MPI_Datatype handle, const struct number *number)
{
    type->committed = true;
    type->number = number;
    type->recipe.combiner = MPI_COMBINER_NAMED;
    object_predefine(&type->object, handle);
}

void datatype_predefine(void)
{
    for (const struct basic *basic = basics; basic < basics + BASIC_COUNT; basic++) {
        struct datatype *type = datatype_basic(element_of(basic->handle), basic->size,
                                               basic->alignment, basic->external_size);
        type->lb_is_marked = basic->handle == MPI_LB;
        type->ub_is_marked = basic->handle == MPI_UB;
        publish(type, basic->handle, &basic->number);
    }
    for (const struct pair *pair = pairs; pair < pairs + PAIR_COUNT; pair++) {
        struct datatype *value = object_find(pair->members[0], HANDLE_DATATYPE);
        struct datatype *index = object_find(pair->members[1], HANDLE_DATATYPE);
        const struct piece pieces[] = {
            {0, 1, value, 0}, {value->size > index->size ? value->size : index->size, 1, index, 0}};
        struct datatype *type = datatype_listed(2, allocate_copy(pieces, 2, sizeof *pieces));
        datatype_pad(type);
        publish(type, pair->handle, &pair->number);
    }
    process->byte = object_find(MPI_BYTE, HANDLE_DATATYPE);
}

const char *datatype_name(const struct datatype *type)
{
    for (int i = 0; i < BASIC_COUNT; i++)
        if (type->object.handle == basics[i].handle)
            return basics[i].name;
    for (int i = 0; i < PAIR_COUNT; i++)
        if (type->object.handle == pairs[i].handle)
            return pairs[i].name;
    return "";
}

/* MPI_Type_get_value_index. There are only the pairs that have names. */
int type_pair_of(const struct datatype *value, const struct datatype *index, MPI_Datatype *handle)
{
    *handle = MPI_DATATYPE_NULL;
    for (const struct pair *pair = pairs; pair < pairs + PAIR_COUNT; pair++)
        if (pair->members[0] == value->object.handle && pair->members[1] == index->object.handle &&
            pair->number.family == FAMILY_PAIR)
            *handle = pair->handle;
    return MPI_SUCCESS;
}

struct phrase datatype_amount(uint32_t element, uint64_t bytes)
{
    const struct datatype *type = element ? datatype_of_element(element) : NULL;
    if (!type || type->size == 0 || bytes % (uint64_t)type->size)
        return size_phrase(bytes);
    return phrase("%lu %s", bytes / (uint64_t)type->size, datatype_name(type));
}

/* MPI_Type_get_name */
int datatype_get_name(const struct datatype *type, char *name, int *length)
{
    return type ? object_get_name(datatype_name(type), object_own_part(&type->object), name, length)
                : object_get_name("MPI_DATATYPE_NULL", NULL, name, length);
}
