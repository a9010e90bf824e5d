/* Whether a polling loop can end by itself, as a search that finds its key does.
 *
 * It cannot if it comes back to a state that it has been in. The one change that is allowed is a
 * counter of the polls, and only if the program shows that it never compares that with anything. */
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include "libmpi_sim/light_ranks.h"
#include "libmpi_sim/sim/sim.h"

enum { LEAST_ROUNDS = 3, MOST_STACK_BYTES_PER_POLL = 4096, PAGES_AT_ONCE = 4096 };
enum { MOST_INTERPRETED_POLLS = 64 };
/* Only a sanitizer's shadow memory is larger. */
#define LARGEST_MAPPING (UINT64_C(64) << 30)

/* DWARF's numbers of the registers that a call preserves. */
#if defined(__x86_64__)
static const int preserved[] = {3, 6, 12, 13, 14, 15};
#else
static const int preserved[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
                                29, 72, 73, 74, 75, 76, 77, 78, 79};
#endif
enum { PRESERVED_COUNT = sizeof preserved / sizeof *preserved };

enum { WATCHED_POLLS = 4096, MOST_EXCLUSIONS = 256, MAPS_BYTES = 1 << 18 };

/* Too large for each light rank to have one. A rank seldom gives way while it is watched. */
static struct {
    int rank, polls, period, excluded_count;
    uintptr_t stack; /* the caller's stack pointer, or 0 */
    uint64_t fingerprints[WATCHED_POLLS], registers[PRESERVED_COUNT];
    /* Of all words w at addresses a: the sums of w, a * w and hash(a) * w. If one word has
     * changed, the first two tell which, and the third confirms it. */
    struct sums {
        uint64_t plain, by_address, by_hash;
    } before;
    struct span excluded[MOST_EXCLUSIONS];
    char maps[MAPS_BYTES];
} loop;

__attribute__((visibility("default"))) void
MPIX_Sim_hash_comparisons_with(comparisons_function *hash)
{
    if (is_simulated())
        this_rank()->hash_comparisons = hash;
}

static _Unwind_Reason_Code note_caller(struct _Unwind_Context *context, void *unused)
{
    (void)unused;
    if (_Unwind_GetIP(context) != sim.slot->last_call.return_address)
        return _URC_NO_REASON;
    loop.stack = _Unwind_GetCFA(context);
    for (int i = 0; i < PRESERVED_COUNT; i++)
        loop.registers[i] = _Unwind_GetGR(context, preserved[i]);
    return _URC_END_OF_STACK;
}

static bool find_caller(void)
{
    loop.stack = 0;
    _Unwind_Backtrace(note_caller, NULL);
    return loop.stack != 0;
}

__attribute__((no_sanitize("address"))) static void add_words(struct sums *sums, struct span span)
{
    for (uintptr_t at = span.start; at < span.end; at += sizeof(uint32_t)) {
        uint64_t word = *(const volatile uint32_t *)at;
        if (!word)
            continue;
        sums->plain += word;
        sums->by_address += at * word;
        sums->by_hash += hash_pair(at, 0) * word;
    }
}

static void add_registers(struct sums *sums)
{
    add_words(sums, (struct span){(uintptr_t)loop.registers,
                                  (uintptr_t)(loop.registers + PRESERVED_COUNT)});
}

/* The library's own variables, among them the rank's state, and every module's thread-locals,
 * which hold our counters. */
static int exclude_own(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; i < module->dlpi_phnum && loop.excluded_count < MOST_EXCLUSIONS; i++) {
        const ElfW(Phdr) *part = &module->dlpi_phdr[i];
        uintptr_t start = part->p_type == PT_TLS ? (uintptr_t)module->dlpi_tls_data
                                                 : module->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_TLS ||
            (part->p_type == PT_LOAD && (uintptr_t)&loop - start < part->p_memsz))
            loop.excluded[loop.excluded_count++] =
                (struct span){start & -sizeof(uint32_t), roundup(start + part->p_memsz, 4)};
    }
    return 0;
}

static void add_unless_excluded(struct sums *sums, struct span span, int first)
{
    for (int i = first; i < loop.excluded_count; i++) {
        struct span hole = loop.excluded[i];
        if (hole.start >= span.end || hole.end <= span.start)
            continue;
        add_unless_excluded(sums, (struct span){span.start, hole.start}, i + 1);
        span.start = hole.end;
    }
    add_words(sums, span);
}

/* Pages that were never touched are left alone, so that the cost is that of the memory in use. */
static void add_mapping(struct sums *sums, struct span span)
{
    uintptr_t page = (uintptr_t)getpagesize();
    unsigned char is_resident[PAGES_AT_ONCE];
    if (loop.stack >= span.start && loop.stack < span.end) {
        add_words(sums, (struct span){loop.stack, span.end});
        return;
    }
    for (uintptr_t at = span.start; at < span.end; at += PAGES_AT_ONCE * page) {
        uintptr_t pages = MIN(PAGES_AT_ONCE, (span.end - at) / page);
        if (mincore((void *)at, pages * page, is_resident) != 0)
            continue;
        for (uintptr_t i = 0; i < pages; i++)
            if (is_resident[i] & 1)
                add_unless_excluded(sums, (struct span){at + i * page, at + (i + 1) * page}, 0);
    }
}

