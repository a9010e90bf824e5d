/* The table of causes. Advice belongs to a cause, and is given only on the run's evidence. */
#pragma once

#include "checker/diagnosis.h"
#include "checker/explanation.h"
#include "model/cause.h"

struct cause {
    const char *name; /* in reports, and for mpisim explain */
    /* Is shown each finding that has no cause yet. If the facts single this one out, it rewrites
     * the finding and returns true. NULL where the rank or the check that makes the finding has the
     * evidence in hand, and names the cause itself. */
    bool (*recognise)(struct diagnosis *diagnosis, struct finding *finding);
    struct explanation page;
};

#define CAUSE(id, symbol, languages) extern const struct cause cause_##symbol;
#include "model/causes.def"
#undef CAUSE

extern const struct cause *const causes[CAUSE_COUNT];

static inline void finding_blame(struct finding *finding, enum cause_id cause)
{
    finding->cause = causes[cause]->name;
}

void causes_recognise(struct diagnosis *diagnosis);
