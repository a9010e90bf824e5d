/* malloc, with a heap for each rank and one for the MPI library.
 *
 * With one heap for all, a rank would find another's old data where a process finds zeros, and an
 * overrun would reach another rank's blocks. A block has as much slack as the C library's, and a
 * word in front by which an overrun or a wrong free is noticed. */
#include <errno.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

#include "base/inlining.h"
#include "libmpi_sim/light/light.h"

enum {
    HEADER_BYTES = 8,
    GRAIN = 16,
    SMALLEST_BLOCK_BYTES = 32,
    SIZE_CLASSES = 160,
    LARGEST_SMALL_BYTES = 1032,
    MOST_LOOKS = 16,
    LEAST_RANKS_FOR_HUGE_PAGES = 128,
    FIRST_CHUNK_BYTES = 64 << 10,
    LARGEST_USUAL_CHUNK_BYTES = 64 << 20,
    /* As in the C library, a freed block between these is given back the first time only. */
    ALWAYS_KEPT_BYTES = 128 << 10,
    NEVER_KEPT_BYTES = 32 << 20,
    STARTUP_BYTES = 1 << 20,
    /* libstdc++'s reserve for exceptions is larger, and need not be each rank's own. */
    LARGEST_STARTUP_BLOCK_BYTES = 32 << 10,
};
#define REGION_BYTES (UINT64_C(1) << 40)

/* A header is a seal, then a size class, and one of these. */
enum block_state { BLOCK_USED, BLOCK_FREE, BLOCK_INNER, BLOCK_END };
enum { STATE_BITS = 2, CLASS_BITS = 8 };

struct chunk {
    struct chunk *older;
    size_t bytes;
    uint64_t unused, first_header;
};

struct heap {
    struct span *unused; /* the rest of the region that its chunks come from */
    struct chunk *newest;
    uint64_t *end_header;
    size_t kept_bytes;
    void *free_blocks[SIZE_CLASSES];
};

struct span all_heaps;
static struct span unused_by_ranks, unused_by_library, library_code;
static struct heap library_heap = {.unused = &unused_by_library}, startup_heap;
static alignas(GRAIN) char startup_memory[STARTUP_BYTES];

struct span region_reserve(size_t bytes)
{
    char *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED && library)
        light_give_up(phrase("the system allows too little address space"));
    if (start == MAP_FAILED)
        abort();
    madvise(start, bytes, MADV_NOHUGEPAGE);
    madvise(start, bytes, MADV_DONTDUMP);
    return (struct span){(uintptr_t)start, (uintptr_t)start + bytes};
}

static uint64_t header_for(const uint64_t *header, unsigned class, enum block_state state)
{
    return ~(uintptr_t)header << (CLASS_BITS + STATE_BITS) | class << STATE_BITS | state;
}

static unsigned class_in(const uint64_t *header)
{
    return *header >> STATE_BITS & ((1U << CLASS_BITS) - 1);
}

static bool is_in_state(const uint64_t *header, enum block_state state)
{
    return *header == header_for(header, class_in(header), state);
}

/* Blocks are of 1 to 8 grains, then 10, 12, 14, 16, 20 and so on. */
static unsigned class_for(size_t block_bytes)
{
    size_t last = (block_bytes - 1) / GRAIN;
    unsigned shift = last < 8 ? 0 : 61U - (unsigned)__builtin_clzl(last);
    return 4 * shift + (unsigned)(last >> shift);
}

static size_t bytes_of_class(unsigned class)
{
    unsigned shift = class < 8 ? 0 : class / 4 - 1;
    return ((size_t)(class - 4 * shift + 1) << shift) * GRAIN;
}

static void start_chunk(struct heap *heap, void *memory, size_t bytes)
{
    struct chunk *chunk = memory;
    *chunk = (struct chunk){.older = heap->newest, .bytes = bytes};
    heap->newest = chunk;
    heap->end_header = &chunk->first_header;
    *heap->end_header = header_for(heap->end_header, 0, BLOCK_END);
}

/* The system would refuse a process what it does not have. */
static bool exceeds_memory(size_t bytes)
{
    struct sysinfo machine;
    return bytes > LARGEST_USUAL_CHUNK_BYTES && sysinfo(&machine) == 0 &&
           bytes / machine.mem_unit > machine.totalram + machine.totalswap;
}

/* A wild write should crash, as it would in a process, and not reach another rank's chunk. Only so
 * many gaps are closed, since each costs two mappings. */
