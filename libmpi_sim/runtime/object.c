#include "libmpi_sim/runtime/object.h"
#include "libmpi_sim/light_ranks.h"

#include <stdlib.h>
#include <string.h>

#include "libmpi_sim/runtime/call.h"
#include "libmpi_sim/verify.h"

/* The ABI reserves the integers below this for predefined handles. */
enum { INDEX_BIAS = 4096 };

static struct object *shared_predefined[PREDEFINED_HANDLES];

static void *require_memory(void *memory)
{
    if (!memory)
        ending_out_of_memory();
    return memory;
}

OUT_OF_LINE void *allocate(size_t count, size_t size)
{
    return require_memory(calloc(count ? count : 1, size));
}

void *allocate_unset(size_t bytes)
{
    return require_memory(malloc(bytes ? bytes : 1));
}

void *enlarge_array(void *items, int64_t count, int64_t *capacity, size_t size)
{
    if (items && count < *capacity)
        return items;
    *capacity = 2 * count + 1;
    return require_memory(reallocarray(items, (size_t)*capacity, size));
}

void *allocate_for_program(size_t bytes)
{
    return light_ranks ? light_ranks->allocate(bytes) : calloc(bytes ? bytes : 1, 1);
}

OUT_OF_LINE void *allocate_copy(const void *original, size_t count, size_t size)
{
    void *copy = allocate(count, size);
    return count ? memcpy(copy, original, count * size) : copy;
}

/* Enlarges the table if need be. */
static struct handle_slot *slot_at(uint32_t handle_index)
{
    struct handle_table *table = &process->handles;
    uint32_t index = handle_index - PREDEFINED_HANDLES;
    if (index >= table->capacity) {
        uint32_t capacity = table->capacity ? 2 * table->capacity : 16;
        struct handle_slot *slots = allocate(capacity, sizeof *slots);
        if (table->slots)
            memcpy(slots, table->slots, table->capacity * sizeof *slots);
        free(table->slots);
        table->slots = slots;
        table->capacity = capacity;
    }
    return &table->slots[index];
}

void *object_create(enum handle_kind kind, size_t bytes, void (*destroy)(struct object *))
{
    struct object *object = memset(require_memory(malloc(bytes)), 0, bytes);
    *object = (struct object){.kind = kind, .references = 1, .destroy = destroy};
    return object;
}

static struct object **predefined_at(uint32_t index)
{
    return index - FIRST_OWN_PREDEFINED < OWN_PREDEFINED
               ? &process->handles.own[index - FIRST_OWN_PREDEFINED]
               : &shared_predefined[index];
}

struct own_part {
    struct own_part *next;
    struct object object;
};

struct object *object_own_part(const struct object *object)
{
    if (!object_is_predefined(object))
        return (struct object *)object;
    struct own_part *part = process->handles.own_parts;
    while (part && part->object.handle != object->handle)
        part = part->next;
    if (!part)
        part = process->handles.own_parts =
            allocate_copy(&(struct own_part){process->handles.own_parts, *object}, 1, sizeof *part);
    return &part->object;
}

void object_predefine(struct object *object, const void *handle)
{
    object->handle = (void *)handle;
    object->handles_out = 1;
    *predefined_at((uint32_t)(uintptr_t)handle) = object;
}

void *object_hold(void *object)
{
    if (object)
        ((struct object *)object)->references++;
    return object;
}

static OUT_OF_LINE void dispose_of(struct object *object)
{
    if (object->destroy)
        object->destroy(object);
    if (object->handle) {
        uint32_t index = (uint32_t)(uintptr_t)object->handle;
        struct handle_slot *slot = &process->handles.slots[index - PREDEFINED_HANDLES];
        slot->object = NULL;
        slot->next_free = process->handles.first_free;
        process->handles.first_free = index;
    }
    object_release(object->errhandler);
    free(object->name);
    free(object);
}

void object_release(void *object)
{
    if (object && --((struct object *)object)->references == 0)
        dispose_of(object);
}

void *object_export(void *exported)
{
    struct object *object = exported;
    struct handle_table *table = &process->handles;
    if (object_is_predefined(object)) {
        object->references--;
        return object->handle;
    }
    object->handles_out++;
    if (!object->handle) {
        uint32_t index = table->first_free ? table->first_free : PREDEFINED_HANDLES + ++table->used;
        struct handle_slot *slot = slot_at(index);
        table->first_free = table->first_free ? slot->next_free : 0;
        slot->object = object;
        uint32_t last = process->other_abi ? process->other_abi->generations : INT32_MAX;
        slot->generation = slot->generation < last ? slot->generation + 1 : 1;
        slot->created_at = current_call ? current_call->caller : (struct call_site){0};
        object->handle = (void *)((uintptr_t)slot->generation << 32 | index);
    }
    return object->handle;
}

