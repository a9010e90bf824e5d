/* Random datatypes against a naive walk of their type maps. */
#include "harness.h"

enum { TRIALS = 400, MOST_ENTRIES = 20000, MOST_PARTS = 3 };

struct map {
    MPI_Datatype type;
    int count;
    struct {
        long at;
        int bytes;
    } * entries;
    long lb, ub;
    int alignment;
    bool is_bounded, is_resized;
};

static struct map new_map(void)
{
    struct map map = {.alignment = 1};
    map.entries = malloc(MOST_ENTRIES * sizeof *map.entries);
    return map;
}

static void discard(struct map *map)
{
    MPI_Type_free(&map->type);
    free(map->entries);
}

static long extent_of(const struct map *map)
{
    return map->ub - map->lb;
}

static void append(struct map *map, const struct map *part, long at, int items)
{
    for (; items > 0; items--, at += extent_of(part)) {
        for (int i = 0; i < part->count; i++) {
            CHECK(map->count < MOST_ENTRIES);
            map->entries[map->count] = part->entries[i];
            map->entries[map->count++].at += at;
        }
        bool replaces = !map->is_bounded || (part->is_resized && !map->is_resized),
             widens = part->is_resized == map->is_resized;
        if (replaces || (widens && at + part->lb < map->lb))
            map->lb = at + part->lb;
        if (replaces || (widens && at + part->ub > map->ub))
            map->ub = at + part->ub;
        map->is_bounded = true;
        map->is_resized |= part->is_resized;
        map->alignment = part->alignment > map->alignment ? part->alignment : map->alignment;
    }
}

static struct map basic_map(void)
{
    const MPI_Datatype types[] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE};
    struct map map = new_map();
    int kind = draw(4);
    MPI_Type_dup(types[kind], &map.type);
    map.ub = map.alignment = map.entries[0].bytes = 1 << kind;
    map.entries[0].at = 0;
    map.count = 1;
    map.is_bounded = true;
    return map;
}

static void make_subarray(struct map *map, const struct map *part)
{
    int sizes[2], lengths[2], starts[2], is_fortran = draw(2);
    for (int i = 0; i < 2; i++) {
        starts[i] = draw(2);
        lengths[i] = 1 + draw(3);
        sizes[i] = starts[i] + lengths[i] + draw(2);
    }
    MPI_Type_create_subarray(2, sizes, lengths, starts,
                             is_fortran ? MPI_ORDER_FORTRAN : MPI_ORDER_C, part->type, &map->type);
    for (int i = 0, slow = is_fortran, fast = !slow; i < lengths[slow]; i++)
        append(map, part, ((starts[slow] + i) * sizes[fast] + starts[fast]) * extent_of(part),
               lengths[fast]);
    map->lb = 0;
    map->ub = extent_of(part) * sizes[0] * sizes[1];
    map->is_resized = true;
}

