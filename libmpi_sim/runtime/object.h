/* What every MPI object has, and the table that turns handles into objects.
 *
 * A handle is a table index with a generation above it, so a stale or garbage handle is recognised
 * instead of being followed. Predefined objects sit at the index that the ABI gives them. */
#pragma once

#include <stddef.h>

#include "base/inlining.h"
#include "model/message.h"
#include "mpi.h"

enum handle_kind {
    HANDLE_NONE,
    HANDLE_COMM,
    HANDLE_DATATYPE,
    HANDLE_ERRHANDLER,
    HANDLE_GROUP,
    HANDLE_INFO,
    HANDLE_KEYVAL,
    HANDLE_MESSAGE,
    HANDLE_OP,
    HANDLE_REQUEST,
    HANDLE_SESSION,
    HANDLE_TOPOLOGY,
    HANDLE_WINDOW,
    HANDLE_FILE,
    HANDLE_KIND_COUNT
};

enum { PREDEFINED_HANDLES = 0x300 };
/* Light ranks share the predefined objects, but for the communicators, MPI_FILE_NULL, MPI_INFO_ENV
 * and what the ABI puts between them. */
enum { FIRST_OWN_PREDEFINED = 0x100, OWN_PREDEFINED = 0x32 };

struct object {
    enum handle_kind kind;
    int references;
    int handles_out; /* the program's share of the references */
    void *handle;
    void (*destroy)(struct object *object);
    char *name;
    struct attribute *attributes;
    struct errhandler *errhandler;
};

struct handle_table {
    struct handle_slot {
        struct object *object;
        uint32_t generation;
        uint32_t next_free;
        struct call_site created_at;
    } * slots; /* from the index PREDEFINED_HANDLES on */
    uint32_t used, capacity, first_free;
    struct object *own[OWN_PREDEFINED];
    struct own_part *own_parts;
};

/* Zeroed memory. Running out ends the job with a finding. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *allocate_unset(size_t bytes) __attribute__((returns_nonnull));
/* Makes room for one more after `count` items. */
void *enlarge_array(void *items, int64_t count, int64_t *capacity, size_t size)
    __attribute__((returns_nonnull));
/* Zeroed memory that is handed to the program, or NULL. */
void *allocate_for_program(size_t bytes);
void *allocate_copy(const void *original, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* `bytes` is the size of a structure that begins with a struct object. The caller gets the one
 * reference. `destroy` may be NULL, and must not free the structure itself. */
void *object_create(enum handle_kind kind, size_t bytes, void (*destroy)(struct object *));
void object_predefine(struct object *object, const void *handle);
void *object_hold(void *object);
void object_release(void *object);

/* Turns one of the caller's references into a handle for the program. */
void *object_export(void *object);
/* Takes such a handle back. */
void object_revoke(void *object);

/* NULL unless the handle names a live object of this kind. */
void *object_find(const void *handle, enum handle_kind kind);
/* The same from outside a call, while another thread may be enlarging the table. */
void *object_look_up(const void *handle, enum handle_kind kind);
/* For the integers that stand for handles, such as keyvals. */
int object_index(const struct object *object);
void *object_find_by_index(int index, enum handle_kind kind);
int handle_to_integer(const void *handle);
void *handle_from_integer(enum handle_kind kind, int number);

static inline bool object_is_predefined(const struct object *object)
{
    return (uintptr_t)object->handle - 1 < PREDEFINED_HANDLES;
}

/* What has the name and the attributes that this rank has given a datatype. */
struct object *object_own_part(const struct object *object);

int object_set_name(struct object *object, const char *name);
int object_get_name(const char *fallback, const struct object *object, char *name, int *length);
