/* OpenMP's variables of the environment, and the routines that set and tell its settings. */
#include "libmpi_sim/openmp/openmp.h"

#include <ctype.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* On a platform whose nodes have any number of cores. */
enum { USUAL_THREADS = 4, MOST_ACTIVE_LEVELS = 255 };

const struct thread_services *services;

/* The programs that a rank starts are not simulated, and need libgomp. */
__attribute__((constructor)) static void stop_being_preloaded(void)
{
    const char *list = getenv("LD_PRELOAD");
    size_t length = strlen(OPENMP_MODULE);
    if (!list || strncmp(list, OPENMP_MODULE, length) != 0)
        return;
    if (list[length])
        setenv("LD_PRELOAD", list + length + 1, true);
    else
        unsetenv("LD_PRELOAD");
}

static const struct thread_services *find_services(void)
{
    thread_services_function *find =
        services ? NULL : (thread_services_function *)dlsym(RTLD_DEFAULT, THREAD_SERVICES_SYMBOL);
    return find ? services = find() : services;
}

enum thread_entry openmp_enter(const void *caller)
{
    return find_services() ? services->enter(caller) : ENTRY_REFUSED;
}

void openmp_leave(enum thread_entry entry)
{
    if (entry)
        services->leave(entry);
}

_Noreturn void openmp_give_up(const char *name)
{
    if (find_services())
        services->give_up(name);
    abort();
}

void *openmp_allocate(size_t bytes, size_t alignment)
{
    void *memory;
    if (posix_memalign(&memory, MAX(alignment, sizeof(max_align_t) / 2), MAX(bytes, 1)) != 0)
        openmp_give_up(NULL);
    return memset(memory, 0, bytes);
}

static int number_in(const char *text, int otherwise)
{
    long number = text ? strtol(text, NULL, 10) : 0;
    return number > 0 && number <= INT_MAX ? (int)number : otherwise;
}

static bool is_true(const char *name)
{
    const char *value = getenv(name);
    return value && strcasecmp(value, "true") == 0;
}

static int processors(void)
{
    int cores = find_services() ? services->cores() : 1;
    return cores ? cores : USUAL_THREADS;
}

static void read_schedule(struct settings *settings)
{
    static const char *const names[] = {"static", "dynamic", "guided", "auto"};
    const char *text = getenv("OMP_SCHEDULE"), *comma = text ? strchr(text, ',') : NULL;
    for (size_t i = 0; text && i < sizeof names / sizeof *names; i++) {
        if (strcasestr(text, names[i])) {
            settings->schedule = (enum schedule)(SCHEDULE_STATIC + i);
            settings->chunk = number_in(comma ? comma + 1 : NULL, i > 0);
        }
    }
}

struct settings settings_initial(void)
{
    const char *threads = getenv("OMP_NUM_THREADS");
    bool nests =
        is_true("OMP_NESTED") || (threads && strchr(threads, ',') && !getenv("OMP_NESTED"));
    struct settings settings = {
        number_in(threads, processors()),
        number_in(getenv("OMP_MAX_ACTIVE_LEVELS"), nests ? MOST_ACTIVE_LEVELS : 1), 1,
        SCHEDULE_DYNAMIC, is_true("OMP_DYNAMIC")};
    read_schedule(&settings);
    return settings;
}

struct settings settings_inside(struct settings outer, int level)
{
    const char *entry = outer.most_active_levels > 1 ? getenv("OMP_NUM_THREADS") : NULL;
    while (entry && level-- > 0)
        entry = (entry = strchr(entry, ',')) ? entry + 1 : NULL;
    outer.threads = number_in(entry, outer.threads);
    return outer;
}

int settings_thread_limit(void)
{
    static int limit;
    return limit ? limit : (limit = number_in(getenv("OMP_THREAD_LIMIT"), INT_MAX));
}

