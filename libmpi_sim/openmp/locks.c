/* Critical sections, updates that have no atomic instruction, and OpenMP's locks. */
#include "libmpi_sim/openmp/openmp.h"

#include <stdlib.h>

static bool take(int *word, enum thread_wait_kind kind, bool waits, const void *caller)
{
    enum thread_entry entry = openmp_enter(caller);
    bool is_taken = entry ? services->lock(word, kind, waits) : !*word || waits;
    *word |= is_taken;
    openmp_leave(entry);
    return is_taken;
}

static void give_back(int *word, const void *caller)
{
    enum thread_entry entry = openmp_enter(caller);
    *word = 0;
    if (entry)
        services->unlock(word);
    openmp_leave(entry);
}

static int unnamed_critical, any_atomic;

ENTRY_POINT void GOMP_critical_start(void)
{
    take(&unnamed_critical, AWAITS_CRITICAL, true, CALLER);
}

ENTRY_POINT void GOMP_critical_end(void)
{
    give_back(&unnamed_critical, CALLER);
}

/* The compiler gives each name a zeroed variable of a pointer's size. */
ENTRY_POINT void GOMP_critical_name_start(int *name)
{
    take(name, AWAITS_CRITICAL, true, CALLER);
}

ENTRY_POINT void GOMP_critical_name_end(int *name)
{
    give_back(name, CALLER);
}

ENTRY_POINT void GOMP_atomic_start(void)
{
    take(&any_atomic, AWAITS_CRITICAL, true, CALLER);
}

ENTRY_POINT void GOMP_atomic_end(void)
{
    give_back(&any_atomic, CALLER);
}

/* As omp_nest_lock_t. Fortran has room only for a pointer to one. */
struct nest_lock {
    int word, depth;
    const struct task *owner;
};

static int take_nested(struct nest_lock *lock, bool waits, const void *caller)
{
    const struct task *self = own_member()->task;
    if (lock->owner != self && !take(&lock->word, AWAITS_MUTEX, waits, caller))
        return 0;
    lock->owner = self;
    return ++lock->depth;
}

static void give_back_nested(struct nest_lock *lock, const void *caller)
{
    if (--lock->depth > 0)
        return;
    lock->owner = NULL;
    give_back(&lock->word, caller);
}

#define LOCKS(suffix, nest_type, nest)                           \
    ENTRY_POINT void omp_init_lock##suffix(int *lock)            \
    {                                                            \
        *lock = 0;                                               \
    }                                                            \
    ENTRY_POINT void omp_destroy_lock##suffix(int *lock)         \
    {                                                            \
        *lock = 0;                                               \
    }                                                            \
    ENTRY_POINT void omp_set_lock##suffix(int *lock)             \
    {                                                            \
        take(lock, AWAITS_MUTEX, true, CALLER);                  \
    }                                                            \
    ENTRY_POINT int omp_test_lock##suffix(int *lock)             \
    {                                                            \
        return take(lock, AWAITS_MUTEX, false, CALLER);          \
    }                                                            \
    ENTRY_POINT void omp_unset_lock##suffix(int *lock)           \
    {                                                            \
        give_back(lock, CALLER);                                 \
    }                                                            \
    ENTRY_POINT void omp_set_nest_lock##suffix(nest_type lock)   \
    {                                                            \
        take_nested(nest, true, CALLER);                         \
    }                                                            \
    ENTRY_POINT int omp_test_nest_lock##suffix(nest_type lock)   \
    {                                                            \
        return take_nested(nest, false, CALLER);                 \
    }                                                            \
    ENTRY_POINT void omp_unset_nest_lock##suffix(nest_type lock) \
    {                                                            \
        give_back_nested(nest, CALLER);                          \
    }

LOCKS(, struct nest_lock *, lock)
LOCKS(_, struct nest_lock **, *lock)

ENTRY_POINT void omp_init_nest_lock(struct nest_lock *lock)
{
    *lock = (struct nest_lock){0};
}

ENTRY_POINT void omp_destroy_nest_lock(struct nest_lock *lock)
{
    *lock = (struct nest_lock){0};
}

ENTRY_POINT void omp_init_nest_lock_(struct nest_lock **lock)
{
    *lock = openmp_allocate(sizeof **lock, 0);
}

ENTRY_POINT void omp_destroy_nest_lock_(struct nest_lock **lock)
{
    free(*lock);
    *lock = NULL;
}
