/* Answers the calls that launcher/assembler/ inserts. They can come between any two instructions,
 * so this file is compiled to use no vector register, and calls no library. */
#include <cpuid.h>
#include <stdbool.h>
#include <stddef.h>

#include "libmpi_sim/instrumentation/block_counter.h"

#pragma weak MPIX_Sim_give_way
#pragma weak MPIX_Sim_note_work

/* As mpisim_charge pushes them. */
struct arguments {
    uintptr_t first, second, third, fourth;
};

/* gfortran's descriptor, since version 8. */
struct array {
    void *base;
    size_t offset, element_bytes;
    int version;
    signed char rank, type;
    short attribute;
    ptrdiff_t span;
    struct {
        ptrdiff_t stride, lower, upper;
    } axes[];
};

static uint64_t elements(uintptr_t descriptor, int first_axis)
{
    const struct array *array = (const struct array *)descriptor;
    uint64_t count = 1;
    for (int axis = first_axis; axis < array->rank; axis++) {
        ptrdiff_t extent = array->axes[axis].upper - array->axes[axis].lower + 1;
        count *= extent > 0 ? (uint64_t)extent : 0;
    }
    return count;
}

/* These two read no more than the routine itself will. */
static uint64_t bytes_before(uintptr_t start, uintptr_t wanted, size_t most, bool is_text)
{
    const char *bytes = (const char *)start;
    size_t count = 0;
    while (count < most && bytes[count] != (char)wanted && (bytes[count] || !is_text))
        count++;
    return count;
}

static uint64_t common_bytes(const struct arguments *given, size_t most, bool is_text)
{
    const char *one = (const char *)given->first, *other = (const char *)given->second;
    size_t count = 0;
    while (count < most && one[count] == other[count] && (one[count] || !is_text))
        count++;
    return count;
}

static uint64_t length(uintptr_t text)
{
    return bytes_before(text, 0, SIZE_MAX, true);
}

static uint64_t amount_of(enum work_amount amount, const struct arguments *given)
{
    switch (amount) {
    case AMOUNT_NONE:
        return 0;
    case AMOUNT_ONE:
        return 1;
    case AMOUNT_SECOND:
        return given->second;
    case AMOUNT_THIRD:
        return given->third;
    case AMOUNT_BYTE_REPEATS:
        return given->fourth;
    case AMOUNT_WORD_REPEATS:
        return given->fourth * sizeof(uint64_t);
    case AMOUNT_FIRST_TEXT:
        return length(given->first);
    case AMOUNT_SECOND_TEXT:
        return length(given->second);
    case AMOUNT_BOTH_TEXTS:
        return length(given->first) + length(given->second);
    case AMOUNT_TEXT_SEARCH:
        return bytes_before(given->first, given->second, SIZE_MAX, true);
    case AMOUNT_BYTE_SEARCH:
        return bytes_before(given->first, given->second, given->third, false);
    case AMOUNT_COMMON_TEXT:
        return common_bytes(given, SIZE_MAX, true);
    case AMOUNT_COMMON_PREFIX:
        return common_bytes(given, given->third, true);
    case AMOUNT_COMMON_BYTES:
        return common_bytes(given, given->third, false);
    case AMOUNT_SORTING:
        return given->second * (uint64_t)(63 - __builtin_clzl(given->second | 1));
    case AMOUNT_FIRST_ARRAY:
        return elements(given->first, 0);
    case AMOUNT_SECOND_ARRAY:
        return elements(given->second, 0);
    case AMOUNT_MATRIX_PRODUCT:
        return elements(given->second, 0) * elements(given->third, 1);
    }
    return 0;
}

static bool has_xsave(void)
{
    static _Thread_local unsigned features;
    unsigned unused;
    if (!features)
        __cpuid(1, unused, unused, features, unused);
    return features & bit_OSXSAVE;
}

struct sample {
    uintptr_t return_address;
    uint64_t ps;
};

/* The periods vary, or they could keep step with a loop and always meet the same line of it. */
static void take_sample(const struct sample *sample)
{
    struct work_counters *counters = &mpisim_counters;
    uint64_t done = instructions_done(counters) +
                    counters->library_ps / (work_costs_ps[WORK_INSTRUCTION] | 1),
             period = SHORTEST_SAMPLE_PERIOD +
                      done / MPIX_Sim_note_work(sample->return_address, sample->ps);
    counters->sample_period = period / 2 + (done * UINT64_C(0x9e3779b97f4a7c15) >> 20) % period;
}

