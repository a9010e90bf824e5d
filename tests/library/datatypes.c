#include "harness.h"

CASE(contents_give_back_the_arguments, 1)
{
    MPI_Datatype vector, part;
    int integers, addresses, types, combiner, given[3], length;
    char name[MPI_MAX_OBJECT_NAME];
    MPI_Type_vector(3, 2, 5, MPI_INT, &vector);
    MPI_Type_get_envelope(vector, &integers, &addresses, &types, &combiner);
    CHECK(integers == 3 && addresses == 0 && types == 1 && combiner == MPI_COMBINER_VECTOR);
    MPI_Type_get_contents(vector, 3, 0, 1, given, NULL, &part);
    CHECK(given[0] == 3 && given[1] == 2 && given[2] == 5 && part == MPI_INT);
    MPI_Type_get_name(part, name, &length);
    CHECK(strcmp(name, "MPI_INT") == 0);
    MPI_Type_get_name(MPI_DATATYPE_NULL, name, &length);
    CHECK(strcmp(name, "MPI_DATATYPE_NULL") == 0);
    MPI_Type_set_name(vector, "column");
    MPI_Type_get_name(vector, name, &length);
    CHECK(strcmp(name, "column") == 0 && length == 6);
}

CASE(huge_type_is_measured, 1)
{
    MPI_Datatype column, plane;
    MPI_Count bytes, lb, extent;
    int small;
    MPI_Type_vector(1 << 30, 1, 2, MPI_INT, &column);
    MPI_Type_contiguous(1000, column, &plane);
    MPI_Type_commit(&plane);
    MPI_Type_size_x(plane, &bytes);
    MPI_Type_size(plane, &small);
    CHECK(bytes == 4000L << 30 && small == MPI_UNDEFINED);
    MPI_Type_get_extent_x(plane, &lb, &extent);
    CHECK(lb == 0 && extent == 1000 * ((8L << 30) - 4));
    MPI_Type_get_true_extent_x(column, &lb, &extent);
    CHECK(lb == 0 && extent == (8L << 30) - 4);
}

CASE(empty_block_may_be_anywhere, 1)
{
    MPI_Datatype type;
    MPI_Aint lb, extent;
    MPI_Type_create_hindexed(2, (int[]){0, 1}, (MPI_Aint[]){INTPTR_MAX, 8}, MPI_INT, &type);
    MPI_Type_get_extent(type, &lb, &extent);
    CHECK(lb == 8 && extent == 4);
}

CASE(absolute_addresses_from_bottom, 2)
{
    int count = rank ? 0 : 3;
    double weights[2] = {0, rank ? 0 : 1.5};
    MPI_Aint places[2];
    MPI_Datatype both;
    MPI_Get_address(&count, &places[0]);
    MPI_Get_address(weights, &places[1]);
    CHECK(MPI_Aint_diff(MPI_Aint_add(places[1], 8), places[1]) == 8);
    MPI_Type_create_struct(2, (int[]){1, 2}, places, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &both);
    MPI_Bcast(MPI_BOTTOM, 1, committed(both), 0, WORLD);
    CHECK(count == 3 && weights[1] == 1.5);
}

CASE(part_of_an_item_counts_in_elements, 1)
{
    MPI_Status status;
    int sent[3] = {0}, got[4], elements;
    MPI_Count wide;
    MPI_Sendrecv(sent, 3, MPI_INT, 0, 0, got, 2, MPI_2INT, 0, 0, WORLD, &status);
    MPI_Get_elements(&status, MPI_2INT, &elements);
    CHECK(elements == 3 && count_in(&status, MPI_2INT) == MPI_UNDEFINED);
    MPI_Status_set_elements_x(&status, MPI_INT, 5L << 30);
    MPI_Get_elements_x(&status, MPI_INT, &wide);
    CHECK(wide == 5L << 30);
}

CASE(external32_is_big_endian, 1)
{
    unsigned char packed[24];
    MPI_Aint written = 0, read = 0, bytes;
    long number = -2;
    long double real = 1.5L;
    MPI_Pack_external_size("external32", 1, MPI_LONG, &bytes);
    CHECK(bytes == 4);
    MPI_Pack_external("external32", &number, 1, MPI_LONG, packed, sizeof packed, &written);
    MPI_Pack_external("external32", &real, 1, MPI_LONG_DOUBLE, packed, sizeof packed, &written);
    CHECK(written == 20 && memcmp(packed, "\xff\xff\xff\xfe\x3f\xff\x80\0", 8) == 0);
    number = 0;
    real = 0;
    MPI_Unpack_external("external32", packed, written, &read, &number, 1, MPI_LONG);
    MPI_Unpack_external("external32", packed, written, &read, &real, 1, MPI_LONG_DOUBLE);
    CHECK(number == -2 && real == 1.5L);
}

static int size_of(MPI_Datatype type)
{
    int bytes;
    MPI_Type_size(type, &bytes);
    return bytes;
}

CASE(fortran_kinds_have_their_sizes, 1)
{
    MPI_Datatype type;
    MPI_Type_create_f90_integer(9, &type);
    CHECK(size_of(type) == 4);
    MPI_Type_create_f90_real(15, MPI_UNDEFINED, &type);
    CHECK(size_of(type) == 8);
    MPI_Type_create_f90_complex(6, 30, &type);
    CHECK(size_of(type) == 8);
    MPI_Type_match_size(MPI_TYPECLASS_INTEGER, 2, &type);
    CHECK(size_of(type) == 2);
    MPI_Type_match_size(MPI_TYPECLASS_REAL, 2, &type);
    CHECK(size_of(type) == 2);
}

CASE(removed_names_still_work, 1)
{
    MPI_Datatype type;
    MPI_Aint extent, address;
    int pair[2];
#ifdef MPI_LB /* which Open MPI's header lacks */
    MPI_Aint lb, ub;
    MPI_Type_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){-4, 0, 12},
                    (MPI_Datatype[]){MPI_LB, MPI_INT, MPI_UB}, &type);
    MPI_Type_lb(type, &lb);
    MPI_Type_ub(type, &ub);
    CHECK(lb == -4 && ub == 12 && size_of(type) == 4);
#endif
    MPI_Type_hvector(2, 1, 20, MPI_INT, &type);
    MPI_Type_extent(type, &extent);
    CHECK(extent == 24);
    MPI_Type_hindexed(2, (int[]){1, 2}, (MPI_Aint[]){4, 16}, MPI_INT, &type);
    MPI_Type_extent(type, &extent);
    CHECK(extent == 20);
    MPI_Address(&pair[1], &address);
    CHECK(address == (MPI_Aint)&pair[1]);
}
