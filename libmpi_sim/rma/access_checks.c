/* What can be wrong with a one-sided transfer, and which bytes of the window it touches. */
#include "base/units.h"
#include "libmpi_sim/rma/verify_windows.h"
#include "model/cause.h"

#include <sys/param.h>

/* The one predefined datatype that a type is built from, or NULL. */
static const struct datatype *basic_unit_of(const struct datatype *type)
{
    if (type->recipe.type_count == 0)
        return object_is_predefined(&type->object) ? type : datatype_of_element(type->element);
    const struct datatype *unit = NULL;
    for (int i = 0; i < type->recipe.type_count; i++) {
        const struct datatype *part = type->recipe.types[i];
        if (part->size == 0)
            continue;
        const struct datatype *parts_unit = basic_unit_of(part);
        if (!parts_unit || (unit && unit != parts_unit))
            return type->element ? datatype_of_element(type->element) : NULL;
        unit = parts_unit;
    }
    return unit;
}

static RARELY int refuse_other_unit(const struct datatype *unit)
{
    fail_describe("the target's datatype is built from %s, so the origin's must be too",
                  datatype_name(unit));
    failure()->kind = FINDING_TYPE_MISMATCH;
    finding_explain_type_mismatch(failure());
    return MPI_ERR_TYPE;
}

static int check_operation(const struct access_call *call, struct control_message *control)
{
    const struct datatype *unit = basic_unit_of(call->target.type);
    if (call->op && !call->op->predefined)
        return fail(MPI_ERR_OP, "one-sided calls take only predefined operations");
    if (call->kind == CONTROL_ACCUMULATE && call->op && call->op->object.handle == MPI_NO_OP)
        return fail(MPI_ERR_OP, "MPI_NO_OP is only for calls that also fetch");
    if (control->bytes == 0)
        return MPI_SUCCESS;
    if (!unit)
        return fail(MPI_ERR_TYPE,
                    "the target's datatype must be built from one predefined datatype");
    const struct typed_memory sides[] = {call->source, call->result};
    for (int i = 0; i < 2; i++)
        if (bytes_in(sides[i]) > 0 && basic_unit_of(sides[i].type) != unit)
            return refuse_other_unit(unit);
    if (!call->op && unit->number->family & (FAMILY_FLOATING | FAMILY_COMPLEX | FAMILY_PAIR))
        return fail(MPI_ERR_TYPE, "%s cannot be compared: use an integer type",
                    datatype_name(unit));
    control->unit = element_of(unit->object.handle);
    control->operation = call->op ? object_index(&call->op->object) : 0;
    return call->op && call->op->predefined->families ? op_check_type(call->op, unit) : MPI_SUCCESS;
}

static struct phrase amount_in(struct typed_memory memory)
{
    return datatype_amount(memory.type->element, (uint64_t)bytes_in(memory));
}

static int check_fit(const struct access_call *call, struct typed_memory from,
                     struct typed_memory to)
{
    MPI_Count bytes = bytes_in(from);
    if (bytes > bytes_in(to)) {
        fail_describe("%s do not fit into %s", amount_in(from).text, amount_in(to).text);
        fail_suggest("give the origin and the target the same count and datatype.");
        failure()->kind = FINDING_TRUNCATION;
        return MPI_ERR_TRUNCATE;
    }
    uint32_t packed = element_of(MPI_PACKED);
    if ((call->kind != CONTROL_PUT && call->kind != CONTROL_GET) || bytes == 0 ||
        from.type == to.type || from.type->element == packed || to.type->element == packed ||
        datatype_signature(from.type, bytes) == datatype_signature(to.type, bytes) ||
        !finding_is_new(FINDING_TYPE_MISMATCH))
        return MPI_SUCCESS;
    struct finding_record finding =
        finding_here(FINDING_TYPE_MISMATCH, SEVERITY_WARNING,
                     phrase("%s copies %s into %s", function_name(current_call->caller.function),
                            amount_in(from).text, amount_in(to).text));
    finding_explain_type_mismatch(&finding);
    report(&finding);
    return MPI_SUCCESS;
}

struct collector {
    struct walker walker;
    struct stretch_list *list;
    int64_t low, high;
};

