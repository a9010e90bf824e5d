/* Handles between the program and us. Only the predefined ones need a table. */
#include "libmpi_sim/stand_ins/stand_in.h"

struct predefined_handles predefined_handles;

static struct handle_pair *place_of(uintptr_t handle)
{
    size_t place = handle_hash(handle);
    while (predefined_handles.by_hash[place].ours &&
           predefined_handles.by_hash[place].theirs != handle)
        place = (place + 1) % (1 << HASH_BITS);
    return &predefined_handles.by_hash[place];
}

/* Of two with one value, the later is the one that is found. */
static void add(void *ours, uintptr_t theirs)
{
    *place_of(theirs) = (struct handle_pair){theirs, ours};
    predefined_handles.by_ours[(uintptr_t)ours] = theirs;
}

void handles_predefine(void)
{
    handles_list(add);
}

void *handle_search(uintptr_t handle)
{
    void *ours = place_of(handle)->ours;
    if (!ours && handle_private_name(handle))
        extension_refuse(handle_private_name(handle));
    return ours;
}

uintptr_t handle_out(const void *handle)
{
    uintptr_t ours = (uintptr_t)handle;
    if (ours < PREDEFINED_HANDLES)
        return predefined_handles.by_ours[ours];
    if ((uint32_t)ours >> INDEX_BITS)
        stand_in_give_up(phrase("a program that was built for another MPI can have at most %d MPI "
                                "objects at once",
                                1 << INDEX_BITS));
    return CREATED_MARK | ours >> 32 << INDEX_BITS | (uint32_t)ours;
}
