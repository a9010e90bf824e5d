/* getopt for each rank. The C library does not show all of its state, so when ranks take turns in
 * the middle of their options, a rank's calls so far are made again in silence. */
#include <getopt.h>

#include "libmpi_sim/light/light.h"

typedef int scan_function(int argc, char *const argv[], const char *letters,
                          const struct option *words, int *word_index);

struct option_scan {
    int argc, calls;
    int *optinds; /* at the start of each */
    char *argv[]; /* in their first order */
};

static const struct light_rank *last_scanner;

static void catch_up(scan_function *scan, int argc, char *const argv[], const char *letters,
                     const struct option *words)
{
    const struct option_scan *past = running->option_scan;
    int next = optind, reports = opterr;
    optind = opterr = 0;
    scan(1, argv, letters, words, NULL);
    memcpy((void *)argv, past->argv, (size_t)argc * sizeof *argv);
    for (int call = 0; call < past->calls; call++) {
        optind = past->optinds[call];
        scan(argc, argv, letters, words, NULL);
    }
    optind = next;
    opterr = reports;
}

static void forget_scan(void)
{
    free(running->option_scan->optinds);
    free(running->option_scan);
    running->option_scan = NULL;
}

static int next_option(scan_function *scan, int argc, char *const argv[], const char *letters,
                       const struct option *words, int *word_index)
{
    if (running->option_scan && (running->option_scan->argc != argc || optind <= 0))
        forget_scan();
    if (!running->option_scan) {
        size_t bytes = (size_t)argc * sizeof *argv;
        running->option_scan = heap_take_shared(sizeof(struct option_scan) + bytes);
        running->option_scan->argc = argc;
        memcpy(running->option_scan->argv, argv, bytes);
    }
    struct option_scan *self = running->option_scan;
    if (last_scanner != running)
        catch_up(scan, argc, argv, letters, words);
    last_scanner = running;
    int *optinds = reallocarray(self->optinds, (size_t)self->calls + 1, sizeof *optinds);
    if (!optinds)
        abort();
    self->optinds = optinds;
    self->optinds[self->calls++] = optind;
    int option = scan(argc, argv, letters, words, word_index);
    if (option == -1)
        forget_scan();
    return option;
}

/* A program that names one of these mostly holds it itself. */
void options_prepare(void)
{
    if (!program_names("getopt"))
        return;
    const int *const numbers[] = {&optind, &opterr, &optopt};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (!span_holds(program_image, (uintptr_t)numbers[i]))
            variables_add(numbers[i], sizeof(int));
    if (!span_holds(program_image, (uintptr_t)&optarg))
        variables_add((void *)&optarg, sizeof optarg);
}

/* NOLINTBEGIN: the C library chose the names */
#define SCANS_LETTERS(name)                                                   \
    int name(int argc, char *const argv[], const char *letters);              \
    static int scan_##name(int argc, char *const argv[], const char *letters, \
                           const struct option *words, int *word_index)       \
    {                                                                         \
        (void)words, (void)word_index;                                        \
        return REPLACED(name)(argc, argv, letters);                           \
    }                                                                         \
    REPLACEMENT int name(int argc, char *const argv[], const char *letters)   \
    {                                                                         \
        return next_option(scan_##name, argc, argv, letters, NULL, NULL);     \
    }
#define SCANS_WORDS(name)                                                           \
    REPLACEMENT int name(int argc, char *const argv[], const char *letters,         \
                         const struct option *words, int *word_index)               \
    {                                                                               \
        return next_option(REPLACED(name), argc, argv, letters, words, word_index); \
    }

SCANS_LETTERS(getopt)
SCANS_LETTERS(__posix_getopt)
SCANS_WORDS(getopt_long)
SCANS_WORDS(getopt_long_only)
/* NOLINTEND */
