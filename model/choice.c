#include "model/choice.h"

#include "model/hash.h"

uint32_t chooser_pick(struct chooser *chooser, enum choice choice, uint32_t alternatives)
{
    if (chooser->seed == 0 || alternatives < 2)
        return 0;
    uint64_t draw = hash_pair(hash_pair(chooser->seed, choice), chooser->decisions++);
    return (uint32_t)(draw % alternatives);
}
