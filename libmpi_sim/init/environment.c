#include "libmpi_sim/init/environment.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/version.h"
#include "libmpi_sim/comm/constructors.h"

/* MPI_Wtime */
double environment_wtime(void)
{
    if (process && process->device && process->device->note_timer)
        process->device->note_timer();
    /* In a simulated rank this clock is the virtual one. */
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* MPI_Wtick */
double environment_wtick(void)
{
    return 1e-9;
}

/* MPI_Get_processor_name */
int environment_processor_name(char *name, int *length)
{
    const char *own = process->device->processor_name();
    verify_processor_name(name, strlen(own) + 1);
    *length = snprintf(name, MPI_MAX_PROCESSOR_NAME, "%s", own);
    return MPI_SUCCESS;
}

/* MPI_Get_hw_resource_info. The value says that the rank keeps to one resource of that kind. */
int environment_hardware(MPI_Info *created)
{
    struct info *info = info_new();
    *created = object_export(info);
    return info_set(info, MACHINE_RESOURCE, "true");
}

/* MPI_Get_version */
int environment_version(int *version, int *subversion)
{
    *version = MPI_VERSION;
    *subversion = MPI_SUBVERSION;
    return MPI_SUCCESS;
}

/* MPI_Get_library_version */
int environment_library_version(char *version, int *length)
{
    *length = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "mpisim %s", MPISIM_VERSION);
    return MPI_SUCCESS;
}

/* MPI_Alloc_mem */
int environment_alloc_mem(MPI_Aint size, void *pointer)
{
    RETURN_IF_ERROR(check_not_negative("size", size, MPI_ERR_SIZE));
    void *memory = allocate_for_program((size_t)size);
    if (!memory)
        return fail(MPI_ERR_NO_MEM, "there is not enough memory for %ld bytes", size);
    *(void **)pointer = memory;
    verify_fresh(memory, (size_t)size, current_call->caller);
    verify_allocated(memory, (size_t)size, current_call->caller);
    return MPI_SUCCESS;
}

/* MPI_Free_mem */
int environment_free_mem(void *base)
{
    free(base);
    return MPI_SUCCESS;
}