void object_revoke(void *revoked)
{
    struct object *object = revoked;
    if (object_is_predefined(object))
        return;
    if (current_call) {
        process->freed_at[object->kind] = current_call->caller;
        process->freed_by[object->kind] = current_call->thread;
    }
    verify_handle_freed(object);
    object->handles_out--;
    object_release(object);
}

static struct object *live_object(uint32_t index, enum handle_kind kind)
{
    struct object *object = index < PREDEFINED_HANDLES ? *predefined_at(index)
                            : index - PREDEFINED_HANDLES < process->handles.capacity
                                ? process->handles.slots[index - PREDEFINED_HANDLES].object
                                : NULL;
    return object && object->kind == kind && object->handles_out > 0 ? object : NULL;
}

void *object_find(const void *handle, enum handle_kind kind)
{
    struct object *object = live_object((uint32_t)(uintptr_t)handle, kind);
    return object && object->handle == handle ? object : NULL;
}

void *object_look_up(const void *handle, enum handle_kind kind)
{
    bool must_enter = !current_call && process->device && process->device->runs_in_parallel;
    if (must_enter)
        process->device->enter();
    void *object = object_find(handle, kind);
    if (must_enter)
        process->device->leave();
    return object;
}

/* MPI_Comm_toint, MPI_Comm_c2f, MPI_Errhandler_toint, MPI_Errhandler_c2f, MPI_File_toint,
 * MPI_File_c2f, MPI_Group_toint, MPI_Group_c2f, MPI_Info_toint, MPI_Info_c2f, MPI_Message_toint,
 * MPI_Message_c2f, MPI_Op_toint, MPI_Op_c2f, MPI_Request_toint, MPI_Request_c2f, MPI_Session_toint,
 * MPI_Session_c2f, MPI_Type_toint, MPI_Type_c2f, MPI_Win_toint, MPI_Win_c2f */
int handle_to_integer(const void *handle)
{
    return (int)((uint32_t)(uintptr_t)handle +
                 ((uintptr_t)handle < PREDEFINED_HANDLES ? 0 : INDEX_BIAS));
}

/* MPI_Comm_fromint, MPI_Comm_f2c, MPI_Errhandler_fromint, MPI_Errhandler_f2c, MPI_File_fromint,
 * MPI_File_f2c, MPI_Group_fromint, MPI_Group_f2c, MPI_Info_fromint, MPI_Info_f2c,
 * MPI_Message_fromint, MPI_Message_f2c, MPI_Op_fromint, MPI_Op_f2c, MPI_Request_fromint,
 * MPI_Request_f2c, MPI_Session_fromint, MPI_Session_f2c, MPI_Type_fromint, MPI_Type_f2c,
 * MPI_Win_fromint, MPI_Win_f2c */
void *handle_from_integer(enum handle_kind kind, int number)
{
    if (number >= 0 && number < PREDEFINED_HANDLES)
        return (void *)(uintptr_t)number;
    /* Another thread may be enlarging the table. */
    bool must_enter = !current_call && process->device;
    if (must_enter)
        process->device->enter();
    const struct object *object = object_find_by_index(number, kind);
    void *handle = object ? object->handle : NULL;
    if (must_enter)
        process->device->leave();
    return handle;
}

int object_index(const struct object *object)
{
    return handle_to_integer(object->handle);
}

void *object_find_by_index(int index, enum handle_kind kind)
{
    if (index >= PREDEFINED_HANDLES && index < PREDEFINED_HANDLES + INDEX_BIAS)
        return NULL;
    return live_object((uint32_t)index - (index >= PREDEFINED_HANDLES ? INDEX_BIAS : 0), kind);
}

/* MPI_Type_set_name, MPI_Win_set_name */
int object_set_name(struct object *object, const char *name)
{
    size_t length = strnlen(name, MPI_MAX_OBJECT_NAME - 1);
    while (length > 0 && name[length - 1] == ' ')
        length--;
    free(object->name);
    object->name = memcpy(allocate(length + 1, 1), name, length);
    return MPI_SUCCESS;
}

/* MPI_Comm_get_name, MPI_Win_get_name */
int object_get_name(const char *fallback, const struct object *object, char *name, int *length)
{
    *length =
        snprintf(name, MPI_MAX_OBJECT_NAME, "%s", object && object->name ? object->name : fallback);
    return MPI_SUCCESS;
}
