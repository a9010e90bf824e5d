/* From the bytes that ranks sampled to values as people read them. */
#include "tracer/python.h"

static double real_at(const unsigned char *bytes, int size)
{
    union {
        float single;
        double twice;
        long double extended;
    } value = {0};
    memcpy(&value, bytes, MIN((size_t)size, sizeof value));
    return size == sizeof(float)    ? value.single
           : size == sizeof(double) ? value.twice
                                    : (double)value.extended;
}

static const char *text_of_cell(const struct cell_record *cell)
{
    char text[64];
    uint64_t bits = 0;
    int size = CLAMP(cell->bytes, 1, CELL_BYTES), spare_bits = 64 - 8 * MIN(size, 8);
    memcpy(&bits, cell->value, (size_t)MIN(size, 8));
    if (cell->is_unreadable)
        return g_intern_static_string(UNKNOWN_VALUE);
    if (cell->class == CELL_LETTER && g_ascii_isprint((char)bits))
        g_snprintf(text, sizeof text, "'%c'", (char)bits);
    else if (cell->class == CELL_SIGNED || cell->class == CELL_LETTER)
        g_snprintf(text, sizeof text, "%ld", (int64_t)(bits << spare_bits) >> spare_bits);
    else if (cell->class == CELL_REAL)
        g_snprintf(text, sizeof text, "%g", real_at(cell->value, size));
    else if (cell->class == CELL_COMPLEX)
        g_snprintf(text, sizeof text, "%g%+gi", real_at(cell->value, size / 2),
                   real_at(cell->value + size / 2, size / 2));
    else
        g_snprintf(text, sizeof text, cell->class == CELL_UNSIGNED ? "%lu" : "x%02lx", bits);
    return g_intern_string(text);
}

struct cell cell_from(const struct cell_record *record, const struct cell_record *previous,
                      struct memory_traits memory)
{
    return (struct cell){
        record->offset,
        CLAMP(record->bytes, 1, CELL_BYTES),
        record->source,
        record->destination,
        record->is_last,
        record->source == SOURCE_NONE && leftover_may_vary(record, previous, memory),
        text_of_cell(record)};
}

static const char *name_in(const char field[SAMPLE_TYPE_BYTES])
{
    g_autofree char *raw = g_strndup(field, SAMPLE_TYPE_BYTES);
    return interned_printable(raw);
}

static void show_object(struct cell *cell, const struct cell_record *record,
                        const struct facts *facts, int rank)
{
    guint number;
    memcpy(&number, record->value, sizeof number);
    const struct object_record *object = facts_record(facts, rank, RECORD_OBJECT, number);
    g_autofree char *text =
        object ? g_strndup(object->text, sizeof object->text) : g_strdup(UNKNOWN_VALUE);
    cell->text = interned_printable(text);
    cell->may_vary = false;
}

static struct sample *add_sample(struct trace *trace, const struct facts *facts,
                                 const struct sample_record *record)
{
    struct sample *sample = trace_add_sample(trace, record->rank, record->role, record->key);
    sample->bytes = record->bytes;
    sample->extent = record->extent;
    sample->type = name_in(record->type);
    sample->operation = name_in(record->operation);
    if (facts->ranks[record->rank].records[RECORD_PYTHON_SITE]) {
        const char *dtype = python_dtype_of(sample->type);
        sample->type = dtype ? g_intern_string(dtype) : python_name_of(sample->type, false);
        sample->operation = python_name_of(sample->operation, false);
    }
    for (int i = 0; i < MIN(record->cell_count, MOST_CELLS); i++) {
        struct cell cell =
            cell_from(&record->cells[i], i ? &record->cells[i - 1] : NULL, record->memory);
        if (record->cells[i].class == CELL_OBJECT)
            show_object(&cell, &record->cells[i], facts, record->rank);
        g_array_append_val(sample->cells, cell);
    }
    return sample;
}

void samples_take(struct trace *trace, const struct facts *facts)
{
    for (int rank = 0; rank < facts->settings.size; rank++) {
        const struct sample_record *record;
        const struct block_record *block;
        for (guint i = 0, next = 0; (record = facts_record(facts, rank, RECORD_SAMPLE, i)); i++) {
            struct sample *sample = record->key ? add_sample(trace, facts, record) : NULL;
            for (; (block = facts_record(facts, rank, RECORD_BLOCK, next)) && block->sample <= i;
                 next++)
                if (sample && block->is_listed && record->role != SAMPLE_AFTER)
                    g_array_append_vals(
                        sample->blocks,
                        &(struct listed_block){block->count, block->displacement, block->extent},
                        1);
        }
    }
}
