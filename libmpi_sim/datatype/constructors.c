/* The constructors that repeat or list other types, and a type's life. */
#include <stdlib.h>

#include "libmpi_sim/datatype/types.h"
#include "libmpi_sim/objects/attribute.h"
#include "libmpi_sim/runtime/notation.h"

/* Leaves room to add and multiply a little without overflow. */
#define LARGEST_SPAN 0x1p60

/* Packing and freeing recurse through a type, on the program's stack. */
enum { DEEPEST_NESTING = 1000 };

void recipe_add(struct datatype *type, enum recipe_part part, MPI_Count count, struct numbers added)
{
    MPI_Count *length = &type->recipe.lengths[part], **numbers = &type->recipe.numbers[part];
    MPI_Count *all = allocate((size_t)(*length + count), sizeof *all);
    for (MPI_Count i = 0; i < *length + count; i++)
        all[i] = i < *length ? (*numbers)[i] : number_at(added, i - *length);
    free(*numbers);
    *numbers = all;
    *length += count;
}

void recipe_add_counts(struct datatype *type, enum recipe_part part, MPI_Count count,
                       struct numbers added)
{
    unsigned function = current_call->caller.function;
    type->recipe.counts_bytes |= part == RECIPE_ADDRESSES;
    recipe_add(type, function_plain(function) == function ? part : RECIPE_LARGE_COUNTS, count,
               added);
}

static int publish_unless_too_deep(struct datatype *type, MPI_Datatype *created)
{
    for (MPI_Count i = 0; i < type->recipe.type_count; i++)
        if (type->recipe.types[i]->depth >= type->depth)
            type->depth = type->recipe.types[i]->depth + 1;
    if (type->depth > DEEPEST_NESTING) {
        object_release(type);
        return fail(MPI_ERR_TYPE, "mpisim nests datatypes at most %d deep", DEEPEST_NESTING);
    }
    *created = object_export(type);
    return MPI_SUCCESS;
}

int type_publish(struct datatype *type, int combiner, struct datatype *old, MPI_Datatype *created)
{
    type->recipe.combiner = combiner;
    type->recipe.types = allocate(1, sizeof(struct datatype *));
    type->recipe.types[type->recipe.type_count++] = object_hold(old);
    return publish_unless_too_deep(type, created);
}

static double magnitude(MPI_Aint bytes)
{
    return bytes < 0 ? -(double)bytes : (double)bytes;
}

static double span_of(double items, const struct datatype *type)
{
    return items * (magnitude(type->extent) + (double)type->size);
}

static int check_span(double bytes)
{
    return bytes < LARGEST_SPAN
               ? MPI_SUCCESS
               : fail(MPI_ERR_ARG, "the new datatype would be larger than any memory");
}

static struct datatype *wrap(struct datatype *old, MPI_Count count)
{
    return datatype_strided(1, 0, (struct piece){0, count, old, 0});
}

/* MPI_Type_contiguous */
int type_contiguous(MPI_Count count, struct datatype *old, MPI_Datatype *created)
{
    RETURN_IF_ERROR(check_span(span_of((double)count, old)));
    struct datatype *type = wrap(old, count);
    recipe_add_counts(type, RECIPE_INTEGERS, 1, NUMBERS(&count));
    return type_publish(type, MPI_COMBINER_CONTIGUOUS, old, created);
}

/* MPI_Type_vector */
int type_vector(MPI_Count count, MPI_Count length, MPI_Count stride, struct datatype *old,
                MPI_Datatype *created)
{
    RETURN_IF_ERROR(
        check_span(span_of(((double)count + 1) * ((double)length + magnitude(stride)), old)));
    struct datatype *type =
        datatype_strided(count, stride * old->extent, (struct piece){0, length, old, 0});
    recipe_add_counts(type, RECIPE_INTEGERS, 3, NUMBERS(((MPI_Count[]){count, length, stride})));
    return type_publish(type, MPI_COMBINER_VECTOR, old, created);
}

/* MPI_Type_create_hvector, MPI_Type_hvector */
int type_hvector(MPI_Count count, MPI_Count length, MPI_Aint stride, struct datatype *old,
                 MPI_Datatype *created)
{
    RETURN_IF_ERROR(check_span((double)count * (span_of((double)length, old) + magnitude(stride))));
    struct datatype *type = datatype_strided(count, stride, (struct piece){0, length, old, 0});
    recipe_add_counts(type, RECIPE_INTEGERS, 2, NUMBERS(((MPI_Count[]){count, length})));
    recipe_add_counts(type, RECIPE_ADDRESSES, 1, NUMBERS(&stride));
    return type_publish(type, MPI_COMBINER_HVECTOR, old, created);
}

/* The arguments of any listing constructor. It has either `types` or `type`. */
struct listing {
    int combiner;
    MPI_Count count;
    struct numbers lengths, displacements;
    const MPI_Datatype *types;
    struct datatype *type;
};

static bool has_one_length(int combiner)
{
    return combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
}

static bool counts_in_items(int combiner)
{
    return combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_INDEXED_BLOCK;
}

