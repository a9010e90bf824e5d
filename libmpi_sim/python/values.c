/* What only the interpreter knows about the program's variables, objects and arrays. */
#include <string.h>

#include "base/hash.h"
#include "base/units.h"
#include "libmpi_sim/datatype/sampling.h"
#include "libmpi_sim/python/python.h"
#include "model/finding_messages.h"

enum { LARGEST_DESCRIBED_BYTES = 1 << 20, CHECKS_FOR_A_LINE = 8 };

uint64_t values_loop_state(bool has_read_clock_or_file)
{
    if (!python_is_free())
        return 0;
    PYTHON_VISIT;
    PyObject *frame = PyEval_GetFrame();
    OWNED PyObject *hash =
        frame ? helper_call("loops", "state", "(Oi)", frame, has_read_clock_or_file) : NULL;
    return hash ? (uint64_t)PyLong_AsLong(hash) : 0;
}

int values_describe_object(const void *pickle, size_t bytes)
{
    if (!python_is_free() || bytes > LARGEST_DESCRIBED_BYTES)
        return -1;
    PYTHON_VISIT;
    struct object_record record = {.rank = process->host.rank};
    OWNED PyObject *answer =
        helper_call("objects", "describe", "(N)",
                    PyMemoryView_FromMemory(pickle, (ssize_t)bytes, PY_BUFFER_READ));
    const char *text;
    if (!answer || !PyArg_ParseTuple(answer, "y", &text))
        return -1;
    snprintf(record.text, sizeof record.text, "%s", text);
    process_record(RECORD_OBJECT, &record, sizeof record);
    return python()->objects_described++;
}

/* NumPy's letters for the kinds of element that a datatype may describe; NULL for any. */
static const char *kinds_for(const struct datatype *basic)
{
    if (!basic || !basic->number || basic->size == 1 || basic->number->family == FAMILY_PAIR)
        return NULL;
    enum cell_class class = cell_class_of(basic);
    return class == CELL_SIGNED || class == CELL_UNSIGNED ? "iu"
           : class == CELL_REAL                           ? "fc"
           : class == CELL_COMPLEX                        ? "c"
                                                          : NULL;
}

struct array {
    const char *name, *dtype, *kind;
    long item_bytes, start, end; /* the last two of all the memory that it is a view of */
};

static void check_type(const struct array *array, const struct datatype *basic)
{
    const char *kinds = kinds_for(basic);
    if (!kinds || !strchr("iufc", *array->kind))
        return;
    /* A complex number may travel as two real ones. */
    long bytes = array->item_bytes / (*array->kind == 'c' && *kinds == 'f' ? 2 : 1);
    if ((strchr(kinds, *array->kind) && bytes == basic->size) ||
        !finding_is_new(FINDING_TYPE_MISMATCH))
        return;
    struct finding_record finding =
        finding_here(FINDING_TYPE_MISMATCH, SEVERITY_ERROR,
                     phrase(MESSAGE_OTHER_DTYPE, function_name(current_call->caller.function),
                            array->name, array->dtype, datatype_name(basic)));
    finding_explain_type_mismatch(&finding);
    finding.fix = phrase("pass the array alone, so that mpi4py takes the datatype from its dtype, "
                         "or make the array with the dtype that you mean.");
    report(&finding);
}

static void check_size(const struct array *array, uintptr_t first, uintptr_t end)
{
    if (end <= (uintptr_t)array->end)
        return;
    struct finding_record finding = finding_here(
        FINDING_BUFFER_OVERRUN, SEVERITY_ERROR,
        phrase("in %s, the count and the datatype reach over %s, but the array %s has room for %s",
               function_name(current_call->caller.function), size_phrase(end - first).text,
               array->name, size_phrase((uintptr_t)array->end - first).text));
    finding.why = phrase("MPI goes by the count that it is given, whatever lies beyond the array.");
    finding.fix = phrase("make the array large enough, or pass it without a count.");
    report_and_stop(&finding);
}

static bool is_due(void)
{
    for (uint64_t check = 0; check < CHECKS_FOR_A_LINE; check++)
        if (key_set_add(&python()->examined, hash_pair(current_call->caller.word, check)))
            return true;
    return false;
}

void values_check_buffer(const struct stream *stream, int64_t bytes)
{
    const struct datatype *type = stream->type;
    if (python_style_at(current_call->caller.return_address) != PYTHON_BUFFER || bytes <= 0 ||
        !python_is_free() || !is_due())
        return;
    PYTHON_VISIT;
    uintptr_t first = stream->base + (uintptr_t)type->true_lb;
    OWNED PyObject *answer = helper_call("arrays", "array_at", "(Ok)", PyEval_GetFrame(), first);
    struct array array;
    if (!answer || !PyArg_ParseTuple(answer, "ssslll", &array.name, &array.dtype, &array.kind,
                                     &array.item_bytes, &array.start, &array.end))
        return;
    check_type(&array, datatype_of_element(type->element));
    /* A datatype of several kinds of element may gather several arrays by their addresses. */
    if (type->shape == SHAPE_BASIC || type->recipe.combiner == MPI_COMBINER_VECTOR)
        check_size(&array, first,
                   first +
                       (uintptr_t)(type->true_extent + (bytes / type->size - 1) * type->extent));
}
