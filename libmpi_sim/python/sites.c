/* The places in the Python program from which MPI is called. */
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "libmpi_sim/python/python.h"

union site_entry {
    struct python_site_record record;
    char space[sizeof(struct python_site_record) + PATH_MAX];
};

static void give_address(union site_entry *entry, unsigned style, unsigned function)
{
    struct python_site_record *record = &entry->record;
    uint64_t hash = hash_pair(hash_pair(hash_text(record->path), hash_text(record->method)),
                              (uint64_t)record->line);
    record->rank = process->host.rank;
    record->caller = call_site_at((void *)python_address(hash, style), function);
}

static void append(const union site_entry *entry)
{
    process_record(RECORD_PYTHON_SITE, entry,
                   sizeof entry->record + strlen(entry->record.path) + 1);
}

struct call_site site_record(PyObject *description, unsigned function)
{
    union site_entry entry = {.record = {0}};
    struct python_site_record *record = &entry.record;
    const char *path, *method, *scope;
    int style;
    if (!description ||
        !PyArg_ParseTuple(description, "yissi", &path, &record->line, &method, &scope, &style)) {
        PyErr_Clear();
        return (struct call_site){0};
    }
    snprintf(record->path, PATH_MAX, "%s", path);
    snprintf(record->method, sizeof record->method, "%s", method);
    snprintf(record->scope, sizeof record->scope, "%s", scope);
    give_address(&entry, (unsigned)style, function);
    if (key_set_add(&python()->recorded_sites, record->caller.word))
        append(&entry);
    return record->caller;
}

struct call_site site_of_last_line(unsigned function)
{
    const struct last_line *last = &python()->last_line;
    union site_entry entry;
    if (!last->code)
        return (struct call_site){0};
    entry.record = (struct python_site_record){.line = last->number};
    memcpy(entry.record.path, last->path, strlen(last->path) + 1);
    give_address(&entry, PYTHON_UNKNOWN, function);
    if (key_set_add(&python()->recorded_sites, entry.record.caller.word))
        append(&entry);
    return entry.record.caller;
}

/* mpi4py calls MPI_Finalize by itself. The line that the rank ran last shows why it has come there.
 */
static struct call_site site_after_the_end(unsigned function)
{
    return function == FUNCTION_FINALIZE ? site_of_last_line(function) : (struct call_site){0};
}

struct call_site site_here(unsigned function)
{
    if (!Py_IsInitialized() || helper_is_running())
        return site_after_the_end(function);
    PYTHON_VISIT;
    PyObject *frame = PyEval_GetFrame();
    if (!frame)
        return site_after_the_end(function);
    OWNED PyObject *code = PyFrame_GetCode(frame);
    OWNED PyObject *number = PyObject_GetAttr(frame, python()->offset_name);
    long offset = PyLong_AsLong(number);
    struct cached_site *cached =
        &python()->sites[hash_pair((uintptr_t)code + function, (uint64_t)offset) % CACHED_SITES];
    if (cached->code == code && cached->offset == offset && cached->caller.function == function)
        return cached->caller;

    OWNED PyObject *answer =
        helper_call("places", "find_call", "(Os)", frame, function_name(function));
    PyObject *description = NULL;
    int is_in_frame = false;
    if (answer)
        PyArg_ParseTuple(answer, "Op", &description, &is_in_frame);
    struct call_site caller = site_record(description, function);
    /* The helper keeps the code alive, so its address is not used again. */
    if (is_in_frame)
        *cached = (struct cached_site){code, offset, caller};
    return caller;
}

static bool is_library(const char *path)
{
    return *path == '<' || strstr(path, "/lib/python3") || strstr(path, "/lib64/python3") ||
           strstr(path, "/lib/mpisim/");
}

/* No Python code can run in a signal handler, but faulthandler has just written the stack. */
void site_find_line(struct position_record *position)
{
    static const char before[] = "  File \"", after[] = "\", line ";
    char text[PYTHON_TEXT_BYTES] = "";
    position->frame_count = 0;
    if (pread(python()->stack_file, text, sizeof text - 1, 0) <= 0)
        return;
    for (char *path = text, *end; (path = strstr(path, before)) && (end = strstr(path, after));
         path = end + 1) {
        *end = '\0';
        path += strlen(before);
        if (is_library(path))
            continue;
        union site_entry entry = {.record = {.line = (int)strtol(end + strlen(after), NULL, 10)}};
        memccpy(entry.record.path, path, 0, PATH_MAX);
        give_address(&entry, PYTHON_UNKNOWN, FUNCTION_NONE);
        append(&entry);
        position->frames[position->frame_count++] = entry.record.caller.return_address;
        return;
    }
}
