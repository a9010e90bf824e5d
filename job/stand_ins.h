/* The libraries of other MPIs that ours can stand in for. make/stand_ins.mk reads their names. */
#pragma once

#include <stddef.h>
#include <string.h>

#define REDIRECTION_FILE "redirection.so"

struct stand_in {
    const char *owner, *file;
    const char *libraries; /* the first is the file's own soname */
    /* Programs ask these of that MPI's launcher. Debian's h5py chooses its parallel build so. */
    const char *rank_variable, *size_variable;
};

/* By the name under which a program asks the loader for a library. NULL if that is none of them. */
static inline const struct stand_in *stand_in_for(const char *library)
{
    static const struct stand_in stand_ins[] = {
        {"Open MPI", "libmpisim_open_mpi.so",
         "libmpi.so.40 libmpi_mpifh.so.40 libmpi_usempi_ignore_tkr.so.40 libmpi_usempif08.so.40",
         "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"MPICH", "libmpisim_mpich.so",
         "libmpi.so.12 libmpich.so.12 libmpifort.so.12 libmpichfort.so.12", "MPI_LOCALRANKID",
         "MPI_LOCALNRANKS"},
    };
    for (size_t i = 0; i < sizeof stand_ins / sizeof *stand_ins; i++)
        for (const char *name = stand_ins[i].libraries; *name; name += *name == ' ') {
            size_t length = strcspn(name, " ");
            if (strlen(library) == length && strncmp(library, name, length) == 0)
                return &stand_ins[i];
            name += length;
        }
    return NULL;
}
