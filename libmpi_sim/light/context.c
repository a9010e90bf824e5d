/* Switching between coroutines. swapcontext would make a system call each time.
 *
 * A parked coroutine has on its stack the registers that a call preserves, and the floating-point
 * unit's modes and flags. */
#include "libmpi_sim/light/light.h"

/* Calls the entry, and marks the outermost frame for unwinders. */
void context_begin(void);

#if defined(__x86_64__)
struct parked {
    uint32_t sse_state;
    uint16_t x87_modes;
    void (*entry)(void); /* rbx */
    uint64_t others[5];
    void (*return_address)(void);
};

__asm__(".pushsection .text\n"
        ".globl context_switch, context_begin\n"
        ".hidden context_switch, context_begin\n"
        "context_switch:\n"
        "   push %r15; push %r14; push %r13; push %r12; push %rbp; push %rbx\n"
        "   sub $8, %rsp\n"
        "   stmxcsr (%rsp); fnstcw 4(%rsp)\n"
        "   mov %rsp, (%rdi)\n"
        "   mov %rsi, %rsp\n"
        "   ldmxcsr (%rsp); fldcw 4(%rsp)\n"
        "   add $8, %rsp\n"
        "   pop %rbx; pop %rbp; pop %r12; pop %r13; pop %r14; pop %r15\n"
        "   ret\n"
        "context_begin:\n"
        "   .cfi_startproc; .cfi_undefined rip\n"
        "   call *%rbx\n"
        "   .cfi_endproc\n"
        ".popsection");

#define FRESH_MODES .sse_state = 0x1f80, .x87_modes = 0x37f
#else
struct parked {
    void (*entry)(void); /* x19 */
    uint64_t others[10];
    void (*return_address)(void);
    uint64_t floats[8], modes, flags;
};

__asm__(".pushsection .text\n"
        ".globl context_switch, context_begin\n"
        ".hidden context_switch, context_begin\n"
        "context_switch:\n"
        "   stp x19, x20, [sp, -176]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]\n"
        "   stp x25, x26, [sp, 48]; stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]\n"
        "   stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]\n"
        "   stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]\n"
        "   mrs x2, fpcr; mrs x3, fpsr; stp x2, x3, [sp, 160]\n"
        "   mov x2, sp; str x2, [x0]\n"
        "   mov sp, x1\n"
        "   ldp x2, x3, [sp, 160]; msr fpcr, x2; msr fpsr, x3\n"
        "   ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]\n"
        "   ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]\n"
        "   ldp x25, x26, [sp, 48]; ldp x27, x28, [sp, 64]; ldp x29, x30, [sp, 80]\n"
        "   ldp x21, x22, [sp, 16]; ldp x23, x24, [sp, 32]; ldp x19, x20, [sp], 176\n"
        "   ret\n"
        "context_begin:\n"
        "   .cfi_startproc; .cfi_undefined x30\n"
        "   blr x19\n"
        "   .cfi_endproc\n"
        ".popsection");

#define FRESH_MODES .modes = 0
#endif

void *context_new(uintptr_t stack_top, void (*entry)(void))
{
    struct parked *parked = (struct parked *)stack_top - 1;
    *parked = (struct parked){FRESH_MODES, .entry = entry, .return_address = context_begin};
    return parked;
}
