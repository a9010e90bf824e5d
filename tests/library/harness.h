/* Self-checking MPI programs. Each file holds cases, and a run executes the one that it is given.
 */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The test runner reads `ranks` from the source. */
#define CASE(name, ranks)                                       \
    static void name(void);                                     \
    __attribute__((constructor)) static void offer_##name(void) \
    {                                                           \
        offer_case(#name, name);                                \
    }                                                           \
    static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : check_failed(#condition, __FILE__, __LINE__))
#define FAILS_WITH(wanted, call) CHECK(class_of(call) == (wanted))

extern int rank, size;
extern char **arguments;
/* A file sets this from a constructor if it needs more than MPI_THREAD_SINGLE. */
extern int thread_level;

void offer_case(const char *name, void (*run)(void));
_Noreturn void check_failed(const char *condition, const char *file, int line);
int class_of(int error);
void return_errors(void);
int count_in(const MPI_Status *status, MPI_Datatype type);
MPI_Datatype committed(MPI_Datatype type);
/* Zeroed, and freed when the case ends. */
void *scratch(size_t count, size_t item_bytes);
/* From 0 to `bound` - 1. Every rank draws the same sequence. */
int draw(int bound);

#endif
