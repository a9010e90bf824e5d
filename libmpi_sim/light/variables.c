/* Each rank's own global, static and thread-local variables.
 *
 * Code has their addresses built in, so the running rank's are in place and the others' are saved.
 * A rank saves only the pieces that it has changed. Large arrays are instead mapped from the rank's
 * part of a sparse file. */
#include <sys/mman.h>

#include "libmpi_sim/light/light.h"

enum { PIECE_BYTES = 512, MOST_MODULES = 16, MOST_SPANS = 64 };

struct piece {
    char *place;
    const char *initial;
    size_t bytes;
};

struct span program_image;
static const struct link_map *modules[MOST_MODULES + 1];
static struct span spans[MOST_SPANS], remapped;
static int module_count, span_count, piece_count, remapped_file;
static struct piece *pieces;
static char *initial_remapped;
static size_t initial_remapped_bytes;

void variables_add(const void *start, size_t bytes)
{
    if (bytes > 0 && span_count < MOST_SPANS)
        spans[span_count++] = (struct span){(uintptr_t)start, (uintptr_t)start + bytes};
}

const struct link_map *own_module(int index)
{
    return modules[index];
}

/* Of the libraries that the launcher allows, these keep state that a program can see. The C
 * library's is in libc_state.c, and the MPI library has its own for each rank. */
static bool is_each_ranks_own(const char *path)
{
    return strstr(path, "/libstdc++.") || strstr(path, "/libgfortran.");
}

static void add_writable(struct span writable, bool is_program)
{
    uintptr_t page = (uintptr_t)getpagesize();
    if (is_program && writable.end - writable.start > MOST_COPIED_BYTES) {
        remapped = (struct span){roundup(writable.start, page), roundup(writable.end, page)};
        writable.end = remapped.start;
    }
    variables_add((void *)writable.start, writable.end - writable.start);
}

static int add_module(struct dl_phdr_info *module, size_t size, void *library_code)
{
    (void)size;
    bool is_program = module_count == 0,
         is_own = is_program || is_each_ranks_own(module->dlpi_name);
    struct span whole = {UINTPTR_MAX, 0}, writable = {0};
    uintptr_t relocated_end = 0;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum;
         part++) {
        uintptr_t start = module->dlpi_addr + part->p_vaddr, end = start + part->p_memsz;
        if (part->p_type == PT_LOAD)
            whole = (struct span){MIN(whole.start, start), MAX(whole.end, end)};
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            writable = (struct span){start, end};
        if (part->p_type == PT_GNU_RELRO)
            relocated_end = end;
        if (part->p_type == PT_TLS && (is_own || strstr(module->dlpi_name, "/libc.")))
            variables_add(module->dlpi_tls_data, part->p_memsz);
    }
    if (span_holds(whole, (uintptr_t)dlsym(RTLD_DEFAULT, "MPIX_Sim_host_light_ranks")))
        *(struct span *)library_code = whole;
    if (!is_own || module_count == MOST_MODULES)
        return 0;
    if (is_program)
        program_image = whole;
    writable.start = MIN(MAX(writable.start, relocated_end), writable.end);
    add_writable(writable, is_program);
    dladdr1((void *)whole.start, &(Dl_info){0}, (void **)&modules[module_count++], RTLD_DL_LINKMAP);
    return 0;
}

struct span variables_find(void)
{
    struct span library_code = {0};
    dl_iterate_phdr(add_module, &library_code);
    return library_code;
}

static size_t remapped_bytes(void)
{
    return remapped.end - remapped.start;
}

static bool is_zero(const char *data, size_t bytes)
{
    return data[0] == 0 && memcmp(data, data + 1, bytes - 1) == 0;
}

/* Most of a large array starts as zeros, which the file has already. */
static void freeze_remapped(void)
{
    size_t page = (size_t)getpagesize(), bytes = remapped_bytes();
    while (bytes > 0 && is_zero((char *)remapped.start + bytes - page, page))
        bytes -= page;
    initial_remapped = memcpy(heap_take_shared(bytes), (void *)remapped.start, bytes);
    initial_remapped_bytes = bytes;
    remapped_file = memfd_create("variables", MFD_CLOEXEC);
    if (ftruncate(remapped_file, (off_t)(remapped_bytes() * (size_t)rank_count)) != 0)
        light_give_up(phrase("the system allows too little address space"));
}

void variables_freeze(void)
{
    size_t most = 0;
    for (int i = 0; i < span_count; i++)
        most += howmany(spans[i].end - spans[i].start, PIECE_BYTES);
    pieces = heap_take_shared(most * sizeof *pieces);
    if (remapped.end)
        freeze_remapped();
    for (int i = 0; i < span_count; i++) {
        for (uintptr_t at = spans[i].start; at < spans[i].end; at += PIECE_BYTES) {
            size_t bytes = MIN(PIECE_BYTES, spans[i].end - at);
            pieces[piece_count++] = (struct piece){
                (char *)at, memcpy(heap_take_shared(bytes), (void *)at, bytes), bytes};
        }
    }
    running->saved = (char **)heap_take_shared(most * sizeof(char *));
}

static void remap(const struct light_rank *to, bool is_new)
{
    if (mmap((void *)remapped.start, remapped_bytes(), PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_FIXED, remapped_file,
             (off_t)(remapped_bytes() * (size_t)to->number)) == MAP_FAILED)
        light_give_up(phrase("the system allows no more mappings of memory"));
    if (is_new)
        memcpy((void *)remapped.start, initial_remapped, initial_remapped_bytes);
}

void variables_switch(struct light_rank *from, struct light_rank *to)
{
    bool is_new = !to->saved;
    if (is_new)
        to->saved = (char **)heap_take_shared((size_t)piece_count * sizeof(char *));
    for (int i = 0; i < piece_count; i++) {
        const struct piece *piece = &pieces[i];
        if (!from->saved[i] && memcmp(piece->place, piece->initial, piece->bytes) != 0)
            from->saved[i] = heap_take_shared(piece->bytes);
        if (from->saved[i])
            memcpy(from->saved[i], piece->place, piece->bytes);
        if (from->saved[i] || to->saved[i])
            memcpy(piece->place, to->saved[i] ? to->saved[i] : piece->initial, piece->bytes);
    }
    if (remapped.end)
        remap(to, is_new);
}

void variables_visit(span_visitor *visit, void *context)
{
    for (int i = 0; i < span_count; i++)
        visit(context, spans[i].start, spans[i].end);
    visit(context, remapped.start, remapped.end);
}
