/* The files that a sandbox can use. The kernel's headers have Landlock only from Linux 5.13 on, so
 * its numbers are given here. */
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/tools/containers.h"
#include "base/tools/folder.h"
#include "launcher/confinement/guard.h"

enum { CALL_CREATE_RULESET = 444, CALL_ADD_RULE, CALL_RESTRICT_SELF };
enum { ASK_FOR_VERSION = 1, RULE_PATH_BENEATH = 1 };

enum {
    MAY_EXECUTE = 1 << 0,
    MAY_WRITE = 1 << 1,
    MAY_READ = 1 << 2,
    MAY_LIST = 1 << 3,
    MAY_REMOVE = 1 << 4 | 1 << 5,
    MAY_MAKE_FILE_OR_FOLDER = 1 << 7 | 1 << 8,
    FIRST_VERSIONS_RIGHTS = (1 << 13) - 1,
    MAY_MOVE = 1 << 13, /* between folders, which the first version always refuses */
    FILES_RIGHTS = MAY_EXECUTE | MAY_WRITE | MAY_READ,
    READING = MAY_EXECUTE | MAY_READ | MAY_LIST,
};

struct __attribute__((packed)) path_beneath {
    uint64_t rights;
    int32_t place;
};

static long version(void)
{
    return syscall(CALL_CREATE_RULESET, NULL, 0L, (long)ASK_FOR_VERSION);
}

struct phrase sandbox_lack(void)
{
    return version() > 0 ? (struct phrase){""}
                         : phrase("this system has no Landlock, which needs Linux 5.13 and can be "
                                  "switched off at boot or by a container (%s)",
                                  strerror(errno));
}

static void add_place(GPtrArray *places, const char *top, const char *name)
{
    g_autofree char *path = g_build_filename(top, name, NULL);
    char *real = realpath(path, NULL);
    if (real)
        g_ptr_array_add(places, real);
}

/* Never `share`, where the lessons are installed. */
static void add_prefix(GPtrArray *places, const char *prefix)
{
    static const char *const parts[] = {"bin", "lib", "lib64", "libexec", "include"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        add_place(places, prefix, parts[i]);
}

/* A cluster's modules and conda install compilers outside /usr. */
static void add_tool(GPtrArray *places, const char *variable, const char *usual)
{
    const char *chosen = variable ? g_getenv(variable) : NULL;
    g_auto(GStrv) words = g_strsplit(chosen && *chosen ? chosen : usual, " ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *path = g_find_program_in_path(*word),
                        *real = path ? realpath(path, NULL) : NULL;
        g_autofree char *folder = real ? g_path_get_dirname(real) : NULL;
        g_autofree char *prefix = real ? g_path_get_dirname(folder) : NULL;
        if (real)
            add_place(places, real, "");
        if (real && g_str_has_suffix(folder, "/bin") && !is_same_file(prefix, g_get_home_dir()))
            add_prefix(places, prefix);
    }
}

static int add_library(struct dl_phdr_info *library, size_t bytes, void *places)
{
    (void)bytes;
    if (g_path_is_absolute(library->dlpi_name))
        add_place(places, library->dlpi_name, "");
    return 0;
}

static GPtrArray *readable_places(const struct sandbox *sandbox)
{
    static const char *const systems[] = {
        "/etc/ld.so.cache",  "/etc/ld.so.conf", "/etc/ld.so.conf.d",       "/etc/localtime",
        "/usr/share/locale", "/proc",           "/sys/devices/system/cpu", "/dev/zero",
        "/dev/random",       "/dev/urandom"};
    static const char *const ours[] = {"bin/mpisim", "lib/mpisim", "include/mpisim", "share/locale",
                                       "share/mpisim/platforms"};
    GPtrArray *places = g_ptr_array_new_with_free_func(free);
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++)
        add_place(places, systems[i], "");
    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++)
        add_place(places, installed(ours[i]), "");
    add_prefix(places, "/");
    add_prefix(places, "/usr");
    add_prefix(places, "/usr/local");
    add_tool(places, "MPISIM_CC", "cc");
    add_tool(places, "MPISIM_CXX", "c++");
    add_tool(places, "MPISIM_FC", "gfortran");
    add_tool(places, NULL, "make as ld");
    g_auto(GStrv) of_python =
        g_strsplit(sandbox->python.files ? sandbox->python.files : "", ":", 0);
    for (char **path = of_python; *path; path++)
        add_place(places, *path, "");
    dl_iterate_phdr(add_library, places);
    return places;
}

bool sandbox_exposes(const struct sandbox *sandbox, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    g_autoptr(GPtrArray) places = readable_places(sandbox);
    FOR_EACH_POINTER (const char, place, places)
        if (real && g_str_has_prefix(real, place) && strchr("/", real[strlen(place)]))
            return true;
    return false;
}

static bool allow(int rules, const char *path, uint64_t rights)
{
    struct path_beneath rule = {g_file_test(path, G_FILE_TEST_IS_DIR) ? rights
                                                                      : rights & FILES_RIGHTS,
                                open(path, O_PATH | O_CLOEXEC)};
    if (rule.place < 0)
        return false;
    bool is_added = syscall(CALL_ADD_RULE, (long)rules, (long)RULE_PATH_BENEATH, &rule, 0L) == 0;
    close(rule.place);
    return is_added;
}

int landlock_rules(const struct sandbox *sandbox)
{
    uint64_t moving = version() > 1 ? MAY_MOVE : 0, handled = FIRST_VERSIONS_RIGHTS | moving;
    int rules = (int)syscall(CALL_CREATE_RULESET, &handled, sizeof handled, 0L);
    bool is_whole = rules >= 0 && allow(rules, "/dev/null", MAY_READ | MAY_WRITE) &&
                    allow(rules, sandbox->folder,
                          READING | MAY_WRITE | MAY_REMOVE | MAY_MAKE_FILE_OR_FOLDER | moving);
    g_autoptr(GPtrArray) places = is_whole ? readable_places(sandbox) : g_ptr_array_new();
    FOR_EACH_POINTER (const char, place, places)
        is_whole = is_whole && allow(rules, place, READING);
    return is_whole ? rules : -1;
}

bool landlock_enter(int rules)
{
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           syscall(CALL_RESTRICT_SELF, (long)rules, 0L) == 0;
}
