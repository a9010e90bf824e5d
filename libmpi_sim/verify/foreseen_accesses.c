/* An interpreter's loads and stores are not seen, but it can work out some of them beforehand. */
#include "libmpi_sim/verify/verifier.h"

bool verify_has_claims(void)
{
    return verifier() && verifier()->claim_count > 0;
}

void verify_access(int64_t start, int64_t bytes, int64_t count, int64_t stride, bool is_store,
                   struct call_site site)
{
    struct byte_runs runs = byte_runs_of(start, bytes, count, stride);
    claims_check_touch(&runs, is_store ? USE_WRITE : USE_READ, site);
}
