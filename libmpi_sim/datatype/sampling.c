#include "libmpi_sim/datatype/sampling.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <sys/uio.h>

#include "libmpi_sim/runtime/call.h"

/* The ranks share the values evenly. A record costs as much to open as some more of them. */
enum { SAMPLED_VALUES = 1 << 17, VALUES_PER_RECORD = 16, MOST_CELLS_IN_BLOCK = 32 };

bool sampling_is_due(void)
{
    return settings()->traced && !process->is_trace_paused &&
           process->host.rank < MOST_SAMPLED_RANKS &&
           process->sampled_values <
               (uint64_t)(SAMPLED_VALUES / MIN(settings()->size, MOST_SAMPLED_RANKS));
}

void sampling_charge(int values)
{
    process->sampled_values += (uint64_t)values + VALUES_PER_RECORD;
}

bool memory_peek(void *to, uintptr_t from, size_t bytes)
{
    return process_vm_readv(process->pid, &(struct iovec){to, bytes}, 1,
                            &(struct iovec){(void *)from, bytes}, 1, 0) == (ssize_t)bytes;
}

/* The C library makes its stack guard of the kernel's random bytes, with a zero in front. */
struct memory_traits memory_traits_at(uintptr_t address)
{
    uint64_t random;
    Dl_info file;
    memcpy(&random, (const void *)getauxval(AT_RANDOM), sizeof random);
    return (struct memory_traits){address, random & ~(uint64_t)UINT8_MAX,
                                  dladdr((const void *)address, &file) != 0};
}

enum cell_class cell_class_of(const struct datatype *basic)
{
    if (!basic || !basic->number || basic->number->family == FAMILY_BYTE ||
        basic->object.handle == MPI_PACKED)
        return CELL_BYTE;
    if (basic->object.handle == MPI_CHAR || basic->object.handle == MPI_CHARACTER)
        return CELL_LETTER;
    enum representation as = basic->number->representation;
    if (as <= AS_INT64)
        return CELL_SIGNED;
    if (as >= AS_UINT8 && as <= AS_UINT64)
        return CELL_UNSIGNED;
    if (as >= AS_FLOAT && as <= AS_LONG_DOUBLE)
        return CELL_REAL;
    return as == AS_COMPLEX_FLOAT || as == AS_COMPLEX_DOUBLE ? CELL_COMPLEX : CELL_BYTE;
}

void sample_begin(struct sampler *sampler, enum sample_role role, struct stream buffer)
{
    static const struct {
        int combiner;
        const char *name;
    } makers[] = {{MPI_COMBINER_CONTIGUOUS, "contiguous"},
                  {MPI_COMBINER_VECTOR, "vector"},
                  {MPI_COMBINER_HVECTOR, "hvector"},
                  {MPI_COMBINER_INDEXED, "indexed"},
                  {MPI_COMBINER_HINDEXED, "hindexed"},
                  {MPI_COMBINER_INDEXED_BLOCK, "indexed_block"},
                  {MPI_COMBINER_HINDEXED_BLOCK, "hindexed_block"},
                  {MPI_COMBINER_STRUCT, "struct"},
                  {MPI_COMBINER_SUBARRAY, "subarray"},
                  {MPI_COMBINER_DARRAY, "darray"},
                  {MPI_COMBINER_RESIZED, "resized"},
                  {MPI_COMBINER_DUP, "dup"}};
    struct sample_record *sample = &sampler->record;
    const struct datatype *type = buffer.type;
    *sample = (struct sample_record){process->host.rank, .role = role,
                                     .memory = memory_traits_at(buffer.base)};
    sampler->block_count = 0;
    const char *name = type ? datatype_name(type) : "";
    for (size_t i = 0; type && i < sizeof makers / sizeof *makers; i++) {
        if (makers[i].combiner == type->recipe.combiner) {
            name = makers[i].name;
            sample->extent = type->extent;
        }
    }
    snprintf(sample->type, sizeof sample->type, "%s", name);
}

struct collector {
    struct walker walker;
    struct sample_record *sample;
    struct sampled_block block;
    int limit;
    struct iovec places[MOST_CELLS], values[MOST_CELLS];
};

static void collect_cell(struct collector *self, uintptr_t address, const struct datatype *type)
{
    int number = self->sample->cell_count++;
    struct cell_record *cell = &self->sample->cells[number];
    uintptr_t buffer = self->sample->memory.address;
    *cell = (struct cell_record){buffer ? (int64_t)(address - buffer) : 0, self->block.source,
                                 self->block.destination, cell_class_of(type),
                                 .bytes = (uint8_t)MIN(type->size, CELL_BYTES)};
    self->places[number] = (struct iovec){(void *)address, cell->bytes};
    self->values[number] = (struct iovec){cell->value, cell->bytes};
}

static void collect(struct walker *walker, struct runs runs)
{
    struct collector *self = (struct collector *)walker;
    for (MPI_Count run = 0; run < runs.count && self->sample->cell_count < self->limit; run++)
        for (MPI_Count at = 0;
             at + runs.type->size <= runs.bytes && self->sample->cell_count < self->limit;
             at += runs.type->size)
            collect_cell(self, runs.address + (uintptr_t)(run * runs.stride + at), runs.type);
}

static void add_cells(struct sample_record *sample, struct sampled_block block, int share)
{
    int first = sample->cell_count;
    struct collector collector = {
        {collect, true, NULL}, sample, block, .limit = MIN(MOST_CELLS, first + share)};
    if (block.bytes > 0 && first < MOST_CELLS)
        stream_walk(block.stream, MIN(block.bytes, share * CELL_BYTES), &collector.walker);
    unsigned long count = (unsigned long)(sample->cell_count - first);
    ssize_t read = process_vm_readv(process->pid, collector.values + first, count,
                                    collector.places + first, count, 0);
    for (int i = first; i < sample->cell_count; i++) {
        block.bytes -= sample->cells[i].bytes;
        sample->cells[i].is_unreadable = (read -= sample->cells[i].bytes) < 0;
    }
    if (block.bytes > 0 && sample->cell_count > 0)
        sample->cells[sample->cell_count - 1].is_last = true;
}