static void leave_gap(void)
{
    enum { WIDEST_GAP_BYTES = 1 << 30, MOST_CLOSED_GAPS = 8192 };
    static int gaps;
    size_t room = unused_by_ranks.end - unused_by_ranks.start,
           bytes =
               MIN(room / 4 / (size_t)rank_count, WIDEST_GAP_BYTES) & -(size_t)FIRST_CHUNK_BYTES;
    if (gaps++ < MOST_CLOSED_GAPS)
        mprotect((void *)unused_by_ranks.start, bytes, PROT_NONE);
    unused_by_ranks.start += bytes;
}

void heaps_reserve(void)
{
    all_heaps = unused_by_ranks = region_reserve(REGION_BYTES);
    leave_gap();
}

static RARELY bool add_chunk(struct heap *heap, size_t block_bytes)
{
    if (heap == &startup_heap)
        return !heap->newest && (start_chunk(heap, startup_memory, STARTUP_BYTES), true);
    if (exceeds_memory(block_bytes))
        return false;
    if (!unused_by_library.end)
        unused_by_library = region_reserve(REGION_BYTES);
    size_t usual = heap->newest ? MIN(4 * heap->newest->bytes, LARGEST_USUAL_CHUNK_BYTES) : 0;
    bool is_huge = heap == &library_heap && rank_count >= LEAST_RANKS_FOR_HUGE_PAGES;
    size_t grain = is_huge ? HUGE_PAGE_BYTES : FIRST_CHUNK_BYTES,
           bytes = roundup(MAX(usual, block_bytes + sizeof(struct chunk)), grain);
    heap->unused->start = roundup(heap->unused->start, grain);
    if (heap->unused->end - heap->unused->start < bytes)
        light_give_up(phrase("the system allows too little address space"));
    if (is_huge)
        madvise((void *)heap->unused->start, bytes, MADV_HUGEPAGE);
    start_chunk(heap, (void *)heap->unused->start, bytes);
    heap->unused->start += bytes;
    if (heap != &library_heap)
        leave_gap();
    return true;
}

static void *take(struct heap *heap, size_t bytes, bool is_zeroed)
{
    if (bytes > REGION_BYTES)
        return errno = ENOMEM, NULL;
    unsigned class = class_for(MAX(bytes + HEADER_BYTES, SMALLEST_BLOCK_BYTES));
    void **reused = heap->free_blocks[class];
    if (reused) {
        uint64_t *header = (uint64_t *)reused - 1;
        if (*header != header_for(header, class, BLOCK_FREE))
            abort();
        heap->free_blocks[class] = *reused;
        *header = header_for(header, class, BLOCK_USED);
        /* As in the C library, a link is left in the first word, and the second is cleared. */
        reused[0] = header;
        reused[1] = NULL;
        return is_zeroed ? memset((void *)reused, 0, bytes) : (void *)reused;
    }
    size_t block_bytes = bytes_of_class(class);
    if ((!heap->newest || (uintptr_t)(heap->end_header + 1) + block_bytes >
                              (uintptr_t)heap->newest + heap->newest->bytes) &&
        !add_chunk(heap, block_bytes))
        return errno = ENOMEM, NULL;
    uint64_t *header = heap->end_header;
    if (!is_in_state(header, BLOCK_END))
        abort();
    heap->end_header += block_bytes / sizeof *header;
    *heap->end_header = header_for(heap->end_header, 0, BLOCK_END);
    *header = header_for(header, class, BLOCK_USED);
    return header + 1;
}

void *heap_take_shared(size_t bytes)
{
    void *memory = take(&library_heap, bytes, true);
    if (!memory)
        abort();
    return memory;
}

static struct heap *own_heap(void)
{
    if (!running->heap) {
        running->heap = heap_take_shared(sizeof(struct heap));
        running->heap->unused = &unused_by_ranks;
    }
    return running->heap;
}

void *heap_take_own(size_t bytes)
{
    return take(own_heap(), bytes, true);
}

static struct heap *heap_for(const void *caller, size_t bytes)
{
    if (!library_code.end)
        return bytes <= LARGEST_STARTUP_BLOCK_BYTES ? &startup_heap : &library_heap;
    return span_holds(library_code, (uintptr_t)caller) || !is_rank_running() ? &library_heap
                                                                             : own_heap();
}

struct span heap_end_startup(struct span code)
{
    library_code = code;
    return (struct span){(uintptr_t)startup_memory, (uintptr_t)(startup_heap.end_header + 1)};
}

/* An aligned block lies inside a usual one, whose address comes before its header. */
static uint64_t *header_of(void *block)
{
    uint64_t *header = (uint64_t *)block - 1;
    if (is_in_state(header, BLOCK_INNER))
        header = (uint64_t *)header[-1] - 1;
    if (!is_in_state(header, BLOCK_USED))
        abort();
    return header;
}

