/* The C library's functions that remember something between calls, with a memory for each rank. */
#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "libmpi_sim/light/light.h"

enum { RANDOM_STATE_BYTES = 128, MOST_KEYS = 16, DATE_BYTES = 64 };

struct libc_state {
    struct random_data random;
    int32_t random_state[RANDOM_STATE_BYTES / sizeof(int32_t)];
    struct drand48_data rand48;
    char *rest_of_tokens;
    struct tm calendar_time;
    char date[DATE_BYTES];
    const void *specifics[MOST_KEYS];
    struct variable_copy {
        struct variable_copy *older;
        const char *original;
        char value[];
    } * variables;
};

static struct libc_state *own(void)
{
    if (!running->libc) {
        struct libc_state *self = running->libc = heap_take_shared(sizeof *self);
        initstate_r(1, (char *)self->random_state, RANDOM_STATE_BYTES, &self->random);
    }
    return running->libc;
}

void libc_state_visit(span_visitor *visit, void *context)
{
    visit(context, (uintptr_t)running->libc, (uintptr_t)(running->libc + 1));
}

/* NOLINTBEGIN: the C library chose the names */
#define DRAWS(type, name, held_as, draw, generator) \
    REPLACEMENT type name(void)                     \
    {                                               \
        held_as number;                             \
        draw(&own()->generator, &number);           \
        return number;                              \
    }

DRAWS(int, rand, int32_t, random_r, random)
DRAWS(long, random, int32_t, random_r, random)
DRAWS(double, drand48, double, drand48_r, rand48)
DRAWS(long, lrand48, long, lrand48_r, rand48)
DRAWS(long, mrand48, long, mrand48_r, rand48)

REPLACEMENT void srand(unsigned seed)
{
    srandom_r(seed, &own()->random);
}

REPLACEMENT void srandom(unsigned seed)
{
    srandom_r(seed, &own()->random);
}

REPLACEMENT void srand48(long seed)
{
    srand48_r(seed, &own()->rand48);
}

REPLACEMENT char *strtok(char *text, const char *separators)
{
    return strtok_r(text, separators, &own()->rest_of_tokens);
}

REPLACEMENT struct tm *localtime(const time_t *time)
{
    return localtime_r(time, &own()->calendar_time);
}

REPLACEMENT struct tm *gmtime(const time_t *time)
{
    return gmtime_r(time, &own()->calendar_time);
}

REPLACEMENT char *asctime(const struct tm *time)
{
    return asctime_r(time, own()->date);
}

REPLACEMENT char *ctime(const time_t *time)
{
    return asctime(localtime(time));
}

/* Programs cut the value up in place. */
REPLACEMENT char *getenv(const char *name)
{
    char *value = REPLACED(getenv)(name);
    if (!value || !is_rank_running())
        return value;
    struct variable_copy *copy = own()->variables;
    while (copy && copy->original != value)
        copy = copy->older;
    if (!copy) {
        copy = heap_take_shared(sizeof *copy + strlen(value) + 1);
        *copy = (struct variable_copy){own()->variables, value};
        strcpy(copy->value, value);
        own()->variables = copy;
    }
    return copy->value;
}

/* Only libgfortran calls the rest, since a program that does is given processes. These hold the
 * state of its random numbers. */
REPLACEMENT void *pthread_getspecific(pthread_key_t key)
{
    return running->libc && key < MOST_KEYS ? (void *)running->libc->specifics[key] : NULL;
}

REPLACEMENT int pthread_setspecific(pthread_key_t key, const void *value)
{
    if (key >= MOST_KEYS)
        abort();
    own()->specifics[key] = value;
    return 0;
}

REPLACEMENT int pthread_key_delete(pthread_key_t key)
{
    (void)key;
    return 0;
}

/* For asynchronous input and output. */
REPLACEMENT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*start)(void *), void *argument)
{
    (void)thread, (void)attributes, (void)start, (void)argument;
    light_give_up(phrase("a rank starts a thread"));
}

/* Its handlers of crashes would replace ours. */
REPLACEMENT sighandler_t signal(int number, sighandler_t handler)
{
    return handler == SIG_DFL ? REPLACED(signal)(number, handler) : SIG_DFL;
}
/* NOLINTEND */
