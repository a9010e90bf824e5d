#include "checker/causes.h"

#include "tracer/python.h"

const struct cause *const causes[CAUSE_COUNT] = {
#define CAUSE(id, symbol) [CAUSE_##id] = &cause_##symbol,
#include "model/causes.def"
#undef CAUSE
};

/* These are about main, pointers and declarations. */
static bool is_only_in_compiled_code(enum cause_id id)
{
    return id >= CAUSE_DESTRUCTOR_AFTER_FINALIZE && id <= CAUSE_FORTRAN_INTEGER_KIND;
}

void causes_recognise(struct diagnosis *diagnosis)
{
    bool is_python = facts_are_of_python(diagnosis->facts);
    FOR_EACH_POINTER (struct finding, finding, diagnosis->trace->findings)
        for (enum cause_id id = CAUSE_UNKNOWN + 1; id < CAUSE_COUNT && !finding->cause; id++)
            if (causes[id]->recognise && !(is_python && is_only_in_compiled_code(id)) &&
                causes[id]->recognise(diagnosis, finding))
                finding_blame(finding, id);
}
