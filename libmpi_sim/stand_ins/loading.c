/* What a stand-in adds to a rank's start. */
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
}