static int read_piece(const struct listing *listing, MPI_Count i, struct piece *piece,
                      double *bytes)
{
    piece->type = listing->types ? object_find(listing->types[i], HANDLE_DATATYPE) : listing->type;
    if (listing->types && !piece->type)
        return check_any_datatype(entry_name("types", (int)i).text, listing->types[i],
                                  &piece->type);
    piece->length = number_at(listing->lengths, has_one_length(listing->combiner) ? 0 : i);
    if (piece->length < 0)
        return check_count(entry_name("blocklengths", (int)i).text, piece->length);
    if (piece->length == 0)
        return MPI_SUCCESS; /* its displacement may be anything */
    *bytes += span_of((double)piece->length, piece->type);
    MPI_Aint given = number_at(listing->displacements, i),
             unit = counts_in_items(listing->combiner) ? piece->type->extent : 1;
    RETURN_IF_ERROR(check_span(*bytes + magnitude(given) * magnitude(unit)));
    piece->displacement = given * unit;
    return MPI_SUCCESS;
}

static int create_listed(struct listing listing, MPI_Datatype *created)
{
    MPI_Count count = listing.count;
    int error = MPI_SUCCESS;
    struct piece *pieces = allocate((size_t)count, sizeof *pieces);
    double bytes = 0;
    for (MPI_Count i = 0; i < count && !error; i++)
        error = read_piece(&listing, i, &pieces[i], &bytes);
    if (error) {
        free(pieces);
        return error;
    }
    struct datatype *type = datatype_listed(count, pieces);
    recipe_add_counts(type, RECIPE_INTEGERS, 1, NUMBERS(&count));
    recipe_add_counts(type, RECIPE_INTEGERS, has_one_length(listing.combiner) ? 1 : count,
                      listing.lengths);
    recipe_add_counts(type, counts_in_items(listing.combiner) ? RECIPE_INTEGERS : RECIPE_ADDRESSES,
                      count, listing.displacements);
    if (listing.type)
        return type_publish(type, listing.combiner, listing.type, created);

    datatype_pad(type);
    type->recipe.combiner = MPI_COMBINER_STRUCT;
    type->recipe.types = allocate((size_t)count, sizeof(struct datatype *));
    for (MPI_Count i = 0; i < count; i++)
        type->recipe.types[type->recipe.type_count++] = object_hold(pieces[i].type);
    return publish_unless_too_deep(type, created);
}

/* MPI_Type_indexed, MPI_Type_create_hindexed, MPI_Type_hindexed */
int type_indexed(int combiner, MPI_Count count, struct numbers lengths,
                 struct numbers displacements, struct datatype *old, MPI_Datatype *created)
{
    return create_listed((struct listing){combiner, count, lengths, displacements, .type = old},
                         created);
}

/* MPI_Type_create_indexed_block, MPI_Type_create_hindexed_block */
int type_indexed_block(int combiner, MPI_Count count, MPI_Count length,
                       struct numbers displacements, struct datatype *old, MPI_Datatype *created)
{
    return type_indexed(combiner, count, NUMBERS(&length), displacements, old, created);
}

/* MPI_Type_create_struct, MPI_Type_struct */
int type_struct(MPI_Count count, struct numbers lengths, struct numbers displacements,
                const MPI_Datatype types[], MPI_Datatype *created)
{
    for (MPI_Count i = 0; i < count; i++)
        if (types[i] == MPI_LB || types[i] == MPI_UB)
            report_removed_name(types[i] == MPI_LB ? "MPI_LB" : "MPI_UB",
                                "MPI_Type_create_resized");
    return create_listed(
        (struct listing){MPI_COMBINER_STRUCT, count, lengths, displacements, .types = types},
        created);
}

/* MPI_Type_create_resized */
int type_resized(struct datatype *old, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *created)
{
    RETURN_IF_ERROR(check_span(magnitude(lb) + magnitude(extent)));
    struct datatype *type = wrap(old, 1);
    datatype_set_bounds(type, lb, extent);
    recipe_add_counts(type, RECIPE_ADDRESSES, 2, NUMBERS(((MPI_Aint[]){lb, extent})));
    return type_publish(type, MPI_COMBINER_RESIZED, old, created);
}

/* MPI_Type_dup */
int type_dup(struct datatype *old, MPI_Datatype *created)
{
    struct datatype *type = wrap(old, 1);
    type->committed = old->committed;
    type->number = old->number;
    RETURN_IF_ERROR(type_publish(type, MPI_COMBINER_DUP, old, created));
    int error = attribute_copy_all(object_own_part(&old->object), &type->object);
    if (error)
        type_free(created);
    return error;
}

/* MPI_Type_commit */
int type_commit(MPI_Datatype *handle)
{
    struct datatype *type;
    RETURN_IF_ERROR(check_any_datatype("datatype", *handle, &type));
    type->committed = true;
    return MPI_SUCCESS;
}

/* MPI_Type_free */
int type_free(MPI_Datatype *handle)
{
    struct datatype *type;
    RETURN_IF_ERROR(check_any_datatype("datatype", *handle, &type));
    if (datatype_is_predefined(type))
        return fail(MPI_ERR_TYPE, "%s is predefined, so it cannot be freed", "datatype");
    if (type->object.handles_out == 1)
        RETURN_IF_ERROR(attribute_delete_all(&type->object));
    object_revoke(type);
    *handle = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}
