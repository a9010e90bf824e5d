/* Attributes between the languages. C reads an integer that Fortran set through its address, and
 * Fortran reads an address that C set as an integer (MPI 5.0, "Language Interoperability"). So the
 * library is given the address of a cell that holds Fortran's integer. */
#include "libmpi_sim/bindings/fortran/fortran.h"

#include <stdatomic.h>

/* There is one cell for each value, and it lasts: a key that C made tells us of no deletion. The
 * lists use no library call, since a check would note it as one of the program's own. */
enum { BY_VALUE, BY_ADDRESS, LISTS = 1021 };

static struct cell {
    MPI_Aint value;
    struct cell *next[2];
} * _Atomic lists[2][LISTS];

static struct cell *_Atomic *list_of(int order, MPI_Aint key)
{
    return &lists[order][(size_t)key % LISTS];
}

static struct cell *find(int order, MPI_Aint key)
{
    struct cell *cell = *list_of(order, key);
    while (cell && key != (order == BY_VALUE ? cell->value : (MPI_Aint)cell))
        cell = cell->next[order];
    return cell;
}

static void enter(int order, MPI_Aint key, struct cell *cell)
{
    while (!atomic_compare_exchange_weak(list_of(order, key), &cell->next[order], cell))
        continue;
}

void *fortran_attribute_to_c(MPI_Aint value)
{
    struct cell *cell = find(BY_VALUE, value);
    if (!cell) {
        cell = fortran_allocate(sizeof *cell);
        cell->value = value;
        enter(BY_ADDRESS, (MPI_Aint)cell, cell);
        enter(BY_VALUE, value, cell);
    }
    return cell;
}

/* Predefined attributes are held through addresses too, apart from a window's base. */
MPI_Aint fortran_attribute_from_c(int keyval, void *value)
{
    keyval = fortran_standard_keyval(keyval);
    if ((keyval >= MPI_TAG_UB && keyval <= MPI_UNIVERSE_SIZE) || keyval == MPI_WIN_DISP_UNIT ||
        keyval == MPI_WIN_CREATE_FLAVOR || keyval == MPI_WIN_MODEL)
        return *(int *)value;
    return keyval == MPI_WIN_SIZE || find(BY_ADDRESS, (MPI_Aint)value) ? *(MPI_Aint *)value
                                                                       : (MPI_Aint)value;
}
