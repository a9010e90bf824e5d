#include "checker/causes.h"

#include "tracer/python.h"

const struct cause *const causes[CAUSE_COUNT] = {
#define CAUSE(id, symbol, languages) [CAUSE_##id] = &cause_##symbol,
#include "model/causes.def"
#undef CAUSE
};

static const enum {
    FOR_ANY,
    FOR_COMPILED
} languages_of[CAUSE_COUNT] = {
#define CAUSE(id, symbol, languages) [CAUSE_##id] = FOR_##languages,
#include "model/causes.def"
#undef CAUSE
};

void causes_recognise(struct diagnosis *diagnosis)
{
    bool is_python = facts_are_of_python(diagnosis->facts);
    FOR_EACH_POINTER (struct finding, finding, diagnosis->trace->findings)
        for (enum cause_id id = CAUSE_UNKNOWN + 1; id < CAUSE_COUNT && !finding->cause; id++)
            if (causes[id]->recognise && !(is_python && languages_of[id] == FOR_COMPILED) &&
                causes[id]->recognise(diagnosis, finding))
                finding_blame(finding, id);
}
