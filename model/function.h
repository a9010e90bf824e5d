/* The MPI functions by number. The numbers change with the table, so traces store the names. */
#ifndef MODEL_FUNCTION_H
#define MODEL_FUNCTION_H

#include "function_ids.h"
#include <stdbool.h>

extern const char *const function_names[FUNCTION_COUNT];

static inline const char *function_name(unsigned function)
{
    return function < FUNCTION_COUNT ? function_names[function] : "";
}

/* The others that take part in collective calls do so for the library's own ends. */
static inline bool function_is_collective(unsigned function)
{
    return function >= FUNCTION_BARRIER && function <= FUNCTION_INEIGHBOR_ALLTOALLW;
}

#endif
