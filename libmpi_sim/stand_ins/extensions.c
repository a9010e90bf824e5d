/* Where both libraries differ from one with the standard ABI, and what they have besides. */
#include "libmpi_sim/stand_ins/stand_in.h"

_Noreturn void stand_in_give_up(struct phrase problem)
{
    struct call call;
    call_begin(&call, FUNCTION_ABORT, CALL_ANYTIME, __builtin_return_address(0));
    ending_give_up(problem);
}

_Noreturn void extension_refuse(const char *name)
{
    stand_in_give_up(phrase("the program uses %s, which is %s's own and is not part of MPI, so "
                            "mpisim does not have it",
                            name, THEIR_NAME));
}

OURS(Abi_get_version);
ENTRY(int, MPI_Abi_get_version, int *major, int *minor)
{
    NOTE_CALLER();
    int error = our_Abi_get_version(major, minor);
    if (!error)
        *major = *minor = -1;
    return error_out(error);
}

ENTRY(int, MPIX_Query_cuda_support, void)
{
    return false;
}

/* Libraries name these without needing them, and must still be able to load. */
REFUSED(MPIX_Comm_ack_failed)
REFUSED(MPIX_Comm_agree)
REFUSED(MPIX_Comm_failure_ack)
REFUSED(MPIX_Comm_failure_get_acked)
REFUSED(MPIX_Comm_get_failed)
REFUSED(MPIX_Comm_iagree)
REFUSED(MPIX_Comm_is_revoked)
REFUSED(MPIX_Comm_revoke)
REFUSED(MPIX_Comm_shrink)
