/* The files that the program writes: who writes which bytes, and how far its output has got when
 * it communicates. A stream is followed by its position, since the C library writes it unseen. */
#include "base/hash.h"
#include "libmpi_sim/io/file.h"
#include "libmpi_sim/verify/verifier.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>

enum { MOST_KEPT_BYTES = 1 << 20, MOST_MARKS = 1 << 14 };

static struct file_state *files(void)
{
    return &verifier()->files;
}

/* Nothing is moved by it, so it must not pass for the program's own seek. */
static int64_t position_of(int descriptor)
{
    return syscall(SYS_lseek, descriptor, 0, SEEK_CUR);
}

static void mark(uint64_t file, int64_t *marked, int64_t offset)
{
    if (offset == *marked || *marked == OFFSET_UNKNOWN)
        return;
    *marked = files()->marks_recorded++ < MOST_MARKS ? offset : OFFSET_UNKNOWN;
    struct output_mark_record record = {process->host.rank, file, *marked};
    process_record(RECORD_OUTPUT_MARK, &record, sizeof record);
}

/* Returns 0 for what is no regular file. */
static uint64_t record_file(int descriptor)
{
    union {
        struct file_record record;
        char space[sizeof(struct file_record) + PATH_MAX];
    } entry = {.space = ""};
    char link[32];
    struct stat status;
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink == 0 ||
        readlink(link, entry.record.path, PATH_MAX - 1) <= 0)
        return 0;
    entry.record.rank = process->host.rank;
    entry.record.file = hash_text(entry.record.path);
    process_record(RECORD_FILE, &entry, sizeof entry.record + strlen(entry.record.path) + 1);
    return entry.record.file;
}

static size_t bytes_to_keep(int64_t bytes)
{
    return (size_t)MIN(bytes, MOST_KEPT_BYTES - files()->kept_bytes);
}

/* `data` may be NULL. */
static void record_access(struct file_access_record head, const void *data)
{
    if (files()->accesses_recorded++ >= MOST_FILE_ACCESSES)
        return;
    size_t clock_bytes = (size_t)explorer()->width * sizeof(uint32_t),
           kept = data ? bytes_to_keep(head.end - head.start) : 0;
    struct file_access_record *record = allocate(1, sizeof head + clock_bytes + kept);
    *record = head;
    record->rank = process->host.rank;
    record->actor = explorer()->actor;
    record->time_ns = process->device->now_ns();
    record->kept_bytes = (int64_t)kept;
    files()->kept_bytes += (int64_t)kept;
    memcpy(record->clock, explorer()->clock, clock_bytes);
    if (data)
        memcpy(record->clock + explorer()->width, data, kept);
    process_record(RECORD_FILE_ACCESS, record, sizeof head + clock_bytes + kept);
    free(record);
}

void verify_file_opened(struct file *file)
{
    if (verifier() && !(file->mode & MPI_MODE_RDONLY) &&
        (file->identity = record_file(file->descriptor)))
        mark(file->identity, &(int64_t){0}, OFFSET_UNKNOWN);
}

/* The shared pointer gives each access bytes of its own, and atomic mode makes overlaps lawful. */
void verify_file_access(const struct file_access *access)
{
    const struct file *file = access->file;
    if (!file->identity || file->is_atomic || access->flags & IO_SHARED)
        return;
    bool writes = access->flags & IO_WRITE;
    const char *data = access->data;
    for (const struct extent *at = access->extents.items;
         at < access->extents.items + access->extents.count; data += at++->bytes)
        record_access((struct file_access_record){.kind = writes ? FILE_WRITE : FILE_READ,
                                                  .file = file->identity,
                                                  .caller = current_call->caller,
                                                  .start = at->offset,
                                                  .end = at->offset + at->bytes,
                                                  .etype_bytes = access->flags & IO_AT
                                                                     ? file->view.etype_bytes
                                                                     : 0,
                                                  .item_bytes = access->stored_type->size},
                      writes ? data : NULL);
}

/* The library's own files, and those of other threads, are left out. */
static bool is_programs_turn(void)
{
    return !current_call && !files()->is_busy && process->phase == RANK_INITIALIZED &&
           pthread_equal(pthread_self(), process->main_thread) && !verifier()->has_other_callers;
}

static struct open_file *open_file_of(int descriptor)
{
    for (int i = 0; i < files()->open_count; i++)
        if (files()->open[i].descriptor == descriptor)
            return is_programs_turn() ? &files()->open[i] : NULL;
    return NULL;
}