static size_t room_in(void *block)
{
    uint64_t *header = header_of(block);
    return (uintptr_t)header + bytes_of_class(class_in(header)) - (uintptr_t)block;
}

static RARELY void give_back_pages(struct heap *heap, uintptr_t block, size_t bytes)
{
    uintptr_t page = (uintptr_t)getpagesize(), start = roundup(block + sizeof block, page);
    madvise((void *)start, (block + bytes - start) & -page, MADV_DONTNEED);
    heap->kept_bytes = MIN(bytes, NEVER_KEPT_BYTES);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
REPLACEMENT void free(void *block)
{
    if (!block || (uintptr_t)block - (uintptr_t)startup_memory < STARTUP_BYTES)
        return;
    uint64_t *header = header_of(block);
    unsigned class = class_in(header);
    struct heap *heap = span_holds(all_heaps, (uintptr_t)block) ? own_heap() : &library_heap;
    size_t bytes = bytes_of_class(class) - HEADER_BYTES;
    if (bytes > MAX(heap->kept_bytes, heap == &library_heap ? NEVER_KEPT_BYTES : ALWAYS_KEPT_BYTES))
        give_back_pages(heap, (uintptr_t)(header + 1), bytes);
    *header = header_for(header, class, BLOCK_FREE);
    /* As in the C library, the latest small block is reused first, and the lowest large one. */
    void **link = &heap->free_blocks[class];
    for (int looks = bytes > LARGEST_SMALL_BYTES && heap != &library_heap ? MOST_LOOKS : 0;
         looks > 0 && *link && (uintptr_t)*link < (uintptr_t)header; looks--)
        link = (void **)*link;
    header[1] = (uintptr_t)*link;
    *link = header + 1;
}

REPLACEMENT void *malloc(size_t bytes)
{
    return take(heap_for(__builtin_return_address(0), bytes), bytes, false);
}

static size_t product(size_t count, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

REPLACEMENT void *calloc(size_t count, size_t size)
{
    size_t bytes = product(count, size);
    return take(heap_for(__builtin_return_address(0), bytes), bytes, true);
}

static void *resize(const void *caller, void *block, size_t bytes)
{
    size_t room = block ? room_in(block) : 0;
    if (block && bytes == 0)
        return free(block), NULL;
    if (block && bytes <= room)
        return block;
    void *larger = take(heap_for(caller, bytes), bytes, false);
    if (larger && block) {
        memcpy(larger, block, room);
        free(block);
    }
    return larger;
}

REPLACEMENT void *realloc(void *block, size_t bytes)
{
    return resize(__builtin_return_address(0), block, bytes);
}

REPLACEMENT void *reallocarray(void *block, size_t count, size_t size)
{
    return resize(__builtin_return_address(0), block, product(count, size));
}

static void *take_aligned(const void *caller, size_t alignment, size_t bytes)
{
    alignment = MIN(MAX(alignment, GRAIN), REGION_BYTES);
    void *outer = take(heap_for(caller, bytes), MIN(bytes, REGION_BYTES) + alignment, false);
    if (!outer)
        return NULL;
    uint64_t *header = (uint64_t *)roundup((uintptr_t)outer + 1, alignment) - 1;
    header[-1] = (uintptr_t)outer;
    *header = header_for(header, 0, BLOCK_INNER);
    return header + 1;
}

REPLACEMENT void *aligned_alloc(size_t alignment, size_t bytes)
{
    return take_aligned(__builtin_return_address(0), alignment, bytes);
}

REPLACEMENT void *memalign(size_t alignment, size_t bytes)
{
    return take_aligned(__builtin_return_address(0), alignment, bytes);
}

REPLACEMENT int posix_memalign(void **block, size_t alignment, size_t bytes)
{
    if (alignment < sizeof block || !powerof2(alignment))
        return EINVAL;
    void *aligned = take_aligned(__builtin_return_address(0), alignment, bytes);
    return aligned ? (*block = aligned, 0) : ENOMEM;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

void heap_visit_own(span_visitor *visit, void *context)
{
    for (struct chunk *chunk = running->heap ? running->heap->newest : NULL; chunk;
         chunk = chunk->older)
        visit(context, (uintptr_t)chunk, (uintptr_t)chunk + chunk->bytes);
}

static void check_chunk(void *unused, uintptr_t start, uintptr_t end)
{
    (void)unused, (void)end;
    for (const uint64_t *header = &((struct chunk *)start)->first_header;
         !is_in_state(header, BLOCK_END);
         header += bytes_of_class(class_in(header)) / sizeof *header)
        if (!is_in_state(header, BLOCK_USED) && !is_in_state(header, BLOCK_FREE))
            abort();
}

void heap_check(void)
{
    heap_visit_own(check_chunk, NULL);
}
