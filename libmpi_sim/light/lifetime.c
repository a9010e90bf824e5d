/* A rank from its constructors to its exit handlers, in the order that the C library keeps. */
#include <errno.h>
#include <sys/syscall.h>

#include "job/sample_record.h"
#include "libmpi_sim/light/light.h"

/* Ranks share the list's tail, so it is never changed. */
struct exit_handler {
    struct exit_handler *older;
    void (*plain)(void *argument);
    void (*with_status)(int status, void *argument);
    void *argument;
};

static struct program_start program;

static int add_handler(struct exit_handler handler)
{
    handler.older = running->exit_handlers;
    running->exit_handlers = memcpy(heap_take_shared(sizeof handler), &handler, sizeof handler);
    return 0;
}

static uintptr_t dynamic_value(const struct link_map *module, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = module->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

bool program_names(const char *part)
{
    const struct link_map *module = own_module(0);
    uintptr_t names = dynamic_value(module, DT_STRTAB);
    /* On most processors the loader has relocated it. */
    return memmem((void *)(names < module->l_addr ? names + module->l_addr : names),
                  dynamic_value(module, DT_STRSZ), part, strlen(part));
}

typedef void constructor(int argc, char **argv, char **environment);

static void construct(char **argv)
{
    const struct link_map *module = own_module(0);
    constructor **functions =
        (constructor **)(module->l_addr + dynamic_value(module, DT_INIT_ARRAY));
    for (size_t i = 0; i < dynamic_value(module, DT_INIT_ARRAYSZ) / sizeof *functions; i++)
        functions[i](program.argc, argv, environ);
}

static void destruct(void *unused)
{
    (void)unused;
    const struct link_map *module;
    for (int index = 0; (module = own_module(index)); index++) {
        void (**functions)(void) =
            (void (**)(void))(module->l_addr + dynamic_value(module, DT_FINI_ARRAY));
        for (size_t i = dynamic_value(module, DT_FINI_ARRAYSZ) / sizeof *functions; i > 0; i--)
            functions[i - 1]();
    }
}

void lifetime_prepare(struct program_start start)
{
    program = start;
    add_handler((struct exit_handler){.plain = destruct});
}

/* A program may change its arguments, as strtok and getopt do. */
static char **own_arguments(char *argv[], char *text)
{
    for (int i = 0; i < program.argc; i++)
        text = stpcpy(argv[i] = text, program.argv[i]) + 1;
    argv[program.argc] = NULL;
    return argv;
}

_Noreturn void lifetime_run(void)
{
    size_t text_bytes = 1;
    for (int i = 0; i < program.argc; i++)
        text_bytes += strlen(program.argv[i]) + 1;
    char *words[program.argc + 1], text[text_bytes], **argv = own_arguments(words, text);
    library->start_rank((uintptr_t)__builtin_frame_address(0));
    errno = 0;
    if (program.initialize)
        program.initialize(program.argc, argv, environ);
    else
        construct(argv);
    if (library->job->settings.traced && running->number < MOST_SAMPLED_RANKS)
        library->wipe_stack();
    exit(program.main(program.argc, argv, environ));
}

/* NOLINTBEGIN: the C library chose the names */
int __cxa_atexit(void (*function)(void *), void *argument, void *module);
void __cxa_finalize(void *module);

REPLACEMENT int __cxa_atexit(void (*function)(void *), void *argument, void *module)
{
    (void)module;
    return add_handler((struct exit_handler){.plain = function, .argument = argument});
}

/* `exit` runs every module's handlers. */
REPLACEMENT void __cxa_finalize(void *module)
{
    (void)module;
}

REPLACEMENT int on_exit(void (*function)(int, void *), void *argument)
{
    return add_handler((struct exit_handler){.with_status = function, .argument = argument});
}

REPLACEMENT void exit(int status)
{
    /* Nothing is checked later, since by then the next rank has been given the turn. */
    if (is_rank_running()) {
        stack_check_past();
        heap_check();
    }
    for (const struct exit_handler *handler; (handler = running->exit_handlers);) {
        running->exit_handlers = handler->older;
        if (handler->plain)
            handler->plain(handler->argument);
        else
            handler->with_status(status, handler->argument);
    }
    streams_close();
    _exit(status);
}

REPLACEMENT void _exit(int status)
{
    if (is_rank_running()) {
        streams_note_end();
        library->end_rank(status);
    }
    for (;;)
        syscall(SYS_exit_group, status);
}
/* NOLINTEND */