static void add_light_ranks_span(void *sums, uintptr_t start, uintptr_t end)
{
    struct span span = {start & -sizeof(uint32_t), end & -sizeof(uint32_t)};
    if ((start | end) % (uintptr_t)getpagesize() == 0)
        add_mapping(sums, span);
    else
        add_unless_excluded(sums, span, 0);
}

/* It reads into a static buffer, since stdio would itself change the heap. */
static bool add_all_mappings(struct sums *sums)
{
    char *maps = loop.maps;
    int file = openat(AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
    size_t used = 0;
    for (ssize_t bytes; (bytes = read(file, maps + used, sizeof loop.maps - 1 - used)) > 0;)
        used += (size_t)bytes;
    close(file);
    maps[used] = '\0';
    if (used == 0 || used == sizeof loop.maps - 1)
        return false;
    for (char *at = maps; *at; at = strchr(at, '\n') + 1) {
        struct span span = {.start = strtoull(at, &at, 16)};
        span.end = strtoull(at + 1, &at, 16);
        if (strncmp(at, " rw-p", strlen(" rw-p")) == 0 && span.end - span.start < LARGEST_MAPPING)
            add_mapping(sums, span);
    }
    return true;
}

static bool sum_state(struct sums *sums)
{
    if (!find_caller())
        return false;
    loop.excluded_count = 0;
    dl_iterate_phdr(exclude_own, NULL);
    *sums = (struct sums){0};
    add_registers(sums);
    if (light_ranks)
        light_ranks->visit_memory(loop.stack, add_light_ranks_span, sums);
    return light_ranks || add_all_mappings(sums);
}

/* What the program has compared since its last poll or, if it does not tell, its nearest state. */
static uint64_t fingerprint(void)
{
    uint64_t site = sim.slot->last_call.word;
    if (this_rank()->hash_comparisons)
        return site + this_rank()->hash_comparisons();
    struct sums sums = {0};
    if (find_caller()) {
        add_registers(&sums);
        add_words(&sums, (struct span){loop.stack, MIN(sim.host->stack_top,
                                                       loop.stack + MOST_STACK_BYTES_PER_POLL)});
    }
    return site + sums.by_hash;
}

/* The number of polls in one round of the loop, or 0. The first fingerprint is only a start. */
static int shortest_period(void)
{
    const uint64_t *first = loop.fingerprints + 1;
    for (int period = 1; period < WATCHED_POLLS / LEAST_ROUNDS; period++)
        if (memcmp(first, first + period, (WATCHED_POLLS - 1U - (size_t)period) * sizeof *first) ==
            0)
            return period;
    return 0;
}

__attribute__((no_sanitize("address"))) static bool only_counts_polls(struct sums now)
{
    uint64_t increase = now.plain - loop.before.plain;
    if (!this_rank()->hash_comparisons || increase == 0 || increase > (uint64_t)loop.period)
        return false;
    uintptr_t address = (now.by_address - loop.before.by_address) / increase;
    /* Compilers do not tell of comparing pointers, and a pointer is no count. */
    return now.by_hash - loop.before.by_hash == hash_pair(address, 0) * increase &&
           *(const volatile uint32_t *)address <= sim.polls_ever;
}

/* An interpreter's memory never repeats, but it can tell the values of the program's variables. */
static enum loop_outlook watch_interpreted_poll(void)
{
    if (!(loop.fingerprints[loop.polls] =
              sim.host->interpreter->loop_state(sim.has_looked_outside)))
        return LOOP_MAY_END;
    for (int earlier = 0; earlier < loop.polls; earlier++)
        if (loop.fingerprints[earlier] == loop.fingerprints[loop.polls])
            return LOOP_ENDLESS;
    return ++loop.polls < MIN(WATCHED_POLLS, MOST_INTERPRETED_POLLS) ? LOOP_UNDECIDED
                                                                     : LOOP_MAY_END;
}

enum loop_outlook loop_watch_poll(bool is_first)
{
    if (is_first || loop.rank != sim.rank)
        loop.polls = loop.period = 0;
    loop.rank = sim.rank;
    if (sim.host->interpreter)
        return watch_interpreted_poll();
    if (loop.polls < WATCHED_POLLS)
        loop.fingerprints[loop.polls] = fingerprint();
    if (++loop.polls == WATCHED_POLLS)
        return (loop.period = shortest_period()) && sum_state(&loop.before) ? LOOP_UNDECIDED
                                                                            : LOOP_MAY_END;
    if (loop.polls < WATCHED_POLLS + loop.period)
        return LOOP_UNDECIDED;
    struct sums now;
    return sum_state(&now) && (now.by_hash == loop.before.by_hash || only_counts_polls(now))
               ? LOOP_ENDLESS
               : LOOP_MAY_END;
}
