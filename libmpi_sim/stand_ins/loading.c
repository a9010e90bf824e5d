/* What a stand-in adds to a rank's start. */
#include <dlfcn.h>
#include <link.h>

#include "job/stand_ins.h"
#include "libmpi_sim/stand_ins/stand_in.h"

/* The programs that a rank starts are no ranks, and must not be loaded with this library. */
static void stop_preloading(void)
{
    const char *list = getenv("LD_PRELOAD");
    size_t length = strlen(STAND_IN_FILE);
    const char *entry = list ? strstr(list, STAND_IN_FILE) : NULL;
    if (!entry)
        return;
    char *rest = allocate_copy(list, strlen(list) + 1, 1);
    const char *after = entry + length + (entry[length] == ':');
    memcpy(rest + (entry - list), after, strlen(after) + 1);
    if (*rest)
        setenv("LD_PRELOAD", rest, true);
    else
        unsetenv("LD_PRELOAD");
    free(rest);
}

/* Ends the walk through the modules at this one with 1, or at the C library with 2. */
static int find_first(struct dl_phdr_info *module, size_t size, void *own)
{
    (void)size;
    return module->dlpi_addr == (uintptr_t)own ? 1 : strstr(module->dlpi_name, "/libc.so") ? 2 : 0;
}

void loading_note_lateness(void)
{
    Dl_info own;
    if (settings()->real || !dladdr(&predefined_handles, &own) ||
        dl_iterate_phdr(find_first, own.dli_fbase) == 1)
        return;
    struct call call;
    call_begin(&call, process->initialized_at.function, CALL_ANYTIME, NULL);
    struct finding_record finding =
        finding_here(FINDING_LIMIT, SEVERITY_NOTE,
                     phrase("the program's sleeps and clocks are real, apart from MPI_Wtime"));
    finding.why = phrase("MPI was loaded after the C library, whose clocks it must replace.");
    finding.fix = phrase("give mpisim the option -x LD_PRELOAD=%s.", STAND_IN_FILE);
    report(&finding);
    call_end(&call, MPI_SUCCESS);
}

/* The launcher cannot have told a rank that was forked from another, or that a script started. */
static void set_rank_variables(void)
{
    const struct job_rank *slot = process->host.slot;
    if (!slot || process->launcher != LAUNCHED_BY_MPISIM)
        return;
    const struct stand_in *own = stand_in_for(STAND_IN_NAME);
    char number[16];
    snprintf(number, sizeof number, "%d", process->host.rank - slot->world_first);
    setenv(own->rank_variable, number, true);
    snprintf(number, sizeof number, "%d", slot->world_size);
    setenv(own->size_variable, number, true);
}

/* The build puts this after the constructor that joins the job. */
__attribute__((constructor)) static void stand_in(void)
{
    static const struct other_abi abi = {(1 << GENERATION_BITS) - 1, THEIR_BSEND_OVERHEAD,
                                         THEIR_DISTRIBUTE_DFLT_DARG, rank_out, safety_out};
    process->other_abi = &abi;
    process->any_source = THEIR_ANY_SOURCE;
    process->any_tag = THEIR_ANY_TAG;
    handles_predefine();
    stop_preloading();
    set_rank_variables();
}
