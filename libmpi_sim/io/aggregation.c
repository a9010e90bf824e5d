/* Collective access in two phases. The accessed range is divided among a few ranks, and each of
 * those turns everyone's small pieces of its share into a few large accesses. */
#include "libmpi_sim/io/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    LEAST_SHARE_BYTES = 1 << 20, /* an extent this long gains nothing from being gathered, either */
    MOST_GATHERED_BYTES = 1 << 30,
    MOST_GATHERING_RANKS = 1024 /* each keeps counts for every other */
};

enum stage { SURVEYING, COUNTING, TRADING_EXTENTS, TRADING_DATA, AGREEING_ON_ERRORS, FINISHED };

/* Reduced with MPI_MAX. */
struct survey {
    int64_t minus_start, end, load, file_size, has_small_extents, must_go_alone;
};

enum { EXTENTS, DATA, PARTS };

/* What goes to, or comes from, each rank, in bytes. */
struct traffic {
    int *counts[PARTS], *places[PARTS], *interleaved;
    int totals[PARTS];
};

struct aggregation {
    struct team team;
    enum stage stage;
    bool is_advancing;
    MPI_Request exchange;
    struct survey survey;
    struct traffic own, gathered;
    struct extent_list pieces;
    struct extent *gathered_extents;
    char *gathered_data;
};

static void reduce_to_largest(struct aggregation *self, void *values, int count, MPI_Datatype type)
{
    coll_reduce_everywhere(COLLECTIVE_ALLREDUCE, MPI_IN_PLACE, values, count,
                           object_find(type, HANDLE_DATATYPE), object_find(MPI_MAX, HANDLE_OP),
                           team_next(&self->team), &self->exchange);
}

void aggregation_begin(struct file_access *access)
{
    struct aggregation *self = access->aggregation = allocate(1, sizeof *self);
    const struct extent_list *extents = &access->extents;
    struct survey *survey = &self->survey;
    self->team = team_of(access->file->comm);
    *survey = (struct survey){-INT64_MAX,
                              0,
                              access->bytes + extents->count * (int64_t)sizeof(struct extent),
                              0,
                              access->bytes < extents->count * LEAST_SHARE_BYTES,
                              access->file->is_atomic ||
                                  info_says(access->file->hints, "collective_buffering", "false")};
    for (const struct extent *extent = extents->items;
         extent && extent < extents->items + extents->count; extent++) {
        survey->must_go_alone |= extent->offset < survey->end;
        survey->minus_start = MAX(survey->minus_start, -extent->offset);
        survey->end = extent->offset + extent->bytes;
    }
    file_get_size(access->file, &survey->file_size);
    reduce_to_largest(self, survey, sizeof *survey / sizeof(int64_t), MPI_INT64_T);
}

static void traffic_open(struct traffic *traffic, int size)
{
    traffic->interleaved = allocate(3 * (size_t)size * PARTS, sizeof(int));
    for (int part = 0; part < PARTS; part++) {
        traffic->counts[part] = traffic->interleaved + (PARTS + 2 * part) * size;
        traffic->places[part] = traffic->counts[part] + size;
    }
}

static void traffic_lay_out(struct traffic *traffic, int size)
{
    for (int rank = 0; rank < size; rank++) {
        for (int part = 0; part < PARTS; part++) {
            traffic->places[part][rank] = traffic->totals[part];
            traffic->totals[part] += traffic->counts[part][rank] =
                traffic->interleaved[rank * PARTS + part];
        }
    }
}

/* Cuts this rank's extents at the edges of the shares, and for a read at the end of the file. */
static void divide(struct file_access *access, int size)
{
    struct aggregation *self = access->aggregation;
    struct extent_list *pieces = &self->pieces;
    int64_t start = -self->survey.minus_start, span = self->survey.end - start,
            limit = access->flags & IO_WRITE ? self->survey.end : self->survey.file_size;
    int64_t aggregators = MAX(1, MIN(size, span / LEAST_SHARE_BYTES)),
            share = howmany(span, aggregators);
    traffic_open(&self->own, size);
    traffic_open(&self->gathered, size);
    for (int64_t i = 0; i < access->extents.count; i++) {
        struct extent extent = access->extents.items[i];
        for (int64_t at = extent.offset, end = MIN(at + extent.bytes, limit); at < end;) {
            int64_t owner = (at - start) / share,
                    bytes = MIN(end, start + (owner + 1) * share) - at;
            int *traffic = &self->own.interleaved[owner * size / aggregators * PARTS];
            pieces->items =
                enlarge_array(pieces->items, pieces->count, &pieces->capacity, sizeof extent);
            pieces->items[pieces->count++] = (struct extent){at, bytes};
            traffic[EXTENTS] += (int)sizeof extent;
            traffic[DATA] += (int)bytes;
            at += bytes;
        }
    }
    traffic_lay_out(&self->own, size);
}

struct placed_piece {
    struct extent extent;
    char *data;
};

static int compare_offsets(const void *first, const void *second)
{
    int64_t one = ((const struct extent *)first)->offset,
            other = ((const struct extent *)second)->offset;
    return (one > other) - (one < other);
}

