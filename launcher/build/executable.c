/* What can be read from an executable: its libraries, its imports and its debug information. */
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <gelf.h>
#include <unistd.h>

#include "launcher/build/linkage.h"
#include "launcher/build/program.h"

/* Goes through the sections of a file. One that is not ELF has none. */
struct reader {
    int file;
    Elf *elf;
    Elf_Scn *section;
    GElf_Shdr header;
};

static struct reader reader_open(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    elf_version(EV_CURRENT);
    return (struct reader){file, .elf = elf_begin(file, ELF_C_READ_MMAP, NULL)};
}

/* Closes the file after the last. */
static bool next_section(struct reader *self)
{
    while ((self->section = elf_nextscn(self->elf, self->section)))
        if (gelf_getshdr(self->section, &self->header))
            return true;
    elf_end(self->elf);
    close(self->file);
    return false;
}

/* For an entry of the present section. */
static const char *string_at(const struct reader *self, size_t offset)
{
    const char *text = elf_strptr(self->elf, self->header.sh_link, offset);
    return text ? text : "";
}

bool executable_inspect(struct program *program, struct phrase *problem)
{
    GElf_Dyn entry;
    for (struct reader at = reader_open(program->executable); next_section(&at);) {
        for (int i = 0; at.header.sh_type == SHT_DYNAMIC &&
                        gelf_getdyn(elf_getdata(at.section, NULL), i, &entry);
             i++) {
            program->has_fixed_library_path |= entry.d_tag == DT_RPATH;
            program->is_built_by_us |=
                entry.d_tag == DT_RUNPATH && strstr(string_at(&at, entry.d_un.d_val), "lib/mpisim");
        }
    }
    return linkage_inspect(program, program->executable, problem);
}

GPtrArray *executable_dynamic_entries(const char *path, int tag)
{
    GPtrArray *texts = words_new();
    GElf_Dyn entry;
    for (struct reader at = reader_open(path); next_section(&at);)
        for (int i = 0; at.header.sh_type == SHT_DYNAMIC &&
                        gelf_getdyn(elf_getdata(at.section, NULL), i, &entry);
             i++)
            if (entry.d_tag == tag)
                words_add(texts, "%s", string_at(&at, entry.d_un.d_val));
    return texts;
}

static const char *section_name(const struct reader *self)
{
    size_t names;
    return elf_getshdrstrndx(self->elf, &names) == 0
               ? elf_strptr(self->elf, names, self->header.sh_name)
               : NULL;
}

bool executable_holds(const char *path, const char *section, const char *text)
{
    bool holds = false;
    for (struct reader at = reader_open(path); next_section(&at);) {
        const Elf_Data *data =
            g_strcmp0(section_name(&at), section) == 0 ? elf_rawdata(at.section, NULL) : NULL;
        holds |= data && data->d_buf && memmem(data->d_buf, data->d_size, text, strlen(text));
    }
    return holds;
}

/* A stripped one is known by a text of MPICH's, or of Open MPI's. */
bool executable_holds_an_mpi(const char *path)
{
    return executable_holds(path, ".strtab", "PMPI_Init_thread") ||
           executable_holds(path, ".rodata", "MPIR_CVAR_ASYNC_PROGRESS") ||
           executable_holds(path, ".rodata", "mpi_init:startup:internal-failure");
}

/* A library's variable of which an executable holds a copy looks as if the executable defined it.
 * Only such a symbol is relocated at its own address. */
static void list_copied(const struct reader *self, bool (*is_chosen)(const char *name),
                        GHashTable *copied)
{
    GElf_Rela entry;
    GElf_Sym symbol;
    GElf_Shdr header;
    Elf_Scn *symbols = elf_getscn(self->elf, self->header.sh_link);
    if (!gelf_getshdr(symbols, &header) || header.sh_type != SHT_DYNSYM)
        return;
    for (int i = 0; gelf_getrela(elf_getdata(self->section, NULL), i, &entry); i++) {
        const char *name =
            gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(entry.r_info), &symbol) &&
                    symbol.st_value == entry.r_offset
                ? elf_strptr(self->elf, header.sh_link, symbol.st_name)
                : NULL;
        if (name && is_chosen(name))
            g_hash_table_add(copied, (char *)g_intern_string(name));
    }
}

