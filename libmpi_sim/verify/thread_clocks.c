/* What orders a rank's threads: their synchronisation, which the simulator tells of, and atomic
 * operations. Where room runs out, more is taken to be in order than is, and never less. */
#include "libmpi_sim/verify/threads.h"

#include <string.h>
#include <sys/mman.h>

#include "base/hash.h"

/* Not on the heap: the program's allocator may be what has just taken a lock. */
void *threads_map(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        ending_out_of_memory();
    return memory;
}

static size_t clock_bytes(void)
{
    return (size_t)explorer()->width * sizeof(uint32_t);
}

static struct thread_checks *opened(void)
{
    if (!thread_checks())
        verifier()->threads = threads_map(sizeof(struct thread_checks) +
                                          clock_bytes() * CLOCK_SETS * (CLOCK_WAYS + 1));
    return thread_checks();
}

static size_t set_of(const void *key)
{
    return hash_pair((uintptr_t)key, 0) % CLOCK_SETS;
}

/* CLOCK_WAYS if the set does not have it. */
static size_t way_of(size_t set, const void *key)
{
    size_t way = 0;
    while (way < CLOCK_WAYS && opened()->keys[set][way] != key)
        way++;
    return way;
}

static uint32_t *clock_at(size_t set, size_t way)
{
    return opened()->clocks + (way * CLOCK_SETS + set) * (size_t)explorer()->width;
}

static void release(const void *key)
{
    size_t set = set_of(key), way = way_of(set, key);
    if (way == CLOCK_WAYS && (way = way_of(set, NULL)) < CLOCK_WAYS)
        thread_checks()->keys[set][way] = key;
    thread_checks()->has_overflowed[set] |= way == CLOCK_WAYS;
    window_flush_own_accesses();
    ++*own_tick();
    clock_join(clock_at(set, way), explorer()->clock, explorer()->width);
}

/* Returns whether anything may have been released under the key. */
static bool acquire_if_any(const void *key)
{
    size_t set = set_of(key), way = way_of(set, key);
    bool has_overflowed = thread_checks()->has_overflowed[set];
    if (way == CLOCK_WAYS && !has_overflowed)
        return false;
    window_flush_own_accesses();
    clock_join(explorer()->clock, clock_at(set, way), explorer()->width);
    if (has_overflowed)
        clock_join(explorer()->clock, clock_at(set, CLOCK_WAYS), explorer()->width);
    return true;
}

void threads_come_after(int thread)
{
    uint32_t *clock = explorer()->clock_of_thread(thread);
    if (!clock || thread == own_slot())
        return;
    window_flush_own_accesses();
    clock[explorer_actor(explorer(), process->host.rank, thread)]++;
    clock_join(explorer()->clock, clock, explorer()->width);
}

static void acquire(const void *key)
{
    acquire_if_any(key);
}

void threads_precede_later(const void *key)
{
    if (thread_checks())
        release(key);
}

void threads_follow_earlier(const void *key)
{
    if (thread_checks())
        acquire(key);
}

static void forget(const void *key)
{
    size_t set = set_of(key), way = way_of(set, key);
    if (way == CLOCK_WAYS)
        return;
    thread_checks()->keys[set][way] = NULL;
    memset(clock_at(set, way), 0, clock_bytes());
}

/* Every atomic operation is taken to order, whatever its memory order, since fences can make up for
 * a weak one. A byte that is set although nobody was seen to store it is the guard of a C++ static
 * variable, which a library has set. */
HOOK void MPIX_Sim_atomic(const void *address, size_t bytes, bool is_store, const void *code)
{
    if (!threads_are_compared() || !this_thread()->sim.scheduled)
        return;
    bool is_guard = !acquire_if_any(address) && !is_store && bytes == 1 && *(const char *)address;
    for (int thread = 0; is_guard && thread < THREAD_SLOTS; thread++)
        threads_come_after(thread);
    if (is_guard)
        release(address);
    thread_buffers_note_touch(address, bytes, is_store ? USE_WRITE : USE_READ,
                              call_site_at(code, 0));
    if (is_store)
        release(address);
}

/* While one thread is left, all is in order, and its loads and stores need no watching. */
static void count(int concurrent, const void *caller)
{
    struct thread_checks *self = opened();
    if (concurrent == 0)
        self->started_at = (struct call_site){0};
    if (caller && !self->started_at.word) {
        uintptr_t own = program_frame_from((uintptr_t)caller);
        self->started_at = call_site_at(own ? (const void *)own : caller, 0);
        thread_calls_check_level();
    }
    if (!touches_are_seen() || explorer()->thread_room == 0 ||
        self->is_watching == (concurrent > 0))
        return;
    self->is_watching = verifier()->filter->follows_threads = concurrent > 0;
    verifier()->filter->stretches += self->is_watching ? 1 : -1;
    if (!self->is_watching)
        shadow_expire();
}

static void has_stack(const void *start, size_t bytes)
{
    thread_buffers_forget((uintptr_t)start, bytes);
}

static bool is_in_program(const void *code)
{
    return program_segment_at((uintptr_t)code).end != 0 && touches_are_seen();
}

static bool is_funneled(void)
{
    return process->thread_level < MPI_THREAD_SERIALIZED;
}

const struct thread_observer threads_observer = {
    .will_switch = window_flush_own_accesses,
    .release = release,
    .acquire = acquire,
    .forget = forget,
    .count = count,
    .has_stack = has_stack,
    .is_in_program = is_in_program,
    .is_funneled = is_funneled,
};