/* Copies between the pieces and the joined extents, into which each falls whole. */
static void shuffle(const struct placed_piece *pieces, size_t count, const struct extent *joined,
                    char *data, bool gathers)
{
    for (const struct placed_piece *piece = pieces; piece < pieces + count; piece++) {
        while (piece->extent.offset >= joined->offset + joined->bytes)
            data += joined++->bytes;
        char *place = data + (piece->extent.offset - joined->offset);
        memcpy(gathers ? place : piece->data, gathers ? piece->data : place,
               (size_t)piece->extent.bytes);
    }
}

static void access_own_share(struct file_access *access)
{
    const struct aggregation *self = access->aggregation;
    bool writes = access->flags & IO_WRITE;
    size_t count = (size_t)self->gathered.totals[EXTENTS] / sizeof(struct extent);
    struct placed_piece *pieces = allocate(count, sizeof *pieces);
    struct extent_list joined = {0};
    char *data = self->gathered_data;
    for (size_t i = 0; i < count; data += pieces[i++].extent.bytes)
        pieces[i] = (struct placed_piece){self->gathered_extents[i], data};
    qsort(pieces, count, sizeof *pieces, compare_offsets);
    for (int64_t i = 0, covered = 0; i < (int64_t)count; i++) {
        int64_t start = MAX(covered, pieces[i].extent.offset),
                end = pieces[i].extent.offset + pieces[i].extent.bytes;
        if (end > start)
            extents_add(&joined, (struct extent){start, end - start});
        covered = MAX(covered, end);
    }
    data = allocate((size_t)self->gathered.totals[DATA], 1);
    if (writes && joined.items)
        shuffle(pieces, count, joined.items, data, true);
    disk_transfer(access->file, writes, &joined, data, &access->system_error);
    if (!writes && joined.items)
        shuffle(pieces, count, joined.items, data, false);
    process->device->spend((uint64_t)self->gathered.totals[DATA]);
    free(data);
    free(joined.items);
    free(pieces);
}

static void trade(struct aggregation *self, int part, const void *sent, const struct traffic *out,
                  void *received, const struct traffic *in)
{
    coll_alltoallv(COLLECTIVE_ALLTOALL, sent, NUMBERS(out->counts[part]),
                   NUMBERS(out->places[part]), MPI_BYTE, received, NUMBERS(in->counts[part]),
                   NUMBERS(in->places[part]), MPI_BYTE, team_next(&self->team), &self->exchange);
}

/* Follows the exchange of the present stage, and starts that of the next. */
static enum stage next_stage(struct file_access *access)
{
    struct aggregation *self = access->aggregation;
    int size = self->team.comm->group->size;
    bool writes = access->flags & IO_WRITE;
    switch (self->stage) {
    case SURVEYING:
        if (self->survey.must_go_alone || !self->survey.has_small_extents ||
            self->survey.load > MOST_GATHERED_BYTES / size || size > MOST_GATHERING_RANKS) {
            access->bytes_done = disk_transfer(access->file, writes, &access->extents, access->data,
                                               &access->system_error);
            return FINISHED;
        }
        divide(access, size);
        access->bytes_done = self->own.totals[DATA];
        coll_even(COLLECTIVE_ALLTOALL, self->own.interleaved, PARTS, MPI_INT,
                  self->gathered.interleaved, PARTS, MPI_INT, team_next(&self->team),
                  &self->exchange);
        return COUNTING;
    case COUNTING:
        traffic_lay_out(&self->gathered, size);
        self->gathered_extents = allocate_unset((size_t)self->gathered.totals[EXTENTS]);
        self->gathered_data = allocate_unset((size_t)self->gathered.totals[DATA]);
        trade(self, EXTENTS, self->pieces.items, &self->own, self->gathered_extents,
              &self->gathered);
        return TRADING_EXTENTS;
    case TRADING_EXTENTS:
        if (writes) {
            trade(self, DATA, access->data, &self->own, self->gathered_data, &self->gathered);
        } else {
            access_own_share(access);
            trade(self, DATA, self->gathered_data, &self->gathered, access->data, &self->own);
        }
        return TRADING_DATA;
    case TRADING_DATA:
        if (writes)
            access_own_share(access);
        reduce_to_largest(self, &access->system_error, 1, MPI_INT);
        return AGREEING_ON_ERRORS;
    default:
        return FINISHED;
    }
}

int aggregation_advance(struct request *request)
{
    struct file_access *access = (struct file_access *)request;
    struct aggregation *self = access->aggregation;
    if (!self || self->is_advancing)
        return self != NULL;
    while (self->stage != FINISHED) {
        int transfers = request_outstanding(object_find(self->exchange, HANDLE_REQUEST));
        if (transfers > 0)
            return transfers;
        self->is_advancing = true; /* a file access lets other threads in */
        completion_wait(&self->exchange, NULL);
        self->stage = next_stage(access);
        self->is_advancing = false;
    }
    object_release(self->team.comm);
    free(self->own.interleaved);
    free(self->gathered.interleaved);
    free(self->pieces.items);
    free(self->gathered_extents);
    free(self->gathered_data);
    free(self);
    access->aggregation = NULL;
    process->device->wake();
    return 0;
}

void aggregation_describe(struct request *request, struct operation_record record)
{
    const struct aggregation *self = ((struct file_access *)request)->aggregation;
    struct request *exchange = self ? object_find(self->exchange, HANDLE_REQUEST) : NULL;
    if (exchange)
        exchange->class->describe(exchange, record);
}