void executable_list_symbols(const char *path, bool (*is_chosen)(const char *name),
                             GHashTable *wanted, GHashTable *defined)
{
    GElf_Sym symbol;
    g_autoptr(GHashTable) copied = g_hash_table_new(NULL, NULL);
    for (struct reader at = reader_open(path); next_section(&at);)
        if (at.header.sh_type == SHT_RELA)
            list_copied(&at, is_chosen, copied);
    for (struct reader at = reader_open(path); next_section(&at);) {
        Elf_Data *data = at.header.sh_type == SHT_DYNSYM ? elf_getdata(at.section, NULL) : NULL;
        for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
            const char *name = string_at(&at, symbol.st_name);
            if (!is_chosen(name))
                continue;
            char *key = (char *)g_intern_string(name);
            bool is_defined = symbol.st_shndx != SHN_UNDEF && !g_hash_table_contains(copied, key);
            if (is_defined || GELF_ST_BIND(symbol.st_info) != STB_WEAK)
                g_hash_table_add(is_defined ? defined : wanted, key);
        }
    }
}

static bool has_pointer_format(const Elf_Data *data)
{
    const char *text = data->d_buf, *end = text + data->d_size;
    for (const char *at = text; text && (at = memchr(at, '%', (size_t)(end - at)));) {
        while (++at < end && *at && strchr("#-0123456789", *at))
            continue;
        if (at < end && *at == 'p' && (at + 1 == end || !g_ascii_isalpha(at[1])))
            return true;
    }
    return false;
}

static bool imports_pointer_output(const Elf_Data *names)
{
    /* std::ostream::operator<<(const void *), and what that is inlined to. */
    static const char *const functions[] = {"_ZNSolsEPKv", "_ZNSo9_M_insertIPKvEERSoT_"};
    for (size_t i = 0; i < G_N_ELEMENTS(functions) && names->d_buf; i++)
        if (memmem(names->d_buf, names->d_size, functions[i], strlen(functions[i]) + 1))
            return true;
    return false;
}

bool executable_prints_addresses(const char *path)
{
    bool prints = false;
    for (struct reader at = reader_open(path); next_section(&at);) {
        const char *name = section_name(&at);
        const Elf_Data *data = elf_rawdata(at.section, NULL);
        prints |= data && ((g_strcmp0(name, ".rodata") == 0 && has_pointer_format(data)) ||
                           (g_strcmp0(name, ".dynstr") == 0 && imports_pointer_output(data)));
    }
    return prints;
}

/* These are given no memory of the program's, or only an object of their own that no message holds,
 * such as a stream or a mutex. Those that we follow are part of the program, and so no imports. */
static const char harmless[] =
    "MPI_* PMPI_* MPIX_* MPE_* omp_* GOMP_* __kmpc_* pthread_* thrd_* mtx_* cnd_* tss_* sem_* "
    "call_once sched_* __sched_* __cxa_* __gxx_* __gcc_* _Unwind_* __dynamic_cast __libc_* "
    "__ctype_* "
    "__errno_location __tls_get_addr __stack_chk_fail __assert_fail __asan_* __ubsan_* "
    "malloc malloc_usable_size calloc realloc free aligned_alloc posix_memalign memalign mmap* "
    "munmap "
    "abort exit _exit _Exit quick_exit raise kill signal __sysv_signal sig*set sigaction "
    "sigprocmask alarm pause *setjmp *longjmp* fork wait waitpid "
    "sleep usleep nanosleep clock_nanosleep clock clock_getres timespec_get difftime getrusage "
    "getpid getppid gettid getuid geteuid getgid getpagesize sysconf get_nprocs isatty "
    "rand srand random srandom [dlms]rand48 abs labs llabs div ldiv lldiv bsearch ffs* "
    "isal* isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit "
    "tolower toupper hton[ls] ntoh[ls] strerror strsignal dlsym dlerror parse_printf_format "
    "getc getchar fgetc *getc*_unlocked putc putchar fputc *put*c*_unlocked ungetc __uflow "
    "__overflow fflush fclose "
    "pclose feof ferror clearerr fileno fseek* ftell* rewind setvbuf setbuf setlinebuf tmpfile* "
    "f*lockfile close lseek* dup dup2 fsync ftruncate* getopt* __posix_getopt "
    /* The notes on C++ and Fortran speak of their own libraries. */
    "_Z* _gfortran_*";

