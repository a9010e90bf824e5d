/* A run of a Python program: its places, and mpi4py's names for what MPI names otherwise. */
#pragma once

#include "job/python_records.h"
#include "tracer/facts.h"

bool facts_are_of_python(const struct facts *facts);
/* With FUNCTION_NONE, any record of that place. NULL if there is none. */
const struct python_site_record *python_site_at(const struct facts *facts, int rank,
                                                uint64_t address, unsigned function);
/* The interned name of the function around a place, or NULL. */
const char *python_scope_at(const struct facts *facts, int rank, uint64_t address);
/* The method that made a call, or outside Python the function's own name. */
const char *python_name_of_call(const struct facts *facts, int rank, struct call_site caller);
/* What to say if the ranks' computing was mostly such as cannot be counted; else it is empty. */
struct phrase python_doubt_about_times(const struct facts *facts);

/* python_names.c. Each result is interned. */
/* "comm.Send" or "comm.send" for MPI_Send, and "MPI.SUM" for MPI_SUM. */
const char *python_name_of(const char *mpi_name, bool is_for_objects);
/* What the program has called there, or else mpi4py's usual name for the function. */
const char *python_method_of(const struct python_site_record *site);
bool python_has_form_for_objects(const char *method);
/* MPI_Send for "comm.send". FUNCTION_NONE unless it is a method for objects. */
enum function python_function_for_objects(const char *method);
/* "float64" for MPI_DOUBLE, or NULL. */
const char *python_dtype_of(const char *datatype);

/* Gives an event's function a number of its own, under the name of the method that called it.
 * `numbers` remembers them by call site. */
uint16_t python_function_in(struct trace *trace, const struct facts *facts, GHashTable *numbers,
                            int rank, struct call_site caller);
