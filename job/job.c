#include "job/job.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/resource_limits.h"

/* Both are address space only: pages are allocated as they are touched. */
#define JOURNAL_BYTES (UINT64_C(4) << 30)
#define ARENA_BYTES (UINT64_C(32) << 30)
#define GUARD_BYTES ((uint64_t)HUGE_PAGE_BYTES)
#define VALGRIND_BYTES (UINT64_C(256) << 20)
#define LAYOUT (UINT64_C(0x6d706973) << 32 | (sizeof(struct job) + sizeof(struct job_rank)))

enum { LEAST_RANKS_FOR_HUGE_PAGES = 64, ARENA_BYTES_PER_SPAWN = 16 << 10 };
/* MADV_COLLAPSE, which the headers lack before Linux 6.1. An older kernel refuses the request. */
enum { ADVICE_TO_COLLAPSE = 25 };

const struct job_settings default_job_settings = {
    .size = 2,
    .eager_limit = 16 << 10,
    .system_buffer = 64 << 20,
    .poll_budget = 20000000,
};

/* The start is aligned for huge pages, so the fence is a guard longer than is kept. */
static void *map_guarded(int file, uint64_t offset, uint64_t bytes)
{
    char *fence = mmap(NULL, bytes + 3 * GUARD_BYTES, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (fence == MAP_FAILED)
        return NULL;
    uint64_t skipped = -(uintptr_t)fence % GUARD_BYTES;
    char *start = fence + skipped + GUARD_BYTES;
    if (skipped > 0)
        munmap(fence, skipped);
    munmap(start + bytes + GUARD_BYTES, GUARD_BYTES - skipped);
    if (mmap(start, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, (off_t)offset) ==
        MAP_FAILED)
        return NULL;
    madvise(start, bytes, MADV_DONTDUMP);
    return start;
}

static void unmap_guarded(void *start, uint64_t bytes)
{
    if (start)
        munmap((char *)start - GUARD_BYTES, bytes + 2 * GUARD_BYTES);
}

/* Login nodes often limit address space or the size of a file. Most of the former is left to the
 * program. */
static uint64_t room_under(int resource)
{
    return resource_limit(resource) / (resource == RLIMIT_AS ? 3 : 1);
}

int job_limiting_resource(void)
{
    int resource = room_under(RLIMIT_AS) < room_under(RLIMIT_FSIZE) ? RLIMIT_AS : RLIMIT_FSIZE;
    return room_under(resource) < 2 * ARENA_BYTES ? resource : -1;
}

bool job_create(struct job_memory *memory, int file, const struct job_settings *settings)
{
    uint64_t slots = (uint64_t)(settings->is_light ? settings->size : MOST_LOCAL_PROCESSES);
    uint64_t page_bytes =
        roundup(sizeof(struct job) + slots * sizeof(struct job_rank), GUARD_BYTES);
    uint64_t room = MIN(room_under(RLIMIT_AS), room_under(RLIMIT_FSIZE)),
             half = MAX((room - MIN(room, page_bytes)) / 2 & -GUARD_BYTES, GUARD_BYTES);
    uint64_t sizes[] = {LAYOUT, page_bytes, MIN(JOURNAL_BYTES, half),
                        settings->real ? 0 : MIN(ARENA_BYTES, half)};
    if (ftruncate(file, (off_t)(sizes[1] + sizes[2] + sizes[3])) != 0 ||
        pwrite(file, sizes, sizeof sizes, 0) != sizeof sizes || !job_attach(memory, file))
        return false;
    memory->job->settings = *settings;
    memory->job->most_processes =
        (int32_t)MIN(slots, (uint64_t)settings->size + half / ARENA_BYTES_PER_SPAWN);
    memory->job->usable_bytes = UINT64_MAX;
    memory->job->platform = laptop_platform;
    memory->job->identity = (uint64_t)getpid();
    return true;
}

bool job_attach(struct job_memory *memory, int file)
{
    struct {
        uint64_t layout, page, journal, arena;
    } sizes;
    if (pread(file, &sizes, sizeof sizes, 0) != sizeof sizes || sizes.layout != LAYOUT) {
        errno = EPROTO;
        return false;
    }
    memory->job = map_guarded(file, 0, sizes.page);
    memory->journal = map_guarded(file, sizes.page, sizes.journal);
    memory->journal_bytes = sizes.journal;
    memory->arena = sizes.arena ? map_guarded(file, sizes.page + sizes.journal, sizes.arena) : NULL;
    /* No other process needs it, and private pages come quicker. */
    if (memory->job && memory->arena && memory->job->settings.is_light &&
        mmap(memory->arena, sizes.arena, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) == MAP_FAILED)
        return false;
    return memory->job && memory->journal && (memory->arena || !sizes.arena);
}

void job_shrink_for_valgrind(struct job_memory *memory)
{
    struct job *job = memory->job;
    const char *preloaded = getenv("LD_PRELOAD");
    if (!preloaded || !strstr(preloaded, "vgpreload"))
        return;
    job->usable_bytes = VALGRIND_BYTES;
    if (job->journal_bytes > VALGRIND_BYTES)
        mprotect((char *)memory->journal + VALGRIND_BYTES, job->journal_bytes - VALGRIND_BYTES,
                 PROT_NONE);
    if (job->arena_bytes > VALGRIND_BYTES)
        mprotect((char *)memory->arena + VALGRIND_BYTES, job->arena_bytes - VALGRIND_BYTES,
                 PROT_NONE);
}

void job_collapse_pages(void *start, uint64_t bytes)
{
    char *end = (char *)start + bytes;
    for (char *page = (char *)start - (uintptr_t)start % HUGE_PAGE_BYTES; page < end;
         page += HUGE_PAGE_BYTES) {
        (void)*(volatile char *)page; /* the kernel leaves a stretch alone that is all hole */
        madvise(page, HUGE_PAGE_BYTES, ADVICE_TO_COLLAPSE);
    }
}

void job_use_huge_pages(const struct job *job, void *start, uint64_t bytes)
{
    if (job->settings.size >= LEAST_RANKS_FOR_HUGE_PAGES && !job->settings.real &&
        (!job->settings.is_light || bytes >= HUGE_PAGE_BYTES))
        job_collapse_pages(start, bytes);
}

void job_release_unused(struct job_memory *memory, uint64_t journal_bytes)
{
    uint64_t kept = roundup(journal_bytes, GUARD_BYTES);
    unmap_guarded(memory->arena, memory->job->arena_bytes);
    memory->arena = NULL;
    if (kept >= memory->journal_bytes)
        return;
    munmap((char *)memory->journal + kept + GUARD_BYTES, memory->journal_bytes - kept);
    memory->journal_bytes = kept;
}

void job_detach(struct job_memory *memory)
{
    unmap_guarded(memory->arena, memory->job->arena_bytes);
    unmap_guarded(memory->journal, memory->journal_bytes);
    unmap_guarded(memory->job, memory->job->page_bytes);
    *memory = (struct job_memory){0};
}

void job_stop(struct job *job, enum job_stop reason)
{
    uint32_t running = JOB_RUNNING;
    atomic_compare_exchange_strong(&job->stop, &running, reason);
}

/* So that a wakeup for one thread seldom wakes its siblings. */
static uint32_t futex_bits_of(uint32_t wakeup)
{
    return wakeup < WAKEUP_FIRST_WAITER ? FUTEX_BITSET_MATCH_ANY : UINT32_C(1) << wakeup % 32;
}

static void wake(struct job_rank *rank, uint32_t wakeup)
{
    if (rank->sleepers)
        syscall(SYS_futex, &rank->wakeup, FUTEX_WAKE_BITSET, INT_MAX, NULL, NULL,
                futex_bits_of(wakeup));
}

void job_send_wakeup(struct job_rank *rank, uint32_t wakeup)
{
    rank->wakeup = wakeup;
    wake(rank, wakeup);
}

bool job_offer_wakeup(struct job_rank *rank, uint32_t wakeup)
{
    if (!atomic_compare_exchange_strong(&rank->wakeup, &(uint32_t){WAKEUP_NONE}, wakeup))
        return false;
    wake(rank, wakeup);
    return true;
}

void job_await_wakeup(struct job_rank *rank, uint32_t seen, uint32_t own)
{
    rank->sleepers++;
    syscall(SYS_futex, &rank->wakeup, FUTEX_WAIT_BITSET, seen, NULL, NULL, futex_bits_of(own));
    rank->sleepers--;
}

void job_await_forwarded_output(const struct job_rank *own)
{
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO && !own->is_light; stream++)
        for (int unread; ioctl(stream, FIONREAD, &unread) == 0 && unread > 0 &&
                         lseek(stream, 0, SEEK_CUR) < 0 && !own->stop_now;)
            sched_yield();
}
