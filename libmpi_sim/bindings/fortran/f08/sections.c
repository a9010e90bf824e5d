/* Gives MPI a section with gaps: in place by a datatype if it can, so that a check sees the
 * program's own array, and otherwise as a copy. */
#include "libmpi_sim/bindings/fortran/f08/sections.h"

/* Returns whether there are gaps. An assumed-size array, whose last extent is -1, has none. */
static bool read_layout(const CFI_cdesc_t *buffer, struct layout *layout)
{
    layout->first = buffer->base_addr;
    layout->element_bytes = buffer->elem_len;
    layout->elements = 1;
    layout->rank = 0;
    if (!buffer->base_addr || buffer->elem_len == 0)
        return false;
    for (int i = 0; i < buffer->rank; i++) {
        CFI_dim_t next = DIMENSION_OF(buffer, i);
        CFI_dim_t *last = layout->rank ? &layout->dimensions[layout->rank - 1] : NULL;
        if (next.extent <= 0)
            return false;
        layout->elements *= (size_t)next.extent;
        if (last && next.sm == last->sm * last->extent)
            last->extent *= next.extent;
        else if (next.extent > 1)
            layout->dimensions[layout->rank++] = next;
    }
    return layout->rank > 1 ||
           (layout->rank == 1 && layout->dimensions->sm != (CFI_index_t)buffer->elem_len);
}

/* 0 unless a whole number of items make up an element. */
static MPI_Count items_in_element(const struct layout *layout, MPI_Datatype type)
{
    MPI_Aint lb = 0, extent = 0, true_lb = 0, true_extent = 0;
    MPI_Aint bytes = (MPI_Aint)layout->element_bytes;
    PMPI_Type_get_extent(type, &lb, &extent);
    PMPI_Type_get_true_extent(type, &true_lb, &true_extent);
    bool fits =
        extent > 0 && bytes % extent == 0 && true_lb >= 0 && true_lb + true_extent <= extent;
    return fits ? bytes / extent : 0;
}

/* The first items of a section are some whole slices along its last dimension, then some along the
 * one before it, and so on down to a part of one element. */
static MPI_Datatype type_of_first(const struct layout *layout, MPI_Count items, MPI_Datatype item,
                                  MPI_Count in_element)
{
    enum { MOST_PARTS = CFI_MAX_RANK + 1 };
    MPI_Datatype parts[MOST_PARTS] = {0}, slice = item, whole;
    MPI_Count ones[MOST_PARTS], places[MOST_PARTS] = {0};
    int first = MOST_PARTS; /* the parts are made from the last to the first */
    for (int level = 0; level <= layout->rank; level++) {
        MPI_Count extent = level ? layout->dimensions[level - 1].extent : in_element;
        MPI_Count step = level ? layout->dimensions[level - 1].sm
                               : (MPI_Count)layout->element_bytes / in_element;
        MPI_Count slices = level < layout->rank ? items % extent : items;
        items /= extent;
        for (int later = first; later < MOST_PARTS; later++)
            places[later] += slices * step;
        if (slices > 0) {
            ones[--first] = 1;
            PMPI_Type_create_hvector_c(slices, 1, step, slice, &parts[first]);
        }
        PMPI_Type_create_hvector_c(extent, 1, step, slice, &whole);
        if (level > 0)
            PMPI_Type_free(&slice);
        slice = whole;
    }
    PMPI_Type_free(&slice);
    if (first >= MOST_PARTS - 1)
        return parts[MOST_PARTS - 1];
    PMPI_Type_create_struct_c(MOST_PARTS - first, ones + first, places + first, parts + first,
                              &whole);
    for (int i = first; i < MOST_PARTS; i++)
        PMPI_Type_free(&parts[i]);
    return whole;
}

static bool describe(struct section *section, const struct layout *layout, bool has_partitions)
{
    MPI_Datatype item = section->type;
    MPI_Count in_element = items_in_element(layout, item);
    if (in_element == 0 || section->count > in_element * (MPI_Count)layout->elements)
        return false;
    if (in_element == 1 && layout->rank == 1) {
        PMPI_Type_create_resized(item, 0, layout->dimensions->sm, &section->type);
    } else if (has_partitions) {
        return false;
    } else {
        section->type = type_of_first(layout, section->count, item, in_element);
        section->count = 1;
    }
    PMPI_Type_commit(&section->type);
    return section->owns_type = true;
}

static void copy(struct section *section, const struct layout *layout, enum section_use use)
{
    section->is_refused = use == SECTION_IS_KEPT;
    if (section->is_refused)
        return;
    section->copy = fortran_copy_make(layout, use == SECTION_IS_WRITTEN);
    section->address = fortran_copy_data(section->copy);
}

/* Returns whether the call will meet gaps. */
static bool begin(struct section *section, const CFI_cdesc_t *buffer, MPI_Count count,
                  MPI_Fint datatype, struct layout *layout)
{
    *section = (struct section){.address = fortran_buffer(buffer->base_addr),
                                .count = count,
                                .type = PMPI_Type_fromint(datatype)};
    return read_layout(buffer, layout) && count > 0 && section->type != MPI_DATATYPE_NULL;
}

/* The program's own datatype is passed on where possible, so that MPI finds what is wrong with it.
 */
void fortran_section_of_items(struct section *section, const CFI_cdesc_t *buffer,
                              enum section_use use, MPI_Count count, MPI_Fint datatype)
{
    struct layout layout;
    if (!begin(section, buffer, count, datatype, &layout))
        return;
    bool may_describe = fortran_is_predefined_type(datatype) || use == SECTION_IS_KEPT;
    if (!may_describe || !describe(section, &layout, false))
        copy(section, &layout, use);
}

void fortran_section_of_partitions(struct section *section, const CFI_cdesc_t *buffer,
                                   MPI_Count count, MPI_Fint datatype)
{
    struct layout layout;
    if (begin(section, buffer, count, datatype, &layout) && !describe(section, &layout, true))
        copy(section, &layout, SECTION_IS_KEPT);
}

void fortran_section_of_any(struct section *section, const CFI_cdesc_t *buffer,
                            enum section_use use)
{
    struct layout layout;
    *section = (struct section){.address = fortran_buffer(buffer->base_addr)};
    if (read_layout(buffer, &layout))
        copy(section, &layout, use);
}

void fortran_refuse_section(const char *function, const char *name, void *return_address)
{
    fortran_called_from(return_address);
    fortran_give_up("%s cannot take this array section with gaps as %s; pass a contiguous array "
                    "that is large enough",
                    function, name);
}

void fortran_section_end(struct section *section, MPI_Request request, bool is_persistent)
{
    if (section->owns_type)
        PMPI_Type_free(&section->type);
    else if (section->copy && request == MPI_REQUEST_NULL)
        fortran_copy_finish(section->copy);
    else if (section->copy)
        fortran_copy_leave_to(section->copy, PMPI_Request_toint(request), is_persistent);
}
