/* Libraries act for the program, as when C++'s new allocates or Fortran's open opens. */
#include "libmpi_sim/verify/verifier.h"

#include <unwind.h>

enum { MOST_LIBRARY_FRAMES = 8 };

static bool is_in_program(uintptr_t code)
{
    const struct module_record *program = process->modules[0];
    return code - program->start < program->end - program->start;
}

struct ascent {
    uintptr_t code;
    int frames_left; /* 0 until the unwinder has come to `code` */
};

static _Unwind_Reason_Code ascend(struct _Unwind_Context *context, void *subject)
{
    struct ascent *ascent = subject;
    if (ascent->frames_left == 0) {
        ascent->frames_left = _Unwind_GetIP(context) == ascent->code ? MOST_LIBRARY_FRAMES : 0;
        return _URC_NO_REASON;
    }
    ascent->code = _Unwind_GetIP(context);
    return is_in_program(ascent->code) || --ascent->frames_left == 0 ? _URC_END_OF_STACK
                                                                     : _URC_NO_REASON;
}

uintptr_t program_frame_from(uintptr_t code)
{
    struct ascent ascent = {code, 0};
    if (process->host.interpreter)
        return process->host.interpreter->last_line(FUNCTION_NONE).return_address;
    if (!is_in_program(code))
        _Unwind_Backtrace(ascend, &ascent);
    return is_in_program(ascent.code) ? ascent.code : 0;
}
