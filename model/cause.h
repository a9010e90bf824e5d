/* A kind of finding says what went wrong, and a cause says which common mistake led to it. */
#pragma once

enum cause_id {
    CAUSE_UNKNOWN,
#define CAUSE(id, symbol, languages) CAUSE_##id,
#include "model/causes.def"
#undef CAUSE
    CAUSE_COUNT
};