/* Joins the runs of a block into one series, if they are alike and evenly spaced. */
struct outliner {
    struct walker walker;
    struct runs all;
    bool is_uneven;
};

static void outline(struct walker *walker, struct runs runs)
{
    struct outliner *self = (struct outliner *)walker;
    struct runs *all = &self->all;
    if (runs.stride == runs.bytes)
        runs = (struct runs){runs.address, runs.bytes * runs.count, 1, 0, runs.type};
    if (all->count == 0) {
        *all = runs;
        return;
    }
    if (all->count == 1)
        all->stride = (MPI_Aint)(runs.address - all->address);
    self->is_uneven |= runs.type != all->type || runs.bytes != all->bytes ||
                       (runs.count > 1 && runs.stride != all->stride) ||
                       runs.address != all->address + (uintptr_t)(all->count * all->stride);
    all->count += runs.count;
}

static struct block_record describe_block(const struct sampler *sampler, struct sampled_block block)
{
    const struct datatype *type = block.stream.type;
    uintptr_t buffer = sampler->record.memory.address;
    struct outliner outliner = {.walker = {outline, true, NULL}};
    if (block.bytes > 0 && type->element)
        stream_walk(block.stream, block.bytes, &outliner.walker);
    struct runs all = outliner.all;
    return (struct block_record){.rank = process->host.rank,
                                 .peer = block.peer,
                                 .is_listed = block.is_listed,
                                 .is_part = type->recipe.combiner == MPI_COMBINER_SUBARRAY,
                                 .displacement = (int64_t)(block.stream.base - buffer),
                                 .count = type->size ? block.bytes / type->size : 0,
                                 .extent = type->extent,
                                 .offset = (int64_t)(all.address - buffer),
                                 .runs = outliner.is_uneven ? 0 : all.count,
                                 .run_bytes = all.bytes,
                                 .stride = all.stride,
                                 .element_bytes = all.type ? all.type->size : 0};
}

static bool is_pickle(const unsigned char *start, MPI_Count bytes)
{
    enum { PROTOCOL = 0x80, STOP = '.' };
    unsigned char first, last;
    return bytes > 2 && memory_peek(&first, (uintptr_t)start, 1) && first == PROTOCOL &&
           memory_peek(&last, (uintptr_t)(start + bytes - 1), 1) && last == STOP;
}

/* mpi4py sends an object as its pickled bytes, and in a collective call their number before. */
static bool add_object(struct sample_record *sample, struct sampled_block block)
{
    unsigned style = python_style_at(current_call->caller.return_address);
    const unsigned char *start = stream_address(block.stream);
    if (block.stream.type != process->byte) {
        if (style >= PYTHON_OBJECT_COLLECTIVE)
            snprintf(sample->type, sizeof sample->type, "len(pickle)");
        return style >= PYTHON_OBJECT && sample->role == SAMPLE_BEFORE;
    }
    int number = sample->role != SAMPLE_BEFORE && is_pickle(start, block.bytes) &&
                         sample->cell_count < MOST_CELLS
                     ? process->host.interpreter->describe_object(start, (size_t)block.bytes)
                     : -1;
    if (number < 0 && style < PYTHON_OBJECT)
        return false;
    snprintf(sample->type, sizeof sample->type, "pickle");
    /* The room for an object is mpi4py's, and holds nothing yet. */
    if (number < 0)
        return sample->role == SAMPLE_BEFORE;
    struct cell_record *cell = &sample->cells[sample->cell_count];
    *cell = (struct cell_record){sample->cell_count++, block.source, block.destination, CELL_OBJECT,
                                 .bytes = 1};
    memcpy(cell->value, &number, sizeof number);
    return true;
}

void sample_add(struct sampler *sampler, struct sampled_block block, int blocks)
{
    sampler->record.bytes += block.bytes;
    if (process->host.interpreter && block.stream.type && add_object(&sampler->record, block))
        return;
    add_cells(&sampler->record, block, MAX(1, MIN(MOST_CELLS_IN_BLOCK, MOST_CELLS / blocks)));
    /* With MPI_BOTTOM, a block's place would be an address. */
    if (blocks <= MOST_SAMPLED_BLOCKS && sampler->record.memory.address && block.stream.type)
        sampler->blocks[sampler->block_count++] = describe_block(sampler, block);
}

void sample_record(struct sampler *sampler, uint64_t key)
{
    struct sample_record *sample = &sampler->record;
    sample->key = key;
    sample->cell_count = key ? sample->cell_count : 0;
    process_record(RECORD_SAMPLE, sample,
                   offsetof(struct sample_record, cells) +
                       (size_t)sample->cell_count * sizeof *sample->cells);
    for (int i = 0; i < sampler->block_count; i++) {
        sampler->blocks[i].sample = process->samples_taken;
        process_record(RECORD_BLOCK, &sampler->blocks[i], sizeof *sampler->blocks);
    }
    process->samples_taken++;
    sampling_charge(sample->cell_count);
}

void sample_whole(enum sample_role role, uint64_t key, struct stream buffer, MPI_Count bytes,
                  int source)
{
    struct sampler sampler;
    sample_begin(&sampler, role, buffer);
    sample_add(&sampler, (struct sampled_block){buffer, bytes, source, SOURCE_NONE, source, false},
               1);
    sample_record(&sampler, key);
}
