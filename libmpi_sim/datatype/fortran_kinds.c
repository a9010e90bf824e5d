/* Datatypes chosen by precision, range or size, as Fortran chooses its kinds. */
#include <string.h>

#include "libmpi_sim/datatype/types.h"

static const struct kind {
    int combiner, type_class;
    int precision, range; /* in decimal digits */
    MPI_Datatype handle;
} kinds[] = {
    {MPI_COMBINER_F90_INTEGER, MPI_TYPECLASS_INTEGER, 0, 2, MPI_INTEGER1},
    {MPI_COMBINER_F90_INTEGER, MPI_TYPECLASS_INTEGER, 0, 4, MPI_INTEGER2},
    {MPI_COMBINER_F90_INTEGER, MPI_TYPECLASS_INTEGER, 0, 9, MPI_INTEGER4},
    {MPI_COMBINER_F90_INTEGER, MPI_TYPECLASS_INTEGER, 0, 18, MPI_INTEGER8},
    {MPI_COMBINER_F90_INTEGER, MPI_TYPECLASS_INTEGER, 0, 38, MPI_INTEGER16},
    {0, MPI_TYPECLASS_REAL, 0, 0, MPI_REAL2}, /* gfortran has no such kind */
    {MPI_COMBINER_F90_REAL, MPI_TYPECLASS_REAL, FLT_DIG, -FLT_MIN_10_EXP, MPI_REAL4},
    {MPI_COMBINER_F90_REAL, MPI_TYPECLASS_REAL, DBL_DIG, -DBL_MIN_10_EXP, MPI_REAL8},
    {MPI_COMBINER_F90_REAL, 0, LDBL_DIG, -LDBL_MIN_10_EXP, MPI_LONG_DOUBLE},
    {MPI_COMBINER_F90_REAL, MPI_TYPECLASS_REAL, 33, 4931, MPI_REAL16},
    {0, MPI_TYPECLASS_COMPLEX, 0, 0, MPI_COMPLEX4},
    {MPI_COMBINER_F90_COMPLEX, MPI_TYPECLASS_COMPLEX, FLT_DIG, -FLT_MIN_10_EXP, MPI_COMPLEX8},
    {MPI_COMBINER_F90_COMPLEX, MPI_TYPECLASS_COMPLEX, DBL_DIG, -DBL_MIN_10_EXP, MPI_COMPLEX16},
    {MPI_COMBINER_F90_COMPLEX, 0, LDBL_DIG, -LDBL_MIN_10_EXP, MPI_C_LONG_DOUBLE_COMPLEX},
    {MPI_COMBINER_F90_COMPLEX, MPI_TYPECLASS_COMPLEX, 33, 4931, MPI_COMPLEX32},
};

#define FOR_EACH_KIND(kind) \
    for (const struct kind *kind = kinds; (kind) < kinds + sizeof kinds / sizeof *kinds; (kind)++)

/* These cannot be freed, so asking twice must give the same one. */
static MPI_Datatype type_of_kind(const struct kind *kind, int count, const MPI_Count arguments[])
{
    for (const struct datatype *type = process->f90_types; type; type = type->next_f90)
        if (type->recipe.combiner == kind->combiner &&
            memcmp(type->recipe.numbers[RECIPE_INTEGERS], arguments,
                   (size_t)count * sizeof *arguments) == 0)
            return type->object.handle;
    struct datatype *basic = object_find(kind->handle, HANDLE_DATATYPE);
    struct datatype *type = datatype_strided(1, 0, (struct piece){0, 1, basic, 0});
    type->committed = true;
    type->number = basic->number;
    type->recipe.combiner = kind->combiner;
    recipe_add(type, RECIPE_INTEGERS, count, NUMBERS(arguments));
    type->next_f90 = process->f90_types;
    process->f90_types = type;
    return object_export(type);
}

/* MPI_Type_create_f90_integer */
int type_f90_integer(int range, MPI_Datatype *created)
{
    FOR_EACH_KIND(kind)
    {
        if (kind->combiner == MPI_COMBINER_F90_INTEGER && range <= kind->range) {
            *created = type_of_kind(kind, 1, (MPI_Count[]){range});
            return MPI_SUCCESS;
        }
    }
    return fail(MPI_ERR_ARG, "no integer has %d digits", range);
}

/* MPI_Type_create_f90_real, MPI_Type_create_f90_complex */
int type_f90_floating(int combiner, int precision, int range, MPI_Datatype *created)
{
    if (precision == MPI_UNDEFINED && range == MPI_UNDEFINED)
        return fail(MPI_ERR_ARG, "p and r are both MPI_UNDEFINED");
    FOR_EACH_KIND(kind)
    {
        if (kind->combiner == combiner && precision <= kind->precision && range <= kind->range) {
            *created = type_of_kind(kind, 2, (MPI_Count[]){precision, range});
            return MPI_SUCCESS;
        }
    }
    return fail(MPI_ERR_ARG, "no floating-point type has precision %d and range %d", precision,
                range);
}

/* MPI_Type_match_size */
int type_match_size(int type_class, int size, MPI_Datatype *match)
{
    FOR_EACH_KIND(kind)
    {
        if (type_class && kind->type_class == type_class &&
            datatype_of_element(element_of(kind->handle))->size == size) {
            *match = kind->handle;
            return MPI_SUCCESS;
        }
    }
    return fail(MPI_ERR_ARG, "class %d has no type of %d bytes", type_class, size);
}
