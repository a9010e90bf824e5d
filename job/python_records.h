/* What a rank that runs Python writes down, since its addresses say nothing about its source. */
#pragma once

#include "model/message.h"

/* Set for an interpreter that is to be a rank, to "SIMULATED,CHECKED,SAMPLED,MODULE". The first
 * three are 0 or 1, and the last is the path of mpi4py's module. It needs them before it joins the
 * job. */
#define PYTHON_VARIABLE "MPISIM_INTERPRETED"

/* How an mpi4py method gets its data. The numbers after these are the collectives on objects. */
enum python_style { PYTHON_UNKNOWN, PYTHON_BUFFER, PYTHON_OBJECT, PYTHON_OBJECT_COLLECTIVE };

/* A place in Python code stands where a return address would. It is made from a hash, so it is the
 * same in all ranks and runs, and lies where no code is ever mapped. */
enum {
    PYTHON_STYLE_SHIFT = 36,
    PYTHON_REGION_SHIFT = 40,
    PYTHON_REGION = 0x30,
    PYTHON_STYLES = 16
};

static inline uint64_t python_address(uint64_t hash, unsigned style)
{
    return (uint64_t)PYTHON_REGION << PYTHON_REGION_SHIFT | (uint64_t)style << PYTHON_STYLE_SHIFT |
           hash % (UINT64_C(1) << PYTHON_STYLE_SHIFT) | 1;
}

static inline bool address_is_python(uint64_t address)
{
    return address >> PYTHON_REGION_SHIFT == PYTHON_REGION;
}

static inline unsigned python_style_at(uint64_t address)
{
    return address_is_python(address) ? (address >> PYTHON_STYLE_SHIFT) % PYTHON_STYLES
                                      : PYTHON_UNKNOWN;
}

/* Different methods can come down to the same calls, as reduce and gather do. */
static inline bool python_styles_differ(struct call_site one, struct call_site other)
{
    unsigned first = python_style_at(one.return_address),
             second = python_style_at(other.return_address);
    return first && second && first != second;
}

enum { PYTHON_NAME_BYTES = 64, PYTHON_TEXT_BYTES = 4096 };

/* There is one for each function of MPI that is called from the place. */
struct python_site_record {
    int32_t rank, line;
    struct call_site caller;
    char method[PYTHON_NAME_BYTES]; /* as in "comm.recv", or "" */
    char scope[PYTHON_NAME_BYTES];  /* the function around it */
    char path[];
};

enum exception_kind {
    EXCEPTION_OTHER,
    EXCEPTION_FROM_MPI,      /* an MPI call returned an error */
    EXCEPTION_NO_BUFFER,     /* a method for buffers was given something else */
    EXCEPTION_HAS_GAPS,      /* or an array that is not contiguous */
    EXCEPTION_ITEM_COUNT,    /* scatter or alltoall was not given an item for each rank */
    EXCEPTION_ONLY_ON_ROOT,  /* the None that gather or reduce returned was used */
    EXCEPTION_NO_RESULT,     /* or that of a method for buffers */
    EXCEPTION_DTYPES_DIFFER, /* between the two arrays of a reduction */
};

/* One that nothing caught. */
struct exception_record {
    int32_t rank;
    enum exception_kind kind;
    uint64_t time_ns;
    struct call_site place; /* the innermost in the program's own code */
    char summary[3 * PYTHON_NAME_BYTES];
    char traceback[];
};

/* A pickled object as Python would print it. A cell of a sample gives its number in the rank. */
struct object_record {
    int32_t rank;
    char text[2 * PYTHON_NAME_BYTES];
};

/* The rank has computed for much longer than was counted. */
struct uncounted_record {
    int32_t rank;
    uint64_t counted_ns, used_ns;
};