static void collect(struct walker *walker, struct runs runs)
{
    struct collector *self = (struct collector *)walker;
    struct stretch_list *list = self->list;
    int64_t first = (int64_t)runs.address,
            last = (int64_t)(runs.address + (uintptr_t)((runs.count - 1) * runs.stride));
    list->items = enlarge_array(list->items, list->count, &list->capacity, sizeof *list->items);
    list->items[list->count++] = (struct stretch){first, runs.bytes, runs.count, runs.stride};
    self->low = MIN(self->low, MIN(first, last));
    self->high = MAX(self->high, MAX(first, last) + runs.bytes);
}

static RARELY void explain_range(const struct member_state *member, const struct access_call *call,
                                 int64_t high)
{
    int64_t unit = member->unit_bytes, length = high - call->displacement * unit;
    const struct datatype *element = datatype_of_element(call->target.type->element);
    failure()->why = phrase("a window's size is in bytes, and target_disp counts units of the "
                            "target's disp_unit (%ld B here).",
                            unit);
    if (unit > 1 && call->displacement % unit == 0 && call->displacement + length <= member->size &&
        call->displacement * unit > member->size) {
        failure()->cause = CAUSE_DISPLACEMENT_UNIT;
        fail_suggest(
            "the transfer would fit if target_disp were in bytes: divide it by disp_unit.");
    } else if (element && member->size % element->size != 0 &&
               high <= member->size * element->size) {
        failure()->cause = CAUSE_BYTES_FOR_ITEMS;
        fail_suggest("the window holds no whole number of these items: give its size in bytes.");
    }
}

static int locate(const struct window *window, const struct access_call *call, int64_t bytes,
                  struct stretch_list *stretches)
{
    const struct member_state *member = window_member(window, call->rank);
    bool is_dynamic = window->flavor == MPI_WIN_FLAVOR_DYNAMIC;
    if (bytes > 0 &&
        (call->displacement < 0 || call->displacement > INT64_MAX / 4 / member->unit_bytes))
        return fail_as(FINDING_BUFFER_OVERRUN, MPI_ERR_DISP,
                       "target_disp is %ld, which is outside any window", call->displacement);
    struct collector collector = {{collect, false, NULL}, stretches, INT64_MAX, INT64_MIN};
    stream_walk((struct stream){(uintptr_t)call->displacement * (uintptr_t)member->unit_bytes,
                                call->target.type, 0},
                bytes, &collector.walker);
    if (is_dynamic || bytes == 0 || (collector.low >= 0 && collector.high <= member->size))
        return MPI_SUCCESS;
    fail_describe("the transfer covers bytes %ld to %ld of rank %d's window, which has %s",
                  collector.low, collector.high - 1, call->rank,
                  size_phrase((uint64_t)member->size).text);
    explain_range(member, call, collector.high);
    failure()->kind = FINDING_BUFFER_OVERRUN;
    return MPI_ERR_RMA_RANGE;
}

int access_describe(const struct window *window, const struct access_call *call,
                    struct control_message *control, struct stretch_list *stretches)
{
    MPI_Count target_bytes;
    if (__builtin_mul_overflow(call->target.count, call->target.type->size, &target_bytes))
        return fail(MPI_ERR_COUNT, "%ld items of this datatype are larger than any memory",
                    (long)call->target.count);
    if (call->source.type) {
        RETURN_IF_ERROR(
            check_buffer("origin_addr", call->source.start, call->source.count, call->source.type));
        RETURN_IF_ERROR(check_fit(call, call->source, call->target));
    }
    if (call->result.type) {
        RETURN_IF_ERROR(check_buffer(call->kind == CONTROL_GET ? "origin_addr" : "result_addr",
                                     call->result.start, call->result.count, call->result.type));
        RETURN_IF_ERROR(check_fit(call, call->target, call->result));
    }
    *control =
        (struct control_message){.kind = call->kind,
                                 .caller = current_call->caller,
                                 .fences = window->fences,
                                 .bytes = call->result.type ? target_bytes : bytes_in(call->source),
                                 .data_bytes = bytes_in(call->source) * (call->compare ? 2 : 1)};
    if (call->kind != CONTROL_PUT && call->kind != CONTROL_GET)
        RETURN_IF_ERROR(check_operation(call, control));
    RETURN_IF_ERROR(locate(window, call, control->bytes, stretches));
    verify_target(window, call, control->bytes);
    control->stretch_count = stretches->count;
    return MPI_SUCCESS;
}