size_t settings_stack_bytes(void)
{
    const char *text = getenv("OMP_STACKSIZE");
    char *unit;
    if (!text)
        return 0;
    size_t number = strtoul(text, &unit, 10);
    int letter = tolower(unit[strspn(unit, " ")]);
    return number << (letter == 'b' ? 0 : letter == 'm' ? 20 : letter == 'g' ? 30 : 10);
}

static struct settings *own(void)
{
    return &own_member()->task->settings;
}

static const struct member *member_at(int level)
{
    const struct member *member = own_member();
    while (member && member->team->level > level)
        member = member->team->outer;
    return member && member->team->level == level ? member : NULL;
}

/* Fortran's names end in an underscore, and take their arguments by reference. Those with an 8 are
 * for integers of 8 bytes. */
#define TELLS(type, name, value)   \
    ENTRY_POINT type name(void)    \
    {                              \
        return value;              \
    }                              \
    ENTRY_POINT type name##_(void) \
    {                              \
        return name();             \
    }
#define TAKES(type, name, answer, statement)         \
    ENTRY_POINT type name(int given)                 \
    {                                                \
        statement;                                   \
    }                                                \
    ENTRY_POINT type name##_(const int32_t *given)   \
    {                                                \
        answer name(*given);                         \
    }                                                \
    ENTRY_POINT type name##_8_(const int64_t *given) \
    {                                                \
        answer name((int)MIN(*given, INT_MAX));      \
    }

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

TELLS(int, omp_get_thread_num, own_member()->number)
TELLS(int, omp_get_num_threads, own_member()->team->size)
TELLS(int, omp_get_max_threads, own()->threads)
TELLS(int, omp_get_num_procs, processors())
TELLS(int, omp_get_thread_limit, settings_thread_limit())
TELLS(int, omp_in_parallel, own_member()->team->active_level > 0)
TELLS(int, omp_in_final, own_member()->task->is_final)
TELLS(int, omp_get_level, own_member()->team->level)
TELLS(int, omp_get_active_level, own_member()->team->active_level)
TELLS(int, omp_get_dynamic, own()->is_dynamic)
TELLS(int, omp_get_nested, own()->most_active_levels > MAX(1, own_member()->team->active_level))
TELLS(int, omp_get_max_active_levels, own()->most_active_levels)
TELLS(int, omp_get_cancellation, false)
TELLS(double, omp_get_wtime, now_seconds())

TAKES(void, omp_set_num_threads, , own()->threads = MAX(given, 1))
TAKES(void, omp_set_dynamic, , own()->is_dynamic = given)
TAKES(void, omp_set_nested, , own()->most_active_levels = given ? MOST_ACTIVE_LEVELS : 1)
TAKES(void, omp_set_max_active_levels, ,
      own()->most_active_levels = given < 0 ? own()->most_active_levels
                                            : MIN(given, MOST_ACTIVE_LEVELS))
TAKES(int, omp_get_ancestor_thread_num, return,
      return member_at(given) ? member_at(given)->number : -1)
TAKES(int, omp_get_team_size, return, return member_at(given) ? member_at(given)->team->size : -1)

ENTRY_POINT void omp_set_schedule(int kind, int chunk)
{
    own()->schedule = (enum schedule)MIN(MAX(kind & INT_MAX, SCHEDULE_STATIC), SCHEDULE_AUTO);
    own()->chunk = MAX(chunk, own()->schedule != SCHEDULE_STATIC);
}

ENTRY_POINT void omp_set_schedule_(const int32_t *kind, const int32_t *chunk)
{
    omp_set_schedule(*kind, *chunk);
}

ENTRY_POINT void omp_get_schedule(int *kind, int *chunk)
{
    *kind = (int)own()->schedule;
    *chunk = own()->chunk;
}

ENTRY_POINT void omp_get_schedule_(int32_t *kind, int32_t *chunk)
{
    omp_get_schedule(kind, chunk);
}
