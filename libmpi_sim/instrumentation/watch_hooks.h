/* How a program that was compiled for `mpisim check` shows the library what it does to memory. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WATCH_GRAIN = 8, WATCH_SLOTS = 1 << 20 };

/* How many watched stretches cover each grain of memory. Far addresses share a slot. */
struct watch_filter {
    bool fills;           /* fresh memory, so that the library must see functions being entered */
    bool follows_threads; /* so that it must see every access */
    uint16_t loads[WATCH_SLOTS], stores[WATCH_SLOTS];
    int stretches;
    uintptr_t code_end; /* of the program */
};

static inline size_t watch_slot(uintptr_t address)
{
    return address / WATCH_GRAIN % WATCH_SLOTS;
}

/* The program's own, which its hooks share. */
extern __attribute__((visibility("hidden"))) struct watch_filter mpisim_filter;

void MPIX_Sim_watch_with(struct watch_filter *filter, bool keeps_wildcards);
void MPIX_Sim_touch(const void *address, size_t bytes, bool is_store, const void *code);
void MPIX_Sim_atomic(const void *address, size_t bytes, bool is_store, const void *code);
/* A function has been entered, whose variables lie above `low`. */
void MPIX_Sim_enter_frame(const void *low, void *frame_pointer, const void *code);
/* A function is about to take this much more of the stack. */
void MPIX_Sim_extend_frame(void *start, size_t bytes, const void *code);
/* A function returns, whose variables lie above `low`. */
void MPIX_Sim_leave_frame(const void *low, const void *frame_pointer, const void *code);
/* Allocated memory that has no value. */
void MPIX_Sim_fresh(void *memory, size_t bytes, const void *code);
void MPIX_Sim_allocated(void *block, size_t bytes, const void *code);
/* Returns whether the library keeps the block for now, so that its address is not used again. */
bool MPIX_Sim_freed(void *block, bool may_keep, const void *code);
