/* Holds each buffer against the heap, and writes it down for the checker, which knows the
 * variables. */
#include "base/hash.h"
#include "libmpi_sim/rma/verify_windows.h"
#include "libmpi_sim/verify/verifier.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

/* A line of the program is written down for at most so many parts of allocations or windows. */
enum { PARTS_FOR_A_LINE = 8, ELEMENTS_OF_A_WALK = 8 };
enum { SEARCHES_FOR_A_LINE = 32, ITEMS_DESCRIBED = 3, MOST_WINDOWS_DESCRIBED = 4096 };

#define MOST_NOTES ((int)(sizeof this_thread()->buffer_notes / sizeof(struct buffer_note)))

static bool is_name(const char *text)
{
    return !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

HOOK void *MPIX_Sim_note_buffer(const volatile void *buffer, const char *text, int pointee,
                                size_t array_bytes, size_t pointee_bytes)
{
    /* A row or a member may stand for all that follows it; only a whole variable has an end. */
    size_t bytes = is_name(text)                       ? array_bytes
                   : *text == '&' && is_name(text + 1) ? pointee_bytes
                                                       : 0;
    this_thread()->buffer_notes[this_thread()->buffer_note_count++ % MOST_NOTES] =
        (struct buffer_note){(const void *)buffer, pointee, bytes};
    return (void *)buffer;
}

static void take_note(struct buffer_record *record)
{
#define POINTEE(number, type, is_floating) \
    [number] = {(is_floating) ? VALUE_FLOATING : VALUE_INTEGER, sizeof(type), #type},
    static const struct value_type pointees[] = {
        [MPISIM_POINTER_POINTEE] = {VALUE_POINTER, sizeof(void *), ""}, MPISIM_POINTEES(POINTEE)};
    const struct buffer_note *notes = this_thread()->buffer_notes;
    int matches = 0;
    for (int i = 0; i < MIN(this_thread()->buffer_note_count, MOST_NOTES); i++) {
        if ((uintptr_t)notes[i].buffer != record->anchor)
            continue;
        record->pointee = pointees[matches++ ? 0 : notes[i].pointee];
        record->array_bytes = MAX(record->array_bytes, notes[i].array_bytes);
    }
}

static struct value_type value_type_of(const struct datatype *basic)
{
    struct value_type type = {VALUE_INTEGER, (int32_t)basic->size, ""};
    const struct datatype *named = datatype_of_element(basic->element);
    enum family family = named && named->number ? named->number->family : FAMILY_BYTE;
    snprintf(type.name, sizeof type.name, "%s", named ? datatype_name(named) : "");
    /* Programs commonly move anything as characters. */
    type.class = basic->size == 1 || family & (FAMILY_BYTE | FAMILY_PAIR) ? VALUE_ANY
                 : family & (FAMILY_FLOATING | FAMILY_COMPLEX)            ? VALUE_FLOATING
                                                                          : VALUE_INTEGER;
    type.bytes /= family == FAMILY_COMPLEX ? 2 : 1;
    return type;
}

static void add_items(struct walker *walker, struct runs runs)
{
    struct buffer_record *record = (struct buffer_record *)walker->packed;
    for (MPI_Count i = 0; i < MIN(runs.count, ITEMS_DESCRIBED); i++)
        if (record->item_count++ < MOST_BUFFER_ITEMS)
            record->items[record->item_count - 1] =
                (struct buffer_item){runs.address + (uintptr_t)(i * runs.stride),
                                     (uint64_t)runs.bytes, value_type_of(runs.type)};
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *subject)
{
    struct buffer_record *record = subject;
    /* The unwinder gives a function's frame address when it has reached the caller. */
    if (record->frame_count > 0)
        record->frame.frame = _Unwind_GetCFA(context);
    if (record->frame_count == 0 && _Unwind_GetIP(context) != record->caller.return_address)
        return _URC_NO_REASON;
    if (record->frame_count > 0 && _Unwind_GetCFA(context) > record->anchor)
        return _URC_END_OF_STACK;
    record->frame_count++;
    record->frame = frame_of(context);
    return _URC_NO_REASON;
}

/* With displacements in bytes, one item may gather several variables. */
static bool may_span_variables(const struct datatype *type)
{
    int combiner = type->recipe.combiner;
    bool may_span = combiner == MPI_COMBINER_STRUCT || combiner == MPI_COMBINER_HINDEXED ||
                    combiner == MPI_COMBINER_HINDEXED_BLOCK || combiner == MPI_COMBINER_HVECTOR;
    for (int i = 0; i < type->recipe.type_count && !may_span; i++)
        may_span = may_span_variables(type->recipe.types[i]);
    return may_span;
}

static struct buffer_shape shape_of(const struct datatype *type, MPI_Count bytes)
{
    struct buffer_shape shape = {bytes / type->size,
                                 type->size,
                                 type->extent,
                                 type->true_lb,
                                 type->true_extent,
                                 .is_derived = !datatype_is_predefined(type),
                                 .is_resized = type->ub_is_marked,
                                 .is_pair = type->number && type->number->family == FAMILY_PAIR};
    if (!shape.is_derived)
        snprintf(shape.name, sizeof shape.name, "%s", datatype_name(type));
    while (type->recipe.combiner != MPI_COMBINER_STRUCT && type->recipe.type_count > 0)
        type = type->recipe.types[0];
    shape.is_struct = type->recipe.combiner == MPI_COMBINER_STRUCT;
    return shape;
}

static _Noreturn void refuse_freed_buffer(const struct buffer_record *record,
                                          const struct heap_block *block)
{
    struct finding_record finding =
        finding_here(FINDING_BUFFER_OVERRUN, SEVERITY_ERROR,
                     phrase("in %s, %s has already been freed",
                            function_name(record->caller.function), record->parameter));
    finding_add_place(&finding, record->rank, block->freed_at, phrase("freed it here"));
    finding.why = phrase("freed memory may already have been given to something else.");
    finding.fix = phrase("free the memory only after its last use.");
    report_and_stop(&finding);
}

static void hold_against_heap(struct buffer_record *record)
{
    struct heap_block block;
    /* A displacement may be the distance to another allocation. */
    if (!(heap_find(record->low, &block) && block.start == record->low) &&
        !heap_find(record->anchor, &block))
        return;
    if (block.freed_at.word)
        refuse_freed_buffer(record, &block);
    bool spans_blocks = record->first_item_high &&
                        (record->first_item_high > block.reach || record->low < block.start);
    record->block = allocation_of(&block);
    record->anchor = block.start == record->low ? record->low : record->anchor;
    /* The checker weighs a name's room. */
    record->has_stopped = !record->name_bytes && !spans_blocks &&
                          (record->high > block.start + block.bytes || record->low < block.start);
}

static uint64_t key_of(const struct buffer_record *record, const struct datatype *type)
{
    return hash_pair(hash_pair(record->caller.word, hash_text(record->parameter)),
                     type->element ? type->element : datatype_signature(type, type->size));
}

static bool is_new_part(const struct buffer_record *record, uint64_t key, uint64_t part)
{
    part = hash_pair(hash_pair(part, record->high - record->low), record->block.bytes);
    return key_set_add(&verifier()->buffers_seen, hash_pair(key, part % PARTS_FOR_A_LINE));
}

/* A variable of another function may lie where an earlier one did, so the stack has to be unwound
 * each time, unless the buffer has turned out to be the caller's own. */
static bool is_new(struct buffer_record *record, uint64_t key)
{
    if (record->block.start)
        return is_new_part(record, key, record->low - record->block.start);
    key = hash_pair(hash_pair(key, record->low), record->high);
    if (record->anchor < (uintptr_t)record)
        return key_set_add(&verifier()->buffers_seen, key);
    key = hash_pair(key, (uintptr_t)record);
    if (key_set_has(&verifier()->buffers_seen, key))
        return false;
    _Unwind_Backtrace(add_frame, record);
    return key_set_add(&verifier()->buffers_seen,
                       record->frame_count > 1 ? hash_pair(key, record->frame.address) : key);
}

/* A loop may pass each element of an array in turn, and a search for holders is slow. */
static bool may_search_again(uint64_t key)
{
    for (uint64_t search = 0; search < SEARCHES_FOR_A_LINE; search++)
        if (key_set_add(&verifier()->buffers_seen, hash_pair(~key, search)))
            return true;
    return false;
}

/* A loop that passes an array's elements one by one shows nothing new after the first few. */
static bool continues_walk(const struct buffer_record *record, const struct datatype *type,
                           uint64_t key)
{
    if (type->shape != SHAPE_BASIC || record->high - record->low != (uint64_t)type->size ||
        record->entry_bytes)
        return false;
    struct walk *walk = &verifier()->walks[key % WALKS];
    uintptr_t step = record->low - walk->last;
    int length = walk->key == key && step == walk->step && step != 0 ? walk->length + 1 : 0;
    *walk = (struct walk){key, record->low, step, MIN(length, ELEMENTS_OF_A_WALK)};
    return length >= ELEMENTS_OF_A_WALK;
}

static bool is_unmapped(uintptr_t address)
{
    int saved = errno;
    bool is_absent = msync((void *)(address & -(uintptr_t)getpagesize()), 1, MS_ASYNC) != 0;
    errno = saved;
    return is_absent;
}

static void look_at_memory(struct buffer_record *record)
{
    record->is_unmapped = record->first_item_high &&
                          (is_unmapped(record->low) || is_unmapped(record->first_item_high - 1));
    record->has_stopped |= record->is_unmapped;
    struct segment segment = program_segment_at(record->anchor);
    if (segment.start && !segment.is_writable)
        record->text_bytes =
            strnlen((const char *)record->anchor, segment.end - record->anchor) + 1;
}

static void write_down(const struct buffer_record *head, struct stream stream, MPI_Count bytes)
{
    union {
        struct buffer_record record;
        char space[sizeof *head + MOST_BUFFER_ITEMS * sizeof *head->items +
                   MOST_HOLDERS * sizeof(struct holder)];
    } entry;
    struct buffer_record *record = memcpy(&entry, head, sizeof *head);
    const struct datatype *type = stream.type;
    struct walker walker = {add_items, true, (char *)record};
    MPI_Count first_bytes = type->shape == SHAPE_BASIC ? bytes : type->size;
    stream_walk(stream, first_bytes, &walker);
    if (record->item_count > MOST_BUFFER_ITEMS && !type->element)
        verify_note_unchecked(UNCHECKED_MEMBERS);
    stream.offset += first_bytes;
    if (record->item_count < MOST_BUFFER_ITEMS)
        stream_walk(stream, MIN(bytes, ITEMS_DESCRIBED * first_bytes) - first_bytes, &walker);
    record->item_count = MIN(record->item_count, MOST_BUFFER_ITEMS);
    record->shape = shape_of(type, bytes);
    record->shape.shares = verifier()->shares;
    struct holder *holders = (struct holder *)(record->items + record->item_count);
    record->holder_count = record->lacks_holders ? 0 : holders_find(record, holders);
    size_t record_bytes = (size_t)((char *)(holders + record->holder_count) - (char *)record);
    bool is_kept = journal_append(&process->host.journal, RECORD_BUFFER, record, record_bytes);
    if (record->has_stopped && is_kept)
        ending_fail(STATUS_ERROR_FOUND);
    if (record->has_stopped)
        ending_give_up(phrase("in %s, %s runs past its allocation",
                              function_name(record->caller.function), record->parameter));
}

static struct buffer_record record_of(const char *name, uintptr_t given, struct stream stream,
                                      MPI_Count bytes)
{
    const struct datatype *type = stream.type;
    MPI_Aint later_items = (bytes / type->size - 1) * type->extent;
    uintptr_t first = stream.base + (uintptr_t)type->true_lb;
    bool may_span = may_span_variables(type);
    struct buffer_record record = {
        process->host.rank,
        current_call->caller,
        process->device->now_ns(),
        .given = given,
        .anchor = may_span && type->true_lb != 0 ? first : given,
        .low = first + (uintptr_t)MIN(0, later_items),
        .high = first + (uintptr_t)(type->true_extent + MAX(0, later_items)),
        .first_item_high = may_span ? first + (uintptr_t)type->true_extent : 0,
        .is_from_fortran = current_call->is_from_fortran,
    };
    snprintf(record.parameter, sizeof record.parameter, "%s", name);
    return record;
}

static OUT_OF_LINE void inspect(const char *name, const void *anchor, struct stream stream,
                                MPI_Count bytes, size_t entry_bytes, size_t name_bytes)
{
    if (bytes <= 0 || !current_call->caller.function)
        return;
    struct buffer_record record = record_of(name, (uintptr_t)anchor, stream, bytes);
    record.entry_bytes = (uint32_t)entry_bytes;
    record.name_bytes = (uint32_t)name_bytes;
    take_note(&record);
    hold_against_heap(&record);
    uint64_t key = key_of(&record, stream.type);
    if ((continues_walk(&record, stream.type, key) || !is_new(&record, key)) && !record.has_stopped)
        return;
    record.lacks_holders = !touches_are_seen() || (!record.block.start && !may_search_again(key));
    look_at_memory(&record);
    write_down(&record, stream, bytes);
}

void verify_shares(int ranks)
{
    if (verifier())
        verifier()->shares = ranks;
}

void verify_buffer(const char *name, const void *anchor, struct stream stream, MPI_Count bytes)
{
    if (!verifier())
        return;
    if (process->host.interpreter) {
        struct stream copy = stream; /* or every call would have to keep the stream in memory */
        process->host.interpreter->check_buffer(&copy, bytes);
    }
    inspect(name, anchor, stream, bytes, 0, 0);
    verifier()->shares = 0;
}

void verify_window_made(const struct window *window)
{
    if (!verifier() || window->size == 0)
        return;
    if (verifier()->windows_described++ >= MOST_WINDOWS_DESCRIBED) {
        verify_note_unchecked(UNCHECKED_WINDOWS);
        return;
    }
    struct stream whole = stream_of(window->base, process->byte);
    struct buffer_record record = record_of("base", whole.base, whole, window->size);
    record.window = window->comm->identity;
    take_note(&record);
    hold_against_heap(&record);
    if (window->flavor == MPI_WIN_FLAVOR_SHARED)
        record.block = (struct allocation){whole.base, (uint64_t)window->size, record.caller};
    if (!record.block.start && record.anchor > (uintptr_t)&record)
        _Unwind_Backtrace(add_frame, &record);
    write_down(&record, whole, window->size);
}

void verify_target(const struct window *window, const struct access_call *call, MPI_Count bytes)
{
    if (!verifier() || window->is_internal || window->flavor == MPI_WIN_FLAVOR_DYNAMIC ||
        bytes == 0)
        return;
    MPI_Aint unit_bytes = window_member(window, call->rank)->unit_bytes;
    struct stream stream = {(uintptr_t)(call->displacement * unit_bytes), call->target.type, 0};
    struct buffer_record record = record_of("", stream.base, stream, bytes);
    record.window = window->comm->identity;
    record.is_target = record.lacks_holders = true;
    record.target = group_process(window->comm->group, call->rank);
    record.unit_bytes = (int)unit_bytes;
    if (verifier()->windows_described <= MOST_WINDOWS_DESCRIBED &&
        is_new_part(&record, hash_pair(key_of(&record, stream.type), record.window), record.low))
        write_down(&record, stream, bytes);
}

void verify_array(const char *name, const void *array, MPI_Count length, size_t entry_bytes)
{
    if (verifier() && array)
        inspect(name, array, stream_of(array, process->byte), length * (MPI_Count)entry_bytes,
                entry_bytes, 0);
}

void verify_processor_name(const char *room, size_t name_bytes)
{
    if (verifier())
        inspect("name", room, stream_of(room, process->byte), MPI_MAX_PROCESSOR_NAME, 1,
                name_bytes);
}

/* The buffer was given to an earlier call, and may have been freed since. */
void verify_message_restarts(const struct p2p_request *self)
{
    struct heap_block block;
    struct stream stream = self->typed.stream;
    if (!self->is_null && heap_find(stream.base, &block) && block.freed_at.word)
        inspect("buf", (const void *)stream.base, stream, (MPI_Count)self->typed.transfer.bytes, 0,
                0);
}
