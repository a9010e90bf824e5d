/* A trace on disk: a header and then parts, each with a checksum. See docs/trace-format.md. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "tracer/analysis/profile.h"
#include "tracer/file/description.h"
#include "tracer/file/trace_file.h"
#include "tracer/work.h"

#define MAGIC "MPISIMTR"
/* A reader skips an index of another name, so the name changes with the index's layout. */
#define INDEX_PART "index2"

enum {
    FORMAT_VERSION = 1,
    /* A shorter trace is indexed when it is opened. */
    LEAST_INDEXED_EVENTS = 1 << 16,
    PIECE_BYTES = 1 << 18,
    LARGEST_DESCRIPTION_BYTES = 1 << 30,
};

struct header {
    char magic[8];
    uint32_t version, event_bytes;
};

struct part {
    char name[8];
    uint64_t bytes, checksum, own_checksum;
};

static uint64_t own_checksum(const struct part *part)
{
    return XXH3_64bits(part, offsetof(struct part, own_checksum));
}

static void write_part(FILE *out, const char *name, const void *contents, size_t bytes)
{
    struct part part = {"", bytes, XXH3_64bits(contents, bytes), 0};
    g_strlcpy(part.name, name, sizeof part.name);
    part.own_checksum = own_checksum(&part);
    fwrite(&part, sizeof part, 1, out);
    if (bytes > 0)
        fwrite(contents, 1, bytes, out);
}

static void write_description(FILE *out, const char *name, json_t *description)
{
    g_autofree char *text = json_dumps(description, JSON_COMPACT);
    write_part(out, name, text, strlen(text));
    json_decref(description);
}

static void *build_index(void *trace)
{
    profile_build(trace);
    return NULL;
}

bool trace_write(struct trace *trace, FILE *out)
{
    struct header header = {"", FORMAT_VERSION, sizeof(struct event)};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    fwrite(&header, sizeof header, 1, out);
    /* Indexing takes about as long as writing the rest. Without a thread it is done afterwards. */
    bool is_indexed = trace->events.count >= LEAST_INDEXED_EVENTS;
    GThread *indexer = is_indexed ? g_thread_try_new(NULL, build_index, trace, NULL) : NULL;
    write_description(out, "run", describe_run(trace));
    write_description(out, "sources", describe_sources(trace));
    write_part(out, "events", trace->events.memory, trace->events.count * sizeof(struct event));
    write_description(out, "results", describe_results(trace));
    if (trace->work->len > 0)
        write_part(out, "work", trace->work->data, trace->work->len * sizeof(struct work_sample));
    if (indexer)
        g_thread_join(indexer);
    if (is_indexed && fflush(out) == 0) {
        profile_build(trace);
        for (const struct table *table = trace->index->tables;
             table < trace->index->tables + INDEX_TABLE_COUNT; table++)
            write_part(out, INDEX_PART, table->memory, table->count * table->item_bytes);
        write_part(out, INDEX_PART, trace->index->profile, sizeof(struct profile));
    }
    write_part(out, "end", "", 0);
    return fflush(out) == 0 && !ferror(out);
}

bool trace_file_is_trace(const char *path)
{
    char magic[sizeof MAGIC] = "";
    FILE *in = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    bool matches = in && fread(magic, sizeof magic - 1, 1, in) == 1 && strcmp(magic, MAGIC) == 0;
    if (in)
        fclose(in);
    return matches;
}

struct reader {
    struct trace *trace;
    uint64_t file_bytes, offset;
    struct trace_index *index;
    int index_parts;
    bool has_results;
};

static bool read_at(const struct reader *self, void *to, size_t bytes, uint64_t offset)
{
    return pread(self->trace->file, to, bytes, (off_t)offset) == (ssize_t)bytes;
}

static bool are_sound(const struct trace *trace, const struct event *events, size_t count,
                      uint64_t *time_ns)
{
    for (const struct event *event = events; event < events + count; *time_ns = event++->time_ns)
        if (event->rank < 0 || event->rank >= trace->size || event->peer >= trace->size ||
            event->time_ns < *time_ns || event->time_ns > trace->end_ns)
            return false;
    return true;
}

/* Reads as much of a part as there is, in little memory. */
static bool verify(const struct reader *self, const struct part *part, uint64_t bytes,
                   bool has_events)
{
    g_autofree struct event *piece = g_malloc(PIECE_BYTES);
    XXH3_state_t *checksum = XXH3_createState();
    XXH3_64bits_reset(checksum);
    bool is_sound = true;
    for (uint64_t done = 0, time_ns = 0; done < bytes && is_sound; done += PIECE_BYTES) {
        size_t length = MIN(PIECE_BYTES, bytes - done);
        is_sound = read_at(self, piece, length, self->offset + done) &&
                   (!has_events || are_sound(self->trace, piece, length / sizeof *piece, &time_ns));
        XXH3_64bits_update(checksum, piece, length);
    }
    is_sound &= bytes < part->bytes || XXH3_64bits_digest(checksum) == part->checksum;
    XXH3_freeState(checksum);
    return is_sound;
}

