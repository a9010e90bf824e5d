#include "model/overrun.h"

struct phrase overrun_why(uint32_t entry_bytes)
{
    return entry_bytes
               ? phrase("MPI is given only an address, and cannot see where the memory ends.")
               : phrase("MPI trusts the count and the datatype, and cannot see where the memory "
                        "ends.");
}

struct phrase overrun_fix(const char *parameter, uint32_t entry_bytes, uint64_t bytes)
{
    if (entry_bytes == 0)
        return phrase("a count is in items, not bytes; and the buffer must hold every rank's share "
                      "where the call has one for each.");
    return entry_bytes == 1
               ? phrase("the size is in bytes, and the memory must have at least that many.")
               : phrase("make %s an array of at least %lu entries.", parameter,
                        bytes / entry_bytes);
}

struct phrase overrun_fix_for_rows(void)
{
    return phrase("pass the data, not pointers to it; to move a matrix in one call, allocate all "
                  "its rows as one block.");
}