/* It costs system calls, and the usual execution shows the mistake as well as any. */
static bool follows_writes(void)
{
    return process->host.job->replay.choices.count == 0 &&
           files()->accesses_recorded < MOST_FILE_ACCESSES;
}

static void record_write(const struct open_file *open, int64_t start, int64_t end, const void *data)
{
    record_access((struct file_access_record){.kind = open->appends ? FILE_APPEND : FILE_WRITE,
                                              .file = open->file,
                                              .caller = open->opened_at,
                                              .start = start,
                                              .end = end},
                  data);
}

static void on_open(int descriptor, FILE *stream, int flags, const void *code)
{
    if (descriptor < 0 || (flags & O_ACCMODE) == O_RDONLY || !is_programs_turn() ||
        files()->open_count == MOST_OPEN_FILES)
        return;
    struct open_file open = {descriptor,
                             stream,
                             record_file(descriptor),
                             call_site_at((void *)program_frame_from((uintptr_t)code), 0),
                             position_of(descriptor),
                             .appends = flags & O_APPEND};
    if (!open.file)
        return;
    /* The run-time libraries of C++ and Fortran have buffers of their own. */
    open.shows_progress = stream && open.opened_at.return_address == (uintptr_t)code;
    mark(open.file, &open.marked, open.position);
    files()->open[files()->open_count++] = open;
    if (flags & O_TRUNC && follows_writes())
        record_access((struct file_access_record){.kind = FILE_TRUNCATE,
                                                  .file = open.file,
                                                  .caller = open.opened_at,
                                                  .end = INT64_MAX},
                      NULL);
}

/* The stream may be for writing only, so the file is opened once more. The caller frees it. */
static char *read_back(const struct open_file *open, int64_t start, size_t bytes)
{
    char link[32], *data = allocate(1, bytes + 1);
    snprintf(link, sizeof link, "/proc/self/fd/%d", open->descriptor);
    int file = bytes ? openat(AT_FDCWD, link, O_RDONLY | O_CLOEXEC) : -1;
    bool is_read = file >= 0 && pread(file, data, bytes, start) == (ssize_t)bytes;
    if (file >= 0)
        close(file);
    if (!is_read)
        free(data);
    return is_read ? data : NULL;
}

static void catch_up(struct open_file *open)
{
    if (!open->stream || !follows_writes())
        return;
    int error = errno;
    int64_t start = open->position, end = open->position = position_of(open->descriptor);
    if (end > start && __fwriting(open->stream)) {
        files()->is_busy = true;
        char *data = open->appends ? NULL : read_back(open, start, bytes_to_keep(end - start));
        record_write(open, start, end, data);
        free(data);
        files()->is_busy = false;
    }
    errno = error;
}

/* A stream's own seek or close would flush it too. */
static void before_move(int descriptor, bool flushes)
{
    struct open_file *open = open_file_of(descriptor);
    if (open && flushes && open->stream && __fpending(open->stream) > 0)
        fflush(open->stream);
    if (open)
        catch_up(open);
}

static void after_move(int descriptor)
{
    struct open_file *open = open_file_of(descriptor);
    if (!open || !open->stream)
        return;
    /* A stream may have read ahead of the place at which it will write. */
    open->position = ftello(open->stream);
    open->shows_progress = false;
}

static void on_close(int descriptor)
{
    for (int i = 0; i < files()->open_count; i++)
        if (files()->open[i].descriptor == descriptor)
            files()->open[i] = files()->open[--files()->open_count];
}

static void on_write(int descriptor, const void *data, int64_t bytes, int64_t offset)
{
    const struct open_file *open = open_file_of(descriptor);
    if (!open || open->stream || bytes <= 0 || !follows_writes())
        return;
    int64_t start = offset >= 0 ? offset : position_of(descriptor) - bytes;
    record_write(open, start, start + bytes, data);
}

const struct file_observer files_observer = {on_open, before_move, after_move, on_close, on_write};

void files_call_begins(const struct call *call)
{
    for (struct open_file *open = files()->open; open < files()->open + files()->open_count;
         open++) {
        if (call->caller.function == FUNCTION_FINALIZE && open->stream)
            fflush(open->stream); /* later writes are not followed */
        if (call->flags & CALL_TRACED)
            catch_up(open);
    }
}

void files_mark_progress(void)
{
    int error = errno;
    mark(STANDARD_OUTPUT, &files()->output_marked,
         MAX(0, position_of(STDOUT_FILENO)) + (int64_t)__fpending(stdout));
    for (struct open_file *open = files()->open; open < files()->open + files()->open_count; open++)
        mark(open->file, &open->marked,
             open->shows_progress ? ftello(open->stream) : OFFSET_UNKNOWN);
    errno = error;
}
