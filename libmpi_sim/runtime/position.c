/* Where the calling thread is, for the journal. */
#include <unwind.h>

#include "libmpi_sim/runtime/call.h"

struct position_record position_here(enum position_state state)
{
    return (struct position_record){
        .rank = process->host.rank,
        .thread = thread_number(),
        .state = state,
        .call = current_call                 ? current_call->caller
                : process->shortcut.function ? process->shortcut
                                             : process->host.slot->last_call,
        .in_call = current_call || process->shortcut.function,
        .was_moving = !process->device || process->device->was_moving(),
        .is_in_session = process->sessions_open > 0 && process->world_phase != RANK_INITIALIZED,
        .time_ns = process->device ? process->device->now_ns() : 0,
    };
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *record)
{
    struct position_record *position = record;
    int is_interrupted_instruction;
    uintptr_t address = _Unwind_GetIPInfo(context, &is_interrupted_instruction);
    position->frames[position->frame_count++] = address - !is_interrupted_instruction;
    return position->frame_count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void position_take_frames(struct position_record *position)
{
    if (!process->host.interpreter)
        _Unwind_Backtrace(add_frame, position);
    else if (thread_number() == 0)
        process->host.interpreter->find_line(position);
}

void position_record_with_frames(struct position_record *position)
{
    position_take_frames(position);
    process_record(RECORD_POSITION, position, sizeof *position);
}