static bool read_description(const struct reader *self, uint64_t bytes,
                             bool (*read)(struct trace *, json_t *))
{
    g_autofree char *text = bytes < LARGEST_DESCRIPTION_BYTES ? g_malloc(bytes + 1) : NULL;
    json_auto_t *description =
        text && read_at(self, text, bytes, self->offset) ? json_loadb(text, bytes, 0, NULL) : NULL;
    return description && read(self->trace, description);
}

static bool read_index_part(struct reader *self, uint64_t bytes)
{
    self->index = self->index ? self->index : index_new(self->trace);
    if (self->index_parts++ >= INDEX_TABLE_COUNT) {
        self->index->profile = g_renew(struct profile, self->index->profile, 1);
        return bytes == sizeof(struct profile) &&
               read_at(self, self->index->profile, bytes, self->offset);
    }
    struct table *table = &self->index->tables[self->index_parts - 1];
    *table = table_in_file(table->item_bytes, table->count, self->trace->file, self->offset);
    return bytes == table->count * table->item_bytes;
}

static bool read_work(const struct reader *self, uint64_t bytes)
{
    GArray *work = self->trace->work;
    if (bytes % sizeof(struct work_sample) || bytes >= LARGEST_DESCRIPTION_BYTES)
        return false;
    g_array_set_size(work, (guint)(bytes / sizeof(struct work_sample)));
    bool is_sound = read_at(self, work->data, bytes, self->offset);
    FOR_EACH_IN (const struct work_sample, sample, work)
        is_sound = is_sound && sample->rank >= 0 && sample->rank < self->trace->size;
    return is_sound;
}

static bool is_named(const struct part *part, const char *name)
{
    return strncmp(part->name, name, sizeof part->name) == 0;
}

static bool read_part(struct reader *self, const struct part *part, uint64_t bytes)
{
    struct trace *trace = self->trace;
    if (!verify(self, part, bytes, is_named(part, "events")) ||
        (!trace->program && !is_named(part, "run")))
        return false;
    if (is_named(part, "events")) {
        if (trace->events.item_bytes || self->index || bytes / sizeof(struct event) >= INT32_MAX)
            return false;
        trace->events = table_in_file(sizeof(struct event), bytes / sizeof(struct event),
                                      trace->file, self->offset);
    }
    if (bytes < part->bytes)
        return true;
    self->has_results |= is_named(part, "results");
    return is_named(part, "run")       ? read_description(self, bytes, read_run)
           : is_named(part, "sources") ? read_description(self, bytes, read_sources)
           : is_named(part, "work")    ? read_work(self, bytes)
           : is_named(part, "results")
               ? read_description(self, bytes, read_results)
               : !is_named(part, INDEX_PART) || read_index_part(self, bytes);
}

static bool read_parts(struct reader *self, struct phrase *problem)
{
    struct part part = {0};
    while (self->offset + sizeof part <= self->file_bytes && !is_named(&part, "end") &&
           read_at(self, &part, sizeof part, self->offset)) {
        *problem = phrase("it is damaged in the part at byte %lu", self->offset);
        self->offset += sizeof part;
        uint64_t bytes = MIN(part.bytes, self->file_bytes - self->offset);
        if (part.own_checksum != own_checksum(&part) || !read_part(self, &part, bytes))
            return false;
        self->offset += bytes;
    }
    struct trace *trace = self->trace;
    trace->is_cut_off = !is_named(&part, "end");
    trace->is_partial |= !self->has_results;
    if (trace->is_partial)
        trace->end_ns = trace_event(trace, trace_last_step(trace) - 1).time_ns;
    if (self->index_parts > INDEX_TABLE_COUNT)
        trace->index = g_steal_pointer(&self->index);
    *problem = phrase("it is cut off before its first event");
    return trace->program;
}

static bool read_file(struct reader *self, const char *path, struct phrase *problem)
{
    struct header header = {0};
    struct stat status;
    if ((self->trace->file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)) < 0 ||
        fstat(self->trace->file, &status) != 0) {
        *problem = phrase("%s", strerror(errno));
        return false;
    }
    self->file_bytes = (uint64_t)status.st_size;
    self->offset = sizeof header;
    bool is_whole = read_at(self, &header, sizeof header, 0);
    if (memcmp(header.magic, MAGIC, sizeof header.magic) != 0)
        *problem = phrase("it is not a trace that mpisim wrote");
    else if (!is_whole)
        *problem = phrase("it is cut off before its first event");
    else if (header.version > FORMAT_VERSION)
        *problem = phrase("it has format %lu, from a newer mpisim; this one reads up to %d",
                          (uint64_t)header.version, FORMAT_VERSION);
    else if (header.version == 0 || header.event_bytes != sizeof(struct event))
        *problem = phrase("it is damaged in the part at byte %lu", 0UL);
    else
        return read_parts(self, problem);
    return false;
}

struct trace *trace_read(const char *path, struct phrase *problem)
{
    struct reader self = {.trace = trace_new()};
    bool is_read = read_file(&self, path, problem);
    index_free(self.index);
    if (!is_read)
        g_clear_pointer(&self.trace, trace_free);
    return self.trace;
}