static void make_darray(struct map *map, const struct map *part)
{
    int sizes[] = {2 + draw(2), 4 + draw(2)}, cycle = 1 + draw(2), owner = draw(4);
    MPI_Type_create_darray(4, owner, 2, sizes, (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
                           (int[]){MPI_DISTRIBUTE_DFLT_DARG, cycle}, (int[]){2, 2}, MPI_ORDER_C,
                           part->type, &map->type);
    for (int i = 0; i < sizes[0] * sizes[1]; i++)
        if (i / sizes[1] / ((sizes[0] + 1) / 2) == owner / 2 &&
            i % sizes[1] / cycle % 2 == owner % 2)
            append(map, part, i * extent_of(part), 1);
    map->lb = 0;
    map->ub = extent_of(part) * sizes[0] * sizes[1];
    map->is_resized = true;
}

static void make_blocks(struct map *map, const struct map *part, int kind)
{
    int count = 1 + draw(MOST_PARTS), stride = draw(9) - 4, lengths[MOST_PARTS] = {0},
        places[MOST_PARTS];
    MPI_Aint offsets[MOST_PARTS];
    for (int i = 0; i < count; i++) {
        lengths[i] = i == 0 ? 1 + draw(3) : kind > 4 ? draw(3) : lengths[0];
        places[i] = kind == 0 ? i * lengths[0] : kind < 3 ? i * stride : draw(12) - 4;
        offsets[i] = places[i] * (kind % 2 || kind == 0 ? extent_of(part) : 8);
        append(map, part, offsets[i], lengths[i]);
    }
    if (kind == 0)
        MPI_Type_contiguous(count * lengths[0], part->type, &map->type);
    else if (kind == 1)
        MPI_Type_vector(count, lengths[0], stride, part->type, &map->type);
    else if (kind == 2)
        MPI_Type_create_hvector(count, lengths[0], 8L * stride, part->type, &map->type);
    else if (kind == 3)
        MPI_Type_create_indexed_block(count, lengths[0], places, part->type, &map->type);
    else if (kind == 4)
        MPI_Type_create_hindexed_block(count, lengths[0], offsets, part->type, &map->type);
    else if (kind == 5)
        MPI_Type_indexed(count, lengths, places, part->type, &map->type);
    else
        MPI_Type_create_hindexed(count, lengths, offsets, part->type, &map->type);
}

static struct map random_map(int depth);

static void make_struct(struct map *map, const struct map *part, int depth)
{
    struct map other = random_map(depth);
    int lengths[] = {1 + draw(2), 1 + draw(2)};
    MPI_Aint offsets[] = {8L * (draw(6) - 2), 8L * draw(9)};
    append(map, part, offsets[0], lengths[0]);
    append(map, &other, offsets[1], lengths[1]);
    MPI_Type_create_struct(2, lengths, offsets, (MPI_Datatype[]){part->type, other.type},
                           &map->type);
    while (!map->is_resized && extent_of(map) % map->alignment)
        map->ub++;
    discard(&other);
}

static struct map random_map(int depth)
{
    if (depth == 0)
        return basic_map();
    struct map part = random_map(depth - 1), map = new_map();
    int kind = draw(11);
    if (kind < 7) {
        make_blocks(&map, &part, kind);
    } else if (kind == 7) {
        make_subarray(&map, &part);
    } else if (kind == 8) {
        make_darray(&map, &part);
    } else if (kind == 9) {
        make_struct(&map, &part, depth - 1);
    } else {
        append(&map, &part, 0, 1);
        map.lb = 8L * (draw(3) - 1);
        map.ub = map.lb + 8L * (1 + draw(20));
        map.is_resized = true;
        MPI_Type_create_resized(part.type, map.lb, extent_of(&map), &map.type);
    }
    discard(&part);
    return map;
}

/* `items` of a type in memory, and what the naive walk makes of them. */
struct sample {
    struct map map;
    int items, bytes;
    long low, span;
    char *memory, *packed, *unpacked;
    bool overlaps;
};

static struct sample random_sample(void)
{
    struct sample sample = {.map = random_map(1 + draw(3))};
    const struct map *map = &sample.map;
    long high = map->entries[0].at;
    int item_bytes = 0;
    sample.low = high;
    for (int i = 0; i < map->count; i++) {
        long at = map->entries[i].at;
        sample.low = at < sample.low ? at : sample.low;
        high = at + map->entries[i].bytes > high ? at + map->entries[i].bytes : high;
        item_bytes += map->entries[i].bytes;
    }
    MPI_Aint lb, extent;
    int reported_bytes;
    MPI_Type_get_extent(committed(map->type), &lb, &extent);
    CHECK(lb == map->lb && extent == extent_of(map));
    MPI_Type_get_true_extent(map->type, &lb, &extent);
    CHECK(lb == sample.low && extent == high - sample.low);
    MPI_Type_size(map->type, &reported_bytes);
    CHECK(reported_bytes == item_bytes && item_bytes > 0);
    sample.items = 1 + draw(draw(8) ? 4 : 1 + 100000 / item_bytes);
    sample.span = high - sample.low + (sample.items - 1) * extent_of(map);
    sample.memory = calloc((size_t)sample.span, 1);
    sample.unpacked = calloc((size_t)sample.span, 1);
    sample.packed = malloc((size_t)sample.items * (size_t)item_bytes + 1);
    for (long i = 0; i < sample.span; i++)
        sample.memory[i] = (char)(1 + i % 127);
    for (int entry = 0; entry < sample.items * map->count; entry++) {
        long at =
            entry / map->count * extent_of(map) + map->entries[entry % map->count].at - sample.low;
        for (int i = 0; i < map->entries[entry % map->count].bytes; i++) {
            sample.overlaps |= sample.unpacked[at + i] != 0;
            sample.packed[sample.bytes++] = sample.unpacked[at + i] = sample.memory[at + i];
        }
    }
    return sample;
}

static void *origin(const struct sample *sample, const char *memory)
{
    return (void *)((uintptr_t)memory - (uintptr_t)sample->low);
}

static void for_each_sample(void (*run)(const struct sample *sample, char *packed, char *unpacked))
{
    for (int i = 0; i < TRIALS; i++) {
        struct sample sample = random_sample();
        char *packed = malloc((size_t)sample.bytes + 1), *unpacked = calloc((size_t)sample.span, 1);
        run(&sample, packed, unpacked);
        CHECK(memcmp(packed, sample.packed, (size_t)sample.bytes) == 0);
        CHECK(sample.overlaps || memcmp(unpacked, sample.unpacked, (size_t)sample.span) == 0);
        free(packed);
        free(unpacked);
        free(sample.memory);
        free(sample.packed);
        free(sample.unpacked);
        discard(&sample.map);
    }
}

static void pack_and_unpack(const struct sample *sample, char *packed, char *unpacked)
{
    int written = 0, read = 0, promised;
    MPI_Pack_size(sample->items, sample->map.type, WORLD, &promised);
    MPI_Pack(origin(sample, sample->memory), sample->items, sample->map.type, packed, sample->bytes,
             &written, WORLD);
    MPI_Unpack(packed, written, &read, origin(sample, unpacked), sample->items, sample->map.type,
               WORLD);
    CHECK(written == sample->bytes && read == written && promised >= written);
}

static void send_both_ways(const struct sample *sample, char *packed, char *unpacked)
{
    MPI_Status status;
    int elements;
    MPI_Sendrecv(origin(sample, sample->memory), sample->items, sample->map.type, 1 - rank, 0,
                 packed, sample->bytes, MPI_PACKED, 1 - rank, 0, WORLD, &status);
    if (sample->overlaps)
        return;
    MPI_Sendrecv(packed, sample->bytes, MPI_PACKED, 1 - rank, 0, origin(sample, unpacked),
                 sample->items, sample->map.type, 1 - rank, 0, WORLD, &status);
    MPI_Get_elements(&status, sample->map.type, &elements);
    CHECK(elements == sample->items * sample->map.count &&
          count_in(&status, sample->map.type) == sample->items);
}

CASE(packing_follows_the_type_map, 1)
{
    for_each_sample(pack_and_unpack);
}

CASE(messages_follow_the_type_map, 2)
{
    for_each_sample(send_both_ways);
}
