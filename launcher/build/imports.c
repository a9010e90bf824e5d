/* Anything that is not known to be safe needs a process. Safe means that it keeps no state, or that
 * libmpi_sim/light/ gives each rank its own. */
#include "launcher/build/imports.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <gelf.h>
#include <glib.h>
#include <unistd.h>

static const char safe_libraries[] =
    "libmpi_abi.so.1 libc.so.6 libm.so.6 libmvec.so.1 libgcc_s.so.1 libstdc++.so.6 "
    "libgfortran.so.5 libquadmath.so.0 libpthread.so.0 librt.so.1 libdl.so.2 ld-linux*";

/* As the source has them. */
static const char safe_names[] =
    "PMPI_* MPIX_Sim_* mpisim_is_* _Z* _gfortran_* CFI_* _Unwind_* __cxa_* __gxx_personality_v0 "
    "__gcc_personality_v0 __dynamic_cast __libc_start_main __libc_single_threaded __gmon_start__ "
    "_ITM_* __stack_chk_* __tls_get_addr __errno_location __ctype_* __assert_fail "
    "__*[sdtx][fci][23] "
    "__fix* __float* __aarch64_* __cpu_* exit _exit abort atexit on_exit *setjmp longjmp _longjmp "
    "malloc calloc realloc reallocarray free aligned_alloc memalign posix_memalign "
    "mem[cms][hmoepc]* memrchr memfrob bzero bcopy bcmp explicit_bzero str[cdlnrs]* strpbrk strto* "
    "stpcpy stpncpy strerror strftime strverscmp index rindex basename __xpg_basename dirname "
    "ato[ifl] atoll qsort qsort_r bsearch abs labs llabs div ldiv lldiv ffs ffsl ffsll "
    "isal* isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit "
    "tolower toupper hton[ls] ntoh[ls] "
    "rand srand rand_r random srandom [delmnj]rand48 srand48 [delmnjs]rand48_r getrandom "
    "getentropy "
    "arc4random* getopt getopt_long getopt_long_only __posix_getopt optind optarg opterr optopt "
    "stdin stdout stderr printf fprintf sprintf snprintf asprintf vprintf vfprintf vsprintf "
    "vsnprintf vasprintf scanf fscanf sscanf vscanf vfscanf vsscanf puts fputs putchar putc fputc "
    "getchar getc fgetc fgets gets ungetc getline getdelim __getdelim fread fwrite perror "
    "*c_unlocked *char_unlocked __uflow __overflow _IO_getc _IO_putc "
    "fopen fopen64 fclose fflush feof ferror clearerr fileno fseek* ftell* rewind f[gs]etpos* "
    "setvbuf setbuf setlinebuf open open64 read write close lseek lseek64 pread* pwrite pwrite64 "
    "access stat stat64 fstat fstat64 __xstat* __fxstat* remove unlink rename mkdir isatty getcwd "
    "time clock times clock_gettime clock_getres gettimeofday timespec_get difftime mktime "
    "localtime localtime_r gmtime gmtime_r asctime asctime_r ctime ctime_r "
    "sleep usleep nanosleep clock_nanosleep "
    "getenv gethostname uname sysconf getpagesize get_nprocs getuid geteuid";

static const char unsafe_names[] =
    "__cxa_thread_atexit* _Z*thread* _Z*future* _Z*condition_variable* "
    "_Z*filesystem* _ZNSt6locale6global* _ZSt*wc[ieol]* _gfortran_caf_* _gfortran_chdir* "
    "_gfortran_system _gfortran_system_sub _gfortran_execute_command_line* _gfortran_signal* "
    "_gfortran_alarm* _gfortran_kill* _gfortran_getpid _gfortran_umask* _gfortran_*link_* "
    "_gfortran_chmod* _gfortran_backtrace";

static bool is_among(const char *name, char **patterns)
{
    for (; *patterns; patterns++)
        if ((**patterns == *name || strchr("*[", **patterns)) && fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

/* The one variable of that library is signgam. */
static bool is_mathematical(const char *name)
{
    Dl_info module;
    void *function = dlsym(RTLD_DEFAULT, name);
    return function && dladdr(function, &module) && strstr(module.dli_fname, "/libm.so") &&
           !strstr(name, "signgam");
}

static char *source_name(const char *symbol)
{
    return g_str_has_prefix(symbol, "__isoc") ? g_strdup(symbol + strlen("__isoc99_"))
           : fnmatch("__?*_chk", symbol, 0) == 0 || fnmatch("__open*_2", symbol, 0) == 0
               ? g_strndup(symbol + 2, (gsize)(strrchr(symbol, '_') - symbol - 2))
               : g_strdup(symbol);
}

struct lists {
    char **libraries, **safe, **unsafe;
};

static struct phrase obstacle_among_symbols(Elf *elf, Elf_Scn *section, size_t names,
                                            const struct lists *lists)
{
    struct phrase spawning = {""};
    bool is_fortran = false;
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++) {
        g_autofree char *name = source_name(elf_strptr(elf, names, symbol.st_name) ?: "");
        is_fortran |= strcmp(name, "MPIX_Sim_called_from") == 0;
        if (symbol.st_shndx != SHN_UNDEF) {
            if (strcmp(name, "malloc") == 0)
                return phrase("it has a malloc of its own");
        } else if (g_str_has_prefix(name, "MPI_Comm_spawn")) {
            spawning = phrase("it uses %s", name);
        } else if (!g_str_has_prefix(name, "MPI_") &&
                   (is_among(name, lists->unsafe) ||
                    (!is_among(name, lists->safe) && !is_mathematical(name)))) {
            return phrase("it uses %s", name);
        }
    }
    /* The Fortran bindings import every MPI function. */
    return is_fortran ? (struct phrase){""} : spawning;
}

static struct phrase obstacle_among_libraries(Elf *elf, Elf_Scn *section, size_t names,
                                              const struct lists *lists)
{
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(elf_getdata(section, NULL), i, &entry); i++) {
        const char *name =
            entry.d_tag == DT_NEEDED ? elf_strptr(elf, names, entry.d_un.d_val) : NULL;
        if (name && !is_among(name, lists->libraries))
            return phrase("it uses the library %s", name);
    }
    return (struct phrase){""};
}

struct phrase imports_obstacle(const char *path, uint64_t *variable_bytes)
{
    g_auto(GStrv) libraries = g_strsplit(safe_libraries, " ", 0),
                  safe = g_strsplit(safe_names, " ", 0), unsafe = g_strsplit(unsafe_names, " ", 0);
    const struct lists lists = {libraries, safe, unsafe};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    struct phrase in_symbols = phrase("its imports cannot be read"), in_libraries = {""};
    GElf_Shdr header;
    *variable_bytes = 0;
    for (Elf_Scn *section = NULL;
         (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        if (header.sh_type == SHT_DYNSYM)
            in_symbols = obstacle_among_symbols(elf, section, header.sh_link, &lists);
        if (header.sh_type == SHT_DYNAMIC)
            in_libraries = obstacle_among_libraries(elf, section, header.sh_link, &lists);
        *variable_bytes += header.sh_flags & SHF_WRITE ? header.sh_size : 0;
    }
    elf_end(elf);
    close(file);
    return *in_libraries.text ? in_libraries : in_symbols;
}
