/* The predefined reductions, as plain loops that the compiler vectorises. */
#include "libmpi_sim/coll/op.h"

/* clang-format off */
#define LOOP(name, type, ...)                                                        \
    static void name(const void *restrict in, void *restrict inout, MPI_Count count) \
    {                                                                                \
        typedef type item;                                                           \
        for (MPI_Count i = 0; i < count; i++) {                                      \
            const item a = ((const item *)in)[i], b = ((item *)inout)[i];            \
            ((item *)inout)[i] = __VA_ARGS__;                                        \
        }                                                                            \
    }

#define ORDERED(suffix, type) \
    LOOP(min_##suffix, type, a < b ? a : b) LOOP(max_##suffix, type, a > b ? a : b)

/* Signed integers use these too: the bits come out the same, and overflow is defined. */
#define WRAPPING(suffix, type)                                                               \
    LOOP(sum_##suffix, type, (item)(a + b))                                                  \
    LOOP(prod_##suffix, type, (item)(1U * a * b))                                            \
    LOOP(land_##suffix, type, (a != 0) & (b != 0)) LOOP(lor_##suffix, type, (a | b) != 0)    \
        LOOP(lxor_##suffix, type, (a != 0) != (b != 0)) LOOP(band_##suffix, type, (a) & (b)) \
            LOOP(bor_##suffix, type, a | b) LOOP(bxor_##suffix, type, a ^ b)

#define FLOATING(suffix, type)                                                                \
    struct complex_##suffix {                                                                 \
        type re, im;                                                                          \
    };                                                                                        \
    ORDERED(suffix, type)                                                                     \
    LOOP(sum_##suffix, type, a + b)                                                           \
    LOOP(prod_##suffix, type, (a) * (b))                                                      \
        LOOP(sum_complex_##suffix, struct complex_##suffix, (item){a.re + b.re, a.im + b.im}) \
            LOOP(prod_complex_##suffix, struct complex_##suffix,                              \
                 (item){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re})

/* Written member by member, because the padding is not the reduction's to touch. */
#define LOCATING(name, pair, beats)                                                         \
    static void name(const void *restrict in, void *restrict inout, MPI_Count count)        \
    {                                                                                       \
        const struct pair *a = in;                                                          \
        for (struct pair *b = inout; count-- > 0; a++, b++) {                               \
            if (a->value beats b->value || (a->value == b->value && a->index < b->index)) { \
                b->value = a->value;                                                        \
                b->index = a->index;                                                        \
            }                                                                               \
        }                                                                                   \
    }

#define PAIRED(suffix, value_type, index_type) \
    struct suffix {                            \
        value_type value;                      \
        index_type index;                      \
    };                                         \
    LOCATING(minloc_##suffix, suffix, <) LOCATING(maxloc_##suffix, suffix, >)

ORDERED(i8, int8_t) ORDERED(i16, int16_t) ORDERED(i32, int32_t) ORDERED(i64, int64_t)
ORDERED(u8, uint8_t) ORDERED(u16, uint16_t) ORDERED(u32, uint32_t) ORDERED(u64, uint64_t)
ORDERED(i128, __int128_t)
WRAPPING(8, uint8_t) WRAPPING(16, uint16_t) WRAPPING(32, uint32_t) WRAPPING(64, uint64_t)
WRAPPING(128, __uint128_t)
FLOATING(float, float) FLOATING(double, double) FLOATING(long_double, long double)
FLOATING(quadruple, quadruple)
PAIRED(int_int, int, int) PAIRED(short_int, short, int) PAIRED(long_int, long, int)
PAIRED(float_int, float, int) PAIRED(double_int, double, int)
PAIRED(long_double_int, long double, int)
PAIRED(float_float, float, float) PAIRED(double_double, double, double)

/* In the order of enum representation. */
#define ON_BITS(op) op##_8, op##_16, op##_32, op##_64, op##_128, op##_8, op##_16, op##_32, op##_64
#define ON_INTEGERS(op) \
    op##_i8, op##_i16, op##_i32, op##_i64, op##_i128, op##_u8, op##_u16, op##_u32, op##_u64
#define ON_REALS(op) op##_float, op##_double, op##_long_double, op##_quadruple
#define ON_PAIRS(op) \
    [AS_INT_INT] = op##_int_int, op##_short_int, op##_long_int, op##_float_int, op##_double_int, \
    op##_long_double_int, op##_float_float, op##_double_double
#define NAMED(handle) handle, #handle

enum {
    INTEGERS = FAMILY_C_INTEGER | FAMILY_OTHER_INTEGER,
    REALS = INTEGERS | FAMILY_FLOATING,
    NUMBERS = REALS | FAMILY_COMPLEX,
    TRUTHS = INTEGERS | FAMILY_LOGICAL,
    BITS = INTEGERS | FAMILY_BYTE,
};
/* clang-format on */

const struct predefined_op predefined_ops[] = {
    {NAMED(MPI_SUM), NUMBERS, {ON_BITS(sum), ON_REALS(sum), ON_REALS(sum_complex)}},
    {NAMED(MPI_PROD), NUMBERS, {ON_BITS(prod), ON_REALS(prod), ON_REALS(prod_complex)}},
    {NAMED(MPI_MIN), REALS, {ON_INTEGERS(min), ON_REALS(min)}},
    {NAMED(MPI_MAX), REALS, {ON_INTEGERS(max), ON_REALS(max)}},
    {NAMED(MPI_LAND), TRUTHS, {ON_BITS(land)}},
    {NAMED(MPI_LOR), TRUTHS, {ON_BITS(lor)}},
    {NAMED(MPI_LXOR), TRUTHS, {ON_BITS(lxor)}},
    {NAMED(MPI_BAND), BITS, {ON_BITS(band)}},
    {NAMED(MPI_BOR), BITS, {ON_BITS(bor)}},
    {NAMED(MPI_BXOR), BITS, {ON_BITS(bxor)}},
    {NAMED(MPI_MINLOC), FAMILY_PAIR, {ON_PAIRS(minloc)}},
    {NAMED(MPI_MAXLOC), FAMILY_PAIR, {ON_PAIRS(maxloc)}},
    {NAMED(MPI_REPLACE), 0, {NULL}},
    {NAMED(MPI_NO_OP), 0, {NULL}},
};
const size_t predefined_op_count = sizeof predefined_ops / sizeof *predefined_ops;