/* Its functions that take a pointer are followed. */
static bool is_mathematical(const char *name)
{
    Dl_info module;
    void *function = dlsym(RTLD_DEFAULT, name);
    return function && dladdr(function, &module) && strstr(module.dli_fname, "/libm.so");
}

static bool is_harmless(const char *name, char **patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return is_mathematical(name);
}

/* As the program's source has it. */
static char *plain_name(const char *symbol)
{
    return g_str_has_prefix(symbol, "__isoc") ? g_strdup(symbol + strlen("__isoc99_"))
           : fnmatch("__?*_chk", symbol, 0) == 0
               ? g_strndup(symbol + 2, strlen(symbol) - strlen("___chk"))
               : g_strdup(symbol);
}

void executable_list_unfollowed(const char *path, GHashTable *names)
{
    g_auto(GStrv) patterns = g_strsplit(harmless, " ", 0);
    GElf_Sym symbol;
    for (struct reader at = reader_open(path); next_section(&at);) {
        for (int i = 0; at.header.sh_type == SHT_DYNSYM &&
                        gelf_getsym(elf_getdata(at.section, NULL), i, &symbol);
             i++) {
            const char *name = string_at(&at, symbol.st_name);
            g_autofree char *plain = plain_name(name);
            if (symbol.st_shndx == SHN_UNDEF &&
                symbol.st_info == GELF_ST_INFO(STB_GLOBAL, STT_FUNC) &&
                !is_harmless(name, patterns))
                g_hash_table_add(names, (char *)g_intern_string(plain));
        }
    }
}

static bool has_structure_type(Dwarf_Die *entry)
{
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), &type) &&
           dwarf_peel_type(&type, &type) == 0 &&
           (dwarf_tag(&type) == DW_TAG_structure_type || dwarf_tag(&type) == DW_TAG_union_type);
}

static int add_if_copying(Dwarf_Die *function, void *names)
{
    bool copies = has_structure_type(function);
    Dwarf_Die entry;
    for (int status = dwarf_child(function, &entry); status == 0;
         status = dwarf_siblingof(&entry, &entry))
        copies |= dwarf_tag(&entry) == DW_TAG_formal_parameter && has_structure_type(&entry);
    if (copies && dwarf_diename(function))
        g_hash_table_add(names, (char *)g_intern_string(dwarf_diename(function)));
    return DWARF_CB_OK;
}

void executable_list_copying(const char *path, GHashTable *names)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    Dwarf *dwarf = dwarf_begin(file, DWARF_C_READ);
    Dwarf_Die unit;
    Dwarf_Attribute attribute;
    for (Dwarf_CU *next = NULL;
         dwarf && dwarf_get_units(dwarf, next, &next, NULL, NULL, &unit, NULL) == 0;) {
        /* Files that came compiled are not watched at all. */
        const char *producer = dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attribute));
        if (producer && strstr(producer, "-fsanitize=thread") &&
            fnmatch("GNU C[0-9]*", producer, 0) == 0)
            dwarf_getfuncs(&unit, add_if_copying, names, 0);
    }
    dwarf_end(dwarf);
    close(file);
}
