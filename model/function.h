/* The MPI functions by number. The numbers change with the table, so traces store the names. */
#ifndef MODEL_FUNCTION_H
#define MODEL_FUNCTION_H

#include "function_ids.h"

extern const char *const function_names[FUNCTION_COUNT];

static inline const char *function_name(unsigned function)
{
    return function < FUNCTION_COUNT ? function_names[function] : "";
}

#endif
