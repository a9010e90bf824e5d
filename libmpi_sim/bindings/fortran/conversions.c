/* Strings and scratch memory, between Fortran and C. */
#include "libmpi_sim/bindings/fortran/fortran.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void fortran_give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (MPIX_Sim_give_up)
        MPIX_Sim_give_up(format, arguments);
    fputs("mpisim: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    PMPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

void *fortran_allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        fortran_give_up("the Fortran bindings ran out of memory");
    return memory;
}

void fortran_scratch_begin(struct scratch *scratch)
{
    scratch->used = 0;
    scratch->far = NULL;
}

void *fortran_scratch_take(struct scratch *scratch, int count, size_t size)
{
    size_t words = count > 0 ? (size_t)count * size / sizeof(void *) + 1 : 1;
    if (scratch->used + words <= sizeof scratch->near / sizeof *scratch->near) {
        scratch->used += words;
        return &scratch->near[scratch->used - words];
    }
    void **block = fortran_allocate((words + 1) * sizeof *block);
    *block = scratch->far;
    scratch->far = block;
    return block + 1;
}

void fortran_scratch_end(struct scratch *scratch)
{
    while (scratch->far) {
        void **block = scratch->far;
        scratch->far = *block;
        free(block);
    }
}

static size_t trimmed_length(const char *text, size_t length)
{
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return length;
}

char *fortran_string(struct scratch *scratch, const char *text, size_t length, bool keeps_indent)
{
    for (length = trimmed_length(text, length); !keeps_indent && length > 0 && *text == ' '; text++)
        length--;
    char *copy = fortran_scratch_take(scratch, 1, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void fortran_give_string(char *target, size_t length, const char *text)
{
    memset(target, ' ', length);
    memcpy(target, text, strnlen(text, length));
}

static char **string_list(struct scratch *scratch, const char *texts, size_t length, size_t step,
                          int count)
{
    char **list = fortran_scratch_take(scratch, count + 1, sizeof *list);
    for (int i = 0; i < count; i++)
        list[i] = fortran_string(scratch, texts + (size_t)i * step, length, false);
    list[count] = NULL;
    return list;
}

char **fortran_strings(struct scratch *scratch, const char *texts, size_t length, int count)
{
    return string_list(scratch, texts, length, length, count > 0 ? count : 0);
}

char **fortran_arguments(struct scratch *scratch, const char *texts, size_t length, int stride)
{
    if (fortran_is_no_arguments(texts) || stride <= 0)
        return MPI_ARGV_NULL;
    size_t step = length * (size_t)stride;
    int count = 0;
    while (trimmed_length(texts + (size_t)count * step, length) > 0)
        count++;
    return string_list(scratch, texts, length, step, count);
}

char ***fortran_argument_lists(struct scratch *scratch, const char *texts, size_t length, int count)
{
    if (fortran_is_no_arguments(texts) || count <= 0)
        return MPI_ARGVS_NULL;
    char ***lists = fortran_scratch_take(scratch, count, sizeof *lists);
    for (int i = 0; i < count; i++)
        lists[i] = fortran_arguments(scratch, texts + (size_t)i * length, length, count);
    return lists;
}