/* With no sample, the rank gives way. */
static void enter_simulator(const struct sample *sample)
{
    if (sample)
        take_sample(sample);
    else
        MPIX_Sim_give_way();
}

static __attribute__((noinline)) void enter_keeping_registers(const struct sample *sample)
{
    /* The x87, SSE, AVX and AVX-512 registers. The area's header must start as zeros. */
    enum { COMPONENTS = 0xe7, WORDS = 512, HEADER = 64, HEADER_WORDS = 8 };
    _Alignas(64) volatile uint64_t area[WORDS];
    for (int i = HEADER; i < HEADER + HEADER_WORDS; i++)
        area[i] = 0;
    if (has_xsave()) {
        __asm__ volatile("xsave64 (%0); emms" : : "r"(area), "a"(COMPONENTS), "d"(0) : "memory");
        enter_simulator(sample);
        __asm__ volatile("xrstor64 (%0)" : : "r"(area), "a"(COMPONENTS), "d"(0) : "memory");
    } else {
        __asm__ volatile("fxsave64 (%0); emms" : : "r"(area) : "memory");
        enter_simulator(sample);
        __asm__ volatile("fxrstor64 (%0)" : : "r"(area) : "memory");
    }
}

/* Library calls have samples of their own, since the instructions' would miss them. */
static void charge_routine(const struct arguments *given, unsigned code, uintptr_t return_address)
{
    struct work_counters *counters = &mpisim_counters;
    counters->library_ps += work_costs_ps[code >> 8] * amount_of(code & 0xff, given);
    uint64_t ps = counters->library_ps - counters->library_ps_sampled;
    if (counters->sample_period && ps > counters->sample_period * work_costs_ps[WORK_INSTRUCTION]) {
        counters->library_ps_sampled = counters->library_ps;
        enter_keeping_registers(&(struct sample){return_address, ps});
    }
}

static void renew_instructions(uintptr_t return_address)
{
    struct work_counters *counters = &mpisim_counters;
    uint64_t done = instructions_done(counters);
    if (counters->sample_period)
        enter_keeping_registers(
            &(struct sample){return_address, (done - counters->instructions_sampled) *
                                                 work_costs_ps[WORK_INSTRUCTION]});
    counters->instructions_sampled = done;
    grant_instructions(counters,
                       counters->sample_period && counters->sample_period < instructions_per_turn()
                           ? counters->sample_period
                           : instructions_per_turn());
    if (MPIX_Sim_give_way && done - counters->instructions_at_turn >= instructions_per_turn()) {
        counters->instructions_at_turn = done;
        enter_keeping_registers(NULL);
    }
}

__attribute__((visibility("hidden"))) void
mpisim_add_charge(const struct arguments *given, unsigned code, uintptr_t return_address);

__attribute__((used)) void mpisim_add_charge(const struct arguments *given, unsigned code,
                                             uintptr_t return_address)
{
    if (code)
        charge_routine(given, code, return_address);
    else
        renew_instructions(return_address);
}

/* Keeps the flags and the registers that a C function may change, and finds the code after the
 * call. */
__asm__(".pushsection .text\n"
        ".globl mpisim_charge\n.hidden mpisim_charge\n.type mpisim_charge, @function\n"
        "mpisim_charge:\n.cfi_startproc\n"
        "pushq %rbp\n.cfi_def_cfa_offset 16\n.cfi_offset %rbp, -16\n"
        "movq %rsp, %rbp\n.cfi_def_cfa_register %rbp\n"
        "pushfq\n"
        ".irp name, rax, r8, r9, r10, r11, rcx, rdx, rsi, rdi\npushq %\\name\n.endr\n"
        "movq %rsp, %rdi\nmovq 8(%rbp), %rdx\nmovl 3(%rdx), %esi\n"
        "andq $-16, %rsp\ncall mpisim_add_charge\nleaq -80(%rbp), %rsp\n"
        ".irp name, rdi, rsi, rdx, rcx, r11, r10, r9, r8, rax\npopq %\\name\n.endr\n"
        "popfq\npopq %rbp\n.cfi_def_cfa %rsp, 8\nret\n.cfi_endproc\n"
        ".size mpisim_charge, . - mpisim_charge\n.popsection");
