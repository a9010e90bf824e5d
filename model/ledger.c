#include "model/ledger.h"

bool ledger_enter(struct ledger *ledger, const struct collective_claim *claim,
                  struct collective_claim *earlier)
{
    enum { PATIENCE = 1000 }; /* the holder may have been descheduled, or killed */
    __typeof__(&ledger->slots[0]) slot = &ledger->slots[claim->key % LEDGER_SLOTS];
    for (int tries = 0; atomic_flag_test_and_set_explicit(&slot->busy, memory_order_acquire);)
        if (++tries == PATIENCE)
            return false;
    bool found = slot->claim.key == claim->key;
    if (found)
        *earlier = slot->claim;
    else
        slot->claim = *claim;
    atomic_flag_clear_explicit(&slot->busy, memory_order_release);
    return found;
}
