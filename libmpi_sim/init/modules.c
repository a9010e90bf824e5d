#include "libmpi_sim/init/modules.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "job/openmp_module.h"
#include "libmpi_sim/runtime/process.h"

static size_t bytes_of(const struct module_record *record)
{
    return sizeof *record + strlen(record->path) + 1;
}

static int note_module(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    union {
        struct module_record record;
        char space[sizeof(struct module_record) + PATH_MAX];
    } entry = {.space = ""};
    struct module_record *record = &entry.record;
    *record = (struct module_record){0, UINT64_MAX, 0, module->dlpi_addr};
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD)
            continue;
        record->start = MIN(record->start, record->bias + segment->p_vaddr);
        record->end = MAX(record->end, record->bias + segment->p_vaddr + segment->p_memsz);
    }
    /* Findings point at the program's own lines, never at ours or the system's. */
    const char *name = module->dlpi_name;
    bool is_ours = (uintptr_t)modules_find - record->start < record->end - record->start ||
                   strstr(name, "/" LIGHT_RANKS_FILE) || strstr(name, "/" OPENMP_MODULE);
    if (is_ours || strncmp(name, "/lib", 4) == 0 || strncmp(name, "/usr/lib", 8) == 0)
        return 0;
    /* One compiled into memory has no path under an emulator, but its launcher knows it. */
    if (*name ? realpath(name, record->path) != NULL
              : readlink("/proc/self/exe", record->path, PATH_MAX - 1) > 0 ||
                    process->module_count == 0) {
        process->modules = enlarge_array(process->modules, process->module_count,
                                         &process->module_capacity, sizeof *process->modules);
        process->modules[process->module_count++] = allocate_copy(record, 1, bytes_of(record));
    }
    return 0;
}

void modules_find(void)
{
    dl_iterate_phdr(note_module, NULL);
}

void modules_record(void)
{
    for (int64_t i = 0; i < process->module_count; i++) {
        process->modules[i]->rank = process->host.rank;
        process_record(RECORD_MODULE, process->modules[i], bytes_of(process->modules[i]));
    }
}
