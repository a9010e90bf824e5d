/* What instrumented code calls for each load and store, in place of a sanitizer's own runtime. gcc
 * uses ThreadSanitizer's names for all, and clang AddressSanitizer's for plain accesses. */
#include "libmpi_sim/instrumentation/watch_hooks.h"

#pragma weak MPIX_Sim_watch_with
#pragma weak MPIX_Sim_touch
#pragma weak MPIX_Sim_atomic
#pragma weak MPIX_Sim_enter_frame
#pragma weak MPIX_Sim_extend_frame
#pragma weak MPIX_Sim_leave_frame

/* NOLINTBEGIN: the compiler chose the names and the signatures */
#define CALLER __builtin_return_address(0)

struct watch_filter mpisim_filter;
/* The linker is told to define it if some of the program has the standard's wildcards. */
extern __attribute__((weak)) const char mpisim_keeps_wildcards;

void __tsan_init(void)
{
    extern const char _etext[];
    mpisim_filter.code_end = (uintptr_t)_etext;
    MPIX_Sim_watch_with(&mpisim_filter, &mpisim_keeps_wildcards != NULL);
}

/* An unaligned access of 16 bytes has a third grain in its middle. */
#define ACCESS(name, table, bytes, is_store)                                          \
    void name(void *address)                                                          \
    {                                                                                 \
        if ((mpisim_filter.table[watch_slot((uintptr_t)address)] |                    \
             mpisim_filter.table[watch_slot((uintptr_t)address + bytes - 1)] |        \
             mpisim_filter.follows_threads) ||                                        \
            (bytes == 16 && mpisim_filter.table[watch_slot((uintptr_t)address + 8)])) \
            MPIX_Sim_touch(address, bytes, is_store, CALLER);                         \
    }
#define ACCESSES(bytes)                                       \
    ACCESS(__tsan_read##bytes, loads, bytes, false)           \
    ACCESS(__tsan_write##bytes, stores, bytes, true)          \
    ACCESS(__asan_load##bytes##_noabort, loads, bytes, false) \
    ACCESS(__asan_store##bytes##_noabort, stores, bytes, true)

ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)

#define RANGE(name, is_store)                                 \
    void name(void *address, size_t bytes)                    \
    {                                                         \
        if (mpisim_filter.stretches)                          \
            MPIX_Sim_touch(address, bytes, is_store, CALLER); \
    }

RANGE(__tsan_read_range, false)
RANGE(__tsan_write_range, true)
RANGE(__asan_loadN_noabort, false)
RANGE(__asan_storeN_noabort, true)

void __asan_handle_no_return(void)
{
}

void __tsan_vptr_update(void)
{
}

void __tsan_vptr_read(void)
{
}

/* Both this file and the program keep frame pointers, so the saved one is the caller's. */
void __tsan_func_entry(void)
{
    void **frame = __builtin_frame_address(0);
    if (mpisim_filter.fills)
        MPIX_Sim_enter_frame(frame, *frame, CALLER);
}

void __tsan_func_exit(void)
{
    void **frame = __builtin_frame_address(0);
    if (mpisim_filter.stretches)
        MPIX_Sim_leave_frame(frame, *frame, CALLER);
}

#ifdef __x86_64__
__attribute__((used)) static void extend_frame(void *start, size_t bytes, const void *code)
{
    if (bytes > sizeof code)
        MPIX_Sim_extend_frame(start, bytes - sizeof code, code);
}

/* gcc's stack probe, which comes before a variable-length array takes %rax bytes. It must keep
 * every register, so it saves them below that room. The room's last word is its own return address.
 */
__asm__(".text\n.globl ___chkstk_ms\n.hidden ___chkstk_ms\n___chkstk_ms:\n"
        "cmpb $0, mpisim_filter(%rip)\n je 1f\n"
        "sub %rax, %rsp\n"
        "push %rbp\n mov %rsp, %rbp\n"
        ".irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n push %\\name\n.endr\n"
        "sub $512, %rsp\n and $-16, %rsp\n fxsave (%rsp)\n"
        "lea 16(%rbp), %rdi\n mov %rax, %rsi\n mov 8(%rbp, %rax), %rdx\n call extend_frame\n"
        "fxrstor (%rsp)\n lea -72(%rbp), %rsp\n"
        ".irp name, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax\n pop %\\name\n.endr\n"
        "pop %rbp\n add %rax, %rsp\n"
        "1: ret");
_Static_assert(offsetof(struct watch_filter, fills) == 0, "the probe looks there");
#endif

/* Atomic operations are how ranks may share memory, and they order threads. */
#define ORDER __ATOMIC_SEQ_CST
#define NOTE(is_store)                 \
    if (mpisim_filter.follows_threads) \
    MPIX_Sim_atomic(at, sizeof *at, is_store, CALLER)
#define UPDATE(bits, name, builtin)                                                       \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *at, uint##bits##_t value) \
    {                                                                                     \
        NOTE(true);                                                                       \
        return builtin(at, value, ORDER);                                                 \
    }
#define COMPARE(bits, name)                                                           \
    int __tsan_atomic##bits##_compare_exchange_##name(                                \
        uint##bits##_t *at, uint##bits##_t *expected, uint##bits##_t value)           \
    {                                                                                 \
        NOTE(true);                                                                   \
        return __atomic_compare_exchange_n(at, expected, value, false, ORDER, ORDER); \
    }
#define ATOMICS(bits)                                                          \
    uint##bits##_t __tsan_atomic##bits##_load(uint##bits##_t *at)              \
    {                                                                          \
        NOTE(false);                                                           \
        return __atomic_load_n(at, ORDER);                                     \
    }                                                                          \
    void __tsan_atomic##bits##_store(uint##bits##_t *at, uint##bits##_t value) \
    {                                                                          \
        NOTE(true);                                                            \
        __atomic_store_n(at, value, ORDER);                                    \
    }                                                                          \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                 \
        uint##bits##_t *at, uint##bits##_t expected, uint##bits##_t value)     \
    {                                                                          \
        NOTE(true);                                                            \
        return __sync_val_compare_and_swap(at, expected, value);               \
    }                                                                          \
    UPDATE(bits, exchange, __atomic_exchange_n)                                \
    UPDATE(bits, fetch_add, __atomic_fetch_add)                                \
    UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                \
    UPDATE(bits, fetch_and, __atomic_fetch_and)                                \
    UPDATE(bits, fetch_or, __atomic_fetch_or)                                  \
    UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                \
    UPDATE(bits, fetch_nand, __atomic_fetch_nand) COMPARE(bits, strong) COMPARE(bits, weak)

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

void __tsan_atomic_thread_fence(void)
{
    __atomic_thread_fence(ORDER);
}

void __tsan_atomic_signal_fence(void)
{
}
/* NOLINTEND */
